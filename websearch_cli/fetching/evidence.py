"""What a reply shows about whether it is the page: its addresses, titles, text and markup."""

import re
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from ..extract.file import File
from ..models.document import Document
from ..models.http import Download

if TYPE_CHECKING:
    from ..extract.html.walls import Markup

# Path segments that do not change the subject: a language, a version, or a name for the start.
_NEUTRAL_SEGMENT = (
    r"(?:en|de|fr|es|pt|it|nl|ja|ko|zh|ru|pl|tr|sv|cs|uk|us)(?:[-_][a-z]{2,4})?"
    r"|v[0-9][0-9.x]*|[0-9]{1,2}(?:\.[0-9x]+)+|latest|stable|current"
    r"|index|default|home|readme|intro(?:duction)?|overview|welcome|get(?:ting)?-started"
)
_BETWEEN_PARTS = r" [-–—|·•»]+ |: "
# Only this much is looked at, which is far more than any stand-in has.
_ENOUGH_TEXT = 30_000


class Evidence:
    """`asked` is the URL before any redirect. `document` is None if the reply has no text."""

    def __init__(self, asked: str, page: Download, document: Document | None) -> None:
        self.page, self.document, self.file = page, document, File(page)
        self.asked, self.final = urlsplit(asked), urlsplit(page.url)
        self.asked_path, self.final_path = _segments(self.asked.path), _segments(self.final.path)
        self.has_moved = self.asked_path != self.final_path
        self.text = document.text if document else ""
        self.blocks = document.blocks if document else ()

    @property
    def is_html(self) -> bool:
        return "html" in self.file.media_type

    @property
    def is_web_page(self) -> bool:
        """False for a file such as a PDF or source code, which is never taken for a stand-in."""
        is_bare_text = self.file.media_type == "text/plain" and "." not in self.file.name
        return self.is_html or self.file.media_type.endswith("markdown") or is_bare_text

    @property
    def has_return_address(self) -> bool:
        """True if the final URL's query holds the path that was asked for, as a login's does."""
        is_named = self.asked.path in unquote(self.final.query)
        return self.has_moved and bool(self.asked_path) and is_named

    @property
    def leads_elsewhere(self) -> bool:
        """True after a redirect, unless the page has only moved and kept its name."""
        old, new = ("".join(path[-1:]) for path in (self.asked_path, self.final_path))
        return self.has_return_address or (self.has_moved and not (old and old in new))

    @property
    def has_posts(self) -> bool:
        return any(block.kind == "post" for block in self.blocks)

    @cached_property
    def code_signs(self) -> int:
        """2 for a code block, 1 for inline code, else 0. Code that repeats the path is ignored."""
        blocks = (self.text[each.start : each.end] for each in self.blocks if each.kind == "code")
        spans = re.findall(r"`[^`\n]+`", self.text)
        for signs, pieces in ((2, blocks), (1, spans)):
            if any(not self.asked_path or self.asked.path not in piece for piece in pieces):
                return signs
        return 0

    @cached_property
    def prose(self) -> str:
        """The main content without its headings and links, a line for each block."""
        start = self.text[:_ENOUGH_TEXT]
        blocks = takewhile(lambda block: block.start < _ENOUGH_TEXT, self.blocks)
        lines = "\n".join(start[each.start : each.end] for each in blocks if each.kind != "heading")
        text = re.sub(r"!?\[[^\[\]\n]*+\]\([^()\s]*+\)|[*`|>\\]", "", lines)
        return "\n".join(filter(None, (line.strip("- ") for line in text.split("\n"))))

    @cached_property
    def size(self) -> int:
        """The amount of text, in characters. Links count little, as stand-ins have menus too."""
        links = self.document.links if self.document else ()
        return len(self.prose) + sum(link.label_end - link.label_start for link in links) // 4

    @cached_property
    def titles(self) -> list[str]:
        """The first heading and line, and each part of a title such as `Sign in · Acme`."""
        title = self.document.title if self.document else self.markup.title
        heading = next((block.label for block in self.blocks if block.kind == "heading"), "")
        names = (title or "", heading, self.prose.partition("\n")[0])
        parts = (part for name in names for part in re.split(_BETWEEN_PARTS, name[:300]))
        return [part.strip(" .!…?").lower() for part in parts]

    def has_title(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, title) for title in self.titles)

    def has_words(self, pattern: str) -> bool:
        return bool(re.search(pattern, "\n".join([*self.titles, self.prose.lower()])))

    @cached_property
    def markup(self) -> "Markup":
        """This parses the page again, so use it only after a cheaper test has matched."""
        from ..extract.html.walls import Markup, read_markup

        return read_markup(self.file) if self.is_html else Markup()

    def source_has(self, pattern: bytes) -> bool:
        return self.is_html and bool(re.search(pattern, self.page.body))


def _segments(path: str) -> list[str]:
    """Return the parts of a path that name its subject."""
    names = re.sub(r"\.(?:s?html?|php|aspx?|md)$", "", unquote(path).lower()).split("/")
    return [name for name in names if name and not re.fullmatch(_NEUTRAL_SEGMENT, name)]
