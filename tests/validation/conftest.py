import csv
import itertools
import random

import numpy as np
import pytest

from arabsent.model import knowledge

CUES = {"good": ["حلو", "رائع", "ممتاز"], "bad": ["سيء", "فاشل", "زفت"]}
FILLERS = ["".join(letters) for letters in itertools.permutations("بتجدرسعقلمن", 4)]


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ARABSENT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def seen(monkeypatch):
    """The texts that the shipped knowledge is taken to have been trained on."""
    texts = set()
    monkeypatch.setattr(knowledge, "seen_rows", lambda rows: np.array([r in texts for r in rows]))
    return texts


@pytest.fixture
def reviews():
    """Make distinct [text, label] rows, in which one word gives the label away."""

    def make(count=60, start=0, names=("good", "bad")):
        rng = random.Random(start)
        kinds = itertools.cycle(zip(CUES.values(), names, strict=True))
        return [
            [f"{rng.choice(cues)} {filler}", name]
            for filler, (cues, name) in zip(FILLERS[start : start + count], kinds, strict=False)
        ]

    return make


@pytest.fixture
def saved(tmp_path):
    """Write rows as a CSV file, under the header text, label and any further names."""

    def save(rows, name="reviews.csv", *columns):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["text", "label", *columns], *rows])
        return str(path)

    return save
