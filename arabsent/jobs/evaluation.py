"""Testing trained models on labelled texts."""

import logging
import os
import time
from dataclasses import replace
from typing import Any

import numpy as np

from arabsent.archive.shipped import SHIPPED_MODELS
from arabsent.asking import Answers, LoadedModel
from arabsent.corpus.fetching import Folder
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.corpus.loading import DatasetSource, load_datasets
from arabsent.errors import ArabsentError, Notice, Remark, Setting
from arabsent.inputs import one_or_several
from arabsent.jobs.result_rows import missed_rows
from arabsent.labels.matching import match_classes
from arabsent.metrics.display import figure
from arabsent.tables import AUTOMATIC, FilePath, Reading, Table, check_table_output, write_table
from arabsent.validation.comparing import with_paired_tests
from arabsent.validation.exposure import Exposure, uses_knowledge
from arabsent.validation.predictions import Predictions
from arabsent.validation.results import (
    KNOWLEDGE_ON,
    KNOWLEDGE_SAW_TEST_ROWS,
    KNOWLEDGE_SAW_TRAINING_ROWS,
    Result,
)

logger = logging.getLogger(__name__)


def evaluate(
    source: DatasetSource,
    models: Any = "sentiment",
    *,
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    all_rows: bool = False,
    all_classes: bool = False,
    errors: FilePath | None = None,
    data_dir: Folder = None,
) -> list[Result]:
    """Score trained models against the labels of a file, all on the same rows.

    Parameters
    ----------
    source : path, catalogue name or Dataset
    models : model or list of models
        Each the name of a ready model, the path of a saved one, or a fitted classifier.
    reading : Reading
        Overrides for what is otherwise found out from the file.
    rules : LabelRules
        Labels to map and to drop. The mapping also applies to a class that no label stands for.
    all_rows : bool, default=False
        Also score the training rows of a frozen split, and rows that the shipped knowledge saw.
    all_classes : bool, default=False
        Let a model answer with classes that no row has. Such answers are mistakes.
    errors : path, optional
        A table to write, of the rows that each model missed, the surest mistake first.
    data_dir : path, optional
        A folder that holds the catalogue's files.

    Returns
    -------
    list of Result
        One for each model.
    """
    models = one_or_several(models)
    if errors is not None:
        check_table_output(errors, *paths_among(source, *models))
    loaded = [m if isinstance(m, LoadedModel) else LoadedModel(m, plain=True) for m in models]
    if len(several := {model.several_labels for model in loaded}) > 1:
        raise ArabsentError("Models with one label a text and with several cannot be compared.")
    if reading.several_labels not in (None, *several):
        wording = "The model decides whether a text has several labels, so leave {setting} out."
        raise ArabsentError(wording, "settings_clash", setting=Setting("several_labels"))
    reading = replace(reading, several_labels=any(several))
    classes = [name for model in loaded for name in model.classes]
    columns = list(dict.fromkeys(name for model in loaded for name in model.category_columns))
    (dataset,) = load_datasets([source], reading, columns, data_dir)
    dataset = replace(dataset, several=any(several))
    rules.check(dataset.classes + classes)
    dataset = dataset.relabelled(rules)
    matches = [match_classes(dataset.classes, m.classes, m.name, rules.mapping) for m in loaded]
    if len(matches) > 1:
        matches = [match.named_by_labels() for match in matches]

    knowing = [model.name in SHIPPED_MODELS or uses_knowledge(model.estimator) for model in loaded]
    exposure = Exposure.of(dataset.texts, any(knowing))
    knowledge = KNOWLEDGE_SAW_TRAINING_ROWS if exposure.is_known_corpus else KNOWLEDGE_ON
    protocol, notes = "all rows", []
    if dataset.is_test is not None and not all_rows:
        exposure, dataset = Exposure(exposure.seen[dataset.is_test]), dataset.test_rows()
        protocol = "frozen split"
        notes.append(_note("Only the frozen split's test rows are scored; {all} scores every row."))

    table = Table(dict(zip(columns, dataset.categories, strict=True)))
    timed = [_timed_answers(model, dataset.texts, table) for model in loaded]
    counts = np.all([answers.judged for answers, _ in timed], axis=0)
    if not counts.any():
        raise ArabsentError(f"No row of {dataset.name} is left that has a text to judge.")
    if not counts.all():  # `predict` gives them no answer to score.
        notes.append(
            f"Rows left out for having no text that a model can judge: {(~counts).sum():,}."
        )

    # A trained model cannot forget, so the seen rows go however many they are, if any others stay.
    seen = Exposure(exposure.seen[counts])
    if seen.seen.all() or (all_rows and seen.seen.any()):
        notes.append(f"{seen.cause}.")
        knowledge = KNOWLEDGE_SAW_TEST_ROWS
    elif seen.seen.any():
        notes.append(_note(seen.cause + ", so those are left out of the score; {all} keeps them."))
        counts &= ~exposure.seen

    results = []
    for model, match, knows, (answers, speed) in zip(loaded, matches, knowing, timed, strict=True):
        run = Predictions(dataset, answers, match, np.zeros(len(dataset), dtype=int)).take(counts)
        run, own_notes = _with_classes(run, all_classes)
        result = Result(dataset.name, model.name, protocol, run.scores(), predictions=(run,))
        result = replace(result, texts_per_second=speed, notes=(*notes, *own_notes))
        results.append(replace(result, knowledge=knowledge if knows else ""))
    if errors is not None:
        write_table(missed := missed_rows(results), errors)
        logger.info(f"Wrote {len(missed):,} missed rows to {errors}.")
    return with_paired_tests(results)


def paths_among(*given: Any) -> list[FilePath]:
    """The arguments that name files, and are not datasets or models in memory."""
    return [each for each in given if isinstance(each, str | os.PathLike)]


def _note(wording: str) -> str:
    return Remark(Notice(wording, all=Setting("all_rows", True)))


def _timed_answers(model: LoadedModel, texts: list[str], table: Table) -> tuple[Answers, float]:
    """A model's answers, and how many texts a second it gave them for."""
    model.ask(texts[:1], table.slice(0, 1))  # A first call loads compiled code.
    started = time.perf_counter()
    return model.ask(texts, table), len(texts) / (time.perf_counter() - started)


def _with_classes(run: Predictions, all_classes: bool) -> tuple[Predictions, list[str]]:
    """The predictions among the classes that the model may answer with, and the notes on that."""
    given, unbound = run.given, replace(run, match=run.match.with_spare_classes())
    # A rating that no row has is still a near miss or a far one, and a threshold is not overruled.
    if all_classes or given.probabilities is None or given.ratings is not None or given.is_firm:
        run = unbound
    notes = run.match.notes
    if run.match.sets_aside:
        free = unbound.scores()
        notice = Notice(
            "With all its classes ({setting}), macro-F1 is {macro_f1} and accuracy {accuracy}.",
            setting=Setting("all_classes", True),
            macro_f1=figure(free.macro_f1),
            accuracy=figure(free.accuracy),
        )
        notes.append(Remark(notice))
    return run, notes
