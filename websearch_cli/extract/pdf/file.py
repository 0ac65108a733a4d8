"""Read a PDF in a process of its own.

PDFium is not thread-safe, cannot be interrupted, and may crash on a damaged file. A process can
run beside others, can be killed at the deadline, and takes nothing with it when it crashes.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

from ...errors import WsearchError
from ...models.document import Document
from ..build.check import Check
from ..file import File
from ..serialize import loads
from . import REFUSED

# -P keeps the working folder, which may be a stranger's repository, off the import path.
WORKER = (sys.executable, "-P", "-m", f"{__package__}.worker")
_SECONDS_PER_CHECK = 0.1


def convert(file: File) -> Document:
    exit_code, output = _run_worker(file.body, file.check)
    if exit_code == REFUSED:
        raise WsearchError(*json.loads(output))
    if exit_code:
        raise WsearchError(
            "unreadable",
            "The PDF cannot be read: it crashed the reader, or took too much time or memory.",
            "It may be damaged. Try another source.",
        )
    return loads(output)


def _run_worker(body: bytes, check: Check) -> tuple[int, bytes]:
    check()
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with (
        subprocess.Popen(
            WORKER, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment
        ) as worker,
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            exchange = thread.submit(worker.communicate, body)
            while wait([exchange], _SECONDS_PER_CHECK).not_done:
                check()
        finally:
            worker.kill()
    return worker.returncode, exchange.result()[0]
