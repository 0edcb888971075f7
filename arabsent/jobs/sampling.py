"""Pick the rows of a file to label next."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from arabsent.asking import LoadedModel
from arabsent.corpus.cleaning import KEPT, NON_ARABIC, RETWEET, SHORT, Cleaner
from arabsent.corpus.sampling import Picks, at_random, by_lexicon, by_uncertainty
from arabsent.corpus.search_terms import read_search_terms
from arabsent.errors import ArabsentError, Setting, check_choice
from arabsent.inputs import one_or_several
from arabsent.lexicon import Lexicon
from arabsent.tables import (
    AUTOMATIC,
    FilePath,
    Reading,
    Table,
    check_table_output,
    find_column,
    read_table,
    write_table,
)
from arabsent.tables.names import name_words

log = logging.getLogger(__name__)

METHODS = ("uncertainty", "lexicon", "random")
SHIPPED_LISTS = ("sentiment", "abusive")
_LABEL_NAMES = {name_words(name) for name in ("label", "annotation", "تصنيف")}


def sample_file(
    file: FilePath,
    output: FilePath | None = None,
    reading: Reading = AUTOMATIC,
    *,
    size: int = 100,
    method: str | None = None,
    model: Any = None,
    lexicon: FilePath | None = None,
    exclude: Sequence[FilePath] = (),
    any_language: bool = False,
    seed: int = 0,
) -> Table:
    """Pick the rows most worth labelling, best first, with all their columns.

    Empty rows, copies, rows in other languages and rows that have a label are never picked.

    Parameters
    ----------
    file : path
    output : path, optional
        Where to write them too; "-" is standard output.
    reading : Reading
    size : int
    method : {"uncertainty", "lexicon", "random"}, optional
        By default "lexicon" if one is given, and otherwise "uncertainty".
    model : str, path or fitted classifier, default="sentiment"
        Whose uncertainty counts.
    lexicon : "sentiment", "abusive" or path, default="sentiment"
        The terms to look for: a shipped list, or a file with a term on each line.
    exclude : list of paths
        Files whose texts are not to be picked again, such as earlier samples.
    any_language : bool
        Whether rows that are not Arabic may be picked.
    seed : int
    """
    exclude = one_or_several(exclude)
    check_table_output(output, file, model, lexicon, *exclude)
    pick = _picker(method, model, lexicon)
    table = read_table(file, reading)
    texts = table.texts(find_column(table, "text", reading))

    # A model is least sure of what it cannot read, so unfiltered, junk would fill the sample.
    cleaner = Cleaner(keep=[RETWEET, SHORT, *[NON_ARABIC] * any_language])
    for path in exclude:
        cleaner.remember(_texts_of(path, reading))
    labels = _labels(table, reading)
    cleaner.remember([text for text, label in zip(texts, labels, strict=True) if label])
    reasons = cleaner.reasons(texts)
    open_rows = [row for row, reason in enumerate(reasons) if reason == KEPT]
    if skipped := [
        f"{why} {cleaner.counts[why]:,}" for why in cleaner.checks if cleaner.counts[why]
    ]:
        note = ", ".join(skipped).replace("duplicate", "duplicate or already labelled")
        log.info(f"Rows passed over: {note}.")

    picks = pick([texts[row] for row in open_rows], size, seed=seed)
    chosen = table.take([open_rows[place] for place in picks.rows]).with_columns(picks.evidence)
    if output is not None:
        write_table(chosen, output)
    shortfall = " No more qualify." if len(chosen) < size else ""
    log.info(f"Picked {len(chosen):,} of {len(table):,} rows.{shortfall}")
    return chosen


def _picker(method: str | None, model: Any, lexicon: FilePath | None) -> Callable[..., Picks]:
    method = method or ("uncertainty" if lexicon is None else "lexicon")
    check_choice("method", method, METHODS)
    for name, value, needs in (("model", model, "uncertainty"), ("lexicon", lexicon, "lexicon")):
        if value is not None and method != needs:
            raise ArabsentError(
                "{setting} is for picking by {needs}, not by {method}.",
                "settings_clash",
                setting=Setting(name),
                needs=needs,
                method=method,
            )
    if method == "random":
        return at_random
    if method == "uncertainty":
        loaded = LoadedModel("sentiment" if model is None else model, plain=True)
        return partial(by_uncertainty, model=loaded)
    if lexicon is None or lexicon in SHIPPED_LISTS:
        return partial(by_lexicon, lexicon=Lexicon(), abuse=lexicon == "abusive")
    if not Path(lexicon).is_file():
        raise ArabsentError(
            "{setting} is {choices} or a file, not {value}.",
            "unknown_choice",
            SHIPPED_LISTS,
            setting=Setting("lexicon"),
            value=lexicon,
        )
    return partial(by_lexicon, lexicon=read_search_terms(lexicon))


def _texts_of(path: FilePath, reading: Reading) -> list[str]:
    """An earlier sample has the pool's columns, but its format may differ."""
    table = read_table(path)
    named = reading.text_column if reading.text_column in table.names else None
    try:
        return table.texts(find_column(table, "text", Reading(text_column=named)))
    except ArabsentError as error:
        raise error.within(path) from None


def _labels(table: Table, reading: Reading) -> list[str]:
    """The labels given so far. Unless it is named, only a partly filled `label` is taken."""
    if reading.label_column is not None:
        return list(map(str.strip, table.texts(find_column(table, "label", reading))))
    for name in table.names:
        if name_words(name) in _LABEL_NAMES:
            labels = list(map(str.strip, table.texts(name)))
            if not all(labels):
                return labels
    return [""] * len(table)
