"""Reducing each highlighter's markup to a plain code block that names its language."""

import re
from itertools import islice, pairwise

from turbohtml import Element, Text

_GUTTERS = (
    ".linenos, .lineno, .linenodiv, .line-number, .line-numbers-rows, .line-numbers-wrapper, "
    ".gutter, .rouge-gutter, .lnt, .ln, .hljs-ln-numbers, .blob-num, .linenumber, .line-no"
)
_LINES = ".line, .code-line, .token-line, .cl, [data-line]"
_LANGUAGE = re.compile(
    r"(?:^| )(?:language-|lang-|highlight-source-|highlight-|brush: ?|sourceCode )"
    r"([a-z][\w+#-]{0,20})",
    re.IGNORECASE,
)
_NO_LANGUAGE = ("default", "none", "text", "plain", "plaintext", "wrapper", "undefined", "auto")


def normalize_code(root: Element) -> None:
    for table in root.select(
        "table:has(pre), table:has(td.code), table:has(.blob-code, .hljs-ln-code)"
    ):
        _unwrap_numbered_table(table)
    # Some sites show a block of code in `<code>` alone and leave the rest to CSS.
    for code in root.select(":not(pre, p, td, th, li, a, span) > code:not(pre code):only-child"):
        if (
            "\n" in code.text.strip()
            and code.parent
            and code.parent.text.strip() == code.text.strip()
        ):
            code.wrap(Element("pre"))
    for pre in root.select("pre:not(pre pre)"):
        language = _language(pre)
        pre.remove(f"button, {_GUTTERS}")
        for unselectable in pre.select("span[style*=user-select]"):
            if unselectable.text.strip().isdecimal():
                unselectable.extract()
        _end_lines(pre)
        attributes = {"class": f"language-{language}"} if language else {}
        if inner := pre.select_one("code"):
            inner.attrs.pop("class", None)
        pre.attrs.clear()
        pre.strip_tags("code")
        pre.wrap_children(Element("code", attributes))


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
    if len(cells) == 1 and cells[0].select_one("pre"):
        cells[0].tag = "div"
        table.replace_with(cells[0].extract())
        return
    block = Element("pre", {"class": table.attr("class") or ""})
    lines = [line for cell in cells for line in cell.select(".line") or [cell]]
    block.append(Text("\n".join(line.text.strip("\n") for line in lines)))
    table.replace_with(block)


def _end_lines(pre: Element) -> None:
    """Lines that only CSS separates need a real line break."""
    if "\n" not in pre.text.strip() and not pre.select_one("br, div"):
        for line in pre.select(f":is({_LINES}):not(:is({_LINES}) *)"):
            line.append(Text("\n"))


def _language(pre: Element) -> str | None:
    for element in (pre.select_one("code"), pre, *islice(pre.ancestors, 3)):
        if isinstance(element, Element):
            stated = element.attr("data-language") or element.attr("data-lang")
            if element == pre:  # As GitHub and rustdoc write it.
                stated = stated or pre.attr("lang") or ("rust" if pre.has_class("rust") else None)
            match = _LANGUAGE.search(f"lang-{stated}" if stated else element.attr("class") or "")
            if match and match[1].lower() not in _NO_LANGUAGE:
                return match[1].lower()
    return None
