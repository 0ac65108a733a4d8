"""What Word's and PowerPoint's XML share: a limit on its size, code and equations."""

import re
from collections import defaultdict
from typing import Any

from lxml import etree

from .archive import too_large

# The libraries cannot be interrupted, and take about 25 s and 1 GB for each million.
_MOST_ELEMENTS = 400_000
_TEX = {
    "f": r"\frac{{{num}}}{{{den}}}",
    "rad": r"\sqrt[{deg}]{{{e}}}",
    "sSup": "{e}^{{{sup}}}",
    "sSub": "{e}_{{{sub}}}",
    "sSubSup": "{e}_{{{sub}}}^{{{sup}}}",
    "limLow": "{e}_{{{lim}}}",
    "nary": "{chr}_{{{sub}}}^{{{sup}}} {e}",
    "func": "{fName} {e}",
}
_CODE_FONTS = r"Courier|Consolas|Menlo|Monaco|Console|\b(?:Mono|Code)\b"
_SEPARATORS = {"d": ", ", "m": r" \\ ", "eqArr": r" \\ ", "mr": " & "}


def parse(data: bytes) -> Any:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))


def require_few_elements(parts: list[bytes]) -> None:
    if sum(data.count(b"<") - data.count(b"</") for data in parts) > _MOST_ELEMENTS:
        raise too_large(f"has over {_MOST_ELEMENTS:,} paragraphs, runs and cells")


def value_of(element: Any, path: str, default: str = "") -> str:
    """Return the `val` attribute of the element at this path, whose steps have no namespace."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    values = [] if found is None else [v for name, v in found.items() if name.endswith("}val")]
    return values[0] if values else default


def is_code(fonts: list[str | None]) -> bool:
    """Return True if a paragraph's runs, which have these fonts, are all of fixed width."""
    return bool(fonts) and all(re.search(_CODE_FONTS, font or "") for font in fonts)


def spell_out_equations(root: Any, namespace: str) -> None:
    """Replace each equation, which the libraries skip, with a run of TeX in this namespace."""
    for equation in list(root.iter("{*}oMath")):
        run = etree.Element(f"{{{namespace}}}r")
        tex = _tex(equation).replace("[]{", "{").replace("_{}", "").replace("^{}", "")
        etree.SubElement(run, f"{{{namespace}}}t").text = f"${tex}$"
        paragraph, outermost = next(equation.iterancestors("{*}p"), None), equation
        while paragraph is not None and outermost.getparent() is not paragraph:
            outermost = outermost.getparent()
        outermost.addprevious(run)


def _tex(element: Any) -> str:
    name = etree.QName(element).localname
    if name == "t":
        return element.text or ""
    parts = [(etree.QName(child).localname, _tex(child)) for child in element]
    if name in _TEX:
        return _TEX[name].format_map(
            defaultdict(str, parts, chr=value_of(element, "naryPr/chr", "∫"))
        )
    text = _SEPARATORS.get(name, "").join(part for _, part in parts if part)
    if name == "d":
        return value_of(element, "dPr/begChr", "(") + text + value_of(element, "dPr/endChr", ")")
    return text
