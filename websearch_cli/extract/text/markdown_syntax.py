"""A parser of Markdown's blocks, with the call-outs and HTML that documentation uses."""

import itertools
import re
from collections.abc import Container
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

from ..build.check import Check, checked, require_few

# Docusaurus and VitePress close a call-out with `:::`; MkDocs indents its body under `!!!`.
_DIRECTIVE = r"""(:{3,}|!!!|\?\?\?\+?|===) *(?:([a-zA-Z][\w-]*)|(?="))[ \["]*(.*?)[\]" ]*"""
_SUMMARY = r"(?ms)<details[^<>]{0,80}>\s{0,80}<summary[^<>]{0,80}>(.{1,300}?)</summary>[ \t]*$"
_LONGEST_DIRECTIVE = 200
# How far to look for a closing tag.
_LONGEST_ELEMENT = 20_000


def parse_blocks(
    text: str, check: Check, versions: Container[int] = ()
) -> tuple[list[Token], dict[str, Any]]:
    """The block tokens and the link definitions. `versions` numbers a changelog's version lines."""
    steps = checked(itertools.count(), check)
    environment: dict[str, Any] = {"references": {}, "steps": steps, "versions": versions}
    return _parser().parse(text, environment), environment["references"]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 60})
    # Without HTML blocks, Markdown within <details> or a JSX tag is still parsed.
    parser.disable(["inline", "text_join", "html_block"])
    for rule in (_poll, _version, _directive, _details, _comment, _pre, _table):
        interrupts = ["paragraph", "reference", *(() if rule is _table else ("blockquote", "list"))]
        parser.block.ruler.before("code", rule.__name__, rule, {"alt": interrupts})
    # It sorts its rules at their first use, which two threads must not do at once.
    parser.parse("x", {"steps": itertools.count(), "versions": ()})
    return parser


def _poll(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Match nothing, but give the check its turn."""
    next(state.env["steps"])
    require_few(len(state.tokens))
    return False


def _line_of(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _take(state: StateBlock, kind: str, first: int, stop: int, content: str = "") -> None:
    """Make a token of these lines, and go on after them."""
    token = state.push(kind, "", 0)
    token.map, token.content, state.line = [first, stop], content, stop


def _version(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Take a changelog's version line, unless it is a heading already."""
    if first not in state.env["versions"] or state.is_code_block(first):
        return False
    line = _line_of(state, first)
    if silent:  # Even an underlined one ends the paragraph above it.
        return True
    if re.match("#+ ", line) or re.fullmatch(r"(?:=+|-+) *", _line_of(state, first + 1)):
        return False
    _take(state, "version", first, first + 1, re.sub("^[-*+] +", "", line))
    return True


def _table(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Take a table by rows. markdown-it's rule makes three tokens for each cell, written or not."""
    if not table(state, first, stop, True):
        return False
    if not silent:
        _take(state, "table_open", first, first + 2)
        enders = state.md.block.ruler.getRules("blockquote")
        for row in range(first + 2, stop):
            is_inside = state.sCount[row] >= state.blkIndent and not state.is_code_block(row)
            is_blank = state.isEmpty(row)
            if not is_inside or is_blank or any(ends(state, row, stop, True) for ends in enders):
                break
            _take(state, "row", row, row + 1)
        state.push("table_close", "", 0)
    return True


def _comment(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Take a comment of several lines whole. As on GitHub, one left open hides all that follows."""
    line = _line_of(state, first)
    opening = line.find("<!--", max(line.rfind("-->") - 2, 0)) if line.startswith("<") else -1
    is_open = opening >= 0 and "-->" not in line[opening:]
    if not is_open or line[:opening].count("`") % 2 or state.is_code_block(first):
        return False
    if not silent:
        start, end = state.eMarks[first] - len(line) + opening, state.eMarks[stop - 1]
        closing = state.src.find("-->", start + 2, end)
        count = 1 + state.src.count("\n", start, end if closing < 0 else closing)
        _take(state, "html", first, first + count)
    return True


def _pre(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Take <pre> whole, so that a `#` within it starts no heading."""
    if not _line_of(state, first).startswith(("<pre>", "<pre ")) or state.is_code_block(first):
        return False
    if not silent:
        start = state.bMarks[first]
        end = state.src.find("</pre>", start, min(state.eMarks[stop - 1], start + _LONGEST_ELEMENT))
        _take(state, "pre", first, first + 1 + state.src.count("\n", start, max(start, end)))
    return True


def _directive(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    line = _line_of(state, first)
    if not line.startswith((":::", "!!!", "???", "===")) or len(line) > _LONGEST_DIRECTIVE:
        return False
    found = re.fullmatch(_DIRECTIVE, line)
    if not (found or re.fullmatch(":{3,} *", line)) or state.is_code_block(first):
        return False
    if silent:
        return True
    title = found[3] or (found[2] or "").capitalize() if found else ""
    _take(state, "callout" if found else "callout_end", first, first + 1, title)
    if found and not line.startswith(":"):
        outer, state.blkIndent = state.blkIndent, state.sCount[first] + 4
        state.level += 1
        state.md.block.tokenize(state, first + 1, stop)
        state.level -= 1
        state.blkIndent = outer
        state.push("callout_end", "", 0)
    return True


def _details(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Take the lines that open or close `<details>`, where they hold no other text."""
    line = _line_of(state, first).rstrip()
    if not line.startswith(("<details", "</details>")) or state.is_code_block(first):
        return False
    start = state.bMarks[first] + state.tShift[first]
    end = min(state.eMarks[stop - 1], start + _LONGEST_ELEMENT)
    opening = re.compile(_SUMMARY).match(state.src, start, end)
    if opening:
        # Without a closing line of its own, the rest of the file would fall under the summary.
        closing = state.src.find("</details>", opening.end(), end)
        margin = state.src[state.src.rfind("\n", 0, closing) + 1 : closing]
        if closing < 0 or margin != state.src[state.bMarks[first] : start]:
            return False
        if not silent:
            _take(state, "details", first, first + 1 + opening[0].count("\n"), opening[1])
    elif line != "</details>":
        return False
    elif not silent:
        _take(state, "details_end", first, first + 1)
    return True
