"""The file of one search or one question tree, which is written whole."""

from collections.abc import Callable

from ..client import Client
from ..keywords.keyword_list import Line
from ..models.requests import Request
from ..models.responses import QuestionsResponse, SearchResponse
from ..output import markdown, svg
from ..output.json import to_json
from .destination import Destination, WatchedFile
from .files import FORMATS, encoded
from .resume import OptionRecord
from .rows import Columns, Row, file_columns, search_details
from .workbook import Journal


class ResponseFile:
    def __init__(
        self,
        destination: Destination,
        client: Client,
        request: Request,
        warn: Callable[[str], None],
    ) -> None:
        self._destination, self._request = destination, request
        self._file = WatchedFile(destination.path, warn)
        with client.call_context(request, caller="shell") as context:
            self._settings = context.settings
            self._record = OptionRecord(context, request, destination.path)

    def save(self, response: SearchResponse | QuestionsResponse) -> None:
        self._file.replace(self._content(response))
        self._record.save()
        if self._destination.extension == ".xlsx":
            self._destination.journal.unlink(missing_ok=True)

    def _content(self, response: SearchResponse | QuestionsResponse) -> bytes:
        extension = self._destination.extension
        if extension == ".svg" and isinstance(response, QuestionsResponse):
            return encoded(svg.render(response))
        if extension in (".json", ".md"):
            return encoded(to_json(response) if extension == ".json" else markdown.render(response))
        form = FORMATS[extension](Columns(file_columns(self._request)))
        details = search_details(self._settings, self._request, response)
        lines = [form.saved(Row(Line(1, response.query), response, details=details))]
        return form.workbook(lines, {}) if isinstance(form, Journal) else encoded(form.join(lines))
