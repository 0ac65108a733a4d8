"""Finding the links in Markdown source. markdown-it gives no positions for them."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...models.document import Link
from ...text import one_line
from ...urls import absolute_url

_LABEL = r"(?:[^\[\]\\`]|\\.|`[^`\n]{0,200}+`|\[[^\[\]]{0,300}+\]){0,1000}+"
_DESTINATION = r"<[^<>\n]{0,2000}+>|(?:[^()\s\\]|\\.|\([^()\s]{0,200}+\)){0,2000}+"
_TITLE = r"""(?:\s++(?:"[^"]{0,500}+"|'[^']{0,500}+'))?"""
# An escape or a code span matches too, so that no link is found within it.
_INLINE = (
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<ticks>`++)(?:(?P<code>(?s:.){1,2000}?)(?<!`)(?P=ticks)(?!`))?"
    rf"|(?P<image>!)?\[(?P<label>{_LABEL})\]"
    rf"(?:\(\s*+(?P<target>{_DESTINATION}){_TITLE}\s*+\)|\[(?P<reference>[^\[\]]{{1,200}}+)\])"
)
_EMPHASIS = (
    r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])(.{1,200}?)(?<=\S)\1(?![\w*])"
    r"|</?(?:a|b|i|em|strong|code|span|img|br|sup|sub|small|kbd)\b[^<>]*+>"
)


class Base(NamedTuple):
    """What a link's target is relative to."""

    url: str
    # In a repository, a target that starts with a slash is under this URL.
    root_url: str = ""

    def resolve(self, target: str) -> str | None:
        if self.root_url and re.match("/(?!/)", target):
            return absolute_url(f"{self.root_url.rstrip('/')}/", f".{target}")
        return absolute_url(self.url, target)


def find_links(
    text: str, start: int, end: int, base: Base, references: Mapping[str, str]
) -> Iterator[Link]:
    if text.find("]", start, end) < 0:
        return
    for match in re.compile(_INLINE).finditer(text, start, end):
        if match["label"] is None:
            continue
        target = match["target"]
        if target is None:
            target = references.get(" ".join(match["reference"].split()).upper())
        elif match.start() > start and re.match(r"[\w\])]", text[match.start() - 1]):
            # Unquoted code, such as handlers[name](total/count), is no link to its author.
            is_ascii = text[match.start() - 1].isascii()
            target = target if "://" in target or not is_ascii else None
        if not target:
            continue
        target = re.sub(r"\\(\W)", r"\1", target.strip("<>")).replace("&amp;", "&")
        url = base.resolve(target) or ("" if ":" not in target else None)
        if url is not None:
            label = (
                (match.start(), match.end("label") + 1) if match["image"] else match.span("label")
            )
            yield Link(match.start(), match.end(), *label, url or target)


def plain_text(markdown: str) -> str:
    """The words of a short piece of Markdown, such as a heading."""
    parts, position = [], 0
    markdown = " ".join(markdown[:1000].split())
    for match in re.finditer(_INLINE, markdown):
        parts.append(_without_emphasis(markdown[position : match.start()]))
        if match["label"] is not None:
            parts.append("" if match["image"] else plain_text(match["label"]))
        else:
            parts.append(match["escaped"] or (match["code"] or match[0]).strip())
        position = match.end()
    parts.append(_without_emphasis(markdown[position:]))
    plain = one_line("".join(parts))  # An entity may have decoded to a control character.
    # Emphasis around code or a link was split between the parts.
    wrapped = re.fullmatch(r"(\*\*?)(.+)\1(:?)", plain) if markdown.startswith("*") else None
    return wrapped[2] + wrapped[3] if wrapped else plain


def _without_emphasis(text: str) -> str:
    def words(match: re.Match[str]) -> str:
        is_dunder = match[1] == "__" and match[2].isidentifier()
        return match[0] if is_dunder else match[2] or ""

    return html.unescape(re.sub(_EMPHASIS, words, text)) if re.search("[*_<&]", text) else text
