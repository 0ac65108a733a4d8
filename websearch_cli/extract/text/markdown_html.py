"""The HTML within Markdown: dropping what is hidden or embedded, and disarming tags."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..build.check import Check
from .lines import Lines
from .markdown_syntax import parse_blocks

# Matched first, so that nothing is found within an escape or a code span.
_LITERAL = r"\\.|(?P<ticks>`++)(?:.{1,2000}?(?<!`)(?P=ticks)(?!`))?"
_COMMENT = r"<!(?=--).*?(?P<closed>-->|\Z)"
# A link definition that leads nowhere is Markdown's own way to write a comment.
_EMPTY_DEFINITION = r"""(?m)^ {0,3}\[[^\[\]\n]*+\]: *+(?:#|<>) ++["'(].*+$"""
_TAG_START = r"<(?=[a-zA-Z/!?])(?!https?://[^\s<>]*+>)"
_DATA_URL = r"data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]{400,}+"
# A tag's attributes, if they hide it. A reader can open a closed tab.
_HIDING = (
    r"(?![^<>]*tabpanel)"
    r"""(?:[^<>"']|"[^<>"]*+"|'[^<>']*+')*?\s(?i:hidden(?=[\s/>]|=["'](?!until))|style=["']?[^<>"'=]*?"""
    r"(?<![\w-])(?:display: *none|visibility: *hidden|(?:font-size|opacity): *0(?![.\d])))"
)
_ROOT_RELATIVE = r"""(?P<lead>\]\(|\b(?:href|src)=["']|\]: +)/(?!/)"""
_CODE = ("fence", "code_block")


def without_hidden(text: str, check: Check, *, keep_lines: bool) -> str:
    """The text without the comments and hidden elements outside its code, which no reader sees."""
    return _without_hidden_elements(_without_comments(text, check, keep_lines), check, keep_lines)


def _without_comments(text: str, check: Check, keep_lines: bool) -> str:
    if "<!--" not in text and not re.search(_EMPTY_DEFINITION, text):
        return text

    def drop(kind: str, source: str) -> str:
        def shown(match: re.Match[str]) -> str:
            # Within a paragraph, a comment that is never closed is only text.
            if match["closed"] is None or (not match["closed"] and kind != "html"):
                return match[0]
            return "\n" * match[0].count("\n") if keep_lines else ""

        if not kind:
            source = re.sub(_EMPTY_DEFINITION, "", source)
        # Backticks mean nothing within HTML.
        literal = "(?!)" if kind in ("html", "pre") else _LITERAL
        return re.sub(f"(?s){literal}|{_COMMENT}", shown, source)

    return _edit_prose(text, parse_blocks(text, check)[0], drop)


def _without_hidden_elements(text: str, check: Check, keep_lines: bool) -> str:
    if not re.search(rf"<[a-z]\w*+{_HIDING}", text):
        return text
    # An element may span blocks, so the tags outside code are marked first, and paired after.
    marked = _sub_in_prose("<", lambda _: "\0", text.replace("\0", " "), check)
    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    spans = []
    for tag in re.finditer(r"\0(/?)([a-z]\w*+)([^\0<>]*+>)", marked):
        if not tag[1]:
            opened[tag[2]].append(tag)
        elif opened[tag[2]] and re.match(_HIDING, (start := opened[tag[2]].pop())[3]):
            spans.append((start.start(), tag.end()))
    parts, position = [], 0
    for first, end in sorted(spans):
        if first >= position:
            parts += [text[position:first], "\n" * text.count("\n", first, end) * keep_lines]
            position = end
    return "".join([*parts, text[position:]])


def with_links_under(root_url: str, text: str, check: Check) -> str:
    """The text with each link that starts with a slash written out, as a repository's page does."""
    if not root_url or not re.search(_ROOT_RELATIVE, text):
        return text

    def written_out(match: re.Match[str]) -> str:
        return f"{match['lead']}{root_url.rstrip('/')}/"

    return _sub_in_prose(_ROOT_RELATIVE, written_out, text, check)


def without_embedded_files(text: str) -> str:
    """The text with each long `data:` URL, such as a picture's, cut to `data:…`."""
    return re.sub(_DATA_URL, "data:…", text)


def escape_tags(text: str) -> str:
    """Markdown in which every HTML tag outside code renders as the text that it is."""
    if not re.search(_TAG_START, text):
        return text

    def outside_code_spans(_: str, source: str) -> str:
        pattern = f"(?s){_LITERAL}|{_TAG_START}"
        return re.sub(pattern, lambda match: "&lt;" if match[0] == "<" else match[0], source)

    parser = MarkdownIt("commonmark").enable("table")
    tokens = MarkdownIt("commonmark").disable(["inline", "html_block"]).parse(text)
    escaped = _edit_prose(text, tokens, outside_code_spans)
    if not re.search(_TAG_START, escaped) or not _has_html(parser.parse(escaped)):
        return escaped
    # What looked like code is none: a table's cell or a link's target took one of its backticks.
    return re.sub(_TAG_START, "&lt;", escaped)


def _has_html(tokens: Iterable[Token]) -> bool:
    return any(t.type.startswith("html") or _has_html(t.children or ()) for t in tokens)


def _sub_in_prose(
    pattern: str, replace: Callable[[re.Match[str]], str], text: str, check: Check
) -> str:
    def edit(kind: str, source: str) -> str:
        wanted = f"(?s){_LITERAL}|(?P<wanted>{pattern})"
        return re.sub(wanted, lambda match: replace(match) if match["wanted"] else match[0], source)

    return _edit_prose(text, parse_blocks(text, check)[0], edit)


def _edit_prose(text: str, tokens: Iterable[Token], edit: Callable[[str, str], str]) -> str:
    """Edit each block that is not code, given its kind. Lines between blocks have the kind ""."""
    starts, parts, position = Lines(text).starts, list[str](), 0
    for token in tokens:
        if token.map and not token.nesting and starts[token.map[0]] >= position:
            start, end = starts[token.map[0]], starts[token.map[1]]
            source = text[start:end]
            parts.append(edit("", text[position:start]))
            parts.append(source if token.type in _CODE else edit(token.type, source))
            position = end
    return "".join([*parts, edit("", text[position:])])
