"""Following a page in the browser, through its redirects and scripts, until it can be read."""

import re
import time
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.sync_api import Error, Page, Request, Response

from ..errors import WsearchError
from ..messages import Message, Option
from ..net.deadline import Deadline
from ..net.proxy import default_port
from ..text import clip
from .guard_proxy import GuardProxy
from .render import RenderedPage, RenderJob

_SETTLE_SECONDS = 10.0
_QUIET_SECONDS = 0.5
# A page with little text may be a placeholder that a timer will replace, so it gets longer.
_LITTLE_TEXT = 200
_QUIET_SECONDS_WITH_LITTLE_TEXT = 2.5
_CONTENT_REQUESTS = ("document", "script", "xhr", "fetch")

# A node's children as they are drawn: its open shadow root, with slots filled.
_SHOWN_CHILDREN = """
const shownChildren = node => {
  const slotted = node.localName === "slot" && node.assignedNodes ? node.assignedNodes() : [];
  const children = slotted.length ? slotted : (node.shadowRoot || node).childNodes;
  return [...children].filter(child => !["noscript", "style"].includes(child.localName));
};"""
_TEXT_LENGTH = f"""() => {{ {_SHOWN_CHILDREN}
  const size = node => node.nodeType === Node.TEXT_NODE ? node.data.trim().length
    : node.localName === "script" ? 0
    : shownChildren(node).reduce((sum, child) => sum + size(child), 0);
  return document.body ? size(document.body) : 0;
}}"""
# The computed styles that may hide an element. The copy gets them inline, as it has no style
# sheets, and the reader of the HTML decides: it keeps a closed tab, for example.
_HIDING_STYLES = """
const hidingStyles = node => {
  const own = getComputedStyle(node), outer = getComputedStyle(node.parentElement ?? node);
  if (own.display === "none") return ";display:none";
  const box = node.getBoundingClientRect(), names = [];
  const tiny = style => parseFloat(style.fontSize) < 2;
  if (own.visibility !== outer.visibility) names.push("visibility");
  if (tiny(own) || tiny(outer)) names.push("font-size");
  if (own.color === "rgba(0, 0, 0, 0)" || own.color === own.backgroundColor)
    names.push("color", "background-color", "background-image");
  if (own.position !== "static" && Math.min(box.right + scrollX, box.bottom + scrollY) < 0)
    names.push("position", "left", "top");
  const isSliver = Math.min(box.width, box.height) <= 1 && box.width + box.height > 0;
  if (isSliver || own.transform.startsWith("matrix(0, 0, 0, 0"))
    names.push("width", "height", "overflow-x", "overflow-y", "transform");
  if (own.clip !== "auto" || own.clipPath !== "none") names.push("clip", "clip-path");
  if (parseFloat(own.textIndent) < -900) names.push("text-indent");
  if (own.opacity === "0") names.push("opacity");
  return names.map(name => `;${name}:${own.getPropertyValue(name)}`).join("");
};
// White text is dropped unless something may be painted behind it.
const paintMark = node => {
  const own = getComputedStyle(node), blank = ["rgba(0, 0, 0, 0)", "rgb(255, 255, 255)"];
  const paints = own.backgroundImage !== "none" || !blank.includes(own.backgroundColor);
  const isDark = own.colorScheme.includes("dark");
  return paints || isDark || own.position !== "static" ? ";--paints:1" : "";
};"""
# The copy is made in a document that runs no scripts and loads nothing.
_SNAPSHOT = f"""limit => {{ {_SHOWN_CHILDREN} {_HIDING_STYLES}
  const inert = document.implementation.createHTMLDocument();
  const copy = node => {{
    const clone = inert.importNode(node, false);
    if (node.style && !node.closest("head")) {{
      const added = (node.contains(document.body) ? "" : hidingStyles(node)) + paintMark(node);
      if (added) clone.setAttribute("style", (node.getAttribute("style") ?? "") + added);
    }}
    for (const child of shownChildren(node)) clone.appendChild(copy(child));
    return clone;
  }};
  return ("<!doctype html>" + copy(document.documentElement).outerHTML).slice(0, limit + 1);
}}"""


def summarize_error(error: object) -> str:
    """Return the first line of a Playwright message, without the name of the call."""
    return clip(re.sub(r"^\w+\.\w+: ", "", str(error).partition("\n")[0]), 200).rstrip(".")


class PageVisit:
    def __init__(self, page: Page, job: RenderJob, guard: GuardProxy) -> None:
        self._page, self._job, self._guard = page, job, guard
        self._pending: set[Request] = set()
        self._requested: set[tuple[str, int]] = set()
        # The scripts and data that the page now shown asked for and did not get.
        self._lost: set[str] = set()
        # The main frame's replies, the last being the page now shown, and its failure if any.
        self._responses: list[Response] = []
        self._failed: Request | None = None
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", lambda request: self._pending.discard(request))
        page.on("requestfailed", self._on_failure)

    def read(self, deadline: Deadline) -> RenderedPage:
        """Return the page, even one with an HTTP error status. Raise if there is no page."""
        html, settled, cause = "", True, None
        try:
            response = self._page.goto(self._job.url, wait_until="commit")
            if response and _is_html(response):
                settled = self._settle(deadline.within(_SETTLE_SECONDS))
                html = self._page.evaluate(_SNAPSHOT, self._job.max_bytes)
        except Error as error:
            cause = summarize_error(error)
        response = self._final_response(cause)
        if len(html.encode(errors="replace")) > self._job.max_bytes:
            raise WsearchError(
                "unreadable",
                f"The rendered page is over the limit of {self._job.max_bytes // 2**20} MB.",
                "Try another source.",
            )
        url = self._page.url if self._page.url.startswith("http") else response.url
        failures = self._guard.failures
        refused = {key for key in self._requested if key in failures}
        blocked = sorted({key[0] for key in refused if failures[key].code == "blocked"})
        failed = sorted({_endpoint(lost)[0] for lost in self._lost}.difference(blocked))
        return RenderedPage(url, response.status, response.headers, html, settled, blocked, failed)

    def _settle(self, deadline: Deadline) -> bool:
        """Wait until nothing loads and the text stays the same. Return False on giving up."""
        length, changed_at = -1, time.monotonic()
        while deadline.left() and not self._failed:
            previous, length = length, -1
            with suppress(Error):  # The page is navigating.
                length = self._page.evaluate(_TEXT_LENGTH)
            if self._pending or length != previous or length < 0:
                changed_at = time.monotonic()
            quiet = _QUIET_SECONDS if length > _LITTLE_TEXT else _QUIET_SECONDS_WITH_LITTLE_TEXT
            if time.monotonic() - changed_at >= quiet:
                return True
            self._page.wait_for_timeout(100)
        return False

    def _final_response(self, cause: str | None) -> Response:
        response = self._responses[-1] if self._responses else None
        # The browser also counts an error status with an empty body as a failed request.
        if self._failed and not (response and response.request == self._failed and not response.ok):
            raise self._network_error(self._failed)
        if response and _endpoint(response.url)[0] not in self._guard.hosts:
            raise WsearchError(
                "blocked",
                "The browser did not use the address guard, so the page was discarded.",
                "A proxy policy may overrule it. Set fetch.browser to a browser without one.",
            )
        if response and response.ok and not _is_html(response):
            raise WsearchError(
                "unreadable",
                f"The page is {clip(_media_type(response), 60)}, so there is nothing to render.",
                Message("Fetch it without ", Option("render"), "."),
            )
        if not response or (response.ok and cause):
            raise WsearchError(
                "unreadable",
                f"The browser could not read the page: {cause}.",
                Message("Try it without ", Option("render"), ", or try another source."),
            )
        return response

    def _network_error(self, request: Request) -> WsearchError:
        reason = (request.failure or "").removeprefix("net::")
        if not request.url.startswith("http") or reason == "ERR_UNSAFE_REDIRECT":
            message = "The page redirects to something other than http(s)."
            return WsearchError("blocked", message, "Try another source.")
        host, port = _endpoint(request.url)
        if refusal := self._guard.failures.get((host, port)):
            return refusal
        hint = "Check the address and the network connection."
        if reason.startswith("ERR_CERT"):
            hint = "If your network has its own CA, add it to the browser's certificates."
        return WsearchError("network", f"The browser could not load {host}: {reason}.", hint)

    def _is_main(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    def _on_request(self, request: Request) -> None:
        if request.resource_type in _CONTENT_REQUESTS and request.url.startswith("http"):
            self._pending.add(request)
            self._requested.add(_endpoint(request.url))

    def _on_response(self, response: Response) -> None:
        is_redirect = 300 <= response.status < 400 and "location" in response.headers
        if self._is_main(response.request) and not is_redirect:
            self._responses.append(response)
            self._failed = None
            self._pending &= {response.request}  # The previous page's requests end with no event.
            self._lost.clear()
        elif response.request in self._pending:
            # Pages expect other refusals, such as 401 for a visitor who is not logged in.
            if response.status in (408, 429) or response.status >= 500:
                self._lost.add(response.url)
            else:
                self._lost.discard(response.url)  # The page tried again.

    def _on_failure(self, request: Request) -> None:
        if request in self._pending and request.failure != "net::ERR_ABORTED":
            self._lost.add(request.url)
        self._pending.discard(request)
        if not self._is_main(request):
            return
        if request.failure != "net::ERR_ABORTED":
            self._failed = request
        elif len(self._responses) > 1 and not _is_html(self._responses[-1]):
            self._responses.pop()  # A page that starts a download stays on the screen.


def _media_type(response: Response) -> str:
    return response.headers.get("content-type", "text/html").partition(";")[0].lower()


def _is_html(response: Response) -> bool:
    return "html" in _media_type(response)


def _endpoint(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or default_port(parts.scheme)
