"""The base class of providers that also read pages, for `fetch --via`."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import WsearchError
from ..models.http import Download, HttpRequest, HttpResponse, Json
from ..models.responses import Notice
from ..text import clip
from ..urls import http_url
from .base import Provider
from .parsing import ShapeError, text_at, value_at

# How old a provider's stored copy of a page may be, where it lets us choose.
MAX_COPY_AGE_HOURS = 1


class PageReply(NamedTuple):
    """A page as a provider read it. `cost` is None if the provider did not state it."""

    download: Download
    cost: float | None
    notices: Sequence[Notice] = ()


class PageError(WsearchError):
    """A provider could not deliver one page. `cost` is what it billed for trying."""

    cost: float | None = 0.0


class PageProvider(Provider):
    """A provider with the role `reader`."""

    @abstractmethod
    def page_requests(self, url: str) -> list[HttpRequest]:
        """The request for a page, then any other forms of it to try if it is `rejected`."""

    @abstractmethod
    def read_page(self, data: Json, url: str) -> PageReply:
        """Parse a successful reply. Raise PageError if it reports that the page failed."""

    def max_page_cost(self) -> float:
        """The most that one page can be billed, which the budget reserves."""
        return self.price

    def page_problem(self, status: int, data: object) -> str | None:
        """Why the page failed, if an error reply is about the page and not about the service."""
        return None

    def interpret_page(self, response: HttpResponse, url: str) -> PageReply:
        """Parse the reply to a page request, or raise the error that it reports."""
        return self.parse(response, lambda data: self.read_page(data, url), self.page_refusal)

    def page_refusal(self, response: HttpResponse, data: object) -> WsearchError:
        if problem := self.page_problem(response.status, data):
            return self.page_error(problem)
        error = self.refusal(response, data)
        if error.code == "rejected" and response.status in (400, 422):
            return error.replace(hint="Check the URL, or read it another way.")
        return error

    def page_error(self, problem: str, cost: float | None = 0.0) -> PageError:
        """Its code is `unreadable`, so the page is not retried and the provider stays in use."""
        message = f"{self.name} could not read the page: {clip(problem, 200).rstrip('.')}."
        hint = "Check the URL, read it another way, or try another source."
        return PageError("unreadable", message, hint).replace(cost=cost)

    def markdown_page(self, page: object, field: str, url: str, cost: float | None) -> PageReply:
        """Build the reply from an object with Markdown in `field`, and maybe a title and URL."""
        text = value_at(page, field)
        if not isinstance(page, dict) or not isinstance(text, str | None):
            raise ShapeError("it holds no page")
        if not text or text.isspace():
            raise self.page_error("it found no text", cost)
        body = _with_title(text, text_at(page, "title")).encode(errors="replace")
        final_url = http_url(page.get("url")) or url
        return PageReply(Download(final_url, "text/markdown; charset=utf-8", body), cost)


def _with_title(text: str, title: str) -> str:
    """Start the text with its title as a heading, without saying the title twice."""
    if not title:
        return text
    first_line, _, rest = text.lstrip("\r\n").partition("\n")
    repeats_title = " ".join(first_line.lstrip("#").split()) == title
    return f"# {_escaped(title)}\n\n" + (rest if repeats_title else text).lstrip("\r\n")


def _escaped(title: str) -> str:
    """Escape Markdown's punctuation, but only if some of it would be taken for markup."""
    from ..extract.text.markdown_links import plain_text

    return title if plain_text(title) == title else re.sub(r"[\\`*_<&\[\]]", r"\\\g<0>", title)
