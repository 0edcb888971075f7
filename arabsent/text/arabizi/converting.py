"""Arabizi to Arabic script, a batch of texts at a time."""

import re
from typing import NamedTuple

import numpy as np

from arabsent.compiled import in_threads
from arabsent.inputs import Texts, as_texts
from arabsent.text.arabizi.alphabet import LONGEST_WORD, as_rows, habits_of
from arabsent.text.arabizi.candidates import find_candidates
from arabsent.text.arabizi.listed import UNLISTED
from arabsent.text.arabizi.ranking import softmax
from arabsent.text.arabizi.scanning import AFTER_HYPHEN, batches, find_words
from arabsent.text.arabizi.tables import Tables, shipped_tables

_WORDS_A_THREAD = 256
_WORDS_KEPT = 2**17
# The chance of each set of habits before any evidence. One unlisted word says little of its writer,
# so the Jordanian rules, which rest on the most pairs, read it unless it clearly points elsewhere.
_PRIOR = np.log([0.25, 0.15, 0.15, 0.25, 0.2])
_PRIOR_FOR_ONE_WORD = np.log([0.012, 0.96, 0.004, 0.012, 0.012])
_LISTED_EVIDENCE = 2.0  # For the habits that list a word, as a logarithm.
_STRONGEST_EVIDENCE = 6.0  # One odd word does not rule a set of habits out.
_ARTICLE = "ال"
_AFTER_PARTICLE = re.compile(r"(?<=[a-z]l)'|(?<=^[bflw])'")  # el'akel, l'blad


class _Arabizi(NamedTuple):
    """The words to convert, in order."""

    rows: np.ndarray  # Their texts.
    starts: np.ndarray
    ends: np.ndarray
    opens_clause: np.ndarray
    is_adjacent: np.ndarray  # Whether only a space or a hyphen parts each from the one before.
    spellings: np.ndarray  # Where each is in `distinct`.
    distinct: list[str]


class _Readings(NamedTuple):
    """For each word that was searched for."""

    letters: np.ndarray  # By reading.
    chances: np.ndarray  # By reading and habit.
    fit: np.ndarray  # By habit.


def convert(
    saved: Tables | None, texts: list[str], dialect: str | None = None, n_jobs: int | None = None
) -> list[str]:
    """Replace the Arabizi words of texts, by saved tables or else the shipped ones."""
    allowed, tables = habits_of(dialect), saved or shipped_tables()
    converted: list[str] = []
    for batch in batches(texts):
        words = _find_arabizi(tables, batch)
        if words.distinct:
            _replace(batch, words, *_in_arabic(tables, words, allowed, n_jobs))
        converted += batch
    return converted


def convert_alone(saved: Tables | None, words: list[str]) -> list[str]:
    """Convert words with no context. Batch after batch brings the same ones, so they are kept."""
    tables = saved or shipped_tables()
    if len(tables.converted_alone) > _WORDS_KEPT:
        tables.converted_alone = {}  # Not cleared: another thread may be reading it.
    kept = tables.converted_alone
    new = sorted({word for word in words if word not in kept})
    kept.update(zip(new, convert(tables, new), strict=True))
    return [kept[word] for word in words]


def _find_arabizi(tables: Tables, texts: list[str]) -> _Arabizi:
    words = find_words(texts, tables.characters)
    chosen = np.flatnonzero(tables.languages.is_arabizi(words))
    starts, ends = words.starts[chosen], words.ends[chosen]
    opens_clause = words.gaps[chosen] > AFTER_HYPHEN
    is_adjacent = (np.diff(chosen, prepend=-2) == 1) & ~opens_clause
    is_adjacent &= starts - np.roll(ends, 1) <= 2  # A dash between spaces is no hyphen.
    latin = words.latin[chosen].view(f"S{LONGEST_WORD + 1}")[:, 0].tolist()
    # In order, since the search is a third faster where a word begins as the last one did.
    numbers = {word: number for number, word in enumerate(sorted(set(latin)))}
    spellings = np.fromiter(map(numbers.__getitem__, latin), np.int64, len(latin))
    distinct = [word.decode() for word in numbers]
    rows = words.rows[chosen]
    return _Arabizi(rows, starts, ends, opens_clause, is_adjacent, spellings, distinct)


def _in_arabic(
    tables: Tables, words: _Arabizi, allowed: np.ndarray, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each word in Arabic script, or nothing if it stays; and whether it joins the one before."""
    listed = tables.listed
    entries = np.array([listed.number(word) for word in words.distinct])[words.spellings]
    entries = np.where(words.opens_clause, listed.at_opening[entries], entries)

    # What follows an article is read with it: `l 7ale` is الحالة, where `7ale` alone is حالي.
    may_follow_article = np.roll(listed.is_article[entries].all(axis=1), 1)
    is_defined = words.is_adjacent & may_follow_article & (entries == UNLISTED)
    keys, read_as = np.unique(2 * words.spellings + is_defined, return_inverse=True)
    queries = ["el" * (key % 2) + words.distinct[key // 2] for key in keys.tolist()]
    readings = _read(tables, queries, n_jobs)

    evidence = readings.fit[read_as] + _LISTED_EVIDENCE * listed.is_listed[entries]
    habits = _habits_of_texts(words.rows, evidence, entries == UNLISTED, allowed)
    best = (readings.chances[read_as] * habits[:, None]).sum(axis=2).argmax(axis=1)
    winners, won_by = np.unique(read_as * readings.letters.shape[1] + best, return_inverse=True)
    written = tables.vocabulary.written(readings.letters.reshape(-1, LONGEST_WORD + 1)[winners])
    arabic = np.array(written, dtype=object)[won_by]
    arabic[is_defined] = [word.removeprefix(_ARTICLE) for word in arabic[is_defined]]

    cells = entries, habits.argmax(axis=1)
    arabic = np.where(listed.is_listed[cells], listed.readings[cells], arabic)
    joins = words.is_adjacent & np.roll(listed.is_prefix[cells], 1)
    joins[joins] = [bool(word) and not word.startswith(_ARTICLE) for word in arabic[joins]]
    return arabic, joins


def _read(tables: Tables, words: list[str], n_jobs: int | None) -> _Readings:
    def read(start: int) -> _Readings:
        latin = rows[start : start + _WORDS_A_THREAD]
        found = find_candidates(latin, tables.rules, tables.vocabulary)
        chances, fit = tables.ranking.weigh(found, tables.vocabulary)
        return _Readings(found.letters, chances, fit.clip(-_STRONGEST_EVIDENCE))

    rows = as_rows([_AFTER_PARTICLE.sub("", word) if "'" in word else word for word in words])
    parts = in_threads(read, range(0, len(rows), _WORDS_A_THREAD), n_jobs)
    return _Readings(*map(np.concatenate, zip(*parts, strict=True)))


def _habits_of_texts(
    rows: np.ndarray, evidence: np.ndarray, is_unlisted: np.ndarray, allowed: np.ndarray
) -> np.ndarray:
    """For each word, the chance that its text's writer has each set of habits."""
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    sizes = np.diff(firsts, append=len(rows))
    prior = np.where(((sizes == 1) & is_unlisted[firsts])[:, None], _PRIOR_FOR_ONE_WORD, _PRIOR)
    scores = np.where(allowed, prior + np.add.reduceat(evidence, firsts), -np.inf)
    return softmax(scores).astype(np.float32).repeat(sizes, axis=0)


def _replace(texts: list[str], words: _Arabizi, arabic: np.ndarray, joins: np.ndarray) -> None:
    starts = np.where(joins, np.roll(words.ends, 1), words.starts)
    is_last = np.diff(words.rows, append=-1) != 0
    columns = (column.tolist() for column in (arabic, words.rows, starts, words.ends, is_last))
    pieces: list[str] = []
    position = 0
    for word, row, start, end, closes in zip(*columns, strict=True):
        if word:
            pieces += texts[row][position:start], word
            position = end
        if closes:
            texts[row] = "".join(pieces) + texts[row][position:]
            pieces, position = [], 0


def count_arabizi(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    """For each text, how many of its Latin words are Arabizi, and how many are not."""
    tables, counts = shipped_tables(), [np.zeros((0, 2), dtype=np.int64)]
    for batch in batches(as_texts(texts)):
        words = find_words(batch, tables.characters)
        cells = 2 * words.rows + tables.languages.is_arabizi(words)
        counts.append(np.bincount(cells, minlength=2 * len(batch)).reshape(-1, 2))
    foreign, arabizi = np.concatenate(counts).T
    return arabizi, foreign
