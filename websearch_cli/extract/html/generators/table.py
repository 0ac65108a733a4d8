"""The rules for one site generator's markup. Each generator has a fixture in the tests."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from turbohtml import Element

from ..dom import drop
from . import repairs

Role = Literal[
    "clutter",  # Always dropped.
    "hidden",  # Hidden by a linked style sheet.
    "for screen readers",
    "body",  # The author's text, which is kept whole.
    "manual",  # The same, on a page that has no other content.
    "post",
    "post body",
    "author",
    "tab bar",  # Its labels name the panels after it, in order.
    "panel",
]


class Rule(NamedTuple):
    generator: str
    selector: str
    # What the elements are, or a function that rewrites them as ordinary HTML.
    action: Role | Callable[[list[Element]], None]


RULES = (
    Rule("Amazon", ".a-offscreen", "for screen readers"),
    Rule("Discourse", ".cooked", "post body"),
    Rule("Discourse", "aside.quote > .title:has(+ blockquote)", repairs.move_into_next),
    Rule("DocBook", "table[summary^='Navigation ']", "clutter"),
    Rule("Docusaurus", ".theme-doc-markdown", "manual"),
    Rule("Doxygen", ".fragment .ttc", "clutter"),
    Rule("Doxygen", "div.fragment:has(> .line)", repairs.retag("pre")),
    Rule("GitHub", ".markdown-body", "body"),
    Rule("Hacker News", ".commtext", "post body"),
    Rule("Hacker News", ".hnuser", "author"),
    Rule("Invision", "[data-role=commentContent]", "post body"),
    Rule("Javadoc", "main > section:is(.class-description, .summary, .details)", "body"),
    Rule("Javadoc", "div.table-tabs[role=tablist]:has(+ * .summary-table)", "clutter"),
    Rule("Javadoc", "div.summary-table:has(> .table-header)", repairs.javadoc_grid),
    Rule("Marko", "[id^=af]", repairs.place_marko_blocks),
    Rule("MDN", ".language-name", "clutter"),
    Rule("MediaWiki", "#mw-content-text", "body"),
    Rule("MediaWiki", ".mw-editsection", "clutter"),
    Rule("MkDocs", ".md-content", "manual"),
    Rule("MkDocs", ".tabbed-labels", "tab bar"),
    Rule("MkDocs", ".tabbed-block", "panel"),
    Rule("MkDocs", ".tabbed-set:has(> .tabbed-labels) > input", "clutter"),
    Rule("phpBB", ".postbody .content", "post body"),
    Rule("PunBB", ".postleft dt", "author"),
    Rule("Reddit", "shreddit-comment", "post"),
    Rule("Reddit", ".usertext-body, [slot=comment], [slot=text-body]", "post body"),
    Rule("rustdoc", ".rustdoc #main-content", "manual"),
    Rule("rustdoc", repairs.RUSTDOC_CONTROLS, "clutter"),
    Rule("rustdoc", ".rustdoc .main-heading", repairs.rustdoc_titles),
    Rule("rustdoc", ".example-wrap > .tooltip[title]", repairs.write_title),
    Rule("rustdoc", ".item-table span.stab", repairs.parenthesize),
    Rule("rustdoc", ".rustdoc div.item-table:has(> .item-row)", repairs.rustdoc_grid),
    Rule("rustdoc", "[id] > .code-header, .structfield > code", repairs.rustdoc_items),
    Rule("SMF", ".post > .inner[id]", "post body"),
    Rule("SMF", ".poster h4", "author"),
    Rule("Sphinx", ".body[role=main], .rst-content [role=main]", "manual"),
    Rule("Sphinx", ".viewcode-link, .copybutton", "clutter"),
    Rule("Stack Exchange", ".comment-copy", "post body"),
    Rule("Stack Exchange", ".dno", "hidden"),
    Rule("Starlight", ".sl-markdown-content", "manual"),
    Rule("Texinfo", "div:is(.header, .nav-panel):has(> p > a[accesskey][rel])", "clutter"),
    Rule("Texinfo", "table", repairs.drop_texinfo_buttons),
    Rule("Vanilla", ".userContent", "post body"),
    Rule("VitePress", ".vp-doc", "manual"),
    Rule("VitePress", ".vp-code-group > .tabs", "tab bar"),
    Rule("VitePress", ".vp-code-group > .blocks > div", "panel"),
    Rule("VitePress", ".vp-code-group > .tabs > input", "clutter"),
)


def selector_for(role: Role, *generic: str) -> str:
    """Return a selector for what has this role in any generator, or matches a `generic` one."""
    return ", ".join([*generic, *(rule.selector for rule in RULES if rule.action == role)])


def apply_rules(body: Element) -> None:
    """Drop each generator's clutter, and rewrite its markup as ordinary HTML."""
    for element in body.select(selector_for("clutter")):
        drop(element)
    for rule in RULES:
        if callable(rule.action) and (elements := body.select(rule.selector)):
            rule.action(elements)
