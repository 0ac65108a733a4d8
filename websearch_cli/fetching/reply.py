"""What each way of getting a page returns, and the limits that they share."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import NamedTuple

from ..errors import WsearchError
from ..models.http import Download
from ..models.responses import Notice

MAX_PAGE_BYTES = 20 * 1024 * 1024
# Says whether a redirect, or a frame, may be followed to this URL.
MayFollow = Callable[[str], bool]


class Reply(NamedTuple):
    """What came back for a page, after its redirects."""

    page: Download
    headers: Mapping[str, str]
    notices: Sequence[Notice] = ()
    # For how many seconds the redirects may be taken to lead to the same place.
    redirect_lifetime: float = inf
    # True for a 304, which has no body.
    is_unchanged: bool = False


def require_followed(url: str, may_follow: MayFollow | None) -> None:
    if may_follow and not may_follow(url):
        message = "The page leads to an address that is not to be followed."
        raise WsearchError("blocked", message, "Fetch it by itself.")
