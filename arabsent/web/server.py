"""The server and its JSON endpoints, on Starlette and Uvicorn (extra `serve`)."""

import ipaddress
import json
import logging
import socket
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arabsent import __version__
from arabsent.archive.shipped import SHIPPED_MODELS
from arabsent.errors import ArabsentError, Notice, check_choice, settings
from arabsent.jobs.scoring import Models
from arabsent.jobs.serving import MAX_BATCH_TEXTS, Service
from arabsent.web.controls import SETTINGS
from arabsent.web.live import LivePage
from arabsent.web.rendering import render
from arabsent.web.uploads import MAX_REQUEST_MEGABYTES, MEDIA_TYPES, PRIVATE, FileRequest, read_body
from arabsent.web.wording import LANGUAGES

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")

# Handing a request to a thread costs more than labelling this much with the ready models.
_INLINE_BYTES = 4096
_HEADER_BYTES = 4000
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))

logger = logging.getLogger(__name__)


def serve(
    models: Models = SHIPPED_MODELS,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    language: str = "en",
) -> None:
    """Answer requests until interrupted. `create_app` describes the arguments."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise ArabsentError(
            "Cannot listen on {address}: {why}. Try another {port} or {host}.",
            "cannot_listen",
            address=f"{host}, port {port}",
            why=error.strerror,
            **settings("port", "host"),
        ) from error
    with listener:
        # Inherited by each connection. Without it, an answer's body waits 40 ms behind its header.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        is_private = ipaddress.ip_address(address).is_loopback
        name = f"[{host}]" if family == socket.AF_INET6 else host
        app = create_app(models, language, (*LOOPBACK_HOSTS, name) if is_private else ("*",))
        if not is_private:
            logger.warning("Whoever can reach %s can use this server, unencrypted.", address)
        logger.info("Open http://%s:%d in a browser. Ctrl-C stops the server.", name, port)
        config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False)
        with suppress(KeyboardInterrupt):  # Uvicorn raises it again once it has shut down.
            uvicorn.Server(config).run([listener])


def create_app(
    models: Models = SHIPPED_MODELS, language: str = "en", hosts: Sequence[str] = LOOPBACK_HOSTS
) -> Starlette:
    """The ASGI application, for a server of your own.

    Parameters
    ----------
    models : str, path, list of them, or mapping
        As for `score_file`.
    language : {"en", "ar"}
        The language in which the page opens.
    hosts : list of str
        The names that it answers to, or `["*"]` for any. This keeps other sites from reaching a
        loopback server through a name of their own.
    """
    check_choice("language", language, LANGUAGES)
    service = Service(models)
    endpoints, page = _Endpoints(service, language), LivePage(service, language)
    return Starlette(
        routes=[
            Route("/api/predict", endpoints.predict, methods=["POST"]),
            Route("/health", endpoints.health),
            Route("/openapi.json", endpoints.description),
            Route("/api/file", endpoints.predict_file, methods=["POST"]),
            *page.routes,
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)],
        exception_handlers=dict.fromkeys((ArabsentError, HTTPException, ClientDisconnect), _refuse),
    )


class _Endpoints:
    """What programs ask for."""

    def __init__(self, service: Service, language: str) -> None:
        self.service, self.language = service, language
        self.is_quick = all(model.is_quick for model in service.models.values())

    async def health(self, _: Request) -> Response:
        state = {"status": "ok", "version": __version__, "models": list(self.service.models)}
        return JSONResponse(state, headers=PRIVATE)

    async def description(self, _: Request) -> Response:
        text = render(
            "live/openapi.json",
            version=__version__,
            models=list(self.service.models),
            megabytes=MAX_REQUEST_MEGABYTES,
            most_texts=MAX_BATCH_TEXTS,
            options=SETTINGS,
            outputs=MEDIA_TYPES,
        )
        return Response(text, media_type="application/json")

    async def predict(self, request: Request) -> Response:
        body = await read_body(request)

        def answer() -> Response:
            slices = self.service.label_in_slices(*_parse_batch(body))
            results = b",".join(_as_json(cells)[1:-1] for cells in slices)
            return Response(b'{"results":[%b]}' % results, 200, PRIVATE, "application/json")

        is_small = self.is_quick and len(body) <= _INLINE_BYTES
        return answer() if is_small else await run_in_threadpool(answer)

    async def predict_file(self, request: Request) -> Response:
        given = await FileRequest.read(request, self.language)
        response, warnings = await run_in_threadpool(given.fulfil, self.service)
        response.headers.update(_as_header(warnings))
        return response


def _parse_batch(body: bytes) -> tuple[list[str], list[str], bool, bool]:
    switches = ("explain", "probabilities")
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        raise ArabsentError('The body must be JSON in UTF-8, as in {"texts": ["..."]}.') from None
    if not isinstance(fields, dict) or not fields.keys() <= {"texts", "models", *switches}:
        raise ArabsentError(
            'Send an object with "texts", and optionally "models", "explain" and "probabilities".'
        )
    texts, models = fields.get("texts"), fields.get("models", [])
    if not isinstance(texts, list) or not set(map(type, texts)) <= {str, type(None)}:
        raise ArabsentError('"texts" must be a list of strings.')
    if not isinstance(models, list) or not set(map(type, models)) <= {str}:
        raise ArabsentError('"models" must be a list of names.')
    explain, probabilities = chosen = [fields.get(name, False) for name in switches]
    for name, value in zip(switches, chosen, strict=True):
        if not isinstance(value, bool):
            raise ArabsentError(f'"{name}" must be true or false.')
    return [text or "" for text in texts], models, explain, probabilities


def _as_json(value: Any) -> bytes:
    return _ENCODER.encode(value).encode("utf-8", "replace")


def _as_header(warnings: Sequence[Notice]) -> dict[str, str]:
    """Warnings as JSON in ASCII, and short enough for any client to accept."""
    told = [warning.to_dict() for warning in warnings]
    if len(json.dumps(told)) > _HEADER_BYTES:
        told = [{"cause": each["cause"], "setting": each["setting"]} for each in told]
    return {"Arabsent-Warnings": json.dumps(told)} if told else {}


async def _refuse(_: Request, error: Exception) -> Response:
    status, message, headers = 400, str(error), {}
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
    data = error.to_dict() if isinstance(error, Notice) else {}
    data.pop("message", None)
    return Response(
        _as_json({"error": message, **data}), status, PRIVATE | headers, "application/json"
    )
