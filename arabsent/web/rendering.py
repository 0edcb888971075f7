"""The template environment that every page shares."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arabsent.web import formatting

STATIC = Path(__file__).parent / "static"


def render(template: str, **context: Any) -> str:
    """Fill a file of `templates/`. Every value is escaped."""
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"inline": _inline, "inline_base64": _inline_base64}
    environment.filters |= {
        "thousands": formatting.thousands,
        "percent": formatting.percent,
        "points": formatting.points,
        "direction": formatting.direction,
        "post": formatting.post,
    }
    return environment


def _inline(name: str) -> Markup:
    return Markup((STATIC / name).read_text(encoding="utf-8"))


def _inline_base64(name: str) -> str:
    return base64.b64encode((STATIC / name).read_bytes()).decode("ascii")
