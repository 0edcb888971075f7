"""Fine-tuning and scoring a translator on a table of parallel texts."""

import logging
import os
from typing import Any

from arabsent.errors import ArabsentError, Setting
from arabsent.neural import check_transformers
from arabsent.neural.flags import mostly_arabic
from arabsent.neural.languages import direction_between, in_arabic_script, known_language
from arabsent.neural.scores import TranslationScores
from arabsent.neural.translator import FineTuning, Translator
from arabsent.tables import Table, named_column, read_table
from arabsent.tables.cells import kind, repeats
from arabsent.tables.columns import SAMPLE_ROWS
from arabsent.tables.reading_options import AUTOMATIC, Reading

log = logging.getLogger(__name__)

_SIDES = Setting("source_column"), Setting("target_column")


def train_translator(
    path: str | os.PathLike[str],
    output: str | os.PathLike[str],
    translator: Translator,
    reading: Reading = AUTOMATIC,
    *,
    source_column: str | None = None,
    target_column: str | None = None,
    **settings: Any,
) -> FineTuning:
    """Fine-tune on a file's pairs into the folder `output`. `settings` go to `fine_tune`."""
    sources, targets = _read_pairs(path, translator, reading, source_column, target_column)
    result = translator.fine_tune(sources, targets, output, **settings)
    log.info(
        f"Wrote {output}, with the weights of step {result.best_step:,} of "
        f"{result.history[-1]['step']:,}. On the held-out pairs:"
    )
    return result


def score_translator(
    path: str | os.PathLike[str],
    translator: Translator,
    reading: Reading = AUTOMATIC,
    *,
    source_column: str | None = None,
    target_column: str | None = None,
) -> TranslationScores:
    """Score a translator on every pair of a file."""
    return translator.evaluate(
        *_read_pairs(path, translator, reading, source_column, target_column)
    )


def _read_pairs(
    path: str | os.PathLike[str], translator: Translator, reading: Reading, *chosen: str | None
) -> list[list[str]]:
    check_transformers()
    languages = direction_between(translator.source, translator.target)
    table = read_table(path, reading)
    columns = [
        named_column(table, name, setting) if name else _column_in(language, table, setting)
        for language, name, setting in zip(languages, chosen, _SIDES, strict=True)
    ]
    if columns[0] == columns[1]:
        raise ArabsentError(
            '"{name}" cannot be both sides. Give {source} and {target}.',
            "sides_in_doubt",
            table.names,
            name=columns[0],
            source=_SIDES[0],
            target=_SIDES[1],
        )
    log.info(f'Taking {languages[0]} from "{columns[0]}" and {languages[1]} from "{columns[1]}".')
    return [table.texts(column) for column in columns]


def _column_in(language: str, table: Table, setting: Setting) -> str:
    """The column named after a language, or else the only one of texts in its script."""
    found = [name for name in table.names if (known_language(name) or name) == language]
    if not found:
        found = [name for name in table.names if _could_be_in(language, name, table)]
        # Scripts tell the sides apart, so one table serves both directions.
        found = [name for name in found if name.strip().lower() in ("source", "target")] or found
    if len(found) != 1:
        raise ArabsentError(
            "Cannot tell which column is in {language}. Choose one of {choices} with {setting}.",
            "sides_in_doubt",
            found or table.names,
            language=language,
            setting=setting,
        )
    return found[0]


def _could_be_in(language: str, name: str, table: Table) -> bool:
    texts = table.slice(0, SAMPLE_ROWS).texts(name)
    if known_language(name) or repeats(texts) or "phrase" not in map(kind, texts):
        return False
    return mostly_arabic(" ".join(texts)) == in_arabic_script(language)
