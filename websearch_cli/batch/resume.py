"""Whether a file was begun for the same list, with the same options."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import platformdirs

from ..fetching.safe_urls import shown_url
from ..gateway.context import CallContext
from ..keywords.keyword_list import Line
from ..messages import Option
from ..models.requests import FetchRequest, Request, SearchRequest, options_of
from ..output.csv import inert
from ..providers import PROVIDERS
from ..searching.query import build_query
from ..searching.shorten import fit_query
from ..text import clip, one_line, printable
from ..urls import with_scheme
from .formats import ForeignFile, SavedLine
from .run import shown_query

# They decide who is asked and how, not what for, and a line that failed may need them changed.
_FREE_OPTIONS = (
    *("provider", "render", "via", "allow_private", "sanitize", "keep"),
    *("max_tokens", "dry_run", "no_cache", "timeout"),
)


class OptionRecord:
    """The options that a file was begun with. They are hashed, and kept in the state folder."""

    def __init__(self, context: CallContext, request: Request, file: Path) -> None:
        folder = context.settings.state_dir or platformdirs.user_state_dir("wsearch")
        self._path = Path(folder, "batches", _digest(str(file)))
        self._options = {name: _digest(value) for name, value in _options(context, request)}

    def changed(self) -> list[Option] | None:
        """Return the options that differ from the file's, or None if those are not known."""
        try:
            earlier = dict(json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        names = sorted(earlier | self._options)
        return [Option(name) for name in names if earlier.get(name) != self._options.get(name)]

    def save(self) -> None:
        with suppress(OSError):  # Resuming will say that the options are not known.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.write_text(json.dumps(self._options))


def require_same_list(
    context: CallContext, request: Request, saved: Sequence[SavedLine], lines: Sequence[Line]
) -> None:
    """Raise ForeignFile unless each saved line is still in the list, in its place."""
    texts = {line.number: line.text for line in lines}
    for line in saved:
        spellings = _spellings(context, request, texts[line.number]) if line.number in texts else ()
        # An earlier release may have removed less from the query, or kept its accents apart.
        today = shown_query(context, unicodedata.normalize("NFC", line.query))
        if not any(line.query in (text, inert(text)) or text == today for text in spellings):
            query = clip(line.query, 60)
            raise ForeignFile(f"it belongs to another list, with '{query}' on line {line.number}")


def _options(context: CallContext, request: Request) -> Iterator[tuple[str, object]]:
    """Yield the options that decide a line's results, as given or as set, unless they are off."""
    _, *options = options_of(type(request)).items()  # The first is the query or the URLs.
    given = request._asdict()
    for name, option in options:
        value = context.settings.lookup(option.setting).value if option.setting else given[name]
        if name == "exclude_site":
            value = (*given[name], *(context.settings.exclude_sites or ()))
        if name not in _FREE_OPTIONS and value != request._field_defaults[name]:
            yield name, sorted(map(str, value)) if isinstance(value, tuple) else value


def _spellings(context: CallContext, request: Request, typed: str) -> Iterator[str]:
    """Yield what a file may hold for a line: its text as typed, redacted, or shortened."""
    yield one_line(typed)
    if isinstance(request, FetchRequest):
        yield shown_url(context, with_scheme(typed))
        return
    yield shown_query(context, typed)
    search = request if isinstance(request, SearchRequest) else SearchRequest(typed)
    query = build_query(context.subcall(), search, context.redact(printable(typed)).text)
    for name in PROVIDERS:  # The earlier run may have had other providers.
        yield fit_query(context.settings.provider(name), query).text


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:32]
