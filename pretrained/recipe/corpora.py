"""The public corpora as training rows: what each teaches, and how far it is trusted."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from arabsent.text.duplicates import duplicate_key
from arabsent.text.normalizing import normalize
from benchmarks.corpora import SUITE, read

# A label is a set of classes, joined by "|": "offensive|hate" says that the text is one of them.
CLASSES = {
    "sentiment": ("negative", "neutral", "positive"),
    "hate": ("hate", "normal", "offensive"),
    "dialect": ("egyptian", "gulf", "iraqi", "levantine", "maghrebi", "msa"),
    "foreign": ("foreign", "known"),
}
ABUSIVE = "offensive|hate"
REVIEWS = "reviews from "  # Opens the source of a row that is only presumed to be harmless.
_SPELLINGS = {
    "sentiment": {
        "negative": "negative very-negative somewhat-negative",
        "neutral": "neutral neutral-or-combination",
        "positive": "positive very-positive somewhat-positive",
    },
    "hate": {
        "normal": "normal not_off non-offensive not_offensive clean",
        "offensive": "abusive",
        "hate": "hate",
        ABUSIVE: "off offensive obscene hateful disrespectful",
    },
    "dialect": {
        "egyptian": "egyptian egy egypt arz_arab",
        "gulf": "gulf glf gul",
        "iraqi": "irq acm_arab",
        "levantine": "levantine lev levant lebanese palestinian jordanian apc_arab ajp_arab",
        "maghrebi": "mgh magreb dialectal",
        "msa": "msa standard arb_arab",
    },
}
# Where a corpus keeps a task's labels, if not in `label`.
_COLUMNS = {
    ("sentiment", "sohateful"): "valence",
    ("dialect", "arsarcasm_v2"): "dialect",
    ("dialect", "flores_sib200"): "target_lang",
    ("dialect", "mac"): "variety",
}
# Columns whose values, other than these, mark the hate among the offence.
_HATE_COLUMNS = {"hate": ["NOT_HS"], "subtype": ["-", "V"], "hate_type": [""]}
# Labels that came from emoji or stars, or that their labellers often disputed, count for less.
_TRUST = {
    ("sentiment", "atsad_saad"): 0.0,
    ("sentiment", "labr_subset"): 0.5,
    ("sentiment", "elecmorocco2016"): 0.7,
    ("hate", "mlma_ar"): 0.5,
    ("hate", "aljazeera_deleted"): 0.5,
    ("hate", "darija_offensive"): 0.7,
    ("dialect", "arsarcasm_v2"): 0.5,
    ("dialect", "flores_sib200"): 0.5,
}
_MIXED_IN, _MIXED_IN_TRUST = ("tweeteval_sentiment_en", "umsab_fr"), 0.4
_REGIONS = {
    "levantine": "Levantine|Jordanian|Lebanese",
    "gulf": "Saudi|Gulf",
    "egyptian": "Egyptian",
    "maghrebi": "Moroccan|Tunisian|Algerian",
}
_OTHER_LANGUAGES = ("english", "french", "spanish")
# The corpora's stand-in for a link, and numbers long enough to identify someone.
_UNWANTED = re.compile(r"\bURL\b|\d{5,}|(?:\d{2,4}[ .-]){2,}\d{2,}")
_OTHER_SCRIPTS = re.compile(r"\S*[\u0370-\u05ff\u0900-\u1dff\u3040-\ud7ff]\S*")


class Corpora:
    """Every corpus of texts in a folder, without the suite's test rows or any copy of one."""

    def __init__(self, folder: Path) -> None:
        self.meta = {
            path.parent.name: json.loads(path.read_text("utf-8"))
            for path in sorted(folder.glob("*/meta.json"))
        }
        found = {name: _with_texts(read(folder, name)) for name in self.meta}
        tables = {name: table for name, table in found.items() if table is not None}
        suite = [table for name, table in tables.items() if name in SUITE]
        self.test_keys = {key for table in suite for key in table.key[table.split == "test"]}
        self.keys = {name: set(table.key) for name, table in tables.items()}
        self.tables = {
            name: table[~table.key.isin(self.test_keys) & (table.text != "")]
            for name, table in tables.items()
        }

    def is_arabic(self, name: str) -> bool:
        return self.meta[name].get("dialect", "").lower() not in _OTHER_LANGUAGES

    def region(self, name: str) -> str | None:
        """The one dialect that a corpus's description names, if there is one."""
        described = self.meta[name].get("dialect", "")
        found = [region for region, names in _REGIONS.items() if re.search(names, described)]
        return found[0] if len(found) == 1 else None

    def unlabelled(self) -> pd.DataFrame:
        """Each Arabic or Arabizi text once."""
        parts = [
            table[["text", "key"]].assign(source=name, region=self.region(name))
            for name, table in self.tables.items()
            if self.is_arabic(name)
        ]
        return pd.concat(parts, ignore_index=True).drop_duplicates("key")

    def labelled(self, task: str) -> pd.DataFrame:
        """The rows that teach a task: text, key, seen_as, source, label, trust and region."""
        parts = []
        for name, table in self.tables.items():
            label, trust = labels_for(task, name, table), _TRUST.get((task, name), 1.0)
            region = self.region(name)
            if not self.is_arabic(name):  # For the English and French inside Arabizi posts.
                trust = _MIXED_IN_TRUST * (task == "sentiment" and name in _MIXED_IN)
            if trust:
                rows = table[["text", "key", "seen_as"]]
                parts.append(rows.assign(source=name, label=label, trust=trust, region=region))
        return pd.concat(parts, ignore_index=True).dropna(subset="label")


def training_form(texts: Iterable[str]) -> list[str]:
    """Normalised, with nothing that could identify someone, and no script that we do not teach."""
    normalised = normalize([_UNWANTED.sub(" ", text) for text in texts])
    return [" ".join(_OTHER_SCRIPTS.sub("", text).split()) for text in normalised]


def _with_texts(table: pd.DataFrame) -> pd.DataFrame | None:
    """Add the training form, and the key of duplicates. Tables of single words give None."""
    raw = table.get("text", table.get("target"))
    if raw is None or raw.str.contains(" ").mean() < 0.2:
        return None
    seen_as = normalize(raw)
    keys = [duplicate_key(text) for text in seen_as]
    return table.assign(text=training_form(raw), key=keys, seen_as=seen_as)


def labels_for(task: str, name: str, table: pd.DataFrame) -> pd.Series:
    """Each row's label for the task; missing where it has none."""
    meaning = {word: label for label, words in _SPELLINGS[task].items() for word in words.split()}
    given = table.get(_COLUMNS.get((task, name), "label"), pd.Series("", table.index)).str.lower()
    if name == "mlma_ar":  # Several kinds are joined by "_"; with "normal" among them, it is moot.
        given = given.where(given == "normal", given.mask(~given.str.contains("normal"), "off"))
    label = given.map(meaning).astype(object)
    for column, harmless in _HATE_COLUMNS.items():
        if task == "hate" and column in table:
            label = label.mask(label == ABUSIVE, "offensive").mask(
                ~table[column].isin(harmless), "hate"
            )
    return label
