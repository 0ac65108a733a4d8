"""A parsed reply: its document, or the URLs that hold its content."""

import json
from typing import NamedTuple

from ..extract import serialize
from ..models.document import Document
from ..models.responses import Notice


class Reading(NamedTuple):
    """Either a document, or addresses: those of the page's frames, or of its Markdown version."""

    document: Document | None
    notices: tuple[Notice, ...] = ()
    frames: tuple[str, ...] = ()
    markdown_url: str = ""
    # A site reader's module that can give more than the document has.
    site: str = ""

    def dumps(self) -> bytes:
        body = serialize.dumps(self.document) if self.document else b""
        return json.dumps(self[1:]).encode() + b"\n" + body

    @classmethod
    def loads(cls, data: bytes) -> "Reading":
        """Raise ValueError if the bytes were written by another version."""
        head, _, body = data.partition(b"\n")
        notices, frames, markdown_url, site = json.loads(head)
        document = serialize.loads(body) if body else None
        return cls(document, tuple(Notice(*n) for n in notices), tuple(frames), markdown_url, site)
