"""`-o FILE`, for the commands that do not call `run_batch` themselves."""

from ..models.requests import Request
from .batch import run_batch


def write_output(request: Request, target: object, chosen: str | None, verbose: bool) -> None:
    run_batch(request, None, target, chosen, verbose)
