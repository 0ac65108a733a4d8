"""A `Document` as bytes, for the cache."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from ..models.document import Block, Document, Link

# Raise it when the format or any extractor's output changes, so that cached pages are read anew.
VERSION = 8
_MAGIC = b"wsearch document %d\n" % VERSION


def dumps(document: Document) -> bytes:
    # A list for each field loads faster than one for each block, and UTF-8 faster than JSON.
    blocks, links = _columns(Block, document.blocks), _columns(Link, document.links)
    fields = json.dumps([blocks, links, *document[3:]], separators=(",", ":")).encode()
    payload = fields + b"\n" + document.text.encode()
    return _MAGIC + _checksum(payload) + payload


def loads(data: bytes) -> Document:
    """Raise ValueError if the bytes are damaged or were written by another version."""
    header, payload = data[: len(_MAGIC) + 4], data[len(_MAGIC) + 4 :]
    if header != _MAGIC + _checksum(payload):
        raise ValueError("The cached document is damaged or of another version.")
    fields, _, text = payload.partition(b"\n")
    blocks, links, *rest = json.loads(fields)
    blocks["anchors"] = map(tuple, blocks["anchors"])
    blocks["inner"] = [span and tuple(span) for span in blocks["inner"]]
    return Document(text.decode(), _rows(Block, blocks), _rows(Link, links), *map(_frozen, rest))


def _frozen(value: Any) -> Any:
    """The value with its tuples back, which JSON turned into lists."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(4)


def _columns(row_type: Any, rows: Sequence[tuple[Any, ...]]) -> dict[str, list[Any]]:
    return {name: [row[index] for row in rows] for index, name in enumerate(row_type._fields)}


def _rows(row_type: Any, columns: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(map(row_type._make, zip(*columns.values(), strict=True)))
