"""A request that brings a file, from the page or from a program, and the file that answers it."""

from dataclasses import dataclass
from typing import Any, Self

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from arabsent.errors import ArabsentError, ArabsentWarning, Notice, Setting, check_choice
from arabsent.jobs.serving import Service
from arabsent.tables import Reading, Upload, collected_notices
from arabsent.web.controls import READING, SETTINGS
from arabsent.web.report import render_report
from arabsent.web.wording import LANGUAGES

MAX_REQUEST_MEGABYTES = 32
PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "report": "text/html",
}


@dataclass(frozen=True)
class FileRequest:
    """A file, the settings that were chosen for it, and what is wanted back."""

    upload: Upload
    chosen: dict[str, str]
    output: str
    language: str

    @classmethod
    async def read(cls, request: Request, language: str) -> Self:
        """Take the file from the body, and all else from the query."""
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "Send the file itself as the binary body, not as a form.")
        query = request.query_params
        upload = Upload(query.get("name", "upload"), await read_body(request))
        chosen = {name: query[name] for name in SETTINGS if query.get(name)}
        output, language = query.get("output", "csv"), query.get("language", language)
        check_choice("output", output, MEDIA_TYPES)
        check_choice("language", language, LANGUAGES)
        return cls(upload, chosen, output, language)

    @property
    def reading(self) -> Reading:
        """How to read the file."""
        options: dict[str, Any] = {name: self.chosen.get(name) for name in READING}
        if row := options["header_row"]:
            if not (row.isdecimal() and len(row) < 10):
                raise ArabsentError(
                    "{setting} takes a row's number, not {value!r}.",
                    "bad_value",
                    setting=Setting("header_row"),
                    value=row,
                )
            options["header_row"] = int(row)
        return Reading(**options)

    def fulfil(self, service: Service) -> tuple[Response, list[Notice]]:
        """The labelled file or the report, and the warnings about it."""
        with collected_notices() as notices:
            if self.output == "report":
                by, date_order = self.chosen.get("by"), self.chosen.get("date_order")
                report = service.report(self.upload, self.reading, by, date_order)
                content = render_report(report, self.language).encode("utf-8", "replace")
            else:
                content = service.label_file(self.upload, self.reading, self.output)
        response = Response(content, 200, PRIVATE, MEDIA_TYPES[self.output])
        return response, [notice for notice in notices if isinstance(notice, ArabsentWarning)]


async def read_body(request: Request) -> bytes:
    """The body, held in memory. Starlette's form parser would spool a large one to disk."""
    most, body = MAX_REQUEST_MEGABYTES * 1024**2, bytearray()
    declared = int(request.headers.get("content-length", 0))
    if declared <= most:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                break
    if max(declared, len(body)) > most:
        raise HTTPException(413, f"A request may hold at most {MAX_REQUEST_MEGABYTES} MB.")
    return bytes(body)
