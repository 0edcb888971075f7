"""What the server does with texts and uploads. Nothing here writes to a disk."""

import io
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from arabsent.archive.shipped import SHIPPED_MODELS
from arabsent.asking import LoadedModel, ask_all
from arabsent.errors import ArabsentError, ArabsentWarning, Notice, listed, settings
from arabsent.inputs import as_texts
from arabsent.jobs.scoring import Labeller, Models, load_models
from arabsent.labels.matching import standard_names
from arabsent.labels.spellings import CLASSES
from arabsent.tables import (
    Reading,
    Table,
    Upload,
    add_columns,
    collected_notices,
    find_column,
    open_table,
)
from arabsent.tables.notices import tell
from arabsent.tables.reading import OpenTable
from arabsent.tables.sources import SettingAsRead, open_bytes
from arabsent.text.normalizing import has_text

if TYPE_CHECKING:
    from arabsent.jobs.reporting import Report

MAX_BATCH_TEXTS = 100_000
MAX_UPLOAD_ROWS = 1_000_000
MAX_UPLOAD_CHARACTERS = 100_000_000
_PREVIEW_ROWS = 100
# No other thread runs while Python encodes or sweeps one large result, so results stay small.
_SLICE_TEXTS, _SLICE_EXPLAINED = 4096, 256

Cells = dict[str, Any]


@dataclass
class Counts:
    """One model's labels, and why it gave the other rows none, as `why_unjudged` names it."""

    labels: Counter[str] = field(default_factory=Counter)
    unjudged: Counter[str] = field(default_factory=Counter)


@dataclass
class Preview:
    """All that was learnt of a file, up to any error that stopped the reading.

    Attributes
    ----------
    found : dict of str to SettingAsRead
        How it was read, by the names of `Reading`.
    first : Table
        Some rows from its start.
    texts : list of str
        Its first texts, whose explained labels are `results`.
    counts : dict of str to Counts
        For each model, over all of the `rows`.
    """

    found: dict[str, SettingAsRead] = field(default_factory=dict)
    first: Table = field(default_factory=lambda: Table({}))
    texts: list[str] = field(default_factory=list)
    results: list[Cells] = field(default_factory=list)
    rows: int = 0
    counts: dict[str, Counts] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    error: ArabsentError | None = None


class Service:
    """Loaded models, which any number of threads may use at once.

    Attributes
    ----------
    models : dict of str to LoadedModel
    stand_ins : dict of str to LoadedModel
        Those that a report can use, by their role in it.
    """

    def __init__(self, models: Models = SHIPPED_MODELS) -> None:
        self.models = {model.name: model for model in load_models(models)}
        self.stand_ins = _stand_ins(list(self.models.values()))
        self._reporting = threading.Lock()  # One large report takes over a gigabyte.
        self.label(["تجربة"], explain=True)  # Compiles now, rather than in the first request.

    def label(self, texts: list[str], explain: bool = False) -> list[Cells]:
        """For each text, the cells that `arabsent predict` would add."""
        return [cells for part in self.label_in_slices(texts, (), explain) for cells in part]

    def label_in_slices(
        self, texts: list[str], names: Sequence[str], explain: bool, probabilities: bool = False
    ) -> Iterator[list[Cells]]:
        """As `label`, a slice of the texts at a time, by the models with these names or by all."""
        if len(texts) > MAX_BATCH_TEXTS:
            raise ArabsentError(f"Send at most {MAX_BATCH_TEXTS:,} texts in one request.")
        if unknown := [name for name in names if name not in self.models]:
            raise ArabsentError(
                f"There is no model {listed(unknown)}. This server has {listed(self.models)}."
            )
        models = [self.models[name] for name in dict.fromkeys(names or self.models)]
        texts, size = as_texts(texts), _SLICE_EXPLAINED if explain else _SLICE_TEXTS
        for start in range(0, len(texts), size):
            yield _cells(models, texts[start : start + size], explain, probabilities)

    def label_file(self, upload: Upload, reading: Reading, format: str) -> bytes:
        """Every row and column of a file, with its labels."""
        output, bound, labeller = io.BytesIO(), _Bound(), Labeller(list(self.models.values()))
        add_columns(
            upload, output, lambda texts, rows: labeller(texts, bound(rows)), reading, format=format
        )
        return output.getvalue()

    def report(
        self, upload: Upload, reading: Reading, by: str | None, date_order: str | None
    ) -> "Report":
        """The full report on a file."""
        from arabsent.jobs.reporting import build_report

        with self._reporting:
            with open_table(upload, reading) as source:
                table = Table.concat(map(_Bound(), source))
            report = build_report(
                table, reading, by=[by] if by else [], models=self.stand_ins, date_order=date_order
            )
        report.about["source"] = upload.name
        if unused := [
            name for name, own in self.models.items() if own not in self.stand_ins.values()
        ]:
            wording = "The report has no place for the labels of {models}."
            tell(ArabsentWarning(wording, "not_in_report", models=", ".join(unused)))
        return report

    def preview(self, upload: Upload, reading: Reading) -> Preview:
        """Count the labels of a file, and explain its first rows."""
        preview = Preview(counts={name: Counts() for name in self.models})
        with collected_notices() as preview.notices:
            try:
                with open_bytes(upload) as content:
                    preview.found = content.found
                    self._read(OpenTable(content, reading), reading, preview)
            except ArabsentError as error:
                preview.error = error
        return preview

    def _read(self, source: OpenTable, reading: Reading, preview: Preview) -> None:
        preview.first = source.first.slice(0, _PREVIEW_ROWS)
        if not len(source.first):
            cure = settings("header_row") if "header_row" in preview.found else {}
            raise ArabsentError("The file has a header but no rows.", "no_rows", **cure)
        column = find_column(source.first, "text", reading)
        preview.found["text_column"] = SettingAsRead(column)
        with suppress(ArabsentError):  # Only a report needs dates, and it will ask.
            if dates := find_column(source.first, "date", reading, required=False):
                preview.found["date_column"] = SettingAsRead(dates)
        for batch in map(_Bound(), source):
            texts = batch.texts(column)
            preview.rows += len(texts)
            preview.texts += texts[: _PREVIEW_ROWS - len(preview.texts)]
            asked = ask_all(list(self.models.values()), texts, batch)
            for counts, answers in zip(preview.counts.values(), asked, strict=True):
                totals = zip(map(str, answers.classes), answers.counts.tolist(), strict=True)
                counts.labels.update(dict(totals))
                unjudged = [texts[row] for row in np.flatnonzero(~answers.judged)]
                counts.unjudged.update(why_unjudged(unjudged))
        if all(counts.unjudged.total() == preview.rows for counts in preview.counts.values()):
            raise ArabsentError("No row has a text to judge.", "no_texts")
        preview.results = self.label(preview.texts, explain=True)


def why_unjudged(texts: list[str]) -> list[str]:
    """For texts that a model could not judge: "empty", "wordless" or "unknown_language"."""
    return [
        "unknown_language" if has_words else "wordless" if text.strip() else "empty"
        for text, has_words in zip(texts, has_text(texts), strict=True)
    ]


def _cells(
    models: list[LoadedModel], texts: list[str], explain: bool, probabilities: bool
) -> list[Cells]:
    added = Labeller(models, probabilities=probabilities).columns(texts, ask_all(models, texts))
    columns = {
        name: [None if cell != cell else cell for cell in cells.tolist()]  # JSON has no NaN.
        for name, cells in added.items()
    }
    for model in models if explain else ():
        columns[f"{model.name}_explanation"] = _explanations(model, texts, columns[model.name])
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _explanations(model: LoadedModel, texts: list[str], labels: list[Any]) -> list[Any]:
    rows = [row for row, label in enumerate(labels) if label is not None]
    explained = model.explain([texts[row] for row in rows], labels=[labels[row] for row in rows])
    cells: list[Any] = [None] * len(texts)
    for row, words in zip(rows, explained, strict=True):
        cells[row] = [{"word": word, "push": round(push, 3)} for word, push in words]
    return cells


def _stand_ins(models: list[LoadedModel]) -> dict[str, LoadedModel]:
    """For each role, the model of that name, or else the first whose classes are the role's."""
    chosen: dict[str, LoadedModel] = {}
    models = [model for model in models if not model.several_labels]
    for role in CLASSES:
        for model in sorted(models, key=lambda model: model.name != role):
            with suppress(ArabsentError):
                names = standard_names(model.classes, role, model.name)
                if model.name == role or set(names) <= set(CLASSES[role]):
                    chosen.setdefault(role, model)
    return chosen


class _Bound:
    """Passes a file's batches up to the limits. A small upload can unpack to a great deal."""

    rows = characters = 0

    def __call__(self, batch: Table) -> Table:
        self.rows += len(batch)
        self.characters += sum(len("\t".join(batch.texts(name))) for name in batch.names)
        if self.rows > MAX_UPLOAD_ROWS or self.characters > MAX_UPLOAD_CHARACTERS:
            raise ArabsentError(
                "The file has over {rows:,} rows or {characters:,} characters. "
                "Use `arabsent predict`, which takes any size.",
                "upload_too_large",
                rows=MAX_UPLOAD_ROWS,
                characters=MAX_UPLOAD_CHARACTERS,
            )
        return batch
