"""The options that choose a pipeline, shared by `train` and `benchmark`."""

import re
from typing import Any

import click

from arabsent.cli.options import Decorator, together, typed
from arabsent.pipelines import names
from arabsent.pipelines.spec import check_bert

_KNOWLEDGE: dict[str, bool | str] = {"all": True, "vectors": "vectors", "none": False}


def pipeline_options(*, multiple: bool = False) -> Decorator:
    """Add the options of `build_pipeline`. With `multiple`, each choice may be given again."""
    again = " Repeat it to compare several." if multiple else ""

    def collect(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
        check_bert(values)
        return values if multiple else _as_one(option, values)

    def choice(*flags: str, help: str, **settings: Any) -> Decorator:
        # Always repeatable, since click would otherwise keep the last of two without a word.
        # Eager, so that a missing extra is named before a missing file.
        settings |= {"multiple": True, "is_eager": True, "callback": collect}
        return click.option(*flags, help=help + again, **settings)

    return together(
        choice(
            "-c",
            "--classifier",
            metavar="NAME",
            help=f"default, majority, rules, bert[:MODEL], {', '.join(names.CLASSIFIERS)}; a vote "
            f"such as hard:lr+rf+nb or soft:lr+sgd; or a preset: {', '.join(names.PRESETS)}.",
        ),
        choice(
            "-f",
            "--features",
            metavar="A[+B...]",
            help="bow[:N], tfidf[:N] (word 1- to N-grams), chars, lexicon, word2vec[:cbow], "
            "fasttext[:cbow], vectors[:FILE], bert[:MODEL]. tfidf+chars unless given.",
        ),
        choice(
            "--preprocess",
            metavar="A[+B...]",
            help=f"Steps before the features: {', '.join(names.STEPS)}.",
        ),
        choice(
            "--imbalance",
            type=click.Choice(names.IMBALANCE),
            help="How to treat classes of unequal size. Class weights unless given.",
        ),
        click.option(
            "--tune", is_flag=True, help="Choose the classifier's settings by cross-validation."
        ),
        click.option(
            "--category-column",
            "categories",
            type=typed,
            metavar="NAME",
            multiple=True,
            help="A categorical column that is read beside the text. Repeatable.",
        ),
        click.option(
            "--ordered",
            type=typed,
            is_flag=False,
            flag_value="",
            metavar="[LOW,...,HIGH]",
            callback=_parse_order,
            help="The labels are ratings. If they are not numbers, list them from the lowest.",
        ),
        click.option(
            "--trust-pickle",
            is_flag=True,
            help="Let vectors:FILE be a gensim pickle, such as AraVec's. A pickle can run code.",
        ),
        click.option(
            "--knowledge",
            type=click.Choice(list(_KNOWLEDGE)),
            default="all",
            show_default=True,
            callback=lambda _context, _option, value: _KNOWLEDGE[value],
            help="How much of the shipped knowledge the default classifier starts from.",
        ),
    )


def _parse_order(_context: Any, _option: Any, value: str | None) -> bool | list[str]:
    if not value:
        return value is not None
    if len(labels := [label.strip() for label in re.split("[,،]", value)]) < 2:
        raise click.BadParameter(
            f"{value!r} is no list of labels such as low,medium,high. If the labels are numbers, "
            "put --ordered after the file."
        )
    return labels


def _as_one(option: click.Parameter, values: tuple[str, ...]) -> str | None:
    if option.name in ("features", "preprocess"):
        return "+".join(values)
    if len(values) > 1:
        raise click.BadParameter("give it once. `arabsent benchmark` compares several.")
    return values[0] if values else None
