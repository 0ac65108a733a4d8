"""Replacing a file in one step, so that a crash or a full disk leaves the old one whole."""

import os
from contextlib import suppress
from pathlib import Path


def replace_file(path: str | Path, data: bytes, mode: int | None = None) -> None:
    """Write `data` as the file's content, or raise OSError. Writers must take turns.

    A link stays a link. Without `mode`, an existing file keeps its permissions.
    """
    target = Path(os.path.realpath(path))
    # Not `tempfile`: on Windows, Python 3.11's retries for hours in a folder that it cannot write.
    draft = target.with_name(f".{target.name}.tmp")
    if mode is None and target.exists():
        mode = target.stat().st_mode & 0o777
    draft.unlink(missing_ok=True)  # A killed writer may have left it.
    draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            with suppress(OSError):  # FAT and some network drives have no permissions.
                draft.chmod(mode)
        draft.replace(target)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
