"""What a site's robots.txt allows, and the sitemaps that it names."""

from threading import Lock
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from ...errors import WsearchError
from ...gateway.context import CallContext
from ...models.http import Download
from ...urls import absolute_url, without_login
from ..errors import RefusedError
from ..page_cache import CachedPage, json_form

if TYPE_CHECKING:
    from protego import Protego

_AGENT = "wsearch"
# RFC 9309 lets a reader stop here.
_MAX_BYTES = 500 * 1024
_ALLOW_NOTHING = "User-agent: *\nDisallow: /"


class Robots:
    """Reads each origin's robots.txt once, when it is first needed."""

    def __init__(self, context: CallContext) -> None:
        self._context, self._lock = context, Lock()
        self._rules: dict[str, Protego | None] = {}
        self.cached = True
        # Why a robots.txt could not be read. By RFC 9309, nothing is allowed then.
        self.failure: WsearchError | None = None

    def allows(self, url: str) -> bool:
        rules = self._rules_for(url)
        return not rules or rules.can_fetch(without_login(url), _AGENT)

    def sitemaps(self, url: str) -> list[str]:
        rules = self._rules_for(url)
        named = rules.sitemaps if rules else ()
        return list(filter(None, (absolute_url(without_login(url), each) for each in named)))

    def _rules_for(self, url: str) -> "Protego | None":
        address = urljoin(url, "/robots.txt")
        with self._lock:
            if (key := without_login(address)) not in self._rules:
                self._rules[key] = _parse(self._read(address))
            return self._rules[key]

    def _read(self, url: str) -> str | None:
        file = CachedPage(url)
        context = self._context.with_deadline(self._context.deadline.share(0.5))
        try:
            text: str | None = file.read_if_exists(json_form("robots.txt", _text), context)
        except RefusedError:  # Some hosts answer 403 for a missing file.
            text = None
        except WsearchError as error:
            self.failure, text = error, _ALLOW_NOTHING
        self.cached = self.cached and file.cached
        return text


def _text(file: Download) -> str:
    return file.body[:_MAX_BYTES].decode("utf-8-sig", "replace")


def _parse(text: str | None) -> "Protego | None":
    if not text:
        return None
    from protego import Protego

    return Protego.parse(text)
