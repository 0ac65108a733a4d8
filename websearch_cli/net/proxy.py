"""Choosing a proxy. httpx's own choice crashes on common values and proxies loopback."""

import os
import sys
from ipaddress import ip_network
from urllib.parse import urlsplit

from ..errors import WsearchError
from .address import is_loopback, literal_address

_SCHEMES = {
    "http": "http",
    "https": "https",
    "socks": "socks5h",
    "socks5": "socks5h",
    "socks5h": "socks5h",
}


def default_port(scheme: str) -> int:
    return {"https": 443, "socks5h": 1080}.get(scheme, 80)


def proxy_for(scheme: str, host: str, port: int) -> str | None:
    """Return the URL of the proxy for this destination, or None to connect directly."""
    in_environment = any(name.lower().endswith("_proxy") for name in os.environ)
    if is_loopback(host) or not (in_environment or sys.platform in ("darwin", "win32")):
        return None
    from urllib import request  # Slow to import.

    proxies = request.getproxies()
    kind = scheme if proxies.get(scheme) else "all"
    proxy = proxies.get(kind, "").strip()
    exceptions = proxies.get("no", "").lower().replace(",", " ").replace(";", " ").split()
    if not proxy or any(_covers(entry, host, port) for entry in exceptions):
        return None
    # The exceptions to a system proxy on macOS and Windows are not among the variables.
    if not request.getproxies_environment() and request.proxy_bypass(host):
        return None
    try:
        parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        if parts.hostname and parts.port != 0:
            return f"{_SCHEMES[parts.scheme]}://{parts.netloc}"
    except (KeyError, ValueError):
        pass
    # The value is not shown, as it may hold a password.
    raise WsearchError(
        "config",
        f"{kind.upper()}_PROXY is not a proxy address that wsearch can use.",
        "Write it as http://HOST:PORT, https://HOST:PORT or socks5://HOST:PORT.",
    )


def _covers(entry: str, host: str, port: int) -> bool:
    """Return True if this NO_PROXY entry exempts the host."""
    if entry == "*":
        return True
    if entry.count(":") == 1 or "]:" in entry:
        entry = entry.removesuffix(f":{port}")
    if address := literal_address(host):
        try:
            return address in ip_network(entry.replace("[", "").replace("]", ""), strict=False)
        except ValueError:
            return False
    return f".{host}".endswith("." + entry.lstrip("*."))
