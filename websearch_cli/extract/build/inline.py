"""The text of one block, with white space collapsed and the places of its links."""

import re
from bisect import bisect_left

from ...models.document import Link
from ...text import printable


def shifted(link: Link, by: int) -> Link:
    return Link(
        link.start + by, link.end + by, link.label_start + by, link.label_end + by, link.url
    )


def widened(links: list[Link], text: str, character: str, by: int) -> list[Link]:
    """Where the links will be once each such character in the text takes `by` more places."""
    places = [match.start() for match in re.finditer(re.escape(character), text)] if links else []

    def moved(position: int) -> int:
        return position + by * bisect_left(places, position)

    return [
        Link(moved(a.start), moved(a.end), moved(a.label_start), moved(a.label_end), a.url)
        for a in links
    ]


def backticks_for(code: str, least: int) -> str:
    """A run of backticks that is longer than any in the code."""
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(least, longest + 1)


class Span:
    """Markup around some words. It is written only if words follow it."""

    __slots__ = ("closing", "opening", "start", "url")

    def __init__(self, opening: str, closing: str, url: str = "") -> None:
        self.opening = opening
        self.closing = closing
        self.url = url
        self.start: int | None = None


class Inline:
    """Markdown for a run of words. Nothing is escaped that a model should see as it is typed."""

    def __init__(self) -> None:
        self.length = 0
        self.links: list[Link] = []
        # What goes before the next words, if there are any before them too.
        self.gap = ""
        self._parts: list[str] = []
        self._plain: list[str] = []
        self._spans: list[Span] = []
        self._has_unopened = False
        self._code_end = -1

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def plain(self) -> str:
        """The words on one line, without markup."""
        return "".join(self._plain).replace("\n", " ")

    @property
    def label(self) -> str:
        """The words without markup, with a comma between lines, as between a term's names."""
        return re.sub(r"[,;]?\n", ", ", "".join(self._plain)).rstrip(":;") or self.plain

    def write(self, raw: str) -> bool:
        """Add text as a browser lays it out. Return whether it held any words."""
        words = " ".join(raw.split())
        if not (words.isascii() and words.isprintable()):
            # Private-use characters are the glyphs of icon fonts.
            words = " ".join(re.sub("[\ue000-\uf8ff]", "", printable(words)).split())
        if not self.gap and raw[:1].isspace():
            self.gap = " "
        if not words:
            return False
        starts_line = not self.length or self.gap == "\n"
        looks_like_block = starts_line and words[0] in "#`~" and re.match(r"#+ |```|~~~", words)
        self._append("\\" + words if looks_like_block else words, words)
        if raw[-1].isspace():
            self.gap = " "
        return True

    def write_code(self, code: str) -> None:
        """Add a code span. The code must be on one line and printable."""
        if self._code_end == self.length and not (self.gap or self._has_unopened or "`" in code):
            # Two spans side by side would read as one with a double backtick in it.
            self._parts[-1] = self._parts[-1][:-1]
            self.length -= 1
            self._append(f"{code}`", code)
        elif "`" in code:
            ticks = backticks_for(code, 1)
            self._append(f"{ticks} {code} {ticks}", code)
            return
        else:
            self._append(f"`{code}`", code)
        self._code_end = self.length

    def write_image(self, alt: str, url: str | None) -> None:
        """Add `![alt](url)`. Without its target, it still reads as an image."""
        label = f"![{alt}]"
        markup = f"{label}({url})" if url else label
        self._append(markup, alt)
        if url:
            start = self.length - len(markup)
            self.links.append(Link(start, self.length, start, start + len(label), url))

    def extend(self, other: "Inline") -> None:
        if other.length:
            self._append(other.text, other.plain)
            self.links += [shifted(link, self.length - other.length) for link in other.links]

    def with_escaped(self, character: str) -> "Inline":
        """A copy with a backslash before each such character."""
        text = self.text
        if character not in text:
            return self
        copy = Inline()
        copy._append(text.replace(character, f"\\{character}"), self.plain)
        copy.links = widened(self.links, text, character, 1)
        return copy

    def separate(self, gap: str) -> None:
        """Put `gap` before the next words, unless a longer one is already due."""
        if len(gap) >= len(self.gap):
            self.gap = gap

    def ends_with(self, characters: str) -> bool:
        return bool(self._plain) and self._plain[-1][-1] in characters

    def open(self, span: Span) -> None:
        self._spans.append(span)
        self._has_unopened = True

    def close(self, span: Span) -> None:
        if span not in self._spans:
            return
        self._spans.remove(span)
        if span.start is not None and span.closing:
            label_end = self.length
            self._parts.append(span.closing)
            self.length += len(span.closing)
            if span.url:
                self.links.append(
                    Link(span.start, self.length, span.start + 1, label_end, span.url)
                )

    def split(self) -> "Inline":
        """End this block, and return the next with the same markup open. A link is given once."""
        following = Inline()
        carried = [span for span in self._spans if not span.url]
        for span in self._spans[::-1]:
            self.close(span)
        for span in carried:
            span.start = None
            following.open(span)
        return following

    def _append(self, markup: str, words: str) -> None:
        if self.gap:
            if self.length:
                self._parts.append(self.gap)
                self._plain.append(self.gap)
                self.length += len(self.gap)
            self.gap = ""
        if self._has_unopened:
            self._has_unopened = False
            for span in self._spans:
                if span.start is None:
                    span.start = self.length
                    self._parts.append(span.opening)
                    self.length += len(span.opening)
        self._parts.append(markup)
        self._plain.append(words)
        self.length += len(markup)


def inline_of(text: str) -> Inline:
    inline = Inline()
    inline.write(text)
    return inline
