"""Any number of distinct raw texts for timing.

The texts are new, but most of their words are not: the models were trained on other rows of the
same corpora. A word that a model knows is quicker to score than one that it must cut into pieces.
"""

from pathlib import Path

import numpy as np

from benchmarks.corpora import train_and_test
from pretrained.recipe.corpora import read

_TWEETS = (
    "arsarcasm_v2",
    "astd",
    "arsas",
    "arsentd_lev",
    "saudi_banks",
    "lhsab",
    "osact4",
    "osact5",
)
KINDS = ("tweets", "reviews", "arabizi")


class FreshTexts:
    """Each text joins the start of one test row to the end of another, so its length is typical.

    Long reviews are the exception: only labr_subset has them, and the ready models saw it.
    """

    def __init__(self, folder: Path, kind: str) -> None:
        if kind == "reviews":
            texts = [text for text in read(folder, "labr_subset").text if len(text) > 500]
        else:
            names = _TWEETS if kind == "tweets" else ["tunizi"]
            texts = [text for name in names for text in train_and_test(folder, name)[1].text]
        words = [text.split(" ") for text in texts]
        self._starts = [" ".join(each[: len(each) // 2]) for each in words]
        self._ends = [" ".join(each[len(each) // 2 :]) for each in words]
        self._rng = np.random.default_rng(0)
        self._given = set(texts)

    def take(self, count: int) -> list[str]:
        """Texts that differ from each other and from all that were taken before."""
        texts: list[str] = []
        while len(texts) < count:
            for start, end in self._rng.integers(len(self._ends), size=(count - len(texts), 2)):
                text = f"{self._starts[start]} {self._ends[end]}"
                if text not in self._given:
                    self._given.add(text)
                    texts.append(text)
        return texts
