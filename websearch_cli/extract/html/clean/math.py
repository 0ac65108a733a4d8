"""Formulas as TeX. As plain text, a half of x cubed would read 12x3."""

import re

from turbohtml import Element, Text

from ..dom import child_elements, drop, rewrite, words_of

_SOURCE_ATTRIBUTES = ("data-math", "data-formula", "data-latex", "data-tex")
# What holds both a formula and a drawing of it.
_WRAPPERS = ".mwe-math-element, .katex, mjx-container"
_FORMULAS = ", ".join(
    ["math", "script[type^='math/tex']", *(f"[{name}]" for name in _SOURCE_ATTRIBUTES)]
)
_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
_SCRIPTS = {
    "msup": "^",
    "msub": "_",
    "msubsup": "_^",
    "mover": "^",
    "munder": "_",
    "munderover": "_^",
}
_ACCENTS = {"¯": "bar", "‾": "bar", "^": "hat", "ˆ": "hat", "→": "vec", "~": "tilde", "˙": "dot"}


def spell_out_math(body: Element) -> None:
    formulas = body.select(_FORMULAS)
    if not formulas:
        return
    for formula in formulas:
        if formula.closest("body") is None:  # An outer formula has replaced it.
            continue
        source = " ".join(_source(formula).split()).strip("$")
        if not source:
            continue
        if formula.tag == "script":
            _drop_drawings(formula)
        shown = formula.closest(_WRAPPERS) or formula
        if shown.tag in ("td", "th", "li", "p", "div"):
            shown.text = f"${source}$"
        else:
            rewrite(shown, f"${source}$", "div" if formula.attr("display") == "block" else "span")


def _source(formula: Element) -> str:
    if formula.tag == "script":
        return formula.text
    if formula.tag == "math":
        tex = formula.select_one("annotation[encoding*=tex i]")
        return tex.text if tex else formula.attr("alttext") or _tex(formula)
    source = next(filter(None, map(formula.attr, _SOURCE_ATTRIBUTES)), "")
    # The attribute may be a mere switch, on an element whose text is the content.
    is_switch = source.lower() in ("true", "false", "inline", "block", "display")
    return "" if is_switch or formula.select_one("p, li, table, input") else source


def _drop_drawings(script: Element) -> None:
    """MathJax 2 puts a preview and a drawing before the script that holds the source."""
    node = script.previous_sibling
    while isinstance(node, Element) and "MathJax" in (node.attr("class") or ""):
        drawing, node = node, node.previous_sibling
        drop(drawing)


def _tex(element: Element) -> str:
    tag = element.tag
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    children = child_elements(element)
    if not children:
        words = words_of(element)
        return f" {words} " if tag in ("mtext", "mspace") or (tag == "mi" and words[1:]) else words
    if tag == "mmultiscripts":
        return _multiscripts(children)
    parts = [_tex(child) for child in children]
    if (
        tag == "mfrac"
        and len(parts) == 2
        and re.fullmatch(r"0\D*", element.attr("linethickness") or "")
    ):
        return rf"{{{parts[0]} \atop {parts[1]}}}"
    if tag in _LAYOUTS and len(parts) == 2:
        return _LAYOUTS[tag].format(*map(str.strip, parts))
    if tag == "mover" and len(parts) == 2 and parts[1] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if tag in _SCRIPTS:
        scripts = zip(_SCRIPTS[tag], parts[1:], strict=False)
        is_token = not child_elements(children[0]) or parts[0].endswith((")", "]"))
        base = parts[0].rstrip() if is_token else _group(parts[0])
        return base + "".join(sign + _group(part) for sign, part in scripts)
    if tag == "msqrt":
        return rf"\sqrt{{{_row(parts)}}}"
    if tag == "mfenced":
        return f"{element.attr('open', '(')}{', '.join(parts)}{element.attr('close', ')')}"
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    if tag in ("mtr", "mlabeledtr"):
        return " & ".join(parts)
    nested = iter(parts)
    nodes = [node for node in element.children if isinstance(node, Element | Text)]
    return _row([next(nested) if isinstance(n, Element) else words_of(n) for n in nodes])


def _multiscripts(children: list[Element]) -> str:
    """A base, pairs of lower and upper indices, then the pairs that stand before the base."""
    tags = [child.tag for child in children]
    divider = tags.index("mprescripts") if "mprescripts" in tags else len(tags)

    def indices(elements: list[Element]) -> str:
        parts = enumerate(map(_tex, elements))
        return "".join("_^"[n % 2] + _group(part) for n, part in parts if part)

    before = indices(children[divider + 1 :])
    return ("{}" + before if before else "") + _tex(children[0]) + indices(children[1:divider])


def _row(parts: list[str]) -> str:
    """Join the parts, with a space where two numbers would otherwise read as one."""
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and joined[-1][-1].isdigit() and part[0].isdigit():
            joined.append(" ")
        joined.append(part)
    return "".join(joined)


def _group(tex: str) -> str:
    tex = tex.strip()
    return tex if len(tex) == 1 else f"{{{tex}}}"
