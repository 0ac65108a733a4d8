"""Reading a response body within a size limit."""

import zlib
from collections.abc import Iterable, Mapping

_COMPRESSED = ("gzip", "x-gzip", "deflate")
# Servers send all of these to mean that nothing was done to the body.
_UNCOMPRESSED = ("", "identity", "none", "binary", "7bit", "8bit", "utf-8", "utf8")


class BodyError(Exception):
    """The body cannot be used. The text completes "The reply from HOST ..."."""


def read_body(chunks: Iterable[bytes], headers: Mapping[str, str], max_bytes: int) -> bytes:
    """Return the decompressed body. The limit applies both before and after decompression."""
    declared = headers.get("content-length", "")
    _require_size(int(declared) if declared.isdecimal() else 0, max_bytes)
    body = bytearray()
    for chunk in chunks:
        body += chunk
        _require_size(len(body), max_bytes)
    encoding = headers.get("content-encoding", "").strip().lower()
    if not body or encoding in _UNCOMPRESSED:
        return bytes(body)
    if encoding not in _COMPRESSED:
        raise BodyError(f"is compressed as {encoding[:40]}, which wsearch did not ask for")
    try:
        inflated = _inflate(bytes(body), max_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise BodyError(f"is not valid {encoding}") from None
    _require_size(len(inflated), max_bytes)
    return inflated


def _inflate(data: bytes, most_bytes: int) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        from gzip import GzipFile
        from io import BytesIO

        return GzipFile(fileobj=BytesIO(data)).read(most_bytes)  # It reads every member.
    inflater = zlib.decompressobj()
    inflated = inflater.decompress(data, most_bytes)
    if not inflater.eof and len(inflated) < most_bytes:
        raise EOFError
    return inflated


def _require_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise BodyError(f"is over the limit of {max_bytes / 2**20:g} MB")
