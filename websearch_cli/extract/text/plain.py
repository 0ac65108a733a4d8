"""Plain text. It is kept as it is, so that line numbers hold."""

import re
from collections.abc import Iterator

from ...models.document import Document
from ...models.responses import Notice
from ...text import plural, tokens_in
from ..build.check import Check
from ..build.tree import BlockTree
from ..file import File

_LONGEST_HEADING = 200
_LEAST_HIDDEN = 500
_UNDERLINED = r"(\w.*)\n(={3,}|-{3,}|~{3,}) *"
_NUMBERED = r"(?:Appendix )?((?:\d+|[A-Z](?=\.))(?:\.\d+)*)\.? +[^\s.].*(?:\n {3,}\S.*)?"


def convert(file: File) -> Document:
    return from_text(file.text, file.check)


def comment_notices(text: str, shown: str) -> tuple[Notice, ...]:
    """A warning, if the comments that were left out are much of the file."""
    size = len(text) - len(shown)
    if size < min(_LEAST_HIDDEN, len(text) / 3) or not size:
        return ()
    left_out = f"About {plural(tokens_in(size), 'token')} of comments were left out"
    return (Notice("hidden_text", f"{left_out}, as a reader of the page does not see them."),)


def paragraphs(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """The span of each run of lines that are not blank."""
    pattern = re.compile(r"(?m)^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+")
    return (m.span() for m in pattern.finditer(text, start, len(text) if end is None else end))


def from_text(text: str, check: Check, *, find_headings: bool = True) -> Document:
    tree = BlockTree(check)
    is_rfc = bool(re.search(r"(?m)^(?:Request for Comments:|Internet-Draft) ", text[:2000]))
    for start, end in paragraphs(text):
        source = text[start:end] if find_headings and end - start <= _LONGEST_HEADING else ""
        if found := re.fullmatch(_UNDERLINED, source):
            level = "=-~".index(found[2][0]) + 1
            tree.add("heading", start, end, level=level, label=" ".join(found[1].split()))
        elif is_rfc and (found := re.fullmatch(_NUMBERED, source)):
            anchor = f"{'section' if found[1][0].isdigit() else 'appendix'}-{found[1]}"
            level = found[1].count(".") + 1
            tree.add("heading", start, end, [anchor], level=level, label=" ".join(source.split()))
        else:
            tree.add("paragraph", start, end)
    return Document(text, tree.finish(), (), "text", syntax="text", is_verbatim=True)
