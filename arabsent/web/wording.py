"""The pages' own words, in each interface language."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markupsafe import Markup

from arabsent.errors import check_choice

LANGUAGES = ("en", "ar")


@dataclass(frozen=True)
class Wording:
    """Call it with a key of `wording.toml`, and the values for its `{}`."""

    language: str

    def __post_init__(self) -> None:
        check_choice("language", self.language, LANGUAGES)

    def __call__(self, key: str, *values: object) -> Markup:
        return Markup.escape(self._pick(_tables()["phrases"][key])).format(*values)

    def posts(self, count: int) -> Markup:
        """So many posts. The Arabic noun follows the last two digits."""
        form = "round" if count % 100 < 3 else "3_to_10" if count % 100 <= 10 else "11_to_99"
        return self(f"posts_{count if count in (1, 2) else form}", f"{count:,}")

    def label(self, name: object) -> str:
        """A shipped class or an aspect in this language. A user's own class stays as it is."""
        translations = _tables()["labels"].get(str(name))
        return self._pick(translations) if translations else str(name)

    def sentence(self, cause: str | None) -> str | None:
        """The template for an error or a warning with this cause, if there is one."""
        translations = _tables()["causes"].get(cause or "")
        return self._pick(translations) if translations else None

    def option(self, setting: str, value: object) -> str:
        """What a control calls one of its values."""
        translations = _tables()["options"].get(f"{setting}/{value}")
        return self._pick(translations) if translations else str(value)

    def _pick(self, translations: list[str]) -> str:
        return translations[LANGUAGES.index(self.language)]


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    tables: dict[str, dict[str, list[str]]] = {}
    for path in sorted(Path(__file__).parent.glob("*wording.toml")):
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
            tables.setdefault(name, {}).update(table)
    return tables
