"""Reading a response body within a size limit."""

import zlib
from collections.abc import Iterable, Mapping

_COMPRESSED = {"gzip", "x-gzip", "deflate"}
# Any other value, such as `utf-8` or `aws-chunked`, leaves the body readable.
_UNSUPPORTED = {"br", "zstd", "compress", "x-compress", "dcb", "dcz", "xz", "bzip2", "lzma", "sdch"}


_PIECE_BYTES = 4096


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
    codings = set(headers.get("content-encoding", "").lower().replace(",", " ").split())
    if body and (unsupported := codings & _UNSUPPORTED):
        raise BodyError(f"is compressed as {min(unsupported)}, which wsearch did not ask for")
    if not body or not codings & _COMPRESSED:
        return bytes(body)
    try:
        return _inflate(bytes(body), max_bytes)
    except zlib.error:
        raise BodyError(f"is not valid {min(codings & _COMPRESSED)}") from None


def _inflate(data: bytes, max_bytes: int) -> bytes:
    """Inflate each gzip member. Bytes after the last are ignored, as browsers ignore them."""
    inflated, position = bytearray(), 0
    while not position or data.startswith(b"\x1f\x8b", position):
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        while not inflater.eof:
            # In pieces, as each member would otherwise copy all that follows it.
            if not (piece := data[position : position + _PIECE_BYTES]):
                raise zlib.error("the data ends early")
            inflated += inflater.decompress(piece, max_bytes + 1 - len(inflated))
            _require_size(len(inflated), max_bytes)
            position += len(piece) - len(inflater.unused_data)
    return bytes(inflated)


def _require_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise BodyError(f"is over the limit of {max_bytes / 2**20:g} MB")
