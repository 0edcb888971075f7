"""The frozen splits of the corpora that the benchmarks read."""

from pathlib import Path

import pandas as pd

from pretrained.recipe.corpora import read

# Other kinds of label: star ratings, threats, emotions, topics and 77 intents among them.
WIDER = (
    "marsa", "omcca", "company_reviews", "lebanese_arabizi", "dangerous", "emotional_tone", "asnd",
    "arbanking77",
)  # fmt: skip


def train_and_test(folder: str | Path, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A suite corpus, by its frozen split."""
    rows = read(folder, name)
    return rows[rows.split == "train"], rows[rows.split == "test"]
