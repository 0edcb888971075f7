"""The live page's choices for a file, and the sentences that point to them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markupsafe import Markup

from arabsent.errors import ArabsentError, ArabsentWarning, Notice
from arabsent.jobs.serving import Preview
from arabsent.tables import Table
from arabsent.tables.dates import DATE_ORDERS
from arabsent.tables.readers.layout import MOST_TITLE_ROWS
from arabsent.tables.reading_options import INPUT_FORMATS, QUOTES
from arabsent.web.wording import Wording

# Each of these decides what the later ones and the columns mean, so changing it resets them.
SHAPING = ("format", "encoding", "sheet", "records", "delimiter", "quotes", "header_row")
READING = (*SHAPING, "text_column", "date_column")
SETTINGS = (*READING, "date_order", "by")

_ALWAYS_SHOWN = {"sheet", "records", "text_column"}
_TEXT_FORMATS = [name for name in INPUT_FORMATS if name not in ("xlsx", "parquet")]
_DELIMITERS = (",", ";", "tab", "|", "؛", "none")
_POINTER = re.compile(r"\{control\[(\w+)\]\}")
_FIRST_ISOLATE, _POP_ISOLATE = "\u2068", "\u2069"  # An <option> cannot hold a <bdi>.


class Control(NamedTuple):
    """A list to choose from. `value` is what the file was read with, or "" if that is not known."""

    name: str
    options: dict[str, str]
    value: str
    is_shown: bool
    is_asked: bool


class WordedNotice(NamedTuple):
    """A notice in the page's language, and the controls that it points to."""

    kind: str
    text: Markup
    controls: list[str]


def sentences(notices: Iterable[Notice], say: Wording) -> list[WordedNotice]:
    """One for each cause. A note that has no wording tells what a control shows anyway."""
    worded = []
    for notice in {notice.cause: notice for notice in notices}.values():
        kinds = {ArabsentError: "error", ArabsentWarning: "warning"}
        kind = kinds.get(type(notice), "note")
        template = say.sentence(f"{notice.cause}/{notice.setting}") or say.sentence(notice.cause)
        if template:
            links = {
                name: Markup('<a href="#{}">{}</a>').format(name, say(f"control_{name}"))
                for name in _POINTER.findall(template)
            }
            facts = {name: _isolated(fact) for name, fact in notice.facts.items()}
            text = Markup.escape(template).format(**facts, control=links)
            worded.append(WordedNotice(kind, text, list(links)))
        elif kind != "note":
            detail = Markup('<bdi dir="ltr" lang="en">{}</bdi>').format(notice)
            worded.append(WordedNotice(kind, say(f"other_{kind}", detail), []))
    return worded


def controls(
    preview: Preview, chosen: Mapping[str, str], told: list[WordedNotice], say: Wording
) -> list[Control]:
    """Those that apply to a file. The ones that nobody has asked about or changed are put away."""
    found, error = preview.found, preview.error
    offered: dict[str, dict[str, str]] = {name: {} for name in SETTINGS}

    def offer(name: str, values: Iterable[object]) -> None:
        offered[name] |= {str(value): say.option(name, value) for value in values}

    for name, (_, choices) in found.items():
        offer(name, choices if len(choices) > 1 or name == "sheet" else ())
    if error and error.setting in ("sheet", "records", "encoding"):
        offer(error.setting, error.choices)
    pointed = {name for sentence in told for name in sentence.controls}
    is_delimited = "encoding" in found and "records" not in found
    if "encoding" in found or "format" in pointed:
        offer("format", _TEXT_FORMATS)
    if is_delimited:
        offer("delimiter", _DELIMITERS)
        offer("quotes", QUOTES)
    if is_delimited or "sheet" in found:
        offer("header_row", range(MOST_TITLE_ROWS + 1))
    offered["text_column"] = columns = _columns(preview.first)
    if len(columns) > 1 and not error:
        offered |= {"date_column": columns, "by": columns}
        offer("date_order", DATE_ORDERS)

    asked = {name for sentence in told if sentence.kind == "error" for name in sentence.controls}
    shown = _ALWAYS_SHOWN | pointed | chosen.keys()
    listed = []
    for name, options in offered.items():
        value = chosen.get(name, "")
        if name in found and name.endswith("_column"):
            value = list(columns)[preview.first.names.index(found[name].value)]
        elif name in found and options:
            value = value or str(found[name].value)
        if value and value not in options:
            options = options | {value: say.option(name, value)}
        if options:
            listed.append(Control(name, options, value, name in shown, name in asked))
    return listed


def _columns(first: Table) -> dict[str, str]:
    """Each column beside its first cell, since a name such as `column_2` says little."""
    options = {}
    for number, name in enumerate(first.names, 1):
        cell = next(filter(str.strip, first.texts(name)), "")
        example = f" ({_FIRST_ISOLATE}{_short(cell, 24)}{_POP_ISOLATE})" if cell else ""
        fits_an_address = name.isprintable() and len(name) <= 200
        options[name if fits_an_address else str(number)] = _short(name, 60) + example
    return options


def _isolated(fact: object) -> Markup:
    shown = f"{fact:,}" if isinstance(fact, int) else _short(str(fact), 60)
    return Markup("<bdi>{}</bdi>").format(shown)


def _short(text: str, longest: int) -> str:
    return " ".join(text[:longest].split()) + "…" * (len(text) > longest)
