"""Clean a file of collected texts."""

from contextlib import ExitStack
from pathlib import Path

from arabsent.corpus.cleaning import KEPT, Cleaner
from arabsent.errors import ArabsentError
from arabsent.tables import (
    AUTOMATIC,
    FilePath,
    Reading,
    check_table_output,
    find_column,
    open_table,
    table_writer,
)
from arabsent.tables.writing import stream_format


def clean_file(
    file: FilePath,
    output: FilePath | None = None,
    reading: Reading = AUTOMATIC,
    *,
    cleaner: Cleaner | None = None,
    dropped: FilePath | None = None,
) -> dict[str, int]:
    """Copy the rows that are worth labelling, unchanged and in order.

    Parameters
    ----------
    file : path
    output : path, optional
        By default, standard output.
    reading : Reading
    cleaner : Cleaner, optional
        What to drop. Give several files the same one to drop the duplicates between them.
    dropped : path, optional
        Where to write the other rows, with the column `reason` added.

    Returns
    -------
    dict
        The number of rows "read", of those dropped for each reason, and of those "kept".
    """
    check_table_output(output, file)
    check_table_output(dropped, file)
    if dropped is not None and Path(dropped).resolve() == Path(output or "-").resolve():
        raise ArabsentError("The kept and the dropped rows need different files.", "outputs_clash")
    cleaner = cleaner or Cleaner()
    before = cleaner.counts.copy()
    with open_table(file, reading) as source, ExitStack() as stack:
        text_column = find_column(source.first, "text", reading)
        write_kept = stack.enter_context(table_writer(output, stream_format(source.format)))
        if dropped is not None:
            write_dropped = stack.enter_context(table_writer(dropped))
            [reason_column] = source.first.free_names(["reason"])
        for batch in source:
            reasons = cleaner.reasons(batch.texts(text_column))
            write_kept(batch.take([row for row, why in enumerate(reasons) if why == KEPT]))
            if dropped is not None:
                rows = [row for row, why in enumerate(reasons) if why != KEPT]
                why = {reason_column: [reasons[row] for row in rows]}
                write_dropped(batch.take(rows).with_columns(why))
    counts = cleaner.counts - before
    by_reason = {reason: counts[reason] for reason in cleaner.checks}
    return {"read": counts.total(), **by_reason, "kept": counts[KEPT]}
