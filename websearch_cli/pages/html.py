"""HTML to Markdown."""

import re
from itertools import chain
from urllib.parse import urldefrag, urljoin

import turbohtml
from turbohtml import Element, Markdown, Text

from ..errors import WsearchError
from ..text import printable
from ..urls import http_url
from .code import normalize_code
from .content import main_content
from .document import find_section
from .tables import normalize_tables

# The parser, like browsers, flattens what lies deeper than 512. Real pages stay far below.
MAX_DEPTH = 400
_MARK = "\U000f0000"
_SHELL_CHARS = 200
_STYLE = Markdown(
    # Names such as return_exceptions and Vec<T> must reach a model as they are typed.
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
    images=Markdown.Images(mode="ignore"),
    links=Markdown.Links(autolink=False),
    tables=Markdown.Tables(cell_blocks="text"),
)


def _parse(body: bytes, charset: str | None) -> turbohtml.Document:
    try:
        return turbohtml.parse(body, encoding=charset, positions=False)
    except LookupError:  # The HTML standard ignores a charset that it does not know.
        return turbohtml.parse(body, positions=False)


def from_html(
    html: bytes, url: str, charset: str | None = None, fragment: str = ""
) -> tuple[str, str, int | None]:
    """The title, the main content, and where in it the fragment points."""
    page = _parse(html, charset)
    title = page.select_one("head > title") or page.select_one("h1")
    title_text = title.text if title else ""
    body = page.select_one("body") or Element("body")
    if body.xpath_one("*/" * MAX_DEPTH + "*") is not None:
        raise WsearchError(
            "unreadable",
            f"The page nests elements more than {MAX_DEPTH} deep.",
            "Try another source.",
        )
    has_scripts = page.select_one("script") is not None
    base = page.select_one("base[href]")
    if fragment:
        _mark_target(body, fragment)
    normalize_code(body)
    _spell_out_notation(body)
    root = main_content(body)
    _tidy_links(root, url, _absolute(url, base.attr("href")) or url if base else url)
    normalize_tables(root)
    root.strip_tags("em, i, strong, b")  # Emphasis costs tokens and splits the names it touches.
    text = printable(root.to_markdown(_STYLE))
    if has_scripts and _is_shell(text):
        raise WsearchError(
            "unreadable",
            "The page is empty without JavaScript.",
            "Try another source, such as the project's repository or its llms.txt.",
        )
    before, marked, _ = text.partition(_MARK)
    text = text.replace(_MARK, "")
    start = before.rfind("\n") + 1 if marked else find_section(text, fragment) if fragment else None
    return title_text, text, start


def _is_shell(text: str) -> bool:
    waiting = (
        r"(?i)\b(?:enable|requires?|needs?|turn on)\b.{0,20}javascript|javascript (?:is|to|must)"
    )
    return len(text) < _SHELL_CHARS and bool(
        re.search(rf"{waiting}|^(?:\W|skip to \w+(?: content)?|loading|please wait)*\Z", text)
    )


def _mark_target(body: Element, fragment: str) -> None:
    """Put a mark on the first text at the anchor, to be found again in the Markdown."""
    anchors = body.select("[id], a[name]")
    target = next((e for e in anchors if fragment in (e.attr("id"), e.attr("name"))), None)
    if target is None:
        return
    target = target.closest("h1, h2, h3, h4, h5, h6") or target
    for node in chain(target.descendants, target.following):
        if isinstance(node, Text) and (word := re.search(r"\w", node.data)):
            node.data = node.data[: word.start()] + _MARK + node.data[word.start() :]
            return


def _absolute(base: str, href: str | None) -> str | None:
    try:
        return http_url(urljoin(base, (href or "").strip()))
    except ValueError:
        return None


def _tidy_links(root: Element, url: str, base: str) -> None:
    """Make links absolute. Those within the page, in code or not to the web become text."""
    for link in root.select("a"):
        href, words = link.attr("href") or "#", link.text.strip()
        target = None if href.startswith("#") else _absolute(base, href)
        internal = href.startswith("#") or (target and urldefrag(target).url == url)
        if internal and words in ("¶", "#", "§", "🔗", "\u200b"):
            link.extract()
        elif target and words and not internal:
            link.attrs.clear()
            link.attrs["href"] = target
        else:
            link.tag = "span"


def _spell_out_notation(body: Element) -> None:
    """As plain text, 2<sup>31</sup> would read 231, and a formula would be lost or doubled."""
    for formula in body.select("math"):
        tex = formula.select_one("annotation[encoding*=tex]")
        source = tex.text if tex else formula.attr("alttext") or formula.text
        shown = formula.closest(".mwe-math-element, .katex, mjx-container") or formula
        if shown.parent:
            shown.replace_with(Text(f"${' '.join(source.split())}$"))
    for raised in body.select("sup:not(:has(a), a sup, pre sup)"):
        power = raised.text.strip()
        if re.search(r"\w", power) and power not in ("st", "nd", "rd", "th", "TM"):
            raised.text = f"^{power}" if re.fullmatch(r"[-−]?\w+", power) else f"^({power})"
    for tab in body.select("label + label"):
        tab.insert_before(Text(" "))
