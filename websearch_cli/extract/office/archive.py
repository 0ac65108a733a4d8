"""Unpacking an office file within limits, so that no library sees the archive as it came."""

import io
import re
import zipfile
from xml.etree import ElementTree

from ...dates import iso_date
from ...errors import WsearchError
from ..build.check import checked
from ..file import File

Parts = dict[str, bytes]

MOST_UNPACKED = 100 * 2**20
# Real files unpack to 3 to 30 times their size.
_MOST_GROWTH = 100
_SPARE_BYTES = 2 * 2**20
_NOT_TEXT = (
    r"(?i)^(?:word|ppt|xl)/(?:media|embeddings|fonts)/[^/]*$"
    r"|\.(?:png|jpe?g|gif|webp|svg|[ot]tf|woff2?|mp[34]|bin)$"
)


def damaged() -> WsearchError:
    message = "The office file is damaged, or is protected by a password."
    return WsearchError("unreadable", message, "Download it with curl, and save it anew.")


def too_large(reason: str) -> WsearchError:
    return WsearchError("unreadable", f"The office file {reason}.", "Download it with curl.")


def list_parts(file: File) -> list[str]:
    try:
        return zipfile.ZipFile(io.BytesIO(file.body)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        if re.search("officedocument|epub|docx|pptx|xlsx", f"{file.media_type} {file.extension}"):
            raise damaged() from None
        return []  # Any other archive.


def unpack(file: File) -> Parts:
    """Return the parts by name. Pictures and the like are empty."""
    archive = zipfile.ZipFile(io.BytesIO(file.body))
    members = [member for member in archive.infolist() if not re.search(_NOT_TEXT, member.filename)]
    size = sum(member.file_size for member in members)
    if size > MOST_UNPACKED:
        raise too_large(f"unpacks to over {MOST_UNPACKED // 2**20} MB")
    if size > _SPARE_BYTES + _MOST_GROWTH * sum(member.compress_size for member in members):
        raise too_large(f"unpacks to over {_MOST_GROWTH} times its size")
    file.check.add_input(size)
    parts = dict.fromkeys(archive.namelist(), b"")
    for member in checked(members, file.check):
        # Only these methods stop at the size that is asked for, whatever the data holds.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged()
        data = parts[member.filename] = archive.open(member).read(member.file_size)
        # Entities would get round the limit on size. HTML parsers ignore them.
        if "htm" not in member.filename[-5:] and b"<!ENTITY" in data.replace(b"\0", b""):
            raise damaged()
    return parts


def pack(parts: Parts) -> io.BytesIO:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return packed


def title_and_date(parts: Parts, name: str = "docProps/core.xml") -> tuple[str | None, str | None]:
    """Read the Dublin Core properties in this part."""
    root = ElementTree.fromstring(parts.get(name) or b"<none/>")
    date = root.findtext(".//{*}date") or root.findtext(".//{*}modified") or ""
    return root.findtext(".//{*}title"), iso_date(date)
