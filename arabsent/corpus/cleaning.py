"""Which collected texts are not worth labelling, and why."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from itertools import compress

from arabsent.corpus.language import is_arabic
from arabsent.errors import check_choice
from arabsent.inputs import Texts, as_texts
from arabsent.text.characters import Steps, character_tables
from arabsent.text.normalizing import map_tokens

# A row is dropped for the first of these that applies.
EMPTY, RETWEET, SHORT, NON_ARABIC, DUPLICATE = REASONS = (
    "empty", "retweet", "short", "non-arabic", "duplicate",
)  # fmt: skip
KEPT = ""
MIN_WORDS = 2

# Only at the start: a text that quotes a tweet after its own comment is a new text.
_RETWEET = re.compile(r"\W{0,20}RT\W{0,5}@\w", re.IGNORECASE)
_LETTER_IN_WORD = re.compile(r"[^\W\d_]\S*")


class Cleaner:
    """Judges texts batch by batch, and remembers those that it kept.

    Parameters
    ----------
    min_words : int, default=2
        A text with fewer words is short. Links, mentions, numbers and emoji are not words.
    keep : list of str, default=()
        Reasons for which nothing is to be dropped, of "empty", "retweet", "short", "non-arabic"
        and "duplicate".

    Attributes
    ----------
    counts : Counter
        How many texts were dropped for each reason so far, and under `""` how many were kept.

    Examples
    --------
    >>> Cleaner().reasons(["الخدمة ممتازة", "الخدمه ممتاااازة!", "RT @a: خبر عاجل", "ok"])
    ['', 'duplicate', 'retweet', 'short']
    """

    def __init__(self, min_words: int = MIN_WORDS, keep: Iterable[str] = ()) -> None:
        keep = {keep} if isinstance(keep, str) else set(keep)
        for reason in sorted(keep):
            check_choice("keep", reason, REASONS)
        self.min_words = min_words
        self.checks = [reason for reason in REASONS if reason not in keep]
        self.counts: Counter[str] = Counter()
        self._seen: set[bytes] = set()

    def reasons(self, texts: Texts) -> list[str]:
        """Why each text is dropped, or `""` where it is kept."""
        texts = as_texts(texts)
        lines, has_text = _plain(texts)
        reasons = list(map(self._fault, texts, lines, has_text))
        # A text with nothing in it is in no language and is no copy: it can only be empty.
        open_rows = [row for row in compress(range(len(texts)), has_text) if not reasons[row]]
        if NON_ARABIC in self.checks:
            for row in compress(open_rows, ~is_arabic([texts[row] for row in open_rows])):
                reasons[row] = NON_ARABIC
        if DUPLICATE in self.checks:
            for row in open_rows:
                if not reasons[row] and self._is_copy(lines[row]):
                    reasons[row] = DUPLICATE
        self.counts.update(reasons)
        return reasons

    def remember(self, texts: Texts) -> None:
        """Treat later copies of these texts as duplicates."""
        self._seen.update(map(_fingerprint, _plain(as_texts(texts))[0]))

    def _fault(self, text: str, line: str, has_text: bool) -> str:
        if not has_text:
            return EMPTY if EMPTY in self.checks else KEPT
        if RETWEET in self.checks and _RETWEET.match(text):
            return RETWEET
        if SHORT in self.checks and not _has_words(line, self.min_words):
            return SHORT
        return KEPT

    def _is_copy(self, line: str) -> bool:
        known = len(self._seen)
        self._seen.add(_fingerprint(line))
        return len(self._seen) == known


def _fingerprint(line: str) -> bytes:
    # Stricter than `duplicate_keys`, which suit splits: a wrong match here loses a row, so digits
    # (7elo and 3elo, 1 of 10 and 9 of 10) and emoji count. A digest keeps memory small.
    return blake2b(line.replace(" ", "").encode(), digest_size=16).digest()


def _plain(texts: list[str]) -> tuple[list[str], list[bool]]:
    """The texts normalised and without punctuation, and whether each has a word or an emoji."""
    lines: list[str] = []
    has_text: list[bool] = []
    for tokens in map_tokens(lambda t: t, texts, character_tables(Steps(remove_punctuation=True))):
        lines += tokens.strings()
        has_text += tokens.has_text.tolist()
    return lines, has_text


def _has_words(line: str, count: int) -> bool:
    end = 0
    for _ in range(count):
        if (word := _LETTER_IN_WORD.search(line, end)) is None:
            return False
        end = word.end()
    return True
