"""What a format's `convert` is given: the bytes, what is known about them, and their text."""

import re
from collections.abc import Callable
from functools import cached_property
from urllib.parse import unquote, urlsplit

import webencodings

from ..models.http import Download
from ..text import printable
from .build.check import Check, no_deadline

_HTML_START = (
    r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
    r"<(?:!doctype html|html|head|body|meta|title|div|main|article|table|script)[\s>]"
)


class File:
    """A download, a local file or standard input. The last two have no content type."""

    def __init__(
        self, page: Download, full: bool = False, check_deadline: Callable[[], None] = no_deadline
    ) -> None:
        self.url, self.root_url, self.body = page.url, page.root_url, page.body
        # Whether all visible text is wanted, not only the main content.
        self.full = full
        self.check = Check(len(page.body), check_deadline)
        self.name = unquote(urlsplit(page.url).path).rpartition("/")[2].lower()
        # A name without a dot, such as Makefile, is its own extension. Sphinx has index.rst.txt.
        self.extension = re.sub(r"(\.rst|\.md)\.txt$", r"\1", self.name).rpartition(".")[2]
        label = re.search(r"""(?i);\s*charset\s*=\s*["']?([\w.:-]+)""", page.content_type)
        # As in a browser, a label that the web does not know is ignored.
        encoding = label and webencodings.lookup(label[1])
        self.charset: str | None = encoding.name if encoding else None
        # How many characters of `text` stand for bytes that the charset does not have.
        self.undecoded = 0
        # The start of the file as text, to tell its format by.
        self.head = re.sub(r"\r\n?", "\n", self._decode(page.body[:4096]))
        self.media_type = page.content_type.partition(";")[0].strip().lower()
        if self.media_type in ("", "application/octet-stream") and self._looks_like_html():
            self.media_type = "text/html"

    @cached_property
    def text(self) -> str:
        text = self._decode(self.body)
        self.undecoded = text.count("\ufffd") - self.body.count("\ufffd".encode())
        return clean_lines(text)

    def _decode(self, data: bytes) -> str:
        text: str = webencodings.decode(data, self.charset or "utf-8")[0]
        return text

    def _looks_like_html(self) -> bool:
        # A README often starts with a <div>.
        starts_as_html = self.extension != "md" and bool(re.match(_HTML_START, self.head))
        return starts_as_html or self.extension in ("html", "htm", "xhtml")


def clean_lines(text: str) -> str:
    """The text without control characters. Only a real line ending starts a new line."""
    return printable(re.sub("[\x0b\x85\u2028\u2029]", " ", text.replace("\x0c", "")))
