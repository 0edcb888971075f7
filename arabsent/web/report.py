"""A report as one self-contained page."""

import math
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arabsent import __version__
from arabsent.atomic import atomic_write
from arabsent.errors import ArabsentError
from arabsent.tables import FilePath
from arabsent.web.rendering import render
from arabsent.web.wording import Wording

if TYPE_CHECKING:
    from arabsent.jobs.reporting import Report

Row = dict[str, Any]

# A share of fewer posts is mostly chance, so the page plays it down.
ENOUGH_POSTS = 10
_ENOUGH_HATE = 3


def check_report_name(path: FilePath) -> None:
    """Refuse a name that says neither page nor JSON."""
    if Path(path).suffix.lower() not in (".html", ".htm", ".json"):
        raise ArabsentError(
            f"Cannot write a report to {path}: its name must end in .html or .json."
        )


def write_report(
    report: "Report", path: FilePath, *, language: str = "en", title: str | None = None
) -> None:
    """Write the page, or its tables if the name ends in `.json`.

    Parameters
    ----------
    report : Report
        What `build_report` gave.
    path : path
    language : {"en", "ar"}
        The language of the headings and notes.
    title : str, optional
        The page's heading.
    """
    check_report_name(path)
    is_json = Path(path).suffix.lower() == ".json"
    content = report.to_json() if is_json else render_report(report, language, title)
    with atomic_write(path) as file:
        file.write(content.encode("utf-8", "replace"))


def render_report(report: "Report", language: str = "en", title: str | None = None) -> str:
    """The page's HTML."""
    return render(
        "report/page.html",
        **report.tables,
        about=report.about,
        findings=_findings(report.tables["topics"]),
        round_up=_round_up,
        shares_over_time=_shares_over_time,
        enough=ENOUGH_POSTS,
        language=language,
        say=Wording(language),
        title=title,
        version=__version__,
    )


def _findings(topics: list[Row]) -> dict[str, Row]:
    """The topics that stand out, of those large enough to trust."""
    sound = [row for row in topics if row["posts"] >= ENOUGH_POSTS and row["name"]]
    sound = [row for row in sound if not row["is_flood"]]
    if len(sound) < 2:
        return {}
    contests = {
        "largest": (sound, "posts", max),
        "most_negative": ([row for row in sound if row["net_sentiment"] < 0], "net_sentiment", min),
        "most_positive": ([row for row in sound if row["net_sentiment"] > 0], "net_sentiment", max),
        "most_hateful": ([row for row in sound if row["hate"] >= _ENOUGH_HATE], "hate_share", max),
    }
    return {
        finding: best(rows, key=itemgetter(figure))
        for finding, (rows, figure, best) in contests.items()
        if rows
    }


def _shares_over_time(counts: list[int], timeline: list[Row]) -> list[float]:
    """A count's share of each period. That of a thin period is drawn towards the usual share."""
    sizes = [row["posts"] for row in timeline]
    usual, doubt = sum(counts) / max(sum(sizes), 1), ENOUGH_POSTS
    return [
        (count + usual * doubt) / (size + doubt) if size else 0
        for count, size in zip(counts, sizes, strict=True)
    ]


def _round_up(value: float) -> float:
    """A round number for the end of an axis, whose half is round too."""
    magnitude = 10 ** math.floor(math.log10(value))
    return next(step * magnitude for step in (1, 2, 3, 4, 6, 8, 10) if step * magnitude >= value)
