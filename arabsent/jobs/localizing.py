"""Translating a labelled file into a dialect."""

import logging
import os
from collections import Counter
from pathlib import Path

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.neural import check_transformers
from arabsent.neural.translator import Translator
from arabsent.tables import Table, check_table_output, find_column, read_table, write_table
from arabsent.tables.reading_options import AUTOMATIC, Reading

log = logging.getLogger(__name__)


def localize(
    path: str | os.PathLike[str],
    output: str | os.PathLike[str] | None,
    translator: Translator,
    reading: Reading = AUTOMATIC,
    *,
    drop_flagged: bool = False,
) -> Table:
    """Translate a table's texts in place, write the result and return it.

    Two columns are added: `original`, and `translation_flag`, which is "empty", "copied",
    "looping" or blank. The same call resumes an interrupted one.

    Parameters
    ----------
    path : str or path
    output : str, path or None
        `None` is standard output, and cannot be resumed.
    translator : Translator
    reading : Reading, optional
    drop_flagged : bool, default=False
        Whether to leave out the rows that have a flag.
    """
    check_transformers()
    check_table_output(output, path, translator.model)
    journal = _journal(output, translator.fingerprint())
    table = read_table(path, reading)
    column = find_column(table, "text", reading)

    translations = translator.translate(table.texts(column), journal)
    flags = [translation.flag for translation in translations]
    texts = [translation.text for translation in translations]
    result = Table(table.columns | {column: texts}, table.headings).with_columns(
        {"original": table.columns[column], "translation_flag": flags}
    )
    log.info(_summary(flags, drop_flagged))
    if drop_flagged:
        if flags and all(flags):
            wording = "Every translation failed. Leave out {setting} to see them."
            raise ArabsentError(wording, "no_rows", setting=Setting("drop_flagged"))
        result = result.take([row for row, flag in enumerate(flags) if not flag])
    write_table(result, output)
    if journal:
        journal.unlink(missing_ok=True)
    return result


def _journal(output: str | os.PathLike[str] | None, fingerprint: str) -> Path | None:
    if output is None or output == "-":
        return None
    return Path(f"{output}.{fingerprint}.unfinished")


def _summary(flags: list[str], dropped: bool) -> Notice:
    counts = Counter(filter(None, flags))
    if not counts:
        return Notice(f"Rows translated: {len(flags):,}. None is flagged.")
    found = ", ".join(f"{count:,} {flag}" for flag, count in counts.most_common())
    fate = "They are left out" if dropped else "{setting} leaves them out"
    wording = f"Rows translated: {len(flags):,}. Flagged: {found}. {fate}."
    return Notice(wording, setting=Setting("drop_flagged", True))
