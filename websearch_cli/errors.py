"""Errors. Each has a message, a hint and a code; the code decides the exit status."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from .messages import Advice, Message, Option
from .text import one_line

INTERRUPTED = 130
EXIT_CODES = {
    "rejected": 1,
    "blocked": 1,
    "unreadable": 1,
    "partial": 1,
    "internal": 1,
    "usage": 2,
    "config": 2,
    "auth": 3,
    "rate_limit": 4,
    "quota": 4,
    "budget": 4,
    "network": 5,
    "provider": 5,
    "cancelled": INTERRUPTED,
}


class Suggestion(NamedTuple):
    """A page that a wrong URL may have meant."""

    url: str
    title: str


class WsearchError(Exception):
    """A failure with a machine-readable `code`, a one-line `message` and a `hint`.

    An error is not changed once it is made; `replace` gives a changed copy.
    """

    # The URLs or questions of a response that was paid for but could not be shown.
    paid_for: Sequence[str] = ()
    suggestions: Sequence[Suggestion] = ()

    def __init__(
        self,
        code: str,
        message: str,
        hint: str,
        *,
        temporary: bool = False,
        retry_after: float | None = None,
        causes: Sequence["WsearchError"] = (),
    ) -> None:
        self.code = code
        self.message = _tidy(message)
        self.hint = _tidy(hint)
        self.temporary = temporary
        self.retry_after = retry_after
        self.causes = causes
        super().__init__(self.message)

    def replace(self, **changes: Any) -> Self:
        """Return a copy, of the same type, with these attributes changed."""
        error = type(self).__new__(type(self))
        vars(error).update(vars(self), **changes)
        error.message, error.hint = _tidy(error.message), _tidy(error.hint)
        error.args = (error.message,)
        return error.with_traceback(self.__traceback__)

    def __str__(self) -> str:
        return str(self.message)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.code!r}, {self.message!r}, {self.hint!r})"

    def __reduce__(self) -> tuple[object, ...]:
        # The default would call the constructor with `args`, which holds only the message.
        return _blank_error, (type(self), self.message), vars(self)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.code]

    @property
    def needs_user(self) -> bool:
        """True when only a key, credit or budget can help, so asking again is pointless."""
        return all(cause.code in ("auth", "quota", "budget") for cause in self.causes or [self])

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"error": self.message, "code": self.code, "hint": self.hint}
        if self.suggestions:
            data["suggestions"] = [suggestion._asdict() for suggestion in self.suggestions]
        return data


def _tidy(text: str) -> str:
    return text if isinstance(text, Message) else one_line(text)


def _blank_error(kind: type[WsearchError], message: str) -> WsearchError:
    return kind.__new__(kind, message)


class TransferError(WsearchError):
    """A request got no usable reply. If it was `sent`, the provider may bill it."""

    def __init__(
        self, code: str, message: str, hint: str, *, sent: bool = True, temporary: bool = False
    ) -> None:
        super().__init__(code, message, hint, temporary=temporary)
        self.sent = sent


def combine(errors: Sequence[WsearchError], lead: str) -> WsearchError:
    """Return one error that lists every cause. The first decides the code and the hint."""
    first = errors[0]
    if len(errors) == 1:
        return first
    *others, last = dict.fromkeys(error.message for error in errors)
    listed = (Message(text).removesuffix(".") + "; " for text in others)
    return WsearchError(first.code, Message(lead, ": ", *listed, last), first.hint, causes=errors)


def summarize(first: WsearchError, failed: int, total: int, noun: str) -> WsearchError:
    """Return the error for a set of jobs: `partial`, or the first one's code if all failed."""
    if total == 1:
        return first
    code = first.code if failed == total else "partial"
    message = Message(f"{failed} of {total} {noun} failed. First: ", first.message)
    return WsearchError(code, message, first.hint)


def as_failure(error: Exception) -> WsearchError:
    """Convert any exception to a WsearchError. A bug's text is left out: it could hold a key."""
    if isinstance(error, WsearchError):
        return error
    if isinstance(error, ModuleNotFoundError) and error.name == "turbohtml":
        return _no_html_parser()
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return WsearchError(
        "internal",
        f"wsearch hit a bug: {type(error).__name__} in {frame.name}, line {frame.lineno}.",
        "Please report it, with the command that led to it.",
    )


def _no_html_parser() -> WsearchError:
    """The parser is left out of an install where it has no wheel."""
    hint = Message(
        "Run `pip install turbohtml` in wsearch's environment. On a platform that it has no "
        "wheel for, that needs a C compiler.",
        Advice(" Or fetch the page with ", Option("via", "PROVIDER"), "."),
    )
    message = "Reading HTML needs the turbohtml package, which is not installed."
    return WsearchError("config", message, hint)
