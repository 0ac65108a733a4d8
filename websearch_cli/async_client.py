"""The Client's methods, awaited. Each call runs in a thread of its own."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from threading import Event, Thread
from typing import Literal, Self, TypeVar, Unpack, overload

from .client import Client, whole_or_raise
from .models.arguments import FetchOptions, QuestionsOptions, SearchOptions
from .models.requests import FetchRequest, QuestionsRequest, R, SearchRequest
from .models.responses import FetchResponse, Plan, QuestionsResponse, Response, SearchResponse
from .output.json import to_compact_json

T = TypeVar("T")


async def run_cancellable(work: Callable[[Event], T]) -> T:
    """Await `work` in a new thread. Cancelling the await sets the event that `work` is given."""
    cancel, done = Event(), Future[T]()

    def run() -> None:
        if done.set_running_or_notify_cancel():
            try:
                done.set_result(work(cancel))
            except BaseException as error:
                done.set_exception(error)

    # Not the loop's executor: calls that wait for a slot would starve its other users.
    Thread(target=run, daemon=True).start()
    try:
        return await asyncio.wrap_future(done)
    finally:
        cancel.set()


class AsyncClient:
    """A Client for asyncio. Cancelling a call stops its requests and any further spending."""

    def __init__(
        self, settings: Mapping[str, object] | None = None, *, isolated: bool = False
    ) -> None:
        self._client = Client(settings, isolated=isolated)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Cancel the calls that are running, and close connections and files."""
        await run_cancellable(lambda _: self._client.close())

    @overload
    async def search(
        self, query: str, *, dry_run: Literal[False] = False, **options: Unpack[SearchOptions]
    ) -> SearchResponse: ...
    @overload
    async def search(
        self, query: str, *, dry_run: Literal[True], **options: Unpack[SearchOptions]
    ) -> Plan: ...
    async def search(self, query: str, **options: object) -> Response:
        """Search the web, or raise WsearchError. The options are the command's flags."""
        return await self._run(SearchRequest, query=query, **options)

    @overload
    async def people_also_ask(
        self, query: str, *, dry_run: Literal[False] = False, **options: Unpack[QuestionsOptions]
    ) -> QuestionsResponse: ...
    @overload
    async def people_also_ask(
        self, query: str, *, dry_run: Literal[True], **options: Unpack[QuestionsOptions]
    ) -> Plan: ...
    async def people_also_ask(self, query: str, **options: object) -> Response:
        """List questions about a topic. A failure after the first request is in `.error`."""
        return await self._run(QuestionsRequest, query=query, **options)

    async def fetch(
        self, urls: str | Sequence[str], **options: Unpack[FetchOptions]
    ) -> FetchResponse:
        """Read pages as Markdown. Each has its own `.error`; it raises only if all of them fail."""
        return whole_or_raise(await self._run(FetchRequest, urls=urls, **options))

    async def handle_tool_call(self, name: str, arguments: Mapping[str, object] | str) -> str:
        """Run a model's tool call and return JSON text. It raises only if it is cancelled."""
        outcome = await run_cancellable(partial(self._client.run_tool, name, arguments))
        return to_compact_json(outcome)

    async def handle_markers(self, text: str | None) -> str | None:
        """Run the markers in a model's text. Return the block to send back, or None."""
        return await run_cancellable(partial(self._client.handle_markers, text))

    async def _run(self, kind: type[R], /, **given: object) -> Response:
        return await run_cancellable(partial(self._client.run, self._client.parse(kind, **given)))
