"""What the server does with texts and uploads. Nothing here writes to a disk."""

import io
from dataclasses import dataclass
from typing import Any

from arabsent.archive.shipped import SHIPPED_MODELS
from arabsent.errors import ArabsentError, ArabsentWarning, listed
from arabsent.jobs.scoring import Labeller, Models, Summary, load_models
from arabsent.tables import (
    Reading,
    Table,
    Upload,
    add_columns,
    collected_notices,
    find_column,
    open_table,
)

MAX_BATCH_TEXTS = 100_000
MAX_UPLOAD_ROWS = 1_000_000
MAX_UPLOAD_CHARACTERS = 100_000_000
_PREVIEW_ROWS = 100

Cells = dict[str, Any]


@dataclass(frozen=True)
class Preview:
    """The counts of a whole file, and its first rows with their explanations."""

    column: str
    summary: Summary
    texts: list[str]
    results: list[Cells]
    warnings: list[ArabsentWarning]


class Service:
    """Loaded models, which any number of threads may use at once."""

    def __init__(self, models: Models = SHIPPED_MODELS) -> None:
        self.models = {model.name: model for model in load_models(models)}
        self.label(["تجربة"], explain=True)  # Compiles now, rather than in the first request.

    def label(
        self,
        texts: list[str],
        names: list[str] | None = None,
        explain: bool = False,
        probabilities: bool = False,
    ) -> list[Cells]:
        """For each text, the cells that `arabsent predict` would add."""
        if len(texts) > MAX_BATCH_TEXTS:
            raise ArabsentError(f"Send at most {MAX_BATCH_TEXTS:,} texts in one request.")
        if unknown := [name for name in names or () if name not in self.models]:
            raise ArabsentError(
                f"There is no model {listed(unknown)}. This server has {listed(self.models)}."
            )
        models = {name: self.models[name] for name in names or self.models}
        labeller = Labeller(list(models.values()), probabilities=probabilities)
        columns = {
            name: [None if cell != cell else cell for cell in cells.tolist()]  # JSON has no NaN.
            for name, cells in labeller(texts).items()
        }
        for name, model in models.items():
            if explain:
                columns[f"{name}_explanation"] = [
                    [{"word": word, "push": round(push, 3)} for word, push in words]
                    if label is not None
                    else None
                    for words, label in zip(model.explain(texts), columns[name], strict=True)
                ]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def label_file(self, upload: Upload, reading: Reading) -> tuple[bytes, list[ArabsentWarning]]:
        """Every row and column of a file with its labels, as CSV, and the warnings about it."""
        output, labeller = io.BytesIO(), _BoundedLabeller(list(self.models.values()))
        with collected_notices() as notes:
            add_columns(upload, output, labeller, reading, format="csv")
        return output.getvalue(), [note for note in notes if isinstance(note, ArabsentWarning)]

    def preview(self, upload: Upload, reading: Reading) -> Preview:
        """Count the labels of a file, and explain its first rows."""
        labeller = _BoundedLabeller(list(self.models.values()))
        with collected_notices() as notes, open_table(upload, reading) as source:
            column = find_column(source.first, "text", reading)
            texts = source.first.slice(0, _PREVIEW_ROWS).texts(column)
            for batch in source:
                labeller(batch.texts(column), batch)
        warnings = [note for note in notes if isinstance(note, ArabsentWarning)]
        return Preview(column, labeller.summary, texts, self.label(texts, explain=True), warnings)


class _BoundedLabeller(Labeller):
    """A small upload can unpack to a great deal, and its answer is held in memory."""

    characters = 0

    def __call__(self, texts: list[str], batch: Table | None = None) -> dict[str, Any]:
        if batch is not None:
            self.characters += sum(len("\t".join(batch.texts(name))) for name in batch.names)
        if (
            self.summary.rows + len(texts) > MAX_UPLOAD_ROWS
            or self.characters > MAX_UPLOAD_CHARACTERS
        ):
            raise ArabsentError(
                "The file has over {rows:,} rows or {characters:,} characters. "
                "Use `arabsent predict`, which takes any size.",
                "upload_too_large",
                rows=MAX_UPLOAD_ROWS,
                characters=MAX_UPLOAD_CHARACTERS,
            )
        return super().__call__(texts, batch)
