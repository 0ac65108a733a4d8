"""reStructuredText, kept as it is. docutils cannot say where a block ends, so lines are read."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import Any

from ...models.document import BlockKind, Document, Link
from ...urls import absolute_url
from ..build.check import Check
from ..build.tree import BlockTree
from ..file import File
from .changelog import ReleaseLevel, version_lines
from .lines import Lines
from .plain import comment_notices

_ADORNMENT = r"([!-/:-@\[-`{-~])\1+ *"
_CODE = ("code", "code-block", "sourcecode", "doctest", "testcode", "parsed-literal", "math", "raw")
_CALLOUTS = (
    "note", "tip", "hint", "important", "warning", "caution", "danger", "attention", "error",
    "admonition", "seealso", "deprecated", "versionadded", "versionchanged",
)  # fmt: skip
_OBJECTS = (
    r"(?:\w+:)?(?:auto)?(?:\w*function|\w*method|class|attribute|property|data|exception|decorator"
    r"|(?:cmd)?option|envvar|confval|setting|describe|object|macro|type|member|var|struct|enum)"
)
_MARKER = r"(?:[-*+•]|\(?(?:\d{1,4}|#|[a-z])[.)]|:[^:`\n]{1,80}:)(?: +|$)"
_LINK = r"(?s)``.{1,500}?``|`([^`<]{1,300}?)\s+<([^<>`\s]{1,2000})>`__?"
# After two dots, whatever is no label, footnote, substitution or directive.
_COMMENT = r"\.\.(?:$| ++(?![_\[|]|[\w:.+-]{1,80} ?::))"
_DEEPEST = 30


def convert(file: File) -> Document:
    versions = version_lines(file.name, file.text, file.check)
    document = from_rst(file.text, file.url, file.check, versions)
    return document._replace(notices=comment_notices(file.text, document.text))


def from_rst(text: str, url: str, check: Check, versions: Container[int] = ()) -> Document:
    """`versions` numbers the lines that head a changelog's releases."""
    reader = _RstReader(text, check, versions)
    reader.read()
    if reader.comments:  # Their lines are left blank, so that line numbers hold.
        lines = enumerate(text.split("\n"))
        text = "\n".join("" if number in reader.comments else line for number, line in lines)
        reader = _RstReader(text, check, versions)
        reader.read()
    blocks = reader.tree.finish()
    links = [
        link
        for block in blocks
        if block.kind != "code"
        for link in _links(text, block.start, block.end, url, check)
    ]
    title = next((block.label for block in blocks if block.kind == "heading"), None)
    return Document(text, blocks, tuple(links), "rst", title, syntax="rst", is_verbatim=True)


def _links(text: str, start: int, end: int, base: str, check: Check) -> Iterator[Link]:
    for match in re.compile(_LINK).finditer(text, start, end):
        check()
        if match[2] and (url := absolute_url(base, match[2])):
            check.grow(len(url))
            yield Link(*match.span(), *match.span(1), url)


def _plain(source: str) -> str:
    source = re.sub(r"(?::[\w:-]{1,30}:)?`+[~!]?([^`<]*?)(?:\s<[^`]*>)?`+_*", r"\1", source[:500])
    return " ".join(re.sub(r"\*\*([^*]+)\*\*", r"\1", source).split())


def _identifier(name: str) -> str:
    """The id that docutils gives a section or a label."""
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


class _RstReader:
    def __init__(self, text: str, check: Check, versions: Container[int]) -> None:
        self.tree = BlockTree(check)
        # The numbers of the lines that comments take up.
        self.comments: set[int] = set()
        self._lines = Lines(text)
        self._indents = self._lines.indents()
        self._versions = versions
        self._open: list[int] = []
        self._release = ReleaseLevel()
        self._styles: list[tuple[str, bool]] = []
        self._anchors: list[str] = []

    def read(self) -> None:
        number = 0
        while number < len(self._lines):
            indent = self._indents[number]
            if indent < 0:
                number += 1
                continue
            while self._open and indent <= self._open[-1]:
                self._open.pop()
                self.tree.leave()
            number = (
                self._heading(number)
                or self._version(number)
                or self._explicit(number)
                or self._table(number)
                or self._text(number)
            )

    def _add(self, kind: BlockKind, first: int, stop: int, **fields: Any) -> int:
        self.tree.add(kind, *self._lines.span(first, stop), self._anchors, **fields)
        self._anchors = []
        return stop

    def _enter(self, indent: int) -> None:
        """Put what is indented further under the last block."""
        if len(self._open) < _DEEPEST:
            self._open.append(indent)
            self.tree.enter()

    def _end_of_indented(self, number: int, indent: int, *, past_blanks: bool) -> int:
        """The first line from `number` on that is not indented further than `indent`."""
        indents = self._indents
        while number < len(self._lines) and (
            indents[number] > indent or (past_blanks and indents[number] < 0)
        ):
            number += 1
        return number

    def _heading(self, first: int) -> int | None:
        lines = self._lines
        has_overline = bool(re.fullmatch(_ADORNMENT, lines[first]))
        title, underline = lines[first + has_overline].strip(), lines[first + has_overline + 1]
        if self._indents[first] or not title or not re.fullmatch(_ADORNMENT, underline):
            return None
        signs_differ = has_overline and underline[0] != lines[first][0]
        if signs_differ or len(underline) < min(len(title), 4):
            return None
        style = (underline[0], has_overline)
        if style not in self._styles:
            self._styles.append(style)
        label = _plain(title)
        self._anchors.insert(0, _identifier(label))
        level = self._styles.index(style) + 1
        self._release.note_heading(level, is_version=first + has_overline in self._versions)
        return self._add("heading", first, first + has_overline + 2, level=level, label=label)

    def _version(self, first: int) -> int | None:
        """A changelog's version that is not written as a title."""
        if first not in self._versions or self._open:
            return None
        label = _plain(self._lines[first]).lstrip("-* ")
        return self._add("heading", first, first + 1, level=self._release.level, label=label)

    def _explicit(self, first: int) -> int | None:
        """A label, a directive or a comment."""
        line, indent = self._lines[first].strip(), self._indents[first]
        if re.match(_COMMENT, line) and (line != ".." or self._indents[first + 1] > indent):
            stop = self._end_of_indented(first + 1, indent, past_blanks=True)
            self.comments.update(range(first, stop))
            return stop
        if not line.startswith(".. "):
            return None
        if label := re.fullmatch(r"\.\. _`?([^:`]+)`?:", line):
            self.tree.add("paragraph", *self._lines.span(first, first + 1))
            self._anchors += [_identifier(label[1]), label[1]]
            return first + 1
        directive = re.match(r"\.\. +([\w:-]+?) ?:: *(.*)", line)
        name, argument = directive.groups() if directive else ("", "")
        if name in _CODE:
            stop = self._end_of_indented(first + 1, indent, past_blanks=True)
            return self._add("code", first, stop)
        stop = self._end_of_indented(first + 1, indent, past_blanks=False)
        if name in ("list-table", "csv-table"):
            return self._table_directive(first, stop)
        if name in _CALLOUTS:
            title = _plain(argument) if name == "admonition" else name.capitalize()
            stop = self._add("callout", first, stop if argument else first + 1, label=title)
        elif argument and re.fullmatch(_OBJECTS, name):
            self._anchors += re.findall(r"([\w.-]+) ?(?:\(|$)", argument[:200])[:1]
            self._add("term", first, stop, label=_plain(argument))
        else:
            return self._add("paragraph", first, stop)
        self._enter(indent)
        return stop

    def _table(self, first: int) -> int | None:
        lines = self._lines
        border = lines[first].strip()
        if not re.fullmatch(r"\+-[-+]*\+|=++(?: ++=++)++", border):
            return None
        stop = self._end_of_indented(first, -1, past_blanks=False)
        is_grid = border[0] == "+"
        rules = [n for n in range(first + 1, stop) if lines[n].lstrip()[:2] in ("+=", "==", "+-")]
        header_ends = [n + 1 for n in rules if "=" in lines[n] and n + 1 < stop]
        body = header_ends[0] if header_ends else first + 1
        if is_grid:
            starts = [n + 1 for n in rules if body <= n < stop - 1]
        else:
            own, ruled = self._indents[first], set(rules)
            starts = [
                n for n in range(body + 1, stop) if self._indents[n] == own and n not in ruled
            ]
        return self._add_table(first, [body, *starts, stop])

    def _table_directive(self, first: int, body: int) -> int:
        """A table whose rows are the items of a list, or lines of CSV."""
        stop = self._end_of_indented(body, self._indents[first], past_blanks=True)
        filled = [n for n in range(body, stop) if self._indents[n] >= 0]
        starts = [n for n in filled if self._indents[n] <= self._indents[filled[0]]]
        options = "\n".join(self._lines[n] for n in range(first, body))
        stated = re.search(r":header-rows: *([0-9]{1,2})", options)
        header_rows = int(stated[1]) if stated else 0
        return self._add_table(first, [*starts[header_rows:], stop])

    def _add_table(self, first: int, edges: list[int]) -> int:
        """Add the header, which ends at the first edge, and a row between each two edges."""
        self._add("table", first, edges[0])
        self.tree.enter()
        for start, end in pairwise(edges):
            if start < end:
                self._add("row", start, end)
        self.tree.leave()
        return edges[-1]

    def _text(self, first: int) -> int:
        lines, indents = self._lines, self._indents
        line, indent = lines[first].strip(), indents[first]
        text_indent = indent
        if marker := re.match(_MARKER, line):
            stop = first + 1
            while indents[stop] > indent and not re.match(_MARKER, lines[stop].strip()):
                stop += 1
            self._add("item", first, stop)
            self._enter(indent)
            text_indent += len(marker[0]) - 1
        elif indents[first + 1] > indent and not line.endswith("::") and len(line) <= 200:
            self._add("term", first, first + 1, label=_plain(line))
            self._enter(indent)
            return first + 1
        else:
            stop = first + 1
            while indents[stop] >= indent and stop not in self._versions:
                stop += 1
            self._add("code" if line.startswith(">>>") else "paragraph", first, stop)
        return self._literal(stop, text_indent) if lines[stop - 1].rstrip().endswith("::") else stop

    def _literal(self, first: int, indent: int) -> int:
        """The code that a paragraph ending in `::` introduces."""
        stop = self._end_of_indented(first, indent, past_blanks=True)
        start = next((n for n in range(first, stop) if self._indents[n] >= 0), None)
        return stop if start is None else self._add("code", start, stop)
