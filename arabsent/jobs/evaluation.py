"""Testing trained models on labelled texts."""

import os
import time
from dataclasses import replace
from typing import Any

from arabsent.archive.shipped import SHIPPED_MODELS
from arabsent.corpus.dataset import Dataset
from arabsent.corpus.exposure import Exposure, uses_knowledge
from arabsent.corpus.fetching import Folder
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.corpus.loading import Source, load_datasets
from arabsent.corpus.matching import Match, match_classes
from arabsent.errors import ArabsentError
from arabsent.features.categories import category_columns, with_categories
from arabsent.inputs import one_or_several
from arabsent.jobs.results import (
    KNOWLEDGE_ON,
    KNOWLEDGE_SAW_TEST_ROWS,
    KNOWLEDGE_SAW_TRAINING_ROWS,
    Result,
)
from arabsent.metrics.answers import Answers, class_names
from arabsent.metrics.display import figure
from arabsent.pipelines.persistence import load
from arabsent.tables import AUTOMATIC, Reading
from arabsent.text.normalizing import has_text


def evaluate(
    source: Source,
    models: Any = "sentiment",
    *,
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    all_rows: bool = False,
    all_classes: bool = False,
    data_dir: Folder = None,
) -> list[Result]:
    """Score trained models against the labels of a file, all on the same rows.

    Parameters
    ----------
    source : path, catalogue name or Dataset
    models : model or list of models
        Each the name of a shipped model, the path of a saved one, or a fitted classifier.
    reading : Reading
        Overrides for what is otherwise found out from the file.
    rules : LabelRules
        Labels to map and to drop. The mapping also applies to a class that no label stands for.
    all_rows : bool, default=False
        Also score the training rows of a frozen split, and rows that the shipped knowledge saw.
    all_classes : bool, default=False
        Let a model answer with classes that no row has. Such answers are mistakes.
    data_dir : path, optional
        A folder that holds the catalogue's files.

    Returns
    -------
    list of Result
        One for each model.
    """
    models = one_or_several(models)
    names = [_name(model) for model in models]
    fitted = [_classifier(model) for model in models]
    columns = list(dict.fromkeys(name for model in fitted for name in category_columns(model)))
    (dataset,) = load_datasets([source], reading, columns, data_dir)
    rules.check(dataset.classes + [name for model in fitted for name in class_names(model)])
    dataset = dataset.relabelled(rules)
    matches = [
        match_classes(dataset.classes, class_names(model), f"-m {name}", rules)
        for name, model in zip(names, fitted, strict=True)
    ]
    if len(matches) > 1:
        matches = [match.named_by_labels() for match in matches]

    knowing = [
        name in SHIPPED_MODELS or uses_knowledge(model)
        for name, model in zip(names, fitted, strict=True)
    ]
    protocol = "all rows" if all_rows or dataset.is_test is None else "frozen split"
    dataset, notes, knowledge = _rows_to_score(dataset, all_rows, any(knowing))
    results = []
    for name, model, match, knows in zip(names, fitted, matches, knowing, strict=True):
        result = Result(dataset.name, name, protocol, notes=tuple(notes))
        cells = [dataset.categories[columns.index(column)] for column in category_columns(model)]
        result = _test(model, replace(dataset, categories=cells), match, all_classes, result)
        results.append(replace(result, knowledge=knowledge) if knows else result)
    return results


def _name(model: Any) -> str:
    return os.fspath(model) if isinstance(model, str | os.PathLike) else type(model).__name__


def _classifier(model: Any) -> Any:
    fitted = load(model) if isinstance(model, str | os.PathLike) else model
    if not hasattr(fitted, "classes_"):
        raise ArabsentError(f"{_name(model)} is not a trained classifier.")
    return fitted


def _rows_to_score(dataset: Dataset, all_rows: bool, guard: bool) -> tuple[Dataset, list[str], str]:
    """The rows that count, notes on the rest, and what the shipped knowledge saw."""
    notes = []
    exposure = Exposure.of(dataset.texts, guard)
    knowledge = KNOWLEDGE_SAW_TRAINING_ROWS if exposure.is_known_corpus else KNOWLEDGE_ON
    counts = has_text(dataset.texts)  # `predict` gives the others no answer to score.
    if not counts.all():
        notes.append(f"Rows left out for having no text to judge: {(~counts).sum():,}.")
    if dataset.is_test is not None and not all_rows:
        counts &= dataset.is_test
        notes.append("Only the frozen split's test rows are scored; --all-rows scores every row.")
    if not counts.any():
        raise ArabsentError(f"No row of {dataset.name} is left that has a text to judge.")

    dataset, exposure = dataset.take(counts), Exposure(exposure.seen[counts])
    if not exposure.seen.any():
        return dataset, notes, knowledge
    # A trained model cannot forget, so the seen rows go however many they are, if any others stay.
    if all_rows or exposure.seen.all():
        return dataset, [*notes, f"{exposure.cause}."], KNOWLEDGE_SAW_TEST_ROWS
    notes.append(f"{exposure.cause}, so those are left out of the score; --all-rows keeps them.")
    return dataset.take(~exposure.seen), notes, knowledge


def _test(model: Any, dataset: Dataset, match: Match, all_classes: bool, result: Result) -> Result:
    Answers.of(model, with_categories(dataset.texts[:1], [c[:1] for c in dataset.categories]))
    started = time.perf_counter()  # Only now, since a first call loads compiled code.
    answers = Answers.of(model, with_categories(dataset.texts, dataset.categories))
    speed = len(dataset) / (time.perf_counter() - started)

    if all_classes or not answers.graded:
        match = match.with_spare_classes()
    notes = [*result.notes, *match.notes]
    if match.sets_aside:
        free = match.with_spare_classes().score(dataset.labels, answers)
        notes.append(
            f"With all its classes (--all-classes), macro-F1 is {figure(free.macro_f1)} and "
            f"accuracy {figure(free.accuracy)}."
        )
    scores = match.score(dataset.labels, answers)
    return replace(result, scores=scores, texts_per_second=speed, notes=tuple(notes))
