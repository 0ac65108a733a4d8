"""`-i`: the results, and then a prompt that acts on them."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import WsearchError
from ..models.requests import FetchRequest, SearchRequest
from ..models.responses import Response, SearchResponse
from ..output import terminal
from ..output.fit import TokenLimit
from ..searching.last_search import LastSearch
from . import results
from .commands.fetch import show_pages
from .commands.search import show_search
from .printing import AlreadyShown, Printer
from .routing import are_result_numbers
from .slips import is_url

PROMPT = "wsearch (? for help)> "
HELP = """\
  2, 2 4     open these results in the browser
  r 2        read a result here; a URL is read too
  n, p       show the next or the previous results
  WORDS      search again, with the same options
  /WORDS     search for words that look like a command, such as /404
  q, Ctrl-D  quit
"""


class Prompt:
    """`request` holds the options, which every search and read at the prompt keeps."""

    def __init__(self, request: SearchRequest, printer: Printer, verbose: bool) -> None:
        self._request, self._printer, self._verbose = request, printer, verbose
        self._last: LastSearch | None = None
        # The results as they were shown, so that going back and forth costs nothing.
        self._screens: list[Response] = []
        self._current = -1

    def run(self, *, with_next: bool) -> None:
        gc.enable()
        with suppress(ImportError):  # On Windows the console edits lines itself.
            import readline  # noqa: F401
        if self._request.query:
            self._search(self._request)
        else:
            self._last = results.recall()
            if with_next:
                self._next()
        while (line := self._read_line()) not in ("q", "quit", "exit"):
            try:
                self._obey(line)
            except AlreadyShown:
                pass
            except WsearchError as error:
                terminal.tell(f"error: {error.message}")
                terminal.tell(f"hint: {error.hint}")

    def _read_line(self) -> str:
        terminal.status("")
        try:
            return input(PROMPT).strip()
        except EOFError:
            terminal.write("\n")
            return "q"
        except KeyboardInterrupt:
            terminal.write("\n")
            raise
        except UnicodeDecodeError:
            terminal.tell("error: That line is not in the terminal's encoding.")
            return ""

    def _obey(self, line: str) -> None:
        match line.split():
            case []:
                pass
            case ["?" | "h" | "help" | "o" | "r" | "open" | "read" | "fetch"]:
                terminal.write(HELP)
            case ["n" | "next"]:
                self._next()
            case ["p" | "prev" | "previous"]:
                self._previous()
            case ["o" | "open", *numbers] | [*numbers] if are_result_numbers(numbers):
                self._open(numbers)
            case ["r" | "read" | "fetch", *numbers] if are_result_numbers(numbers):
                self._read(self._urls(numbers))
            case [word] if word[0] == "r" and are_result_numbers([word[1:]]):
                self._read(self._urls([word[1:]]))
            case ["r" | "read" | "fetch", url] | [url] if is_url(url):
                self._read([url])
            case _:
                self._search(self._request._replace(query=line.removeprefix("/"), page=None))

    def _urls(self, numbers: Sequence[str]) -> list[str]:
        last = results.required(self._last, "A result number")
        try:
            return [results.url_of(last, number) for number in numbers]
        except WsearchError as error:
            error.hint = "To search for these words, put / before them."
            raise

    def _open(self, numbers: Sequence[str]) -> None:
        self._urls(numbers)  # For the prompt's own hint on a wrong number.
        results.open_in_browser(results.required(self._last, "A result number"), numbers)

    def _read(self, urls: Sequence[str]) -> None:
        given = self._request._asdict()
        kept = ("allow_private", "sanitize", "keep", "max_tokens", "no_cache", "timeout")
        request = FetchRequest(tuple(urls), **{name: given[name] for name in kept})
        show_pages(request, self._printer, self._verbose)

    def _search(self, request: SearchRequest) -> None:
        self._last, shown = show_search(request, self._printer, self._verbose)
        self._screens, self._current = [shown], 0

    def _next(self) -> None:
        if self._current + 1 < len(self._screens):
            return self._show_again(self._current + 1)
        last = results.required(self._last, "Showing more")
        self._last, shown = results.show_next(last, self._request, self._printer, self._verbose)
        if len(self._last.urls) > len(last.urls):
            self._screens.append(shown)
            self._current += 1
        return None

    def _previous(self) -> None:
        if self._current > 0:
            self._show_again(self._current - 1)
        else:
            terminal.tell("There are no earlier results to show.")

    def _show_again(self, index: int) -> None:
        self._current, shown = index, self._screens[index]
        if isinstance(shown, SearchResponse):
            shown = replace(shown, cached=True, cost_usd=0.0)
        self._printer.show(shown, TokenLimit())
