"""All that the transliterator knows, as one value that a saved pipeline can carry."""

from functools import cache
from typing import Any

from arabsent import archive
from arabsent.text.arabizi.listed import ListedWords
from arabsent.text.arabizi.spelling import SpellingRules
from arabsent.text.arabizi.vocabulary import Vocabulary

TABLES_FILE = "arabizi.tables"


class Tables:
    """The stored tables, checked and ready for compiled code."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        self.rules = SpellingRules.from_state(state["rules"])
        self.vocabulary = Vocabulary.from_state(state["vocabulary"])
        self.listed = ListedWords(state["listed"])


@cache
def shipped_tables() -> Tables:
    """The tables that come with the package."""
    return Tables(archive.read(archive.data_folder("pretrained") / TABLES_FILE))
