"""Reddit, which refuses every client that is not a browser or logged in."""

import re
from functools import partial
from typing import NoReturn
from urllib.parse import SplitResult

from ..errors import WsearchError
from ..messages import Advice, Message, Option
from .base import SiteReader


def reader(url: SplitResult) -> SiteReader | None:
    if url.path.rstrip("/").endswith(".rss"):
        return None
    pattern = r"^/(\w+)" if url.hostname == "redd.it" else r"/comments/(\w+)"
    thread = re.search(pattern, url.path)
    return SiteReader("reddit", partial(_refuse, thread[1] if thread else ""), html_fallback=False)


def _refuse(thread: str) -> NoReturn:
    other_ways = Advice(", or try ", Option("render", True), " or ", Option("via", "PROVIDER"))
    hint = Message("Open it in a browser", other_ways, ".")
    if thread:
        feed = f"https://www.reddit.com/comments/{thread}/.rss"
        hint += f" Its feed usually answers, about once a minute: {feed}"
    raise WsearchError("blocked", "Reddit is closed to plain HTTP clients; nothing was sent.", hint)
