"""`arabsent serve`."""

import click

from arabsent.cli import options


@click.command()
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="A ready model's name or a saved model's path. Repeatable.  "
    "[default: sentiment, hate and dialect]",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but a loopback one lets others in, with no password.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on; 0 takes a free one.",
)
@options.language
def command(models: tuple[str, ...], host: str, port: int, language: str) -> None:
    """Run a page and a JSON endpoint that label texts and files (extra `serve`).

    Texts are neither stored nor logged. /openapi.json describes the endpoints.
    """
    from arabsent.errors import check_extra

    for module in ("starlette", "uvicorn"):
        check_extra(module, "serve")
    from arabsent.archive.shipped import SHIPPED_MODELS
    from arabsent.web.server import serve

    serve(models or SHIPPED_MODELS, host=host, port=port, language=language)
