"""Reading a page after its JavaScript has run."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from ..browser.render import RenderedPage, RenderJob, find_browser, render_page
from ..errors import WsearchError
from ..gateway import gateway
from ..gateway.context import CallContext
from ..gateway.operation import Operation, Parsed
from ..messages import Advice, Message, Option
from ..models.http import Download, HttpRequest, HttpResponse
from ..models.responses import Notice
from ..net.address import require_public
from ..net.deadline import POLL_SECONDS, Deadline
from ..text import clip
from .http_errors import require_success
from .reply import MAX_PAGE_BYTES, Reply

# Each takes several hundred megabytes.
MAX_BROWSERS = 2
_HTML = "text/html; charset=utf-8"

_browsers = threading.Semaphore(MAX_BROWSERS)


def render(url: str, context: CallContext) -> Reply:
    """Return the page's HTML as a browser shows it. Nothing is cached here."""
    settings = context.settings
    if not settings.allow_private:
        require_public(urlsplit(url).hostname or "")
    job = RenderJob(
        url,
        find_browser(settings.browser),
        settings.browser_sandbox,
        public_only=not settings.allow_private,
        max_bytes=MAX_PAGE_BYTES,
        allow_ranges=settings.allow_ranges or (),
    )
    attempts: list[RenderedPage] = []

    def send() -> HttpResponse:
        attempts.append(page := render_page(job, context.deadline))
        return HttpResponse(page.status, page.headers, page.html.encode(errors="replace"))

    def parse(reply: HttpResponse) -> Parsed[Download]:
        require_success(attempts[-1].url, reply, context)
        return Parsed(Download(attempts[-1].url, _HTML, reply.body))

    with _free_browser(context.deadline):
        download = gateway.call(Operation(HttpRequest(url, {}), parse, send=send), context).value
    # What scripts add may change while the HTML does not, so there is nothing to revalidate by.
    page = attempts[-1]
    headers = {name: page.headers[name] for name in page.headers.keys() - {"etag", "last-modified"}}
    return Reply(download, headers, list(_warnings(page)))


@contextmanager
def _free_browser(deadline: Deadline) -> Iterator[None]:
    while not _browsers.acquire(timeout=POLL_SECONDS):
        deadline.raise_if_cancelled()
        if not deadline.left():
            message = f"The deadline passed while {MAX_BROWSERS} other pages were being rendered."
            longer = Advice(", or raise ", Option("timeout"))
            hint = Message("Render fewer pages at once", longer, ".")
            raise WsearchError("network", message, hint)
    try:
        yield
    finally:
        _browsers.release()


def _warnings(page: RenderedPage) -> Iterator[Notice]:
    if not page.settled:
        message = "The page was still loading or changing when it was read, so part may be missing."
        yield Notice("still_loading", message)
    if page.failed_hosts:
        hosts = clip(", ".join(page.failed_hosts), 200)
        message = f"Some of the page's requests to {hosts} failed, so part of it may be missing."
        yield Notice("requests_failed", message)
    if page.blocked_hosts:
        hosts = clip(", ".join(page.blocked_hosts), 200)
        message = f"The page's requests to {hosts} were blocked, as that is not a public address."
        yield Notice("requests_blocked", message)
