"""The live page, and the pieces of it that its script asks for."""

from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arabsent.errors import ArabsentError
from arabsent.jobs.serving import Service, why_unjudged
from arabsent.web.controls import SHAPING, controls, sentences
from arabsent.web.rendering import STATIC, render
from arabsent.web.uploads import MAX_REQUEST_MEGABYTES, PRIVATE, FileRequest, read_body
from arabsent.web.wording import Wording

View = Callable[[Request, Wording], Awaitable[Response]]

# The warnings that only a download can bring. The preview has shown the others.
_REPORT_WARNINGS = ("dates_unreadable", "stray_dates", "not_in_report")


class LivePage:
    """Its `routes` answer in HTML, errors too, in the language that each request names."""

    def __init__(self, service: Service, language: str) -> None:
        self.service, self.language = service, language
        self.routes = [
            Route("/live.js", self._script),
            self._route("/", self._page, "GET"),
            self._route("/view/text", self._text),
            self._route("/view/file", self._file),
            self._route("/view/download", self._download),
        ]

    def _route(self, path: str, view: View, method: str = "POST") -> Route:
        async def endpoint(request: Request) -> Response:
            say = Wording(request.query_params.get("language", self.language))
            try:
                return await view(request, say)
            except ArabsentError as error:
                return self._html("sentences", say, 400, told=sentences([error], say))

        return Route(path, endpoint, methods=[method])

    async def _script(self, _: Request) -> Response:
        return Response((STATIC / "live.js").read_bytes(), 200, PRIVATE, "text/javascript")

    async def _page(self, request: Request, say: Wording) -> Response:
        return self._html(
            "page", say, megabytes=MAX_REQUEST_MEGABYTES, address=request.base_url, shaping=SHAPING
        )

    async def _text(self, request: Request, say: Wording) -> Response:
        text = (await read_body(request)).decode("utf-8", "replace")

        def answer() -> Response:
            (result,) = self.service.label([text], explain=True)
            judged = [name for name in self.service.models if result[name] is not None]
            (reason,) = why_unjudged([text])
            return self._html("text", say, text=text, result=result, judged=judged, reason=reason)

        return await run_in_threadpool(answer)

    async def _file(self, request: Request, say: Wording) -> Response:
        given = await FileRequest.read(request, say.language)

        def answer() -> Response:
            preview = self.service.preview(given.upload, given.reading)
            told = sentences(filter(None, [preview.error, *preview.notices]), say)
            return self._html(
                "file",
                say,
                400 if preview.error else 200,
                preview=preview,
                chosen=given.chosen,
                told=told,
                controls=controls(preview, given.chosen, told, say),
            )

        return await run_in_threadpool(answer)

    async def _download(self, request: Request, say: Wording) -> Response:
        given = await FileRequest.read(request, say.language)
        response, warnings = await run_in_threadpool(given.fulfil, self.service)
        told = sentences([each for each in warnings if each.cause in _REPORT_WARNINGS], say)
        response.headers["Arabsent-Sentences"] = quote(render("live/sentences.html", told=told))
        return response

    def _html(self, template: str, say: Wording, status: int = 200, **context: Any) -> Response:
        context |= {"say": say, "language": say.language, "models": self.service.models}
        page = render(f"live/{template}.html", **context)
        return HTMLResponse(page.encode("utf-8", "replace"), status, PRIVATE)
