"""Word documents, through mammoth's HTML."""

import re
from typing import Any

import mammoth
from lxml import etree

from ...models.document import Document
from ..build.check import Check, checked
from ..html.dom import parse as parse_html
from ..html.page import from_body
from ..html.render.lists import numeral
from .archive import Parts, pack, title_and_date
from .markup import is_code, parse, require_few_elements, spell_out_equations, value_of

_TEXT_PARTS = r"word/(?:document\d*|footnotes|endnotes|comments)\.xml"
# Most of a document is formatting that would only slow mammoth down.
_LOOKS = (
    "rFonts sz szCs lang color shd kern noProof bCs iCs spacing ind jc tabs proofErr "  # noqa: SIM905
    "tcBorders tcW tcMar tblBorders tblGrid cnfStyle lastRenderedPageBreak".split()
)
_CODE_STYLE = "WsearchCode"
_STYLE_MAP = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {n}'] => h{n}:fresh" for n in range(1, 7)),
        *(f"p.Heading{n} => h{n}:fresh" for n in range(1, 7)),
        *(
            f"p[style-name='{name}'] => pre:separator('\\n')"
            for name in ("Source Code", "Code", "HTML Preformatted")
        ),
        f"p.{_CODE_STYLE} => pre:separator('\\n')",
        # Their numbers are in their text by now.
        *(f"p:ordered-list({n}) => p:fresh" for n in range(1, 10)),
        "comment-reference => sup",
    ]
)
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def read(parts: Parts, check: Check) -> Document:
    names = [name for name in parts if re.fullmatch(_TEXT_PARTS, name)]
    numbering = _Numbering(parts)
    for name in names:
        parts[name] = _simplified(parse(parts[name]), numbering, check)
    require_few_elements([parts[name] for name in (*names, "word/styles.xml") if name in parts])
    markup = mammoth.convert_to_html(
        pack(parts),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=mammoth.images.img_element(lambda _: {}),
    ).value
    body = parse_html(f"<body>{markup}").select("body")[0]
    body.remove("a[href^='#footnote-ref'], a[href^='#endnote-ref'], a[href^='#comment-ref']")
    # Few authors mark a table's header as one.
    for cell in body.select("table:not(:has(th)) tr:first-child:has(+ tr) > td:not(:only-child)"):
        cell.tag = "th"
    return from_body(body, *title_and_date(parts), check)


def _simplified(root: Any, numbering: "_Numbering", check: Check) -> bytes:
    namespace = etree.QName(root).namespace
    _mark_code(root, f"{{{namespace}}}", check)
    etree.strip_elements(root, *(f"{{{namespace}}}{name}" for name in _LOOKS), with_tail=False)
    for run in root.xpath("//w:r[w:rPr/w:vanish]", namespaces={"w": namespace}):
        if value_of(run, "rPr/vanish", "on") in ("on", "1", "true"):
            run.getparent().remove(run)
    spell_out_equations(root, namespace)
    for paragraph in checked(root.iterfind(f".//{{{namespace}}}p/{{{namespace}}}pPr/.."), check):
        if label := numbering.next_label(paragraph):
            run = etree.Element(f"{{{namespace}}}r")
            etree.SubElement(run, f"{{{namespace}}}t").text = f"{label} "
            paragraph.insert(1, run)
    data: bytes = etree.tostring(root)
    return data


def _mark_code(root: Any, w: str, check: Check) -> None:
    """Give a style to the paragraphs that are code only by their font, to keep their indents."""
    for paragraph in checked(root.iterfind(f"{w}body/{w}p"), check):
        fonts = (run.find(f"{w}rPr/{w}rFonts") for run in paragraph.iter(f"{w}r"))
        names = [None if font is None else font.get(f"{w}ascii") for font in fonts]
        if is_code(names) and not paragraph.findall(f"{w}pPr/{w}pStyle"):
            if paragraph.find(f"{w}pPr") is None:
                paragraph.insert(0, etree.Element(f"{w}pPr"))
            etree.SubElement(paragraph.find(f"{w}pPr"), f"{w}pStyle", {f"{w}val": _CODE_STYLE})


class _Numbering:
    """The numbers that Word shows. mammoth gives headings none, and restarts a list after a gap."""

    def __init__(self, parts: Parts) -> None:
        numbering, styles = (
            parse(parts.get(f"word/{name}.xml") or b"<none/>") for name in ("numbering", "styles")
        )
        self._styles = _by_id(styles, "style", "styleId")
        self._lists = _by_id(numbering, "num", "numId")
        self._schemes = _by_id(numbering, "abstractNum", "abstractNumId")
        # For each scheme, the last number at each level.
        self._counts: dict[str, dict[str, int]] = {}
        self._begun: set[str] = set()

    def next_label(self, paragraph: Any) -> str:
        style = self._styles.get(value_of(paragraph, "pPr/pStyle"), paragraph)
        name, depth = (
            value_of(paragraph, path) or value_of(style, path, "0")
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        scheme = value_of(self._lists[name], "abstractNumId") if name in self._lists else ""
        levels = _by_id(self._schemes[scheme], "lvl", "ilvl") if scheme in self._schemes else {}
        if depth not in levels or value_of(levels[depth], "numFmt") in ("bullet", "none"):
            return ""
        starts = {key: int(value_of(level, "start", "1")) for key, level in levels.items()}
        counts = {key: n for key, n in self._counts.get(scheme, {}).items() if key <= depth}
        if name not in self._begun:
            self._begun.add(name)
            for key, override in _by_id(self._lists[name], "lvlOverride", "ilvl").items():
                if start := value_of(override, "startOverride"):
                    starts[key] = int(start)
                    counts.pop(key, None)
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        self._counts[scheme] = counts

        def number(mark: re.Match[str]) -> str:
            key = str(int(mark[1]) - 1)
            style = _NUMERALS.get(value_of(levels.get(key, paragraph), "numFmt"))
            return numeral(counts.get(key, starts.get(key, 1)), style)

        return re.sub(r"%([1-9])", number, value_of(levels[depth], "lvlText")[:100])


def _by_id(parent: Any, tag: str, attribute: str) -> dict[str, Any]:
    name = f"{{{etree.QName(parent).namespace}}}{attribute}"
    return {child.get(name): child for child in parent.iterfind(f"{{*}}{tag}")}
