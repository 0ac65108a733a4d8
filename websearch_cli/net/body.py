"""Reading a response body within a size limit."""

import zlib
from collections.abc import Iterable, Mapping

_COMPRESSED = {"gzip", "x-gzip", "deflate"}
# Any other value, such as `utf-8` or `aws-chunked`, leaves the body readable.
_UNSUPPORTED = {"br", "zstd", "compress", "x-compress", "dcb", "dcz", "xz", "bzip2", "lzma", "sdch"}
_GZIP = b"\x1f\x8b"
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
    inflated, is_whole = inflate(bytes(body), max_bytes + 1)
    _require_size(len(inflated), max_bytes)
    if not is_whole:
        raise BodyError(f"is not valid {min(codings & _COMPRESSED)}")
    return inflated


def inflate(data: bytes, limit: int) -> tuple[bytes, bool]:
    """Unpack up to `limit` bytes of gzip, zlib or raw deflate, and say whether that was all.

    Bytes after the last gzip member are ignored, as browsers ignore them.
    """
    is_zlib = data[:1] and data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    window = zlib.MAX_WBITS | 32 if is_zlib or data.startswith(_GZIP) else -zlib.MAX_WBITS
    inflated, position = bytearray(), 0
    while not position or data.startswith(_GZIP, position):
        inflater = zlib.decompressobj(window)
        while not inflater.eof:
            # In pieces, as each member would otherwise copy all that follows it.
            piece = data[position : position + _PIECE_BYTES]
            if not piece or len(inflated) >= limit:
                return bytes(inflated), False
            try:
                inflated += inflater.decompress(piece, limit - len(inflated))
            except zlib.error:
                return bytes(inflated), False
            position += len(piece) - len(inflater.unused_data)
    return bytes(inflated), True


def _require_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise BodyError(f"is over the limit of {max_bytes / 2**20:g} MB")
