"""`-i`: the results, and then a prompt that acts on them."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import WsearchError
from ..models.last_search import LastSearch
from ..models.requests import FetchRequest, SearchRequest
from ..models.responses import Response, SearchResponse
from ..output import terminal
from . import results
from .printing import Printer
from .routing import are_result_numbers, build
from .showing import show_pages, show_search
from .slips import is_url

PROMPT = "wsearch (? for help)> "
HELP = """\
  2, 1-3     open these results in the browser
  r 2        read a result here; a URL is read too
  r 2 -q W   read only its passages about the words W
  n, p       show the next or the previous results
  WORDS      search again, with the same options
  /WORDS     search for words that look like a command or an option, such as /404
  q, Ctrl-D  quit
"""
_SLASH = "Type ? for the commands. To search for these words, put / before them."


def _is_command_line(words: Sequence[str]) -> bool:
    """Return True for words that hold an option of wsearch's, or start like a command here."""
    flags = {
        name for command in ("search", "fetch") for p in build(command).params for name in p.opts
    }
    has_option = any(word.partition("=")[0] in flags for word in words if word.startswith("-"))
    names_result = words[0] in ("o", "open", "r", "read", "fetch") and are_result_numbers(
        words[1:2]
    )
    return has_option or names_result or words[0] == "wsearch"


class Prompt:
    """`request` holds the options, which every search and read at the prompt keeps."""

    def __init__(self, request: SearchRequest, printer: Printer) -> None:
        self._request, self._printer = request, printer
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
            except WsearchError as error:
                terminal.tell_error(error)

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
                results.open_in_browser(self._urls(numbers))
            case ["r" | "read" | "fetch", *numbers] if are_result_numbers(numbers):
                self._read(self._urls(numbers))
            case [word] if word[0] == "r" and are_result_numbers([word[1:]]):
                self._read(self._urls([word[1:]]))
            case ["r" | "read" | "fetch", url] | [url] if is_url(url):
                self._read([url])
            case ["r" | "read" | "fetch", page, "-q" | "--query", *words] if words and (
                is_url(page) or are_result_numbers([page])
            ):
                urls = [page] if is_url(page) else self._urls([page])
                self._read(urls, " ".join(words).strip("\"'"))
            case [*words] if line[0] != "/" and _is_command_line(words):
                raise WsearchError("usage", "Nothing was sent: that is not a command here.", _SLASH)
            case _:
                self._search(self._request._replace(query=line.removeprefix("/"), page=None))

    def _urls(self, numbers: Sequence[str]) -> list[str]:
        return results.urls_of(results.required(self._last, "A result number"), numbers, _SLASH)

    def _read(self, urls: Sequence[str], *query: str) -> None:
        options = self._request
        request = FetchRequest(
            tuple(urls),
            query,
            allow_private=options.allow_private,
            sanitize=options.sanitize,
            keep=options.keep,
            max_tokens=options.max_tokens,
            no_cache=options.no_cache,
            timeout=options.timeout,
        )
        show_pages(request, self._printer)

    def _search(self, request: SearchRequest) -> None:
        self._last, shown = show_search(request, self._printer)
        self._screens, self._current = [shown], 0

    def _next(self) -> None:
        if self._current + 1 < len(self._screens):
            return self._show_again(self._current + 1)
        last = results.required(self._last, "Showing more")
        self._last, shown = show_search(results.continuing(last, self._request), self._printer)
        if self._last and len(self._last.urls) > len(last.urls):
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
        self._printer.print(shown)
