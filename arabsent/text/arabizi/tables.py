"""All that the transliterator knows, as one value that a saved pipeline can carry."""

from functools import cache
from typing import Any

from arabsent import archive
from arabsent.text.arabizi.languages import LanguageModel
from arabsent.text.arabizi.listed import ListedWords
from arabsent.text.arabizi.ranking import ReadingRanker
from arabsent.text.arabizi.spelling import SpellingRules
from arabsent.text.arabizi.vocabulary import Vocabulary
from arabsent.text.characters import CharacterTables, Steps, character_tables

TABLES_FILE = "arabizi.tables"
# Names the behaviour of the code that reads the tables, on which a saved pipeline's output rests.
TABLES_VERSION = 1


class Tables:
    """The stored tables, checked and ready for compiled code."""

    def __init__(self, state: dict[str, Any], characters: CharacterTables) -> None:
        if state["version"] != TABLES_VERSION:
            raise ValueError(f"it needs Arabizi tables {state['version']}; upgrade arabsent")
        self.state = state
        self.characters = characters
        self.languages = LanguageModel.from_state(state["languages"])
        self.listed = ListedWords(state["listed"])
        self.ranking = ReadingRanker.from_state(state["ranking"])
        self.rules = SpellingRules.from_state(state["rules"])
        self.vocabulary = Vocabulary.from_state(state["vocabulary"])
        self.converted_alone: dict[str, str] = {}  # Never saved, nor sent to a worker.

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any], CharacterTables]]:
        # A worker is sent the stored arrays alone, which are a fifth of the size.
        return type(self), (self.state, self.characters)


@cache
def shipped_tables() -> Tables:
    """The tables that come with the package."""
    state = archive.read(archive.data_folder("pretrained") / TABLES_FILE)
    return Tables(state, character_tables(Steps()))
