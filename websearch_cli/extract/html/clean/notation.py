"""Writing out what a browser shows by position or style: powers, indices, readings, edits."""

import re
from itertools import pairwise

from turbohtml import Element, Text

from ...build.check import Check, checked
from ..dom import BLOCK_TAGS, HEADINGS, child_elements, drop, first_content, rewrite, words_of
from ..render.code import code_text

STRIKE_STYLE = r"text-decoration(?:-line)?\s*:[^;]{0,100}line-through"
_STRIKE_CLASS = r"(?<!\S)(?:(?:text-decoration-)?line-through|strikethrough)(?!\S)"
_PERMALINK_SIGNS = ("", "¶", "#", "§", "🔗", "\u200b", "\uf0c1", "⚓", "⚓︎")
_ORDINALS_AND_MARKS = ("st", "nd", "rd", "th", "TM", "SM", "er", "re", "ème")
_STYLED = (
    "[style*=line-through i], .line-through, .strikethrough, .text-decoration-line-through, "
    "span[style*=vertical-align i], :is(div, p, span)[style*=white-space i], .whitespace-pre-wrap"
)
_BOXES = ":is(span, time, a, b, strong, small, label, button)"
_SHIFTED = "sup, sub, ruby, q, a[role=doc-noteref], a.footnote-reference, a.footnote-ref"
_STRUCK = ":is(del, s, strike)"
_CLUTTER = ".copy-button, a[href^='#'][class*=skip i]"


def spell_out_notation(root: Element, check: Check) -> None:
    for element in checked(root.select(_STYLED), check):
        _apply_style(element)
    for element in root.select(_CLUTTER):
        drop(element)
    for link in root.select("a[role=doc-backlink]"):
        # An arrow goes. Sphinx gives this role to a heading's own words and a footnote's number.
        if not any(map(str.isalnum, link.text)):
            drop(link)
    for button in root.select("button"):
        if re.fullmatch(r"(?i)\s*copy(?: code| to clipboard)?(?: block)?\s*", button.text):
            drop(button)
    for link in root.select(f":is({HEADINGS}, dt, caption, figcaption) a[href], a.headerlink"):
        if link.text.strip() in _PERMALINK_SIGNS and not link.select_one("img[alt]"):
            drop(link)
    # Innermost first, so that an index within a power is already written out.
    for element in checked(reversed(root.select(_SHIFTED)), check):
        if element.tag == "ruby":
            _write_reading(element)
        elif element.tag == "q":
            element.insert(0, Text("“"))
            element.append(Text("”"))
        elif element.text.strip():
            _write_script(element)
    for link in checked(root.select("a[href^='#']:not(pre *, code *)"), check):
        if _is_glued_number(link):
            _write_script(link)
    struck_code = f"{_STRUCK} pre:not(pre *), pre {_STRUCK}:not({_STRUCK} *)"
    for element in checked(root.select(struck_code), check):
        _strike_code(element)
    for key in root.select("kbd > kbd + kbd"):
        if isinstance(key.previous_sibling, Element):
            key.insert_before(Text("+"))
    for time in root.select(":is(time, relative-time)[datetime]:empty"):
        time.text = time.attr("datetime") or ""
    for element in checked(root.select(f"{_BOXES} + {_BOXES}:not(pre *, code *)"), check):
        before = element.previous_sibling
        if isinstance(before, Element) and _stand_apart(before, element):
            element.insert_before(Text(" "))


def _is_glued_number(link: Element) -> bool:
    """A number that touches the word before it is a footnote mark, raised by a style sheet."""
    before = link.previous_sibling
    touches = isinstance(before, Text) and re.fullmatch("[0-9A-Za-z]", before.data[-1:])
    return bool(touches and re.fullmatch("[0-9]{1,3}", link.text))


def _strike_code(element: Element) -> None:
    """A code block has no markup, so the marks go into its text, line by line."""
    code = code_text(element) if element.select_one("br, div, p") else element.text
    element.text = re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", code)


def _stand_apart(first: Element, second: Element) -> bool:
    """Whether a style sheet is likely to put a gap between two elements that touch."""
    left, right = first.text, second.text
    if not left or not right or left[-1].isspace() or right[0].isspace() or right[0] in "[^_":
        return False
    if first.tag == second.tag and first.tag in ("label", "button"):
        return True
    if first.tag == second.tag == "a":  # Editors split one link in several, even within a word.
        return first.attr("href") != second.attr("href")
    if first.tag == second.tag and first.attr("class") == second.attr("class"):
        # A counter or an animation has an element for each character.
        return left[-1].isdigit() and right[0].isdigit() and min(len(left), len(right)) > 1
    return (left[-1].isdigit() and right[0].isalnum()) or (
        left[-1].islower() and right[0].isupper()
    )


def _apply_style(element: Element) -> None:
    style, classes = (element.attr("style") or "").lower(), element.attr("class") or ""
    if re.search(STRIKE_STYLE, style) or re.search(_STRIKE_CLASS, classes):
        if element.tag == "tr":
            for cell in child_elements(element):
                cell.wrap_children(Element("del"))
        elif element.tag in ("table", "tbody", "ul", "ol", "dl"):
            element.wrap(Element("del"))
        elif element.tag in BLOCK_TAGS or element.tag == "a":
            element.wrap_children(Element("del"))
        else:
            element.wrap(Element("del"))
    if element.tag == "span" and (found := re.search(r"vertical-align\s*:\s*(sup|sub)", style)):
        element.tag = found[1]
    if re.search(r"white-space\s*:\s*(?:pre|break)", style) or "whitespace-pre-wrap" in classes:
        _keep_lines(element, shows_indents="pre-line" not in style)


def _keep_lines(element: Element, *, shows_indents: bool) -> None:
    """Keep the line breaks and, since it may be pasted code or YAML, the indents of plain text."""
    texts = [node for node in element.children if isinstance(node, Text) and "\n" in node.data]
    if not texts or element.closest("pre"):
        return
    is_plain_block = element.tag in ("div", "p") and not element.select_one(":not(br)")
    if shows_indents and is_plain_block and _has_indented_line(element.text):
        element.tag = "pre"
        return
    for node in texts:
        first, *rest = node.data.split("\n")
        node.insert_after(*(n for line in rest for n in (Element("br"), Text(line))))
        node.data = first


def _has_indented_line(text: str) -> bool:
    lines = [line for line in text.expandtabs().split("\n") if line.strip()]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    return any(indent >= above + 2 for above, indent in pairwise(indents))


def _write_script(element: Element) -> None:
    """As plain text, 2<sup>31</sup> would read 231, and 40 with a first footnote 401."""
    words = words_of(element)
    if words.startswith("[") or (element.tag == "sup" and words in _ORDINALS_AND_MARKS):
        return
    if element.tag != "sub" and (links := _footnote_links(element)):
        for link in links:
            mark = words_of(link).strip("()")
            is_remark = len(mark) > 4 and mark[0].isalpha()  # Such as "citation needed".
            link.text = f" {mark}" if is_remark else f"[^{mark}]"
    elif re.search(r"\w|^[-+−]$", words):
        sign = "_" if element.tag == "sub" else "^"
        follows = element.next_sibling
        runs_on = isinstance(follows, Text) and follows.data[:1].isdigit()
        is_simple = re.fullmatch(r"[-−]?[^\W_]+|\d*[-+−]", words) and not runs_on
        space = " " if element.text[-1].isspace() else ""
        rewrite(element, (sign + words if is_simple else f"{sign}({words})") + space)


def _footnote_links(element: Element) -> list[Element]:
    """The marks that it holds or is, whichever of the link and the `sup` is outermost."""
    parent = element.parent
    is_alone = not any(map(first_content, (element.previous_siblings, element.next_siblings)))
    if element.tag == "a" or (is_alone and isinstance(parent, Element) and parent.tag == "a"):
        return [element]
    return [link for link in element.select("a[href]") if link.text.strip()]


def _write_reading(ruby: Element) -> None:
    """Put the whole reading after the whole word, so that the word can still be found."""
    readings = ruby.select("rt")
    reading = "".join(words_of(part) for part in readings)
    ruby.remove("rt")
    if reading:
        ruby.append(Text(f"({reading})"))
