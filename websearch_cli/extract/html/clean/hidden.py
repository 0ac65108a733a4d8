"""Dropping the text that a page hides. Closed tabs and panels stay, as a reader can open them."""

import re

from turbohtml import Element, Text

from ...coverage import LEAST_MISSING
from ..dom import BLOCK_TAGS, child_elements, drop, neighbours, words_of
from ..generators.table import selector_for
from .css import Style, Styles, parse_style, pixels
from .icons import SCREEN_READER_ONLY

_HIDDEN_BY_MARKUP = "[hidden]:not([hidden=until-found i]), dialog:not([open])"
# Frameworks' names, for pages whose style sheets are in other files.
_HIDING_CLASSES = selector_for("hidden", ".hidden, .d-none, .hide, .is-hidden")
# Tailwind's `hidden md:block` and Bootstrap's `d-none d-md-block` show on a desktop.
_SHOWN_WHEN_WIDE = r"(?:\b(?:sm|md|lg|xl):!?|\bd-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)"
_MAY_HIDE = (
    r"(?:display:(?:none|var)|visibility:(?:[hc]|var)|font(?:-size)?:(?:[0.]|1p)"
    r"|color:(?:transp|#(?:\w{3}|\w{6}0)0\b)"
    r"|color:\w+\([^)]*[,/]0[.0%]*\)|(?:height|width):[01](?:px)?(?:[;!]|$)|clip|scale[:(xy]|:matrix"
    r"|(?:left:|top:|right:|indent:|translate[xy]?\()-\d{3})"
)
_WHITE = r"white|#fff|#ffffff|rgb\(255, ?255, ?255\)"
_TRANSPARENT = r"transparent|\w+\((?:(?:[^,]*,){3}|.*/)\s*0\.?0*%?\)|#(?:\w{3}|\w{6}0)0"
_NO_OPACITY = r"opacity\s*:\s*[0.]++(?![1-9])"
_MOVES = r"transition|animation|transform|will-change"
_CLIPPED = r"rect\((?:[01](?:px)?[\s,]*){4}\)|inset\((?:50|100)%\)|circle\(0\w*\)"
_OUT_OF_SIGHT = r"0|scale[xy]?\(0(?:,\s*0)?\)|matrix\(0, 0, 0, 0,.*|translate[xy]?\(-\d{4,}px.*"
_COLOR_NAMES = {"white": "#fff", "#ffffff": "#fff", "black": "#000", "#000000": "#000"}
_PAINTED = "[bgcolor], [background], button, svg"
_COLORED = f"{_PAINTED}, a[href], font, img"
# A positioned box may lie over a picture. A rendered page has `--paints` for its style sheets.
_PAINTS = r"--paints|background|position|color-scheme|(?:text|box)-shadow|-webkit-text|grid-area"
_OFF_SCREEN = -999
_SMALLEST_FONT = 2
# In a selector or a class, a state that a click or a script brings about.
_STATE = (
    r"(?i):(?:checked|target|hover|focus)|\[(?:open|aria-|data-state)|(?<![a-z])(?:(?:in)?active"
    r"|open(?:ed)?|closed|show[n]?|selected|current|expanded|collapsed|visible|loaded)(?![a-z])"
)
_PANEL_NAMES = r"accordion|collaps|faq|answer|spoiler|\btabs?[-_]*(?:pane|content|item|body)"
_AFTER_CONTROL = ":is(button, label, [role=button], [class*=toggle], :has(> button)) + *"
_NOT_CONTENT = (
    "nav, header, footer, form, dialog, [role=dialog], [role=menu], [aria-modal], "
    "div:is([class*=modal i], [class*=menu i], [id*=cookie i], [id*=consent i])"
)
_WAITING = r"(?i)loading|wait|javascript"
_MOST_BLENDED_PARTS = 20
_LONGEST_LABEL = 80
_LEAST_VISIBLE_PAGE = 200


def find_hidden(body: Element, styles: Styles) -> set[Element]:
    """Return the elements that are not shown when the page opens."""
    hidden = set(body.select(_HIDDEN_BY_MARKUP))
    inline = [e for e in body.select("[style]") if _may_hide(_inline_style(e))]
    by_sheet = [e for e in styles.declaring(_may_hide) if e.text.strip()]
    for element in dict.fromkeys(inline + by_sheet):
        if element not in hidden:
            hidden.update(_hidden_parts(element, styles))
    hidden.update(e for e in body.select(_HIDING_CLASSES) if not _is_shown_when_wide(e))
    if styles.is_final:
        ground = _WHITE if re.fullmatch(_WHITE, styles.ground) else re.escape(styles.ground)
        is_alike = re.compile(rf"(?<!-)color\s*:\s*(?:{ground})(?!\w)").search
        styled = body.select("[style], font[color]")
        alike = [
            e for e in styled if is_alike(f"color:{e.attr('color')};".lower() + _inline_style(e))
        ]
        alike += styles.declaring(is_alike)
        hidden.update(e for e in alike if _blends_in(e, ground, styles))
    is_clear = re.compile(_NO_OPACITY).search
    clear = [e for e in body.select("[style*=opacity i]") if is_clear(_inline_style(e))]
    if styles.is_final or body.select_one(":is(pre, code) [class]"):
        clear += styles.declaring(is_clear)
    hidden.update(e for e in clear if _stays_clear(e, styles))
    return hidden


def remove_hidden(body: Element, hidden: set[Element], panels: set[Element]) -> int:
    """Drop the hidden parts that a reader cannot open, and return the size of their text."""
    elements = [element for element in body.select("*") if element in hidden] if hidden else []
    sizes = [len(words_of(element)) for element in elements]
    whole = len(words_of(body)) if max(sizes, default=0) > _LEAST_VISIBLE_PAGE else 0
    titles = body.select("h1")
    around_title = set(titles[0].ancestors) if len(titles) == 1 else set()
    tab_sets = _tab_sets(elements, hidden)
    lost: set[str] = set()
    for element, size in zip(elements, sizes, strict=True):
        # Some sites hide the whole page until a script has laid it out.
        is_all = whole - size < max(whole / 10, 100)
        is_the_page = size > _LEAST_VISIBLE_PAGE and (
            (size > whole / 5 and element in around_title)
            or (is_all and not _shows_text(body, hidden))
        )
        if size and (is_the_page or element in panels or _is_closed_panel(element, tab_sets)):
            element.attrs.pop("style", None)
        elif element.tag in ("td", "th") and not _takes_no_room(element):
            element.clear()  # It keeps its place in the row.
        else:
            if size and element.closest("body") and not element.closest(_NOT_CONTENT):
                lost.update(element.stripped_strings)
            drop(element)
    if sum(map(len, lost)) >= LEAST_MISSING:  # A page may have one copy for each screen size.
        lost.difference_update(body.stripped_strings)
    return sum(map(len, lost))


def _inline_style(element: Element) -> str:
    return (element.attr("style") or "").lower()


def _may_hide(declarations: str) -> bool:
    """A quick test, which spares working out the cascade for most elements."""
    if "/*" in declarations or re.search(_MAY_HIDE, "".join(declarations.split())):
        return True
    has_colors = "background" in declarations and re.search(r"(?<!-)color", declarations)
    return bool(has_colors) and _hides_text(parse_style(declarations), "color")


def _hidden_parts(element: Element, styles: Styles) -> list[Element]:
    if parse_style(element.attr("style") or "").get("display") == "none":
        return [element]
    style = styles.of(element)
    inherited = [name for name in ("font-size", "visibility", "color") if _hides_text(style, name)]
    if not (inherited or _hides_box(style)) or _can_open(element, style, styles):
        return []
    if _is_label(element) and style.get("display") != "none" and not inherited:
        return []
    if _hides_box(style) or (inherited[0] == "visibility" and not element.text.strip()):
        return [element]
    return _inheriting(element, inherited[0], styles) if element.text.strip() else []


def _hides_box(style: Style) -> bool:
    def length(name: str) -> float:
        return 16 if (value := pixels(style.get(name, ""))) is None else value

    offsets = ["text-indent", "margin-left"]
    if style.get("position") in ("absolute", "fixed"):
        offsets += ["left", "top", "right"]
    is_flat = min(map(length, ("height", "width", "max-height", "max-width"))) <= 1
    overflows = {style.get(name) for name in ("overflow", "overflow-x", "overflow-y")}
    # A box of no height may get its shape from its padding.
    is_padded = any("%" in style.get(f"padding{side}", "") for side in ("", "-top", "-bottom"))
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or min(map(length, offsets)) <= _OFF_SCREEN
        or (is_flat and not overflows.isdisjoint(("hidden", "clip")) and not is_padded)
        or any(re.fullmatch(_CLIPPED, style.get(name, "")) for name in ("clip", "clip-path"))
        or any(re.fullmatch(_OUT_OF_SIGHT, style.get(name, "")) for name in ("transform", "scale"))
    )


def _value(style: Style, name: str) -> str:
    """Return a property's value. The shorthand `font: 0/0 a` sets the size too."""
    size = re.search(r"(?<!\S)(?:0|[\d.]+[a-z%]+)(?![^\s/])", style.get("font", "")[:200])
    return style.get(name) or (size[0] if size and name == "font-size" else "")


def _hides_text(style: Style, name: str) -> bool:
    value = _value(style, name)
    if name == "font-size":
        return (size := pixels(value)) is not None and size < _SMALLEST_FONT
    if name == "visibility":
        return value in ("hidden", "collapse")
    ground = style.get("background-color", style.get("background", "none"))
    blends_in = _COLOR_NAMES.get(value, value) == _COLOR_NAMES.get(ground, ground)
    # Such letters may be cut out of a gradient, or drawn as an outline.
    is_drawn = re.search("gradient|url|var|stroke|clip", " ".join([*style, *style.values()]))
    is_color = value not in ("", "none", "inherit", "initial", "unset", "revert")
    return bool(re.fullmatch(_TRANSPARENT, value) or (blends_in and is_color)) and not is_drawn


def _stays_clear(element: Element, styles: Styles) -> bool:
    """Sections fade in from `opacity: 0`, but a part of a command or of a sentence does not."""
    in_code = element.matches(":is(pre, code) *")
    is_phrase = element.tag not in BLOCK_TAGS and element.text.strip()
    if not (in_code or (is_phrase and any(isinstance(n, Text) for n in neighbours(element)))):
        return False
    style = styles.of(element)
    is_animated = not in_code and re.search(_MOVES, " ".join(style))
    return pixels(style.get("opacity", "")) == 0 and not is_animated


def _blends_in(element: Element, ground: str, styles: Styles) -> bool:
    """Return True if its words all have the page's colour, and nothing may put another behind."""
    inner = element.select("*")
    if (
        len(inner) > _MOST_BLENDED_PARTS
        or element.closest(_PAINTED)
        or element.select_one(_COLORED)
    ):
        return False
    colors = {styles.of(e).get("color", styles.ground) for e in (element, *inner)}
    if not element.text.strip() or not all(re.fullmatch(ground, color) for color in colors):
        return False
    around = (e for e in (element, *inner, *element.ancestors) if isinstance(e, Element))
    return not any(
        re.match(_PAINTS, name) and not re.fullmatch(f"{ground}|none", value)
        for style in map(styles.of, around)
        for name, value in style.items()
    )


def _inheriting(element: Element, name: str, styles: Styles) -> list[Element]:
    """Return the element, or if some descendants set the property anew, the parts beside them."""
    texts = [node for node in element.children if isinstance(node, Text) and node.data.strip()]
    # A mere container's children may get their own size or colour from a linked sheet.
    is_container = element.tag in BLOCK_TAGS and not texts
    if is_container and name != "visibility" and not styles.is_complete:
        return []
    children, parts = child_elements(element), []
    for child in children:
        style = styles.of(child)
        value = _value(style, name)
        is_relative = re.search(r"^$|inherit|unset|\d(?:em|%)|smaller|larger", value)
        if is_relative or _hides_text(style, name):
            parts += _inheriting(child, name, styles)
    return [element] if parts == children else parts + [t.wrap(Element("span")) for t in texts]


def _can_open(element: Element, style: Style, styles: Styles) -> bool:
    """Return True if the style sheets show the element in some other state."""
    if element.closest("pre, code"):
        return False
    slides = "transition" in style or ("overflow" in style and element.matches(_AFTER_CONTROL))
    if _is_shown_when_wide(element) or (slides and style.get("display") != "none"):
        return True
    for rule in styles.naming(element):
        if re.search(_STATE, rule.selector) and rule.key.startswith((".", "#")):
            other = parse_style(rule.declarations)
            if styles.matches(element, rule.selector):
                if _hides_box(other):
                    return True
            elif _hides_box(style) > _hides_box(style | other) or "visibility" in other:
                return True
    return False


def _is_shown_when_wide(element: Element) -> bool:
    return bool(re.search(_SHOWN_WHEN_WIDE, element.attr("class") or ""))


def _is_label(element: Element) -> bool:
    """Return True for a few words for screen readers, which name an icon or the page."""
    is_picture = element.tag == "a" and "text-indent" in (element.attr("style") or "")
    is_label = is_picture or element.matches(f"h1, {SCREEN_READER_ONLY}")
    return is_label and len(element.text) <= _LONGEST_LABEL and not element.closest("pre, code")


def _takes_no_room(cell: Element) -> bool:
    return "visibility" not in (style := _inline_style(cell)) or "none" in style


def _shows_text(body: Element, hidden: set[Element]) -> bool:
    """Return True if a title or a sentence is shown, and not only a word about loading."""
    texts = (e for e in body.select("h1, p, pre") if hidden.isdisjoint((e, *e.ancestors)))
    return any(e.text.strip() and not re.search(_WAITING, e.text) for e in texts)


def _tab_sets(elements: list[Element], hidden: set[Element]) -> set[Element]:
    """Return the boxes that are like an open one beside them, or are one of several with code."""
    found: set[Element] = set()
    for parent in {element.parent for element in elements if element.tag in BLOCK_TAGS}:
        boxes = {e: e.attr("class") or "" for e in child_elements(parent)} if parent else {}
        opened = [name for e, name in boxes.items() if e not in hidden and re.search(_STATE, name)]
        names = set(" ".join(opened).split())
        found.update(e for e, name in boxes.items() if names.intersection(name.split()[:1]))
        with_code = [box for box in boxes if box.select_one("pre")]
        found.update(box for box in with_code if with_code[1:] or box.matches(_AFTER_CONTROL))
    return found


def _is_closed_panel(element: Element, tab_sets: set[Element]) -> bool:
    """Return True if it is a panel by its own markup, though no control names it."""
    if element.closest("nav, header, dialog, [role=dialog], [role=menu], pre, code"):
        return False
    if element.attr("role") in ("tabpanel", "region") or element in tab_sets:
        return True
    parent = element.parent.attr("class") if isinstance(element.parent, Element) else ""
    is_named = re.search(_PANEL_NAMES, f"{element.attr('class')} {parent}".lower())
    return bool(is_named) and element.tag not in ("span", "a", "button")
