"""The folder of prepared corpora that the benchmarks and the recipe read.

Each corpus is a subfolder with `data.tsv.gz` (text, label, split) and `meta.json`.
"""

from pathlib import Path

import pandas as pd

SUITE = (
    "arsarcasm_v2", "astd", "arsas", "arsentd_lev", "oclar", "saudi_banks", "ajgt", "tunizi",
    "lhsab", "osact4", "osact5", "mpold",
)  # fmt: skip
# Other kinds of label: star ratings, threats, emotions, topics and 77 intents among them.
WIDER = (
    "marsa", "omcca", "company_reviews", "lebanese_arabizi", "dangerous", "emotional_tone", "asnd",
    "arbanking77",
)  # fmt: skip


def read(folder: str | Path, name: str) -> pd.DataFrame:
    """One corpus, every cell a string."""
    path = Path(folder) / name / "data.tsv.gz"
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def train_and_test(folder: str | Path, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A suite corpus, by its frozen split."""
    rows = read(folder, name)
    return rows[rows.split == "train"], rows[rows.split == "test"]
