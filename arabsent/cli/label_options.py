"""`--map` and `--drop`, for every command that reads labels, and the options of a threshold."""

import functools
import re
from typing import Any

import click

from arabsent.cli.options import Command, Decorator, typed

_COMMA = re.compile("[,،]")


def map_option(purpose: str) -> Decorator:
    """`--map` alone, passed on as the dictionary `mapping`."""
    return click.option(
        "--map",
        "mapping",
        type=typed,
        multiple=True,
        metavar="OLD[,OLD]=NEW",
        callback=_parse_mapping,
        help=f"{purpose}, as in --map 1,2=negative. Repeatable.",
    )


def label_options(command: Command) -> Command:
    """Add the two options, and pass them on as one argument, `rules`."""

    @map_option("Rename or merge labels")
    @click.option(
        "--drop",
        type=typed,
        multiple=True,
        metavar="LABEL",
        help="Leave out a label's rows. Repeatable.",
    )
    @functools.wraps(command)
    def with_rules(mapping: dict[str, str], drop: tuple[str, ...], **arguments: Any) -> Any:
        from arabsent.corpus.labels import LabelRules

        return command(rules=LabelRules(mapping, drop), **arguments)

    return with_rules


def aim_options(command: Command) -> Command:
    """Add `--flag`, `--precision` and `--recall`, and pass them on as one argument, `aim`."""
    share = click.FloatRange(0, 1, min_open=True)

    @click.option(
        "--flag",
        "classes",
        type=typed,
        multiple=True,
        metavar="CLASS[,CLASS]",
        help="The classes to give only above a threshold. Repeatable.",
    )
    @click.option(
        "--precision", type=share, metavar="SHARE", help="The share of flags that must be right."
    )
    @click.option(
        "--recall", type=share, metavar="SHARE", help="The share of those classes' rows to catch."
    )
    @functools.wraps(command)
    def with_aim(classes: tuple[str, ...], precision: Any, recall: Any, **arguments: Any) -> Any:
        names = [name.strip() for given in classes for name in _COMMA.split(given)]
        if not (names or precision or recall):
            return command(aim=None, **arguments)
        from arabsent.jobs.thresholds import Aim

        return command(aim=Aim(names, precision, recall), **arguments)

    return with_aim


def _parse_mapping(_context: Any, _option: Any, rules: tuple[str, ...]) -> dict[str, str]:
    """Read the values of `--map`, as a click callback."""
    mapping: dict[str, str] = {}
    for rule in rules:
        sources: list[str] = []
        # Commas part both the labels of one rule and whole rules: "1,2=bad,5=good".
        for part in _COMMA.split(rule):
            source, equals, target = (piece.strip() for piece in part.partition("="))
            sources.append(source)
            if not source or "=" in target or (equals and not target):
                break
            while equals and sources:
                label = sources.pop()
                if mapping.setdefault(label, target) != target:
                    raise click.BadParameter(f"{label!r} is given two new names.")
        if sources:
            raise click.BadParameter(f"{rule!r} is not of the form OLD=NEW or OLD,OLD=NEW.")
    return mapping
