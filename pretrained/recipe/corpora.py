"""The folder of public corpora, seen without any row that must reach no model.

Each corpus is a subfolder with `data.tsv.gz` (text, label, split) and `meta.json`.
"""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd

from arabsent.text.duplicates import duplicate_keys
from arabsent.text.normalizing import normalize

SUITE = (
    "arsarcasm_v2", "astd", "arsas", "arsentd_lev", "oclar", "saudi_banks", "ajgt", "tunizi",
    "lhsab", "osact4", "osact5", "mpold",
)  # fmt: skip
# The corpora whose test rows are kept for measuring.
FROZEN = (
    *SUITE, "marsa", "omcca", "company_reviews", "lebanese_arabizi", "absa_hotels",
    "aaste_amazon_eg", "dangerous", "emotional_tone", "asnd", "arbanking77", "brighter",
    "isarcasmeval",
)  # fmt: skip

_REGIONS = {
    "levantine": "Levantine|Jordanian|Lebanese",
    "gulf": "Saudi|Gulf",
    "egyptian": "Egyptian",
    "iraqi": "Iraqi",
    "maghrebi": "Moroccan|Tunisian|Algerian",
}
_LANGUAGES = {"english": "western", "french": "western", "spanish": "foreign"}
# The corpora's stand-in for a link, and numbers long enough to identify someone.
_UNWANTED = re.compile(r"\bURL\b|\d{5,}|(?:\d{2,4}[ .-]){2,}\d{2,}")
_OTHER_SCRIPTS = re.compile(r"\S*[\u0370-\u05ff\u0900-\u1dff\u3040-\ud7ff]\S*")


def read(folder: str | Path, name: str) -> pd.DataFrame:
    """One corpus as it was published, every cell a string."""
    path = Path(folder) / name / "data.tsv.gz"
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


class Corpora:
    """Every corpus in a folder, less the frozen test rows, those `left_out`, and all their copies.

    `tables` holds the corpora of texts. Their `text` is in training form, and `raw` as published.
    """

    def __init__(self, folder: Path, left_out: Collection[str] = ()) -> None:
        self.meta = {
            path.parent.name: json.loads(path.read_text("utf-8"))
            for path in sorted(folder.glob("*/meta.json"))
        }
        if unknown := sorted(set(left_out) - set(self.meta)):
            raise ValueError(f"{folder} has no corpus called {', '.join(unknown)}.")
        published = {name: read(folder, name) for name in self.meta}
        texts = {name: _with_texts(rows) for name, rows in published.items() if _has_texts(rows)}
        self.barred_keys: set[str] = set()
        for name, rows in texts.items():
            is_frozen = (rows.split == "test") & (name in FROZEN)
            self.barred_keys.update(rows.key[is_frozen | (name in left_out)])
        self.tables = {
            name: rows[~rows.key.isin(self.barred_keys) & (rows.text != "")]
            for name, rows in texts.items()
            if name not in left_out
        }
        self.word_tables = {
            name: rows[rows.split != "test"]
            for name, rows in published.items()
            if name not in texts and name not in left_out
        }

    def language(self, name: str) -> str | None:
        """The reader's class for a corpus that is not in Arabic."""
        return _LANGUAGES.get(self.meta[name].get("dialect", "").lower())

    def region(self, name: str) -> str | None:
        """The one dialect that a corpus's description names, if there is one."""
        described = self.meta[name].get("dialect", "")
        found = [region for region, names in _REGIONS.items() if re.search(names, described)]
        return found[0] if len(found) == 1 else None

    def unlabelled(self) -> pd.DataFrame:
        """Each Arabic or Arabizi text once."""
        parts = [
            rows[["text", "key"]].assign(source=name)
            for name, rows in self.tables.items()
            if not self.language(name)
        ]
        return pd.concat(parts, ignore_index=True).drop_duplicates("key")


def training_form(texts: Iterable[str]) -> list[str]:
    """Normalised, with nothing that could identify someone, and no script that we do not teach."""
    normalised = normalize([_UNWANTED.sub(" ", text) for text in texts])
    return [" ".join(_OTHER_SCRIPTS.sub("", text).split()) for text in normalised]


def _raw(rows: pd.DataFrame) -> pd.Series:
    return rows.text if "text" in rows else rows.target


def _has_texts(rows: pd.DataFrame) -> bool:
    return bool(_raw(rows).str.contains(" ").mean() >= 0.2)


def _with_texts(rows: pd.DataFrame) -> pd.DataFrame:
    raw = _raw(rows)
    seen_as = normalize(raw)
    keys = duplicate_keys(seen_as)
    return rows.assign(raw=raw, text=training_form(raw), key=keys, seen_as=seen_as)
