"""Which addresses are public. Pure functions: nothing here looks a name up."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote

from ..errors import WsearchError
from ..messages import Advice, Message, Option

Address = IPv4Address | IPv6Address

_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
# Azure's host agent has a public-looking address; old Pythons call 192.0.0.0/24 global.
_SPECIAL_V4 = ("168.63.129.16/32", "192.0.0.0/24")
# Cloud hosts hand out credentials here, so no allowed range opens them.
_METADATA = ("169.254.0.0/16", "fe80::/10", "fd00:ec2::254", "100.100.100.200", "168.63.129.16")
# The defaults of VPNs that answer every name with a fake IP: Clash, Surge and sing-box.
_FAKE_IP_RANGES = ("198.18.0.0/15", "fc00::/18", "fdfe:dcba:9876::/64")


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


def _range_holding(address: Address, ranges: Sequence[str]) -> str | None:
    return next((network for network in ranges if address in ip_network(network)), None)


def _destination(address: Address) -> Address:
    """Return the IPv4 address that an IPv6 address carries, or else the address itself."""
    if isinstance(address, IPv4Address):
        return address
    if address in ip_network("64:ff9b::/96"):  # NAT64
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address


def is_public(address: Address) -> bool:
    address = _destination(address)
    if isinstance(address, IPv6Address):
        return address.is_global and address in ip_network("2000::/3")
    special = _range_holding(address, _SPECIAL_V4)
    return address.is_global and not address.is_multicast and not special


def name_may_lead_to(peer: str, allow_ranges: Sequence[str]) -> bool:
    """Return True if a page's host name may resolve to this address."""
    address = _destination(ip_address(peer))
    is_allowed = _range_holding(address, allow_ranges) and not _range_holding(address, _METADATA)
    return bool(is_allowed) or is_public(address)


def is_loopback(host: str) -> bool:
    address = literal_address(host)
    if address is None:
        return _normal(host) == "localhost" or _normal(host).endswith(".localhost")
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback


def is_public_host(host: str) -> bool:
    """Return True unless the name or address itself shows that the host is private."""
    if address := literal_address(host):
        return is_public(address)
    name = _normal(host)
    # No top-level domain starts with a digit: that is an address in some other spelling.
    numeric = name.rpartition(".")[2][:1].isdigit()
    return "." in name and not numeric and not name.endswith(_LOCAL_SUFFIXES)


def require_public(host: str) -> None:
    """Raise a `blocked` error if the name or address itself shows that the host is private."""
    if not is_public_host(host):
        raise blocked_error(host)


def blocked_error(host: str, peer: str | None = None) -> WsearchError:
    """Return the error for a private host, or for a name that resolved to a private `peer`."""
    where = f"{host} leads to {peer}, which" if peer else host
    hint: str = Message(
        "Only the user can allow it, with ",
        Advice(Option("allow_private", True), " or "),
        "the setting fetch.allow_private.",
    )
    if peer and (network := _range_holding(ip_address(peer), _FAKE_IP_RANGES)):
        hint = (
            "Some VPNs give every name an address in this range. If one is running, the user "
            f"can run `wsearch config set fetch.allow_ranges {network}`."
        )
    return WsearchError("blocked", f"{where} is not a public address.", hint)
