"""Make the classic Windows console obey escape codes, as Windows Terminal does."""

import ctypes
import sys
from functools import cache

_OUTPUT_HANDLES = (-11, -12)  # STD_OUTPUT_HANDLE and STD_ERROR_HANDLE
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x0004


@cache
def enable_escapes() -> bool:
    """Return False if the console is too old to obey them."""
    obeyed = True
    if sys.platform == "win32":
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        for handle in map(kernel.GetStdHandle, _OUTPUT_HANDLES):
            if kernel.GetConsoleMode(handle, ctypes.byref(mode)):  # It fails for a pipe.
                wanted = mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING
                obeyed &= bool(kernel.SetConsoleMode(handle, wanted))
    return obeyed
