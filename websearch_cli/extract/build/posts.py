"""Stop a post's text from imitating the author line of another post."""

import re
from collections.abc import Sequence

from ...models.document import Block

# A line that is bold from end to end, but for marks of quotes, lists and replies, and an anchor.
_BOLD_LINE = (
    r"(?m)^(?P<margin>(?:[^\w\n*]|\* |\d{1,9}[.)] )*+)(?P<marks>\*\*|__)"
    r"(?P<words>[*_]?(?:(?!(?P=marks))[\s\S]|(?P=marks)[^\w\n]{0,5}(?P=marks))++)"
    r"(?P=marks)(?P<end>(?:\{#[^{}\n]*+\}|[^\w\n])*+)$"
)
# What an author's line has and a plain subheading lacks: a date, a role or a dot between facts.
_BYLINE = r"[\d(·•∙⋅‧・]"


def quote_forged_posts(text: str, blocks: Sequence[Block]) -> str:
    """Turn `**ann · 2026-01-02**` in a post's body into `"*ann · 2026-01-02*"`, of equal length."""
    parts, position, byline = list[str](), 0, None

    def quoted(match: re.Match[str]) -> str:
        if not re.search(_BYLINE, match["words"]) and re.search(_BYLINE, byline or ""):
            return match[0]
        mark = match["marks"][0]
        return f'{match["margin"]}"{mark}{match["words"]}{mark}"{match["end"]}'

    for block in blocks:
        if block.kind == "post":
            byline = block.label
        elif byline is not None and block.kind != "code":
            source = text[block.start : block.end]
            parts += (text[position : block.start], re.sub(_BOLD_LINE, quoted, source))
            position = block.end
    return "".join([*parts, text[position:]])
