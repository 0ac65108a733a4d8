"""Who a response is for, and how it will be shown."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .messages import Caller
from .models.responses import Notice
from .output.fit import Render
from .output.json import to_json

if TYPE_CHECKING:
    from .models.progress import Update


class Display(NamedTuple):
    caller: Caller = "python"
    # The form whose size the token limit bounds. With None, the response is never cut.
    render: Render | None = to_json
    # True if the default limit applies when the user has set none.
    bounded: bool = False
    # Receives a line for each request.
    log: Callable[[str], None] | None = None
    on_progress: "Callable[[Update], None] | None" = None
    # Added to the response's warnings.
    notices: Sequence[Notice] = ()
    # The terminal that remembers a search. An empty name keeps it only in `response.place`.
    session: str | None = None
