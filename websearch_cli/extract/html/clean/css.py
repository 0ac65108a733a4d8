"""The style that a page's `<style>` elements and attributes give an element on a desktop screen."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import turbohtml
from turbohtml import Element
from turbohtml.convert import css_specificity

from ....errors import WsearchError
from ...build.check import Check

Style = dict[str, str]

_SCREEN = {"width": 1280, "height": 800}
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16, "vw": 13, "vh": 8}
# Comments, and strings whose braces would be taken for a block's.
_NOT_SYNTAX = r"""(?s)/\*.*?(?:\*/|\Z)|"[^"{}\n;]{0,80}[{}][^"\n;]{0,80}"(?=\s*[;}])"""
# Some text, and then a block with none inside it, the start of another block, or its end.
_BLOCK = r"([^{}]*+)(?:\{([^{}]++)(?:\}|\Z)|(\{)|\}|\Z)"
_SELECTOR = r"(?:\\.|\((?:[^()]|\([^()]*+\))*+\)|\[[^\]\[]*+\]|[^,])++"
_VARIABLE = r"var\(\s*(--[\w-]+).*"
_LONGEST_SELECTOR = 20_000
# In tests of one selector on one element. The heaviest real pages stay under a tenth of this.
_MOST_WORK = 30_000_000
# A call from Python costs as much as this many tests within a search of the tree.
_WORK_PER_CALL = 20


class Rule(NamedTuple):
    selector: str
    declarations: str
    order: int
    # A class, id or tag that each of its elements has, if it is a single selector.
    key: str = ""


class Styles:
    """The cascade, without inheritance. Linked style sheets are not downloaded."""

    def __init__(self, page: turbohtml.Document, body: Element, check: Check) -> None:
        self._body, self._check, self._work = body, check, 0
        self.is_complete = page.select_one("link[rel~=stylesheet i]") is None
        # A script may add styles too.
        self.is_final = self.is_complete and page.select_one("script[src]") is None
        sheets = page.select("style:not(noscript *, template *)")
        self._sheets = [sheet.text for sheet in sheets if _applies(sheet.attr("media") or "all")]

    def declaring(self, is_wanted: Callable[[str], object]) -> Iterator[Element]:
        """Yield the elements of each rule with wanted declarations. Another may override it."""
        rules = (rule for rule in self._rules if is_wanted(rule.declarations))
        for selector in dict.fromkeys(s for rule in rules for s in _split(rule.selector)):
            if (key := _key(selector)) in self._names or not key.startswith((".", "#")):
                self._spend(self._size)
                try:
                    elements = self._body.select(selector)
                except (ValueError, RecursionError):  # A pseudo-element, or not a selector.
                    continue
                self._spend(_WORK_PER_CALL * len(elements))
                yield from elements

    def of(self, element: Element) -> Style:
        """Return the properties that are set on the element itself, in lower case."""
        style = self._declared(element)
        for name in ("display", "visibility"):
            if variable := re.fullmatch(_VARIABLE, style.get(name, "")):
                around = (e for e in (element, *element.ancestors) if isinstance(e, Element))
                values = (self._declared(each).get(variable[1]) for each in around)
                style[name] = next(filter(None, values), "")
        return style

    @cached_property
    def ground(self) -> str:
        """The colour that a rule for the whole page puts behind it, or else white."""
        blocks = [r.declarations for r in self._rules if r.selector in ("body", "html", ":root")]
        style = parse_style(";".join([*blocks, (self._body.attr("style") or "").lower()]))
        color = style.get("background-color", style.get("background", ""))
        return color if re.fullmatch(r"#\w+|rgb\([\d, ]+\)|black", color) else "white"

    def _declared(self, element: Element) -> Style:
        rules = [rule for rule in self.naming(element) if self.matches(element, rule.selector)]
        rules.sort(key=lambda rule: (css_specificity(rule.selector), rule.order))
        blocks = [*(rule.declarations for rule in rules), (element.attr("style") or "").lower()]
        if element.tag == "font" and (color := element.attr("color")):
            blocks.insert(0, f"color:{color.lower()}")
        self._spend(sum(map(len, blocks)))
        return parse_style(";".join(blocks))

    def naming(self, element: Element) -> list[Rule]:
        """Return the rules that may apply to the element, now or in another state."""
        classes = [f".{name}" for name in dict.fromkeys((element.attr("class") or "").split())]
        keys = ["", element.tag, f"#{element.attr('id')}", *classes]
        return [rule for key in keys for rule in self._by_key.get(key, ())]

    def matches(self, element: Element, selector: str) -> bool:
        self._spend(_WORK_PER_CALL)
        try:
            return element.matches(selector)
        except (ValueError, RecursionError):
            return False

    def _spend(self, work: int) -> None:
        self._check()
        self._work += work
        if self._work > _MOST_WORK:
            message = "The page's style sheets are too complex to tell what it shows."
            raise WsearchError("unreadable", message, "Try another source.")

    @cached_property
    def _rules(self) -> list[Rule]:
        found = (rule for sheet in self._sheets for rule in _parse_sheet(sheet))
        return [Rule(selector, block.lower(), n) for n, (selector, block) in enumerate(found)]

    @cached_property
    def _by_key(self) -> dict[str, list[Rule]]:
        index = defaultdict(list)
        for rule in self._rules:
            for selector in _split(rule.selector):
                key = _key(selector)
                index[key].append(Rule(selector, rule.declarations, rule.order, key))
        return index

    @cached_property
    def _names(self) -> set[str]:
        """The classes and ids that some element of the page has."""
        classes = " ".join([e.attr("class") or "" for e in self._body.select("[class]")]).split()
        ids = [f"#{element.attr('id')}" for element in self._body.select("[id]")]
        return {*ids, *(f".{name}" for name in set(classes))}

    @cached_property
    def _size(self) -> int:
        return _WORK_PER_CALL + len(self._body.select("*"))


def parse_style(declarations: str) -> Style:
    """Return the value of each property: its last important one, or else its last."""
    normal: Style = {}
    important: Style = {}
    for declaration in re.sub(_NOT_SYNTAX, "", declarations).split(";"):
        name, _, value = declaration.partition(":")
        value, is_important, _ = value.partition("!")
        (important if is_important else normal)[name.strip()] = value.strip()
    return normal | important


def pixels(length: str) -> float | None:
    """Return about how long this is, or None if it is not a plain length."""
    found = re.fullmatch(r"(-?(?:\d{1,12}\.?\d{0,12}|\.\d{1,12}))([a-z%]*)", length)
    return float(found[1]) * _PIXELS_PER_UNIT.get(found[2], 8) if found else None


def _parse_sheet(sheet: str) -> Iterator[tuple[str, str]]:
    """Yield the selectors and declarations of the rules that hold on the screen."""
    # For each open block, its selector: empty outside any rule, and None if it does not apply.
    scopes: list[str | None] = [""]
    for text, block, opening in re.findall(_BLOCK, re.sub(_NOT_SYNTAX, "", sheet)):
        outer = scopes[-1]
        before, _, prelude = text.rpartition(";")
        if outer and ":" in text:
            yield outer, before if block or opening else text
        if opening:
            scopes.append(_scope(outer, prelude.strip()))
        elif block:
            if selector := _scope(outer, prelude.strip()):
                yield selector, block
        elif len(scopes) > 1:
            scopes.pop()


def _scope(outer: str | None, prelude: str) -> str | None:
    if outer is None or len(outer) + len(prelude) > _LONGEST_SELECTOR:
        return None
    if prelude.startswith("@media"):
        return outer if _applies(prelude.removeprefix("@media")) else None
    if prelude.startswith("@"):
        return outer if re.match(r"@layer|@supports(?!\s*not)", prelude) else None
    if not outer:
        return prelude
    return prelude.replace("&", outer, 1) if "&" in prelude else f":is({outer}) {prelude}"


def _applies(media: str) -> bool:
    queries = media[:500].lower().split(",")
    return any(all(map(_holds, re.split(r"\band\b", query))) for query in queries)


def _holds(condition: str) -> bool:
    condition = re.sub(r"[\s()]|only|device-", "", condition)
    found = re.fullmatch(r"(min-|max-)?(width|height)(:|[<>]=?)(.+)", condition)
    if not found or (limit := pixels(found[4])) is None:
        return condition in ("all", "screen", "notprint")
    is_upper = found[1] == "max-" or "<" in found[3]
    return _SCREEN[found[2]] <= limit if is_upper else _SCREEN[found[2]] >= limit


def _split(selectors: str) -> list[str]:
    return (
        [s.strip() for s in re.findall(_SELECTOR, selectors)] if "," in selectors else [selectors]
    )


def _key(selector: str) -> str:
    """Return a class, id or tag that each element of this selector has, such as `.note`, if any."""
    if "(" in selector or "[" in selector:
        selector = re.sub(
            r"(?<!\\)(?:\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|\[[^\]\[]*+\])", "", selector
        )
    subject = re.split(r"[\s>+~]", selector)[-1]
    found = re.search(r"[.#](?:[\w-]|\\\W)++(?!\\)", subject)
    found = found or re.match(r"[a-z][\w-]*", subject.lower())
    return found[0].replace("\\", "") if found else ""
