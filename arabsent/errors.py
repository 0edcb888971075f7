"""The errors that a user can mend, and the warnings that a user should read.

Both carry their facts as data, so that each caller can put them in its own terms: Python names a
parameter, the command line a flag, and the live page a control in the page's language.
"""

import platform
from collections.abc import Callable, Collection, Iterable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NamedTuple, Self


class Setting(NamedTuple):
    """A Python parameter that mends a fault, and the value to give it if only one will do."""

    name: str
    value: Any = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


def settings(*names: str) -> dict[str, Any]:
    """The facts for a sentence that names these parameters, each in a field of its own name."""
    return {name: Setting(name) for name in names}


class Notice(Exception):
    """A sentence for the user, with the data behind it.

    `wording` is a `str.format` template over `facts` and `choices`, or plain text if there are
    neither. A fact may be a `Setting`, or another notice. Users' own text must come in as a fact.

    Attributes
    ----------
    cause : str or None
        A stable name for what went wrong, such as "text_column_in_doubt".
    setting : str or None
        The parameter that mends it.
    choices : tuple
        The values that the parameter could take.
    facts : dict
        Whatever else the sentence tells, such as a line's number.
    """

    def __init__(
        self, wording: str, cause: str | None = None, /, choices: Iterable[Any] = (), **facts: Any
    ) -> None:
        self.wording, self.cause, self.choices, self.facts = wording, cause, tuple(choices), facts
        super().__init__(self.worded(str))

    @property
    def setting(self) -> str | None:
        """The first parameter that the sentence names."""
        return next((fact.name for fact in self.facts.values() if isinstance(fact, Setting)), None)

    def within(self, place: object) -> Self:
        """The same notice, after the name of the file or the like that it is about."""
        facts = self.facts | {"place": place, "notice": self}
        return type(self)("{place}: {notice}", self.cause, self.choices, **facts)

    def to_dict(self) -> dict[str, Any]:
        """The sentence and its data, ready for JSON."""
        facts = {
            name: fact if isinstance(fact, int | float) else str(fact)
            for name, fact in self.facts.items()
            if not isinstance(fact, Setting | Notice)
        }
        return {
            "message": str(self),
            "cause": self.cause,
            "setting": self.setting,
            "choices": list(map(str, self.choices)),
            "facts": facts,
        }

    def worded(self, name_setting: Callable[[Setting], str]) -> str:
        """The sentence, with each setting as `name_setting` calls it."""
        if not (self.facts or self.choices):
            return self.wording

        def shown(fact: Any) -> Any:
            if isinstance(fact, Notice | Remark):
                return fact.worded(name_setting)
            return name_setting(fact) if isinstance(fact, Setting) else fact

        facts = {name: shown(fact) for name, fact in self.facts.items()}
        return self.wording.format(choices=listed(self.choices, most=30), **facts)


class ArabsentError(Notice, ValueError):
    """Bad input. The message names the cause and, where there is one, the cure.

    The same is there as data: `cause` is a stable name for the fault, `setting` is the parameter
    that mends it, and `choices` are the values that the parameter could take.
    """


class ArabsentWarning(Notice, UserWarning):
    """The work went on, but the user should know something about it."""


class Remark(str):
    """A notice where a string is due, as among a result's notes. It keeps its data."""

    notice: Notice

    def __new__(cls, notice: Notice) -> Self:
        remark = super().__new__(cls, notice)
        remark.notice = notice
        return remark

    def worded(self, name_setting: Callable[[Setting], str]) -> str:
        """As `Notice.worded`."""
        return self.notice.worded(name_setting)


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


def listed(names: Iterable[Any], most: int = 20) -> str:
    """Names for a message, quoted and on one line."""
    quoted = [f'"{" ".join(str(name).split())[:60]}"' for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" * (len(quoted) > most))


def first_line(message: object) -> str:
    """As much of a library's error or warning as one of ours has room for."""
    return str(message).strip().partition("\n")[0]


def check_choice(setting: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that a parameter does not take."""
    if value not in choices:
        raise ArabsentError(
            "{setting} cannot be {value!r}. Choose from {choices}.",
            "unknown_choice",
            choices,
            setting=Setting(setting),
            value=value,
        )


def check_extra(module: str, extra: str) -> None:
    """Say how to install the extra that brings a top-level module, unless it is there."""
    if find_spec(module) is not None:
        return
    if module == "torch" and (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        raise MissingExtraError("This needs torch 2.6, which does not exist for an Intel Mac.")
    raise MissingExtraError(
        f'This needs arabsent[{extra}]. In your clone of arabsent, run: pip install ".[{extra}]"'
    )


def check_gensim() -> None:
    """Say why gensim, which the core installs wherever it has a wheel, is not there."""
    if find_spec("gensim") is None:
        raise MissingExtraError(
            "This needs gensim, which arabsent installs only up to Python 3.13. "
            "Use such a Python, or run: pip install gensim"
        )


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra."""
    check_extra(module.partition(".")[0], extra)
    return import_module(module)
