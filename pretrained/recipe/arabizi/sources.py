"""What the transliterator may learn from: the corpora without their test rows, and our lists."""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from arabsent.text.arabizi.alphabet import HABITS, LETTERS, fold, habits_of
from arabsent.text.characters import Steps, character_tables
from arabsent.text.normalizing import normalize
from pretrained.recipe.arabizi.rules import Pair
from pretrained.recipe.corpora import Corpora

_DIALECT_OF_CORPUS = {
    "levantine": "ajgt arsentd_lev artwitter lhsab oclar shami",
    "gulf": "atsad_saad saudi_banks",
    "egyptian": "astd",
    "maghrebi": "afrisenti_arq afrisenti_ary darija_offensive omcd thsab tsac",
}
_DIALECT_OF_LABEL = {
    "LEV": "levantine", "GLF": "gulf", "GUL": "gulf", "EGY": "egyptian", "MGH": "maghrebi",
    "Levantine": "levantine", "Gulf": "gulf", "Egyptian": "egyptian",
}  # fmt: skip
_OTHER_ARABIC = """
    alakrot aljazeera_deleted aoc arsarcasm_v2 arsas arsen_covid dart elecmorocco2016 elsahar_res1
    elsahar_res2 labr_subset mac mlma_ar mpold naous_dialogues osact4 osact5 sohateful
"""


class Sources:
    """The corpora that the transliterator learns from."""

    def __init__(self, corpora: Corpora) -> None:
        self._tables = corpora.word_tables | {
            name: rows.assign(text=rows.raw)[rows.split != "test"]
            for name, rows in corpora.tables.items()
        }

    def rows(self, name: str) -> pd.DataFrame:
        """A corpus's training rows, as they were published."""
        return self._tables[name]

    def arabic_texts(self) -> Iterator[tuple[str, str | None]]:
        """Distinct texts, each with its dialect if known, cleaned but with hamzas and ة kept."""
        tables = character_tables(Steps(hamza=False, lookalikes=False))
        seen: set[str] = set()
        for texts, dialects in self._arabic_columns():
            for text, dialect in zip(normalize(texts, tables), dialects, strict=True):
                if text not in seen:
                    seen.add(text)
                    yield text, dialect

    def _arabic_columns(self) -> Iterator[tuple[pd.Series, list[str | None]]]:
        for dialect, names in _DIALECT_OF_CORPUS.items():
            for rows in map(self.rows, names.split()):
                yield rows.text, [dialect] * len(rows)
        for rows in map(self.rows, _OTHER_ARABIC.split()):
            yield rows.text, [_DIALECT_OF_LABEL.get(label) for label in rows.label]
        rows = self.rows("sadid_en_lev")
        yield rows.target, ["levantine"] * len(rows)
        yield rows.egyptian, ["egyptian"] * len(rows)

    def haifa_words(self) -> pd.DataFrame:
        """Words with their languages, in sentence order."""
        rows = self.rows("haifa_arabizi_cs")
        return rows[~rows.sen_id.map(is_held_out)]

    def atar_pairs(self) -> list[Pair]:
        """Jordanian words."""
        rows = self.rows("atar")
        return _clean_pairs(rows.source, rows.target, "jordanian")

    def narabizi_pairs(self) -> list[Pair]:
        """Algerian words, each spelling once."""
        rows = self.rows("narabizi_translit")
        rows = rows[rows.lang.str.startswith("ar_")]
        return sorted(set(_clean_pairs(rows.source, rows.target, "maghrebi")))


def is_held_out(sen_id: str) -> bool:
    """Whether a post of haifa_arabizi_cs is in the fifth that is kept for measuring."""
    return zlib.crc32(sen_id.encode()) % 5 == 0


def own_table(name: str) -> list[list[str]]:
    """The rows of one of the recipe's own tables, without the header."""
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def listed_words() -> list[list[str]]:
    """Our list of everyday words: Arabic, dialect or `any`, and spellings, the commonest first."""
    return own_table("words.tsv")


def listed_pairs() -> list[Pair]:
    """The list's single words, each with the first habits of its dialect."""
    pairs = []
    for arabic, dialect, spellings in listed_words():
        habit = HABITS[habits_of(None if dialect == "any" else dialect).argmax()]
        latin = spellings.split()
        pairs += _clean_pairs(latin, [arabic] * len(latin), habit)
    return pairs


def _clean_pairs(latin: Iterable[str], arabic: Iterable[str], habit: str) -> list[Pair]:
    lowered = [word.replace(" ", "") for word in normalize(latin)]
    return [
        Pair(source, target, habit)
        for source, target in zip(lowered, map(fold, arabic), strict=True)
        if re.fullmatch(r"[a-z2-9$']+", source) and re.fullmatch(f"[{LETTERS[1:]}]+", target)
    ]
