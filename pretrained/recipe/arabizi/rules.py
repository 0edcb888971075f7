"""The transliterator's spelling rules: written habits, refined on pairs of words."""

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arabsent.compiled import kernel
from arabsent.text.arabizi import spelling
from arabsent.text.arabizi.alphabet import HABITS, LETTERS, as_rows, numbered
from arabsent.text.arabizi.spelling import CONTEXTS, KINDS, PLACES, SHORT_VOWEL, SpellingRules
from arabsent.text.arabizi.vocabulary import Vocabulary, ending_of, word_number

HABITS_FILE = Path(__file__).with_name("habits.tsv")
# Only these have enough pairs to count; the others stay as written. A letter's written shares are
# worth this many sightings: more for the Maghreb, whose pairs are all Algerian and seldom use 9.
WRITTEN_WEIGHTS = {"jordanian": 30, "maghrebi": 600}
TILT_ROWS = 2**17
EPOCHS = 3
LEARNING_RATE = 0.12
_BORROWED = 0.01  # Writers borrow from each other, so that no spelling is impossible for any.
_DOUBLING = (0.002, 0.04, 0.015)  # By place.
_PLACES = {"start": [0], "middle": [1], "end": [2], "any": [0, 1, 2]}
_VOWEL_KINDS = {
    spelling.LIKE_A: "a aa ah",
    spelling.LIKE_E: "e eh ei ai",
    spelling.LIKE_I: "i ii ee ie ea",
    spelling.LIKE_O: "o oo oh ou u uu eu",
}


class Pair(NamedTuple):
    """One word in both scripts."""

    latin: str
    arabic: str  # Folded.
    habit: str


def learn_rules(pairs: list[Pair], vocabulary: Vocabulary, seed: int) -> dict[str, Any]:
    """The stored form of `SpellingRules`."""
    state = _written_rules()
    written = state["shares"]
    latin = as_rows([pair.latin for pair in pairs])
    arabic = numbered([pair.arabic for pair in pairs])
    habits = np.array([HABITS.index(pair.habit) for pair in pairs])
    is_counted = np.isin(HABITS, list(WRITTEN_WEIGHTS))
    weights = np.array([WRITTEN_WEIGHTS.get(name, 1) for name in HABITS])[:, None, None]
    for _ in range(3):
        rules = SpellingRules.from_state(state)
        steps, contexts = _aligned_steps(latin, arabic, habits, rules, vocabulary)
        counts = np.zeros(written.shape)
        np.add.at(counts, tuple(steps.T), is_counted[steps[:, 0]])
        state["shares"] = _as_shares(counts + weights * written, rules.letters)

    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(steps)) for _ in range(EPOCHS)])
    tilts = _fit_tilts(steps, contexts % TILT_ROWS, order, SpellingRules.from_state(state))
    state["tilts"] = np.round(tilts / spelling.TILT_UNIT).clip(-127, 127).astype(np.int8)
    return state


def _written_rules() -> dict[str, Any]:
    weights: dict[tuple[int, str], np.ndarray] = defaultdict(
        lambda: np.zeros((len(HABITS), PLACES))
    )
    with HABITS_FILE.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            letter = SHORT_VOWEL if row["letter"] == "vowel" else LETTERS.index(row["letter"])
            places = _PLACES[row["place"]]
            for key in weights:  # A row for one place overrides an earlier row for any.
                weights[key][:, places] *= key[0] != letter
            cell = ""
            for habit, name in enumerate(HABITS):
                cell = cell if row[name] == "=" else row[name]
                for text, weight in re.findall(r"(\S+):(\S+)", cell):
                    weights[letter, text.strip("-")][habit, places] = float(weight)
    for (letter, text), weight in list(weights.items()):
        if len(text) == 1 and text != "'" and _kind(letter, text) == spelling.CONSONANT:
            weights[letter, 2 * text] = weight * _DOUBLING
    keys = sorted(weights)
    letters = np.array([letter for letter, _ in keys], dtype=np.uint8)
    shares = _as_shares(np.stack([weights[key] for key in keys], axis=-1) + 1e-4, letters)
    texts = np.array([text for _, text in keys], dtype=f"S{spelling.LONGEST_RULE + 1}")
    return {
        "letters": letters,
        "kinds": np.array([_kind(*key) for key in keys], dtype=np.uint8),
        "texts": texts.reshape(-1, 1).view(np.uint8),
        "shares": (1 - _BORROWED) * shares + _BORROWED * shares.mean(axis=0),
        "tilts": np.zeros((1, KINDS), dtype=np.int8),
    }


def _kind(letter: int, text: str) -> int:
    for kind, texts in _VOWEL_KINDS.items():
        if text in texts.split():
            return kind
    if (LETTERS[letter], text) in (("ه", "t"), ("ا", "an"), ("ا", "en"), ("ا", "n")):
        return spelling.ENDING
    if not text:
        return spelling.SILENT
    return spelling.DOUBLED if text == 2 * text[0] else spelling.CONSONANT


def _as_shares(weights: np.ndarray, letters: np.ndarray) -> np.ndarray:
    same_letter = letters[:, None] == letters
    return (weights / (weights[..., None, :] * same_letter).sum(axis=-1)).astype(np.float32)


@kernel
def _aligned_steps(
    latin: np.ndarray,
    arabic: np.ndarray,
    habits: np.ndarray,
    rules: SpellingRules,
    vocabulary: Vocabulary,
) -> tuple[np.ndarray, np.ndarray]:
    """The habit, place and rule of every step of every pair, and each step's contexts."""
    room = 2 * np.count_nonzero(arabic) + len(arabic)
    steps, contexts = np.zeros((room, 3), np.int64), np.zeros((room, CONTEXTS), np.int64)
    size = 0
    for row in range(len(latin)):
        word, habit = arabic[row], habits[row]
        ending = ending_of(vocabulary, word_number(vocabulary, word))
        style = spelling.is_terse(latin[row]) << 1 | ending << 2
        length, position, trail = spelling.length_of(word), -1, 0
        for rule in _align(latin[row], word, rules, habit):
            is_vowel = rules.letters[rule] == SHORT_VOWEL
            position += not is_vowel
            steps[size, 0], steps[size, 2] = habit, rule
            steps[size, 1] = spelling.place_of(position, length, is_vowel)
            spelling.find_contexts(word, length, position, style | is_vowel, trail, contexts[size])
            trail = spelling.extend_trail(trail, np.int64(rules.kinds[rule]))
            size += 1
    return steps[:size], contexts[:size]


@kernel
def _align(latin: np.ndarray, word: np.ndarray, rules: SpellingRules, habit: int) -> list[int]:
    """The likeliest rules that spell the word so: none if the pair is a slip.

    Even stages are short vowels and odd ones letters; a letter that takes no vowel skips a stage.
    """
    size, length = spelling.length_of(latin), spelling.length_of(word)
    stages = 2 * length + 1
    chances = np.zeros((stages + 1, size + 1))
    came_from = np.zeros((stages + 1, size + 1, 3), np.int64)
    chances[0, 0] = 1
    for stage in range(stages):
        position, is_vowel = (stage - 1) // 2, stage % 2 == 0
        letter = SHORT_VOWEL if is_vowel else word[position]
        place = spelling.place_of(position, length, is_vowel)
        for start in range(size + 1):
            for rule in range(rules.first[letter], rules.first[letter + 1]):
                end = spelling.match(rules.texts, rule, latin, start)
                skips = not is_vowel and not spelling.takes_vowel(letter, rules.kinds[rule])
                chance = chances[stage, start] * rules.shares[habit, place, rule]
                if end >= 0 and chance > chances[stage + 1 + skips, end]:
                    chances[stage + 1 + skips, end] = chance
                    back = came_from[stage + 1 + skips, end]
                    back[0], back[1], back[2] = stage, start, rule
    path = []
    stage, end = stages, size
    if chances[stage, end] > 1e-4 * 0.15**length:
        while stage:
            stage, end, rule = came_from[stage, end]
            path.append(rule)
    return path[::-1]


@kernel
def _fit_tilts(
    steps: np.ndarray, rows: np.ndarray, order: np.ndarray, rules: SpellingRules
) -> np.ndarray:
    """Logistic regression of each step's kind by AdaGrad, starting from the habits' shares."""
    tilts, squares = np.zeros((TILT_ROWS, KINDS)), np.ones((TILT_ROWS, KINDS))
    chances = np.zeros(KINDS)
    for index in order:
        habit, place, rule = steps[index]
        total = 0.0
        for kind in range(KINDS):
            tilt = 0.0
            for row in rows[index]:
                tilt += tilts[row, kind]
            chances[kind] = rules.kind_shares[habit, place, rules.letters[rule], kind] * np.exp(
                tilt
            )
            total += chances[kind]
        for kind in range(KINDS):
            error = (kind == rules.kinds[rule]) - chances[kind] / total
            for row in rows[index]:
                squares[row, kind] += error * error
                tilts[row, kind] += LEARNING_RATE * error / np.sqrt(squares[row, kind])
    return tilts
