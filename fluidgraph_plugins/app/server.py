"""The routes. Nothing is kept for a tab: a question lives as long as its request, so closing that cancels it."""

import asyncio
import base64
import hashlib
import json
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from html import escape
from importlib.resources import files
from threading import Thread
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from fluidgraph_core import InputError, speaking
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_plugins.app.desk import Desk
from fluidgraph_plugins.app.guard import POLICY
from fluidgraph_plugins.app.questions import Question
from fluidgraph_plugins.app.words import words
from fluidgraph_plugins.execution import Cancellation, Cancelled, Job
from fluidgraph_plugins.renderers.html import bundle

MOST_QUESTION_BYTES, MOST_TABLE_BYTES = 10**6, 50 * 10**6
_LOOK_SECONDS = 0.1
_KINDS = {"js": "text/javascript", "css": "text/css"}


class _TooLarge(InputError):
    pass


class _Remarks(logging.Handler):
    """What the engine last logged, such as that it is compiling, for whoever is waiting."""

    latest = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.latest = record.getMessage()


class Server:
    def __init__(self, desk: Desk, language: str) -> None:
        self.desk, self._language = desk, language
        self.stopping, self._remarks = Cancellation(), _Remarks(logging.INFO)
        routes = [
            Route("/", self._page),
            Route("/assets/{language}/{name:path}", self._asset),
            Route("/api/version", self._version, methods=["POST"]),
            Route("/api/answer", self._answer, methods=["POST"]),
            Route("/api/export", self._export, methods=["POST"]),
            Route("/api/table", self._table, methods=["POST"]),
        ]
        self.app = Starlette(routes=routes, exception_handlers={InputError: self._refusal})
        self._assets = cache(self._assets_in)

    @contextmanager
    def running(self) -> Iterator[None]:
        def warm_up() -> None:
            with speaking(self._language, self.desk.engine):
                self.desk.warm_up(Job(cancellation=Cancellation(self.stopping), engine=self.desk.engine))
            self._remarks.latest = ""

        log.addHandler(self._remarks)
        Thread(target=warm_up, daemon=True).start()
        try:
            yield
        finally:
            self.stopping.cancel()
            log.removeHandler(self._remarks)
            self.desk.tables.close()

    def _speaking(self, request: Request) -> Any:
        return speaking(self._language_of(request), self.desk.engine)

    def _language_of(self, request: Request) -> str:
        asked = request.path_params.get("language") or request.query_params.get("lang")
        known = {"en", *(each.language for each in self.desk.engine.registry.collect("catalogs").values())}
        return asked if asked in known else self._language

    def _page(self, request: Request) -> Response:
        language = self._language_of(request)
        imports = json.dumps({"imports": {"fluidgraph/": f"/assets/{language}/"}})
        digest = base64.b64encode(hashlib.sha256(imports.encode()).digest()).decode()
        page = _own_assets()["app/page.html"].format(
            language=language,
            imports=imports,
            title=escape(self.desk.model.path.name.encode("utf-8", "replace").decode()),
        )
        return HTMLResponse(page, headers={"Content-Security-Policy": f"{POLICY} 'sha256-{digest}'"})

    def _asset(self, request: Request) -> Response:
        """From a fixed list, so no path ever reaches the disk."""
        name, assets = request.path_params["name"], self._assets(self._language_of(request))
        if name not in assets or not (kind := _KINDS.get(name.rpartition(".")[2])):
            return Response(status_code=404)
        return Response(assets[name], media_type=kind)

    def _assets_in(self, language: str) -> dict[str, str]:
        with speaking(language, self.desk.engine):
            opening = json.dumps(self.desk.opening() | {"words": words(), "language": language})
            made = {"report.css": bundle.style(), "app/opening.js": f"export default {opening};\n"}
            return {**bundle.modules(), **_own_assets(), **made}

    def _version(self, request: Request) -> Response:
        return JSONResponse({"version": self.desk.model.version()})

    async def _table(self, request: Request) -> Response:
        with self._speaking(request):
            content = await _body(request, MOST_TABLE_BYTES)
            return JSONResponse({"table": self.desk.tables.add(request.query_params.get("name", ""), content)})

    async def _answer(self, request: Request) -> Response:
        def work(question: Question, sent: dict[str, Any], job: Job) -> dict[str, Any]:
            known = sent.get("known")
            known = [key for key in known if isinstance(key, str)] if isinstance(known, list) else []
            return self.desk.answer(question, job, known, bool(sent.get("of_run")))

        return await self._worked_out(request, work)

    async def _export(self, request: Request) -> Response:
        def work(question: Question, sent: dict[str, Any], job: Job) -> dict[str, Any]:
            content = self.desk.export(question, job, str(sent.get("format")), str(sent.get("crs") or "") or None)
            return {"content": base64.b64encode(content).decode()}

        return await self._worked_out(request, work)

    async def _worked_out(self, request: Request, work: Callable[[Question, Any, Job], dict[str, Any]]) -> Response:
        """Lines of JSON: any number with `progress`, and last the answer or its `errors`."""
        with self._speaking(request):
            sent = _object_in(await _body(request, MOST_QUESTION_BYTES))
        cancellation, progress, outcome = Cancellation(self.stopping), [0, 0], Future[str]()

        def note(done: int, total: int) -> None:
            progress[:] = done, total

        def attempt() -> None:
            with self._speaking(request):
                try:
                    job = Job(progress=note, cancellation=cancellation, engine=self.desk.engine)
                    with job:
                        line = _line(work(Question.of(sent, self.desk.engine), sent, job))
                except Cancelled:
                    line = ""
                except Exception as error:
                    line = _line({"errors": self.desk.errors_of(error), "version": self.desk.model.version()})
            self._remarks.latest = ""
            outcome.set_result(line)

        async def lines() -> AsyncIterator[str]:
            # A daemon, since a kernel that is being compiled cannot be stopped.
            Thread(target=attempt, daemon=True).start()
            finished = asyncio.wrap_future(outcome)
            try:
                while not (await asyncio.wait([finished], timeout=_LOOK_SECONDS))[0]:
                    if cancellation.flag[0] or await request.is_disconnected():
                        return
                    yield _line({"progress": progress, "remark": self._remarks.latest})
                yield finished.result()
            finally:
                cancellation.cancel()

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    def _refusal(self, request: Request, error: Exception) -> Response:
        status = 413 if isinstance(error, _TooLarge) else 400
        return Response(_line({"errors": self.desk.errors_of(error)}), status, media_type="application/json")


@cache
def _own_assets() -> dict[str, str]:
    return {f"app/{each.name}": each.read_text("utf-8") for each in (files(__package__) / "assets").iterdir()}


def _line(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False) + "\n"


async def _body(request: Request, most: int) -> bytes:
    content = bytearray()
    async for piece in request.stream():
        content += piece
        if len(content) > most:
            message = _("The file is larger than the limit of {limit} MB.").format(limit=most // 10**6)
            raise _TooLarge.of("input_too_large", message)
    return bytes(content)


def _object_in(content: bytes) -> dict[str, Any]:
    try:
        sent = json.loads(content)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise InputError.of("invalid_arguments", _("This is not a question."))
    return sent
