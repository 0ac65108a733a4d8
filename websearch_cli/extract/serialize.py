"""A `Document` as bytes, for the cache."""

import json
import zlib
from functools import partial
from typing import Any

from ..models.document import Block, Document, Link

# Raise it when the format or any extractor's output changes, so that cached pages are read anew.
VERSION = 1
_MAGIC = b"wsearch document %d\n" % VERSION


def dumps(document: Document) -> bytes:
    # The text stays out of the JSON, which is slower to read than UTF-8.
    fields = json.dumps(document[1:], separators=(",", ":")).encode()
    payload = fields + b"\n" + document.text.encode()
    return _MAGIC + _checksum(payload) + payload


def loads(data: bytes) -> Document:
    """Raise ValueError if the bytes are damaged or were written by another version."""
    header, payload = data[: len(_MAGIC) + 4], data[len(_MAGIC) + 4 :]
    if header != _MAGIC + _checksum(payload):
        raise ValueError("The cached document is damaged or of another version.")
    fields, _, text = payload.partition(b"\n")
    blocks, links, *rest = json.loads(fields)
    for block in blocks:
        block[4] = tuple(block[4])
        if block[7]:
            block[7] = tuple(block[7])
    return Document(text.decode(), _rows(Block, blocks), _rows(Link, links), *rest)


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(4)


def _rows(row_type: Any, rows: list[list[Any]]) -> tuple[Any, ...]:
    # This skips the Python-level constructor, which would double the time to load.
    return tuple(map(partial(tuple.__new__, row_type), rows))
