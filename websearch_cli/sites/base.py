"""What a site reader is: a generator that yields requests and is sent their replies."""

from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar

from ..models.http import Download, Json
from ..models.responses import Notice
from ..providers.parsing import ShapeError

if TYPE_CHECKING:
    from ..extract.build.compose import Part

T = TypeVar("T")


class Get(NamedTuple):
    """A request. The reader is sent its parsed JSON, or the failure is raised in it."""

    # A path of the source's API, or a whole URL if the reader has no source.
    path: str
    params: Json | None = None
    # Send the reader None for a 404, instead of failing.
    optional: bool = False
    # Ask for this media type, and send the reader the bytes.
    media_type: str = ""


class SitePage(NamedTuple):
    title: str
    parts: Sequence["Part"]
    published: str | None = None
    notices: Sequence[Notice] = ()


Steps: TypeAlias = Generator[Get, Any, T]
# A file is returned as a Download, and parsed like any other.
Read: TypeAlias = Callable[[], Steps[SitePage | Download]]


class SiteReader(NamedTuple):
    """How to read one URL."""

    # Shown as the page's `via`.
    name: str
    read: Read
    # The source whose base URL, key and rate the requests use.
    source: str | None = None
    # What the document depends on in the URL's fragment, which the cache otherwise ignores.
    variant: str = ""
    # When a plain download is tried first, as it gives a file without using the API's quota.
    download_first: Literal["never", "without_key", "always"] = "never"
    # False if the site refuses plain downloads too, so that trying its HTML is pointless.
    html_fallback: bool = True
    # Finds out whether anyone may read the page. Without it, a model gets no use of the token.
    is_public: Callable[[], Steps[bool]] | None = None
    # Lists the files that a wrong URL may have meant.
    neighbours: Callable[[], Steps["Neighbours"]] | None = None


class Neighbours(NamedTuple):
    wanted: str
    paths: Sequence[str]
    # What makes a path a URL.
    prefix: str


def require_object(data: Any, **fields: type) -> Json:
    """Return the data if it is an object with fields of these types, else raise ShapeError."""
    if not isinstance(data, dict):
        raise ShapeError("it is not a JSON object")
    for name, kind in fields.items():
        if type(data.get(name)) is not kind:
            raise ShapeError(f"it has no valid `{name}`")
    return data


def require_objects(data: Any, **fields: type) -> list[Json]:
    """Return the data if it is a list of such objects, else raise ShapeError."""
    if not isinstance(data, list):
        raise ShapeError("a list is missing")
    return [require_object(item, **fields) for item in data]
