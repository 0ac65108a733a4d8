"""Reducing each highlighter's markup to a plain code block that names its language."""

import re
from itertools import islice, pairwise

from turbohtml import Element, Node, Text

from ....text import printable
from ..dom import BLOCK_TAGS, drop, first_content

_GUTTERS = (
    ".linenos, .lineno, .linenodiv, .line-number, .line-numbers-rows, .line-numbers-wrapper, "
    ".gutter, .rouge-gutter, .lnt, .ln, .hljs-ln-numbers, .blob-num, .linenumber, .line-no"
)
_CONTROLS = "button, select, input, [role=menu], [role=button], .dropdown, .dropdown-menu"
_LINES = ".line, .code-line, .token-line, .ec-line, .cl, [data-line]"
_OUTER_LINES = f":is({_LINES}):not(:is({_LINES}) *)"
_REMOVED = ".remove, .removed, .del, .deleted, [class*=diff-remove], [data-diff=remove]"
_ADDED = ".add, .added, .ins, .inserted, [class*=diff-add], [data-diff=add]"
_LANGUAGE = (
    r"(?i)(?:^| )(?:language-|lang-|highlight-source-|highlight-|brush: ?|sourceCode )"
    r"([a-z][\w+#-]{0,20})"
)
_NO_LANGUAGE = ("default", "none", "text", "plain", "plaintext", "wrapper", "undefined", "auto")


def normalize_code(root: Element) -> None:
    """Make every block of code a `<pre>` that holds only the code."""
    for table in root.select("table:has(pre, td.code, .blob-code, .hljs-ln-code):not(:has(table))"):
        _unwrap_numbered_table(table)
    for old in root.select("xmp, listing, plaintext"):
        old.tag = "pre"
    # Some sites show a block of code in `<code>` alone and leave the rest to CSS.
    for code in root.select(":not(pre, p, td, th, li, a, span, dt) > code:only-child:not(pre *)"):
        siblings = (code.previous_siblings, code.next_siblings)
        is_block = "\n" in code.text.strip() or code.select_one("br")
        if is_block and not any(map(first_content, siblings)) and not code.select_one("pre"):
            code.wrap(Element("pre"))
    for element in root.select(":is(div, code)[style*=white-space]:not(pre *, :has(pre))"):
        style = element.attr("style") or ""
        is_code = element.tag == "code" or "mono" in style
        if is_code and re.search(r"white-space\s*:\s*pre", style) and "\n" in element.text.strip():
            element.tag = "pre"
    if root.select_one("pre") is None:
        return
    for pre in root.select("pre:not(pre *)"):
        _drop_controls_and_gutters(pre)
        if pre.select_one("div"):
            _drop_unmarked_gutter(pre)
        _mark_changed_lines(pre)
    for pre in root.select("pre:has(> code ~ code)"):
        _separate_versions(pre)


def _drop_controls_and_gutters(pre: Element) -> None:
    for clutter in pre.select(f"{_CONTROLS}, {_GUTTERS}, span[style*=user-select]"):
        is_number = not clutter.text.strip(" \n\t\xa0.:|0123456789")
        is_indent = clutter.text.isspace() and not clutter.matches(_GUTTERS)
        if (is_number or clutter.matches(_CONTROLS)) and not is_indent:
            drop(clutter)


def _mark_changed_lines(pre: Element) -> None:
    """Write the `-` and `+` of a diff that a style sheet draws, or shows only by colour."""
    changed = pre.select(f":is({_LINES}):is({_REMOVED}, {_ADDED})")
    signs = {line: "-" if line.matches(_REMOVED) else "+" for line in changed}
    if all(line.text.lstrip().startswith(sign) for line, sign in signs.items()):
        return
    for line in pre.select(_OUTER_LINES):
        texts = (node for node in line.descendants if isinstance(node, Text))
        if first := next((text for text in texts if text.data.strip("\n")), None):
            first.data = f"{signs.get(line, ' ')} {first.data}"


def _separate_versions(pre: Element) -> None:
    """A switch shows one version of an example at a time. Together they are no program."""
    versions = pre.select(":scope > code")
    classes = {code.attr("class") or "" for code in versions}
    is_all = "".join(pre.text.split()) == "".join("".join(c.text for c in versions).split())
    if is_all and len(classes) == len(versions) and all(re.search(_LANGUAGE, c) for c in classes):
        pre.tag = "div"
        for code in versions:
            code.wrap(Element("pre"))


def _drop_unmarked_gutter(pre: Element) -> None:
    """Line numbers that no name gives away: every line is a box that starts with the next one."""
    numbers = pre.select("div > :first-child:not(:last-child)")
    numbers = [number for number in numbers if re.fullmatch("[0-9]{1,6}", number.text)]
    values = [int(number.text) for number in numbers]
    is_own_box = all(n.tag == "div" or n.matches(":has(+ div)") for n in numbers)
    if len(values) > 1 and is_own_box and all(b == a + 1 for a, b in pairwise(values)):
        for number in numbers:
            drop(number)


def _unwrap_numbered_table(table: Element) -> None:
    """Line numbers in one column and code in the other."""
    rows = [row.select("td") for row in table.select("tr")]
    numbered = (len(row) == 2 and not row[0].text.strip(" \n\t0123456789") for row in rows)
    if not rows or table.select_one("th") or not all(numbered):
        return
    numbers = [int(number[:9]) for cell, _ in rows for number in cell.text.split()]
    if len(rows) > 1 and any(later != earlier + 1 for earlier, later in pairwise(numbers)):
        return  # Status codes, say.
    cells = [code for _, code in rows]
    if len(cells) == 1 and len(cells[0].select("pre")) == 1:
        cells[0].tag = "div"
        table.replace_with(cells[0].extract())
        return
    lines = [line for cell in cells for line in cell.select(".line") or [cell]]
    table.text = "\n".join(line.text.strip("\n") for line in lines)
    table.tag = "pre"


def code_text(pre: Element) -> str:
    """The lines as a browser shows them, without blank ones at either end."""
    text = pre.text
    if pre.select_one("br, div, p, li, tr, pre"):
        parts: list[str] = []
        _collect_lines(pre, parts)
        text = "".join(parts)
    elif "\n" not in text.strip():  # Only CSS separates the lines, if there are several.
        for line in pre.select(_OUTER_LINES):
            line.append(Text("\n"))
        text = pre.text
    text = printable(text).replace("\xa0", " ").rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def _collect_lines(parent: Node, parts: list[str]) -> None:
    for node in parent.children:
        if isinstance(node, Text):
            follows_line = parts[-1:] == [""]
            parts += filter(None, [node.data.removeprefix("\n") if follows_line else node.data])
        elif isinstance(node, Element):
            is_line = node.tag in BLOCK_TAGS and node.tag not in ("td", "th")
            if node.tag == "br" or (is_line and _is_mid_line(parts)):
                parts.append("\n")
            _collect_lines(node, parts)
            if is_line and _is_mid_line(parts):
                parts += ["\n", ""]  # The empty part tells that the line has already been ended.


def _is_mid_line(parts: list[str]) -> bool:
    return bool(parts) and parts[-1][-1:] not in ("\n", "")


def code_language(pre: Element) -> str:
    for element in (pre.select_one("code"), pre, *islice(pre.ancestors, 3)):
        if isinstance(element, Element):
            stated = element.attr("data-language") or element.attr("data-lang")
            if element == pre:  # As GitHub and rustdoc write it.
                stated = stated or pre.attr("lang") or ("rust" if pre.has_class("rust") else None)
            match = re.search(
                _LANGUAGE, f"lang-{stated}" if stated else element.attr("class") or ""
            )
            if match and match[1].lower() not in _NO_LANGUAGE:
                return match[1].lower()
    return ""
