"""The options of `--batch` and `-o`."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import typer

from ..errors import WsearchError
from ..messages import Message, Option
from .options import SAFE_FORM, value_option

BatchFile = Annotated[
    str | None, value_option("FILE", "One query a line, or a CSV, TSV or .xlsx table; - is stdin.")
]
Column = Annotated[
    str | None,
    value_option("NAME", "The column of queries, by heading or number; 0 is whole lines."),
]
Sheet = Annotated[str | None, value_option("NAME", "The workbook's sheet, by name or number.")]
Encoding = Annotated[
    str | None, value_option("NAME", "The list's encoding if it is not Unicode, such as cp1252.")
]
KeepColumns = Annotated[
    bool, typer.Option("--keep-columns", help="Carry the table's other columns along.")
]
Output = Annotated[
    str | None,
    value_option("FILE", "Write it all there, in the format of its extension.", "-o", "--output"),
]
Force = Annotated[bool, typer.Option("--force", help="Let -o replace a file.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue the batch in the -o file.")]


class ListSource(NamedTuple):
    """`--batch` and its options."""

    path: str
    column: str | None
    sheet: str | None
    encoding: str | None
    keep_columns: bool


class OutputTarget(NamedTuple):
    """`-o` and its options."""

    path: str
    force: bool
    resume: bool


def list_source(
    path: str | None,
    words: Sequence[str] | None,
    *,
    column: str | None,
    sheet: str | None,
    encoding: str | None,
    keep_columns: bool,
) -> ListSource | None:
    if not path:
        _refuse_any(
            "--batch", column=column, sheet=sheet, encoding=encoding, keep_columns=keep_columns
        )
        return None
    if words:
        raise WsearchError("usage", "Give a query or --batch, not both.", "Add it to the list.")
    return ListSource(path, column, sheet, encoding, keep_columns)


def output_target(path: str | None, force: bool, resume: bool) -> OutputTarget | None:
    if path is None:
        _refuse_any("-o FILE", force=force, resume=resume)
        return None
    if force and resume:
        raise WsearchError("usage", "--force and --resume cannot be used together.", "Drop one.")
    return OutputTarget(path, force, resume)


def _refuse_any(needed: str, **options: object) -> None:
    """Refuse options that mean nothing without another. They may be part of an unquoted query."""
    for name, value in options.items():
        if value:
            message = Message(Option(name), f" needs {needed}.")
            raise WsearchError("usage", message, f"To search for it, use {SAFE_FORM}")
