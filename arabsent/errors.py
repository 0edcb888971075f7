"""The errors that a user can mend. The command line prints them as one line."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


class ArabsentError(ValueError):
    """Bad input. The message names the cause and, where there is one, the cure."""


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


def check_extra(module: str, extra: str) -> None:
    """Say how to install the extra that brings a top-level module, unless it is there."""
    if find_spec(module) is None:
        raise MissingExtraError(
            f"This needs arabsent[{extra}]. In your clone of arabsent, run: "
            f'pip install ".[{extra}]"'
        )


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra."""
    check_extra(module.partition(".")[0], extra)
    return import_module(module)
