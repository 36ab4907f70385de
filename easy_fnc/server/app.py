"""The routes, the queue and the event stream."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from easy_fnc.json_data.values import to_json
from easy_fnc.server.chunks import ChatWriter
from easy_fnc.server.exchange import Exchange
from easy_fnc.server.guard import admit, read_body
from easy_fnc.server.request import ChatRequest, Refusal, validated
from easy_fnc.server.responses import ResponsesRequest, ResponseWriter
from easy_fnc.server.service import Service

_KEEP_ALIVE = 5  # seconds; proxies cut a connection that is silent for long

Event = str | dict[str, Any] | Refusal  # a piece of the answer; then the whole response, or the failure
Writer = ChatWriter | ResponseWriter


def create_app(service: Service, *, key: str = "", workers: int = 1, queue: int = 64) -> Starlette:
    """`workers` requests are worked on at once, `queue` more may wait, and the rest get a 429."""
    api = _Api(service, key, workers, queue)
    routes = [
        Route("/v1/chat/completions", api.chat, methods=["POST"]),
        Route("/v1/responses", api.responses, methods=["POST"]),
        Route("/v1/models", api.models),
        Route("/v1/models/{name:path}", api.models),
    ]
    return Starlette(
        routes=routes, exception_handlers=dict.fromkeys([Refusal, HTTPException, ClientDisconnect], _error)
    )


def _json(body: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(body), status, headers, "application/json")


def _error(request: Request, error: Exception) -> Response:
    if not isinstance(error, Refusal):
        status = error.status_code if isinstance(error, HTTPException) else 400
        error = Refusal("This server offers POST /v1/chat/completions, POST /v1/responses and GET /v1/models.", status)
    headers = {429: {"Retry-After": "1"}, 424: {"X-Should-Retry": "false"}}.get(error.status)
    return _json(error.body(), error.status, headers)


class _Api:
    def __init__(self, service: Service, key: str, workers: int, queue: int) -> None:
        self.service, self.key, self.room = service, key, workers + queue
        self.pool = ThreadPoolExecutor(workers)

    async def models(self, request: Request) -> Response:
        admit(request, self.key)
        model = {"id": self.service.backend.info.name, "object": "model", "created": 0, "owned_by": "easy-fnc"}
        return _json(model if request.path_params else {"object": "list", "data": [model]})

    async def chat(self, request: Request) -> Response:
        admit(request, self.key)
        chat = ChatRequest.read(await read_body(request, self.service.limits))
        return await self._answer(request, chat, ChatWriter(chat, self.service.backend.info.name))

    async def responses(self, request: Request) -> Response:
        admit(request, self.key)
        asked = validated(ResponsesRequest, await read_body(request, self.service.limits))
        return await self._answer(request, asked.as_chat(), ResponseWriter(asked, self.service.backend.info.name))

    async def _answer(self, request: Request, chat: ChatRequest, writer: Writer) -> Response:
        if not self.room:
            raise Refusal("The queue is full. Try again shortly, or raise --queue.", 429, "queue_full")
        leave, events = self._start(chat)
        # The status waits for the first event, so that an early failure gets its own.
        first, left = asyncio.ensure_future(events.get()), asyncio.ensure_future(request.receive())
        patience = _KEEP_ALIVE if chat.stream else None
        await asyncio.wait([first, left], timeout=patience, return_when=asyncio.FIRST_COMPLETED)
        has_left = not left.cancel()
        if first.cancel():
            if has_left:
                leave()
                raise ClientDisconnect
            return StreamingResponse(_stream(leave, writer, None, events), media_type="text/event-stream")
        if isinstance(event := first.result(), Refusal):
            raise event
        if not chat.stream and isinstance(event, dict):
            return _json(writer.whole(event))
        return StreamingResponse(_stream(leave, writer, event, events), media_type="text/event-stream")

    def _start(self, chat: ChatRequest) -> tuple[Callable[[], None], "asyncio.Queue[Event]"]:
        """Gives what to call when the client has left, and the events."""
        loop, events = asyncio.get_running_loop(), asyncio.Queue[Event]()

        def deliver(event: Event) -> None:
            self.room += not isinstance(event, str)
            events.put_nowait(event)

        def send(event: Event) -> None:
            if chat.stream or not isinstance(event, str):
                with suppress(RuntimeError):  # the server has stopped
                    loop.call_soon_threadsafe(deliver, event)

        def work() -> None:
            try:
                send(self.service.complete(exchange))
            except Refusal as refusal:
                send(refusal)

        def leave() -> None:
            exchange.cancelled.set()
            self.room += not job.cancelled() and job.cancel()

        exchange = Exchange(chat, self.service.backend, send)
        self.room -= 1
        job = self.pool.submit(work)
        return leave, events


async def _stream(
    leave: Callable[[], None], writer: Writer, event: Event | None, events: "asyncio.Queue[Event]"
) -> AsyncIterator[str]:
    coming: asyncio.Future[Event] | None = None
    try:
        yield _sent(writer.opening())
        while event is None or isinstance(event, str):
            yield ": still working\n\n" if event is None else _sent(writer.piece(event))
            coming = coming or asyncio.ensure_future(events.get())
            await asyncio.wait([coming], timeout=_KEEP_ALIVE)
            event, coming = (coming.result(), None) if coming.done() else (None, coming)
        yield _sent(writer.failure(event) if isinstance(event, Refusal) else writer.ending(event))
        if isinstance(writer, ChatWriter):
            yield "data: [DONE]\n\n"
    finally:
        leave()
        if coming:
            coming.cancel()


def _sent(bodies: Iterable[dict[str, Any]]) -> str:
    # All ASCII: some clients also split lines at U+0085 and U+2028.
    named = ((f"event: {body['type']}\n" if "type" in body else "", json.dumps(body)) for body in bodies)
    return "".join(f"{name}data: {data}\n\n" for name, data in named)
