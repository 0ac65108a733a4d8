"""The process that reads one PDF from standard input, and writes its `Document` or an error."""

import gc
import json
import sys
from contextlib import suppress

from ...errors import WsearchError
from ..build.check import Check
from ..serialize import dumps
from . import REFUSED

_SPARE_MEMORY = 500_000_000
_MEMORY_PER_BYTE = 40
# Later than `Check` would stop the work, which it cannot do inside PDFium.
_SPARE_SECONDS = 6
_SECONDS_PER_MEGABYTE = 12


def main() -> int:
    body = sys.stdin.buffer.read()
    gc.disable()  # The process is short, and makes no cycles worth the time to look for.
    _limit_resources(len(body))
    try:
        from .document import read_pdf

        sys.stdout.buffer.write(dumps(read_pdf(body, Check(len(body)))))
    except ImportError as error:
        return _refuse("config", f"The PDF reader cannot be loaded: {error}.", "Reinstall wsearch.")
    except WsearchError as error:
        return _refuse(error.code, error.message, error.hint)
    return 0


def _refuse(code: str, message: str, hint: str) -> int:
    print(json.dumps([code, message, hint]))
    return REFUSED


def _limit_resources(size: int) -> None:
    """A small file can unpack to gigabytes, or draw for hours. Windows has only the deadline."""
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: _SPARE_SECONDS + _SECONDS_PER_MEGABYTE * size // 10**6,
        resource.RLIMIT_DATA: _SPARE_MEMORY + _MEMORY_PER_BYTE * size,
    }
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # A lower limit is set already, or macOS refuses it.
            resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    sys.exit(main())
