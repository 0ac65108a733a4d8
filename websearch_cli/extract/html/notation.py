"""Writing out what a browser shows by position or style: powers, indices, readings, edits."""

import re

from turbohtml import Element, Text

from .dom import BLOCK_TAGS, HEADINGS, drop, rewrite, words_of

_PERMALINK_SIGNS = ("", "¶", "#", "§", "🔗", "\u200b", "\uf0c1", "⚓", "⚓︎")
_ORDINALS_AND_MARKS = ("st", "nd", "rd", "th", "TM", "SM", "er", "re", "e", "ème")
_STYLED = (
    "[style*=line-through i], .line-through, .strikethrough, .text-decoration-line-through, "
    "span[style*=vertical-align i], :is(div, p, span)[style*=white-space i], .whitespace-pre-wrap"
)
_CLUTTER = (
    ".mw-editsection, .copybutton, .copy-button, .viewcode-link, "
    "a[href^='#'][class*=skip i], a[role=doc-backlink]"
)


def spell_out_notation(root: Element) -> None:
    for element in root.select(_STYLED):
        _apply_style(element)
    for element in root.select(_CLUTTER):
        drop(element)
    for bar in root.select("div:is(.header, .nav-panel):has(> p > a[accesskey][rel])"):
        if re.match(r"\s*(?:Next|Previous|Up):", bar.text):  # Texinfo puts one in every section.
            drop(bar)
    for link in root.select(f":is({HEADINGS}, dt, caption, figcaption) a, a.headerlink"):
        if link.text.strip() in _PERMALINK_SIGNS and not link.select_one("img[alt]"):
            drop(link)
    # Innermost first, so that an index within a power is already written out.
    for element in reversed(
        root.select("sup, sub, ruby, q, a[role=doc-noteref], a.footnote-reference")
    ):
        if element.tag == "ruby":
            _write_reading(element)
        elif element.tag == "q":
            element.insert(0, Text("“"))
            element.append(Text("”"))
        elif element.text.strip():
            _write_script(element)
    for label in root.select("label + label, button + button, a + a:not(pre *, code *)"):
        if isinstance(label.previous_sibling, Element) and not _continues_link(label):
            label.insert_before(Text(" "))


def _continues_link(element: Element) -> bool:
    """Editors split one link in several, even within a word."""
    before, href = element.previous_sibling, element.attr("href")
    return (
        element.tag == "a"
        and isinstance(before, Element)
        and (not href or before.attr("href") in (href, None) or element.text.startswith("["))
    )


def _apply_style(element: Element) -> None:
    style, classes = (element.attr("style") or "").lower(), element.attr("class") or ""
    struck = r"text-decoration(?:-line)?\s*:[^;]*line-through"
    if re.search(struck, style) or re.search(r"line-through(?!\S)|strikethrough", classes):
        if element.tag == "tr":
            for cell in element.select("td, th"):
                cell.wrap_children(Element("del"))
        elif element.tag in BLOCK_TAGS or element.tag == "a":
            element.wrap_children(Element("del"))
        else:
            element.wrap(Element("del"))
    if element.tag == "span" and (found := re.search(r"vertical-align\s*:\s*(sup|sub)", style)):
        element.tag = found[1]
    if re.search(r"white-space\s*:\s*(?:pre|break)", style) or "whitespace-pre-wrap" in classes:
        for node in [n for n in element.children if isinstance(n, Text) and "\n" in n.data]:
            if not element.closest("pre"):
                first, *rest = node.data.split("\n")
                node.insert_after(*(n for line in rest for n in (Element("br"), Text(line))))
                node.data = first


def _write_script(element: Element) -> None:
    """As plain text, 2<sup>31</sup> would read 231, and 40 with a first footnote 401."""
    words = words_of(element)
    link = element.closest("a[href]") or element.select_one("a[href]")
    is_mark = link is not None and element.tag != "sub" and words_of(link) in words
    if element.select_one("sup, a") and words.startswith("["):
        return
    if is_mark:
        if re.fullmatch(r"\[.*\]", words):
            return
        if link is not None and link.parent == element and len(words) > 4 and words[0].isalpha():
            element.insert(0, Text(" "))  # A raised remark, such as "citation needed".
            return
        text = f"[^{words.strip('()')}]"
        rewrite(link if link is not None and element in link.children else element, text)
    elif re.search(r"\w|^[-+−]$", words) and not _is_ordinal(element, words) and words[0] != "[":
        sign = "_" if element.tag == "sub" else "^"
        follows = element.next_sibling
        runs_on = isinstance(follows, Text) and follows.data[:1].isdigit()
        is_simple = re.fullmatch(r"[-−]?[^\W_]+|\d*[-+−]", words) and not runs_on
        space = " " if element.text[-1].isspace() else ""
        rewrite(element, (sign + words if is_simple else f"{sign}({words})") + space)


def _is_ordinal(element: Element, words: str) -> bool:
    return element.tag == "sup" and words in _ORDINALS_AND_MARKS and words != "e"


def _write_reading(ruby: Element) -> None:
    """Put the whole reading after the whole word, so that the word can still be found."""
    readings = ruby.select("rt")
    reading = "".join(words_of(part) for part in readings)
    ruby.remove("rt")
    if reading:
        ruby.append(Text(f"({reading})"))
