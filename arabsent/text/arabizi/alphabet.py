"""Letters as small numbers, and the dialects whose writers spell them differently."""

import numpy as np

from arabsent.errors import check_choice
from arabsent.word_lists import letter_changes

# Letter 0 is the edge of a word. The 32 of them fit the bits of one integer.
LETTERS = "\nابتثجحخدذرزسشصضطظعغفقكلمنهويءؤئ"
EDGE = 0
ALEF, TA, AIN, QAF, HA, WAW, YA, HAMZA = map(LETTERS.index, "اتعقهويء")
LONGEST_WORD = 24

DIALECTS = ("levantine", "gulf", "egyptian", "maghrebi")
# Lebanon writes 8 for غ and Jordan writes it for ق, so Levantine has two sets of habits.
HABITS = ("lebanese", "jordanian", "gulf", "egyptian", "maghrebi")
DIALECT_OF_HABIT = np.array([0, 0, 1, 2, 3])

_FOLDS = str.maketrans(dict(letter_changes("arabizi")))
_NUMBERS = np.zeros(0x700, dtype=np.uint8)
_NUMBERS[[ord(letter) for letter in LETTERS]] = np.arange(len(LETTERS))


def fold(word: str) -> str:
    """Merge the letters that writers confuse, and those borrowed for foreign sounds."""
    return word.translate(_FOLDS)


def numbered(words: list[str]) -> np.ndarray:
    """Folded words as rows of letter numbers, each padded with at least one edge."""
    return _NUMBERS[as_rows(words, "U").view(np.uint32)]


def as_rows(words: list[str], kind: str = "S") -> np.ndarray:
    """Words as rows of bytes, each padded with at least one zero. Longer words are cut."""
    cut = np.array(words, dtype=f"{kind}{LONGEST_WORD}").astype(f"{kind}{LONGEST_WORD + 1}")
    return cut.reshape(-1, 1).view(np.uint8)


def habits_of(dialect: str | None) -> np.ndarray:
    """Which of `HABITS` a dialect's writers have. `None` is any dialect."""
    if dialect is None:
        return np.ones(len(HABITS), dtype=bool)
    check_choice("dialect", dialect, DIALECTS)
    return np.equal(DIALECT_OF_HABIT, DIALECTS.index(dialect))
