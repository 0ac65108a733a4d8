"""Plain text. It is kept as it is, so that line numbers hold."""

import re
from collections.abc import Iterator

from ...models.document import Document
from ...models.responses import Notice
from ...text import plural, tokens_in
from ..build.check import Check
from ..build.tree import BlockTree
from ..file import File
from .changelog import UNDERLINE, version_lines
from .lines import Lines

_LONGEST_HEADING = 200
_LEAST_HIDDEN = 500
_LONGEST_LABEL = 80
_DEEPEST_LABEL = 30
_TALLEST_GAP = 20
_LEVELS = {"=": 1, "#": 1, "*": 1, "-": 2}
_BULLET = r"\s*[-*+•] +\S"
_GNU_ENTRY = r"\d{4}-\d\d-\d\d .*<.*>"
_RFC = r"(?m)^(?:Request for Comments:|Internet-Draft) "
_NUMBERED = (
    r"(?:Appendix )?((?:\d+|[A-Z](?=\.))(?:\.\d+)*+)\.? +[^\s.].{0,100}(?:\n {3,}\S.{0,100})?"
    r"(?=\n *(?:\n|$)|\Z)"
)
_PAGE_MARGIN = r"(?:RFC \d+|Internet-Draft)  |\S.*\[Page \d+\] *$"


def comment_notices(text: str, shown: str) -> tuple[Notice, ...]:
    """A warning, if the comments that were left out are much of the file."""
    size = len(text) - len(shown)
    if size < min(_LEAST_HIDDEN, len(text) / 3) or not size:
        return ()
    left_out = f"About {plural(tokens_in(size), 'token')} of comments or hidden text were left out"
    return (Notice("hidden_text", f"{left_out}, as a reader of the page does not see them."),)


def paragraphs(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """The span of each run of lines that are not blank."""
    pattern = re.compile(r"(?m)^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+")
    return (m.span() for m in pattern.finditer(text, start, len(text) if end is None else end))


def from_text(text: str, check: Check) -> Document:
    """A piece of text, such as the body of a post, as paragraphs."""
    tree = BlockTree(check)
    for start, end in paragraphs(text):
        tree.add("paragraph", start, end)
    return Document(text, tree.finish(), (), "text", syntax="text")


def convert(file: File) -> Document:
    reader = _TextReader(file)
    reader.read()
    return Document(file.text, reader.tree.finish(), (), "text", syntax="text", is_verbatim=True)


class _TextReader:
    """Finds headings, and puts indented text under the short line that labels it."""

    def __init__(self, file: File) -> None:
        self.tree = BlockTree(file.check)
        self._lines = Lines(file.text)
        self._indents = self._lines.indents()
        self._versions = version_lines(file.name, file.text, file.check)
        self._is_rfc = bool(re.search(_RFC, file.text[:2000]))
        self._is_in_release = False
        # The indent of each open label.
        self._open: list[int] = []

    def read(self) -> None:
        number = 0
        while number < len(self._lines):
            is_blank = self._indents[number] < 0
            number = number + 1 if is_blank else self._heading(number) or self._text(number)

    def _close_labels(self, indent: int) -> None:
        while self._open and indent <= self._open[-1]:
            self._open.pop()
            self.tree.leave()

    def _rule(self, number: int) -> str:
        """The sign that this line repeats, if it is a rule."""
        return found[1] if (found := re.fullmatch(UNDERLINE, self._lines[number])) else ""

    def _is_page_margin(self, number: int) -> bool:
        return self._is_rfc and bool(re.match(_PAGE_MARGIN, self._lines[number]))

    def _next_indent(self, first: int) -> int:
        """The indent of the next text, if it is no further off than a page break."""
        near = range(first, min(first + _TALLEST_GAP, len(self._lines)))
        filled = (n for n in near if self._indents[n] >= 0 and not self._is_page_margin(n))
        return next((self._indents[n] for n in filled), -1)

    def _version_at(self, first: int) -> int | None:
        """The line with the version, if a release's heading starts here."""
        if first in self._versions:
            return first
        # A rule may come first or, in GNU's style, a line with the date and the author.
        if self._versions and (self._rule(first) or re.match(_GNU_ENTRY, self._lines[first])):
            following = first + 1 + (self._indents[first + 1] < 0)
            return following if following in self._versions else None
        return None

    def _heading(self, first: int) -> int | None:
        lines, anchors = self._lines, []
        title = self._version_at(first)
        if title is not None:
            level, stop, self._is_in_release = 2, title + 1 + bool(self._rule(title + 1)), True
        elif self._indents[first - 1] >= 0:
            return None
        elif sign := self._rule((title := first + bool(self._rule(first))) + 1):
            if len(lines[title]) > _LONGEST_HEADING or not re.match(r"\s*\w", lines[title]):
                return None
            level, stop = _LEVELS.get(sign, 3) + (2 if self._is_in_release else 0), title + 2
        elif self._is_rfc and (
            found := re.match(_NUMBERED, "\n".join(lines.lines[first : first + 3]))
        ):
            anchors = [f"{'section' if found[1][0].isdigit() else 'appendix'}-{found[1]}"]
            level, stop = found[1].count(".") + 1, first + 1 + found[0].count("\n")
        else:
            return None
        label = " ".join(lines[n] for n in range(title, stop) if not self._rule(n))
        self._close_labels(0)
        label = " ".join(label.replace("**", "").strip(" \t*#=").split())
        self.tree.add("heading", *lines.span(first, stop), anchors, level=level, label=label)
        return stop

    def _text(self, first: int) -> int:
        """Add a paragraph, one entry of a list, or a label."""
        lines, indents = self._lines, self._indents
        indent, stop = indents[first], first + 1
        if self._is_page_margin(first):  # It may part a label and its text.
            self.tree.add("paragraph", *lines.span(first, stop))
            return stop
        while indents[stop] >= 0 and self._version_at(stop) is None:
            # An entry starts with a bullet, or has the rest of its lines indented.
            hangs = indents[stop] <= indent and indents[stop + 1] > indents[stop]
            if hangs or re.match(_BULLET, lines[stop]):
                break
            stop += 1
        self._close_labels(indent)
        line = lines[first].strip()
        is_label = (
            stop == first + 1
            and self._next_indent(stop) > indent
            and len(line) <= _LONGEST_LABEL
            and len(self._open) < _DEEPEST_LABEL
            and not line.endswith(".")
        )
        if is_label:
            label = " ".join(line.rstrip(":").split())
            self.tree.add("term", *lines.span(first, stop), label=label)
            self.tree.enter()
            self._open.append(indent)
        else:
            is_entry = re.match(_BULLET, line) or (stop > first + 1 and indents[first + 1] > indent)
            self.tree.add("item" if is_entry else "paragraph", *lines.span(first, stop))
        return stop
