"""Content that is in the markup, but not where or how a reader sees it."""

import re
from itertools import islice, takewhile

from turbohtml import Comment, Document, Element, Node

from ..dom import child_elements, drop, next_element, words_of
from ..generators.table import selector_for

# On a tab's panel: the tab's name, which is written as the term that the panel defines.
TAB_NAME = "data-wsearch-tab"
_TARGET_ATTRIBUTES = ("aria-controls", "data-bs-target", "data-target", "href")
_CONTROLS = (
    ":is([aria-controls], [data-toggle], [data-bs-toggle], [role=tab])"
    ":not([aria-haspopup]:not([aria-haspopup=false]), [role=combobox], nav *, "
    "[data-toggle=modal], [data-bs-toggle=modal], "
    "[data-toggle=dropdown], [data-bs-toggle=dropdown])"
)
_MEDIA = (
    r"(?i)^(?:image|audio|video|application/x-(?!.*pdf))|\.(?:svg|png|jpe?g|gif|swf|mp[34]|wav)\b"
)
_MOST_FALLBACK_NODES = 200
_PANELS = selector_for("panel", "[role=tabpanel]")
_TAB_BARS = selector_for("tab bar", "[role=tablist]")
_POPUPS = (
    "nav, dialog, [role=dialog], [role=menu], [role=listbox], [role=navigation], [role=tooltip]"
)


def unify_frames(root: Element | Document) -> None:
    """Make an empty `<iframe src>` of each element that shows another document."""
    for frame in root.select("iframe, embed, object"):
        names = ("data-src", "data-lazy-src", "src", "data")
        address = next(filter(None, map(frame.attr, names)), "")
        is_media = re.search(_MEDIA, f"{frame.attr('type')} {address}")
        if frame.tag == "iframe" or (address and not is_media):
            frame.tag, frame.attrs["src"] = "iframe", address
            frame.clear()


def attach_shadow_roots(body: Element) -> None:
    """Replace each shadow host's children with its shadow tree, and fill the slots."""
    for template in reversed(body.select("template[shadowrootmode], template[shadowroot]")):
        host = template.parent
        if not isinstance(host, Element) or not template.children:
            continue
        shadow = template.extract().children[0]
        slotted: dict[str, list[Node]] = {}
        for child in host.children:
            name = child.attr("slot") if isinstance(child, Element) else None
            slotted.setdefault(name or "", []).append(child)
        host.clear()
        host.extend(shadow.children)
        for slot in host.select("slot"):
            nodes = slotted.pop(slot.attr("name") or "", [])
            if any(isinstance(node, Element) or node.text.strip() for node in nodes):
                slot.clear()
                slot.extend(nodes)
            slot.tag = "span"


def place_streamed_blocks(body: Element) -> None:
    """Do what React's inline scripts do: move each late block to its placeholder."""
    placeholders = {e.attr("id") or "": e for e in body.select("template[id]")}
    if not placeholders:
        return
    blocks = {e.attr("id"): e for e in body.select("[hidden][id], [hidden] > [id]")}
    call = r"""\$R([CRS])\(\s*["']([^"']{1,80})["']\s*,\s*["']([^"']{1,80})["']"""
    scripts = "\n".join(script.text for script in body.select("script"))
    moves = [(b, a) if name == "S" else (a, b) for name, a, b in re.findall(call, scripts)]
    # A saved copy may have lost its scripts, but block S:1 is always for placeholder B:1 or P:1.
    by_name = [(name, re.sub("[BP]:", "S:", name)) for name in placeholders if ":" in name]
    for target, source in moves or by_name:
        placeholder, block = placeholders.pop(target, None), blocks.pop(source, None)
        if placeholder is None or block is None or block in placeholder.ancestors:
            continue
        if placeholder.parent is not None:
            if "P:" not in target:
                _remove_fallback(placeholder)
            placeholder.replace_with(*block.children)


def _remove_fallback(placeholder: Element) -> None:
    """Remove the siblings up to the comment that closes this Suspense boundary."""
    depth, fallback = 0, list[Node]()
    # A minifier may have removed the comments, and then what follows is not known to be a fallback.
    for node in islice(placeholder.next_siblings, _MOST_FALLBACK_NODES):
        if isinstance(node, Comment) and node.data in ("$", "$?", "$!", "/$"):
            depth += -1 if node.data == "/$" else 1
        if depth < 0:
            break
        fallback.append(node)
    for node in fallback if depth < 0 else ():
        node.extract()


def open_panels(body: Element) -> set[Element]:
    """Put each tab's name on its panel, and return the panels that tabs and accordions open."""
    panels: set[Element] = set()
    controls = body.select(_CONTROLS)
    by_id = {e.attr("id"): e for e in body.select("[id]")} if controls else {}
    for control in controls:
        names = " ".join(control.attr(name) or "" for name in _TARGET_ATTRIBUTES)
        found = (by_id.get(name.removeprefix("#")) for name in dict.fromkeys(names.split()))
        targets = [e for e in found if e is not None and not e.matches(_POPUPS)]
        panels.update(targets)
        if len(targets) == 1 and control.matches(
            "[role=tab], [data-toggle=tab], [data-bs-toggle=tab]"
        ):
            _name_panel(control, targets[0])
        elif targets and control.tag == "button" and not control.closest("header"):
            control.tag = "span"  # An accordion's question is content, unlike most buttons.
    for control in body.select("[aria-expanded]:not([aria-controls], [aria-haspopup], nav *)"):
        heading = control.closest("h2, h3, h4, h5, h6, dt")
        panel = next_element(heading or control)
        if (panel is not None and panel.select_one("a") is None) or (heading and panel):
            panels.add(panel)
            if control.tag == "button" and heading:
                control.tag = "span"
    _pair_tabs_by_order(body)
    _pair_radio_tabs(body)
    return panels


def _pair_tabs_by_order(body: Element) -> None:
    """Some generators link no tab to its panel; they only come in the same order."""
    for bar in body.select(_TAB_BARS):
        tabs, after = bar.select("[role=tab], label"), next_element(bar)
        if not tabs or after is None:
            continue
        siblings = (node for node in bar.next_siblings if isinstance(node, Element))
        found = [e for e in child_elements(after) if e.matches(_PANELS)]
        if after.matches(_PANELS):
            found = list(takewhile(lambda element: element.matches(_PANELS), siblings))
        if len(found) == len(tabs):
            for tab, panel in zip(tabs, found, strict=True):
                _name_panel(tab, panel)


def _pair_radio_tabs(body: Element) -> None:
    """Tabs without scripts are radio buttons, each followed by its label and its panel."""
    for panel in body.select("input[type=radio] + label + div[class*=tab]:not([class*=table])"):
        label, radio = islice((n for n in panel.previous_siblings if isinstance(n, Element)), 2)
        _name_panel(label, panel)
        drop(radio)


def _name_panel(tab: Element, panel: Element) -> None:
    name = words_of(tab)
    if name and panel.text.strip() and not panel.attr(TAB_NAME) and tab not in panel.ancestors:
        panel.attrs[TAB_NAME] = name
        drop(tab)
