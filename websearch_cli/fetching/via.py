"""Reading a page through a provider's extraction service."""

from typing import cast
from urllib.parse import urldefrag

from ..errors import WsearchError
from ..gateway import gateway
from ..gateway.context import CallContext
from ..gateway.operation import Operation, Parsed
from ..models.http import HttpRequest, HttpResponse
from ..providers.reader import PageProvider, PageReply
from .reply import MAX_PAGE_BYTES, Reply


def read_via(name: str, url: str, context: CallContext) -> Reply:
    """Return the page as the provider reads it. Its cost goes to the context.

    `name` must have the role `reader`. The gateway refuses a URL that is private or holds a secret.
    """
    reader, page_url = cast(PageProvider, context.settings.provider(name)), urldefrag(url).url

    def parse(response: HttpResponse) -> Parsed[PageReply]:
        reply = reader.interpret_page(response, page_url)
        return Parsed(reply, reply.cost)

    def send(request: HttpRequest) -> Reply:
        operation = Operation(
            request,
            parse,
            reader,
            max_cost=reader.max_page_cost(),
            max_bytes=MAX_PAGE_BYTES,
            page_url=page_url,
        )
        reply = gateway.call(operation, context).value
        return Reply(reply.download, {}, reply.notices)

    *earlier_forms, last_form = reader.page_requests(page_url)
    for request in earlier_forms:
        try:
            return send(request)
        except WsearchError as error:
            if error.code != "rejected":
                raise
    return send(last_form)
