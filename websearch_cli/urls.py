"""Checking and comparing URLs."""

import re
from collections.abc import Sequence
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

_MAX_URL = 4096
_TRACKING = (
    r"(?i)(?:utm_\w+|(?:g|fb|d|y|tw|tt)clid|msclkid|[gw]braid|mc_[ce]id|igshid|srsltid"
    r"|_ga|_gl|_hs(?:enc|mi)|mkt_tok|ref_src)(?:=.*)?"
)


def http_url(value: object) -> str | None:
    """Return the value if it is an http(s) URL, with spaces and unprintable characters escaped."""
    if not isinstance(value, str) or len(value) > _MAX_URL:
        return None
    try:
        url = value.strip().replace(" ", "%20")
        if not url.isprintable():
            url = "".join(char if char.isprintable() else quote(char) for char in url)
        parts = urlsplit(url)
        return url if parts.scheme in ("http", "https") and parts.hostname else None
    except ValueError:
        return None


def absolute_url(base: str, href: str | None) -> str | None:
    """Return the http(s) URL that `href` leads to from `base`, if it leads to one."""
    href = (href or "").strip()
    try:
        return http_url(href if href.startswith(("https://", "http://")) else urljoin(base, href))
    except ValueError:
        return None


def page_key(url: str) -> str:
    """Return one spelling, `host/path/?query`, for the URLs that name the same page.

    So `/a/`, `/a.md` and `/a/index.html` agree, whatever their scheme, login and fragment.
    """
    page, _, query = without_login(url).partition("://")[2].partition("#")[0].partition("?")
    host, _, path = page.partition("/")
    host = host.lower().removeprefix("www.").removesuffix(":80").removesuffix(":443")
    path = f"/{unquote(path)}".removesuffix(".md").removesuffix(".html").removesuffix("/index")
    kept = [pair for pair in query.split("&") if pair and not re.fullmatch(_TRACKING, pair)]
    return f"{host}{path.rstrip('/')}/?{'&'.join(kept)}"


def place_key(url: str) -> tuple[str, str]:
    """Return one spelling for the several URLs of a page, or of a place in it."""
    return page_key(url), url.partition("#")[2]


def without_login(url: str) -> str:
    """Remove the user name and password from a URL."""
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url) if "@" in url else url


def login_of(url: SplitResult) -> tuple[bytes, bytes] | None:
    """Return the user name and password that a URL holds."""
    if url.username is None:
        return None
    return unquote(url.username).encode(), unquote(url.password or "").encode()


def host_of(url: str) -> str:
    """Return the host, in lower case, with its port if the URL gives one."""
    return urlsplit(without_login(url)).netloc.lower()


def with_scheme(typed: str) -> str:
    """Add https:// to an address typed without a scheme, as a browser does."""
    bare_host = re.match(r"(?:[\w-]++\.)++[\w-]++(?::\d+)?(?:[/?#]|$)", typed.strip()[:300])
    return f"https://{typed.strip()}" if bare_host else typed


def on_site(host: str, domains: Sequence[str]) -> bool:
    """Return True if the host is one of the domains or a subdomain of one."""
    return any(f".{_ascii(host)}".endswith(f".{_ascii(domain)}") for domain in domains)


def _ascii(host: str) -> str:
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host
