"""Which addresses are public. Pure functions: nothing here looks a name up."""

import unicodedata
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote

from ..errors import WsearchError

Address = IPv4Address | IPv6Address

_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
# Azure's host agent has a public-looking address; old Pythons call 192.0.0.0/24 global.
_SPECIAL_V4 = ("168.63.129.16/32", "192.0.0.0/24")


def _normal(host: str) -> str:
    host = unicodedata.normalize("NFKC", unquote(host)).replace("。", ".")
    return host.lower().strip("[]").rstrip(".")


def literal_address(host: str) -> Address | None:
    """Return the IP address if the host is one, in any form that resolvers accept (0x7f.1)."""
    host = _normal(host)
    with suppress(ValueError):
        return ip_address(host)
    from socket import inet_aton

    with suppress(OSError, ValueError):
        return IPv4Address(inet_aton(host))
    return None


def is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        special = any(address in ip_network(network) for network in _SPECIAL_V4)
        return address.is_global and not address.is_multicast and not special
    if address in ip_network("64:ff9b::/96"):  # NAT64
        return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
    if carried := address.ipv4_mapped or address.sixtofour:
        return is_public(carried)
    return address.is_global and address in ip_network("2000::/3")


def is_loopback(host: str) -> bool:
    address = literal_address(host)
    if address is None:
        return _normal(host) == "localhost" or _normal(host).endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_public_host(host: str) -> bool:
    """Return True unless the name or address itself shows that the host is private."""
    if address := literal_address(host):
        return is_public(address)
    name = _normal(host)
    # No top-level domain starts with a digit: that is an address in some other spelling.
    numeric = name.rpartition(".")[2][:1].isdigit()
    return "." in name and not numeric and not name.endswith(_LOCAL_SUFFIXES)


def require_public(host: str, peer: str | None = None) -> None:
    """Raise a `blocked` error if the host, or the `peer` address it resolved to, is private."""
    if not is_public_host(peer or host):
        where = f"{host} leads to {peer}, which" if peer else host
        raise WsearchError(
            "blocked",
            f"{where} is not a public address.",
            "Only the user can allow it: with --allow-private, or the setting fetch.allow_private.",
        )
