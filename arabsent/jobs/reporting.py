"""Reading a file, running the models over it, and gathering the tables."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arabsent.errors import ArabsentError, ArabsentWarning, Setting, listed
from arabsent.inputs import one_or_several
from arabsent.labels.spellings import fold_labels
from arabsent.lexicon.matching import Lexicon, shipped_lexicon
from arabsent.report import breakdowns, evidence
from arabsent.report.opinions import opinion_tables
from arabsent.report.panel import Panel
from arabsent.report.posts import Posts, Row
from arabsent.tables import (
    AUTOMATIC,
    FilePath,
    Reading,
    Table,
    find_column,
    named_column,
    read_table,
)
from arabsent.tables.dates import find_strays, parse_dates
from arabsent.tables.notices import tell
from arabsent.text.normalizing import has_text
from arabsent.topics import TopicModel


@dataclass(frozen=True)
class Report:
    """What a report says.

    Attributes
    ----------
    about : dict
        The file's name, the rows left out, the timeline's period and the models used.
    tables : dict of str to list of dict
        `complaints`, `praise`, `aspects`, `overall`, `timeline`, `themes`, `topics`,
        `topic_timeline`, `dialects`, `dialect_topics`, `groups`, `group_topics`, `words` and
        `examples`.
    """

    about: Row
    tables: dict[str, list[Row]]

    def to_json(self) -> str:
        """One JSON object: `about`, then each table as a list of rows."""
        return json.dumps({"about": self.about} | self.tables, ensure_ascii=False, indent=1)

    def to_frames(self) -> dict[str, Any]:
        """Each table as a pandas data frame. pandas must be installed."""
        import pandas

        return {name: pandas.DataFrame(rows) for name, rows in self.tables.items()}


def build_report(
    source: FilePath | Table,
    reading: Reading = AUTOMATIC,
    *,
    by: Sequence[str] = (),
    models: Mapping[str, Any] | None = None,
    mapping: Mapping[str, str] | None = None,
    topic_model: TopicModel | None = None,
    date_order: str | None = None,
    lexicon: Lexicon | None = None,
) -> Report:
    """Find the complaints, praise, sentiment, hate, dialects and topics of a file of posts.

    Parameters
    ----------
    source : path or Table
        The posts.
    reading : Reading
        How to read the file and which columns to take, where that cannot be found out.
    by : list of str
        Columns to break the figures down by.
    models : dict, optional
        Fitted models, or their paths, that stand in for the ready ones. A key is `"sentiment"`,
        `"hate"` or `"dialect"`, or names one dialect's posts, as in `"sentiment:gulf"`.
    mapping : dict of str to str, optional
        What those models' classes mean, as in `{"5": "positive"}`, where that is not plain.
    topic_model : TopicModel, optional
        It is fitted to the posts. The default is `TopicModel()`.
    date_order : {"dmy", "mdy", "ymd"}, optional
        How to read dates such as 01/02/2024, if none of the column settles it.
    lexicon : Lexicon, optional
        The word lists, with any aspects of your own.
    """
    panel = Panel.load(models or {}, mapping or {})
    table = source if isinstance(source, Table) else read_table(source, reading)
    text_column = find_column(table, "text", reading)
    columns = [named_column(table, name, Setting("by")) for name in one_or_several(by)]
    every_text = np.array(texts := table.texts(text_column), object)
    n_rows, (kept, verdicts) = len(table), panel.judge(texts, table)
    if not len(kept):
        raise ArabsentError(
            'No row of the column "{name}" has a text to judge.', "no_texts", name=text_column
        )
    dates = _read_dates(table, kept, reading, date_order)
    periods = None if dates is None else breakdowns.periods_of(dates)
    unread = int(has_text(np.delete(every_text, kept)).sum())
    table, texts = table.take(kept), every_text[kept].tolist()

    dialects = verdicts["dialect"].labels.tolist()
    values = {column: fold_labels(table.texts(column)) for column in columns}
    tables = opinion_tables(
        texts,
        table,
        lexicon or shipped_lexicon(),
        panel.feeler,
        periods,
        values or {"dialect": dialects},
    )
    posts = Posts.of(texts, verdicts, topic_model or TopicModel())
    tables["overall"] = posts.tally(np.zeros(len(texts), int), 1)
    tables["timeline"], tables["topic_timeline"] = (
        breakdowns.by_time(posts, periods) if periods else ([], [])
    )
    tables |= breakdowns.by_subject(posts)
    tables["dialects"], tables["dialect_topics"] = breakdowns.by_value(posts, "dialect", dialects)
    tables |= {"groups": [], "group_topics": []}
    for column, cells in values.items():
        groups, group_topics = breakdowns.by_value(posts, column, cells)
        tables["groups"] += groups
        tables["group_topics"] += group_topics
    tables["words"] = evidence.class_words(posts)
    tables["examples"] = evidence.examples(posts)

    about = {
        "source": "" if isinstance(source, Table) or source == "-" else Path(source).name,
        "rows": n_rows,
        "without_text": n_rows - len(texts) - unread,
        "other_languages": unread,
        "without_topic": int((posts.topic_of < 0).sum()),
        "coherence": round(posts.model.coherence_, 3) if posts.topics else None,
        "period": periods.unit if periods else None,
        **_span(dates),
        "models": [
            {"role": judge.role, "dialect": judge.dialect, "name": judge.model.name}
            for judge in panel.judges
        ],
    }
    return Report(about, tables)


def _read_dates(
    table: Table, kept: np.ndarray, reading: Reading, order: str | None
) -> np.ndarray | None:
    column = find_column(table, "date", reading, required=False)
    if column is None:
        return None
    cells = table.texts(column)
    dates = parse_dates(cells, order)[kept]  # A row with no text may still settle the order.
    unread = [cells[row] for row in kept[np.isnat(dates)] if cells[row].strip()]
    trouble = f'The column "{column}" holds no dates.'
    if unread:
        trouble = f'Cannot read {len(unread):,} dates in "{column}", such as {listed(unread[:1])}.'
    if (~np.isnat(dates)).sum() > len(unread):
        if unread:
            _warn(f"{trouble} The timeline leaves those posts out.", "dates_unreadable")
        strays = find_strays(dates)
        if strays.any():
            _warn(
                f'Dates in "{column}" that lie far from all the rest, such as '
                f"{listed([cells[kept[strays][0]]])}: {strays.sum():,}. "
                "The timeline leaves those posts out.",
                "stray_dates",
            )
        return np.where(strays, np.array("NaT", dates.dtype), dates)
    if reading.date_column:
        raise ArabsentError(
            "{trouble} Name another column with {setting}.",
            "dates_unreadable",
            table.names,
            trouble=trouble,
            setting=Setting("date_column"),
        )
    _warn(f"{trouble} The report has no timeline.", "dates_unreadable")
    return None


def _warn(sentence: str, cause: str) -> None:
    tell(ArabsentWarning(sentence, cause))


def _span(dates: np.ndarray | None) -> Row:
    if dates is None:
        return {"first_day": None, "last_day": None, "without_date": None}
    days = dates[~np.isnat(dates)].astype("datetime64[D]")
    return {
        "first_day": str(days.min()),
        "last_day": str(days.max()),
        "without_date": len(dates) - len(days),
    }
