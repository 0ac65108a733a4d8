"""Find damage that PDFium passes over in silence: it shows what comes before, and stops."""

import re
import zlib
from contextlib import suppress

from ..build.check import Check

# A stream that starts with zlib's header.
_PACKED = rb">>\s*stream\r?\n(?=\x78[\x01\x5e\x9c\xda]|\x48\x89|\x68\xde)"
_LONGEST_DICTIONARY = 2000
_CHUNK = 1 << 14


def is_damaged(body: bytes, check: Check) -> bool:
    """Return True if the file is cut short, or a stream other than a picture fails to unpack."""
    if b"%%EOF" not in body.rstrip(b"\0")[-2048:]:
        return True
    # Encrypted bytes may start like zlib's by chance.
    streams = () if b"/Encrypt" in body else re.finditer(_PACKED, body)
    for stream in streams:
        lead = body[max(stream.start() - _LONGEST_DICTIONARY, 0) : stream.start()]
        dictionary = lead.rpartition(b"obj")[2]
        is_wanted = b"/Fl" in dictionary and not re.search(rb"/Subtype\s*/Image", dictionary)
        if is_wanted and not _unpacks(body, stream.end(), check):
            return True
    return False


def _unpacks(body: bytes, start: int, check: Check) -> bool:
    """Return True if the stream reaches its end, where its checksum is."""
    unpacker = zlib.decompressobj()
    with suppress(zlib.error):
        while start < len(body) and not unpacker.eof:
            check()
            unpacker.decompress(body[start : start + _CHUNK])
            start += _CHUNK
    return unpacker.eof
