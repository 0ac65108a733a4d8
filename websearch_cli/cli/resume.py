"""The file of a batch: keeping other runs out of it, and reading what an earlier one finished."""

import csv
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from ..batch.files import ListFile, WorkbookFile, WorkbookRows
from ..batch.formats import Entry, ForeignFile, ListFormat
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..gateway.operation import digest
from ..keywords.keyword_list import Line
from ..output import terminal
from ..output.csv import inert
from ..text import clip
from .output_file import Destination

# Yields each text that a file may hold for a line's query, the likeliest first.
Spellings = Callable[[str], Iterator[str]]
_OPTIONS_SECONDS = 30 * 24 * 3600


@contextmanager
def claim_file(destination: Destination, form: ListFormat) -> Iterator[ListFile]:
    """Yield the file, unopened. Two runs on one file would pay twice and garble it."""
    digest = hashlib.sha256(os.fsencode(destination.path)).hexdigest()[:24]
    with ExitStack() as held:
        with suppress(OSError):  # Without a place for the lock, the run is still worth doing.
            try:
                lock_path = os.path.join(tempfile.gettempdir(), f"wsearch-{digest}.lock")
                held.enter_context(FileLock(lock_path, blocking=False))
            except Timeout:
                message = f"Another wsearch is writing {destination.name}."
                raise WsearchError("usage", message, "Let it finish, or stop it.") from None
        path = destination.path
        yield WorkbookFile(path, form) if isinstance(form, WorkbookRows) else ListFile(path, form)


def finished_entries(
    file: ListFile, destination: Destination, lines: Sequence[Line], spellings: Spellings
) -> list[Entry]:
    """Return the lines that need not run again. Raise if the file belongs to another list."""
    if not destination.has_earlier_run:
        return []
    try:
        entries = file.read()
    except ForeignFile as error:
        raise _refusal(destination, str(error)) from None
    except (WsearchError, ValueError, LookupError, TypeError, csv.Error):
        raise _refusal(destination, "it is damaged, or wsearch did not write it") from None
    texts = {line.number: line.text for line in lines}
    for entry in entries:
        text = texts.get(entry.line)
        if text is None or not any(entry.query in (s, inert(s)) for s in spellings(text)):
            reason = f"it belongs to another list, with '{clip(entry.query, 60)}'"
            raise _refusal(destination, f"{reason} on line {entry.line}")
    finished = list({entry.line: entry for entry in entries if not entry.failed}.values())
    terminal.tell(f"Resuming: {destination.name} holds {len(finished)} of {len(lines)} already.")
    return finished


def require_same_options(
    context: CallContext, destination: Destination, options: Mapping[str, object]
) -> None:
    """Raise if the file was begun with other options. Only the cache remembers them."""
    entry = context.cache.get(_options_key(destination), _OPTIONS_SECONDS)
    if entry and destination.has_earlier_run:
        earlier, now = entry.body.decode(errors="replace").split(), _fingerprints(options)
        if changed := [name for name, fingerprint in now.items() if fingerprint not in earlier]:
            raise _refusal(destination, f"it was begun with another {' and '.join(changed)}")


def remember_options(
    context: CallContext, destination: Destination, options: Mapping[str, object]
) -> None:
    body = " ".join(_fingerprints(options).values()).encode()
    context.store(_options_key(destination), "options", body, _OPTIONS_SECONDS)


def _options_key(destination: Destination) -> str:
    return digest("options", str(destination.path))


def _fingerprints(options: Mapping[str, object]) -> dict[str, str]:
    """Hash the values, so that the cache holds no location or site."""
    return {name: digest(name, str(value)) for name, value in options.items()}


def _refusal(destination: Destination, reason: str) -> WsearchError:
    return WsearchError(
        "usage",
        f"Cannot resume {destination.name}: {reason}.",
        "Repeat the command that started it, choose another file, or use --force to start again.",
    )
