"""The bridge to Arabizi: labelled Arabic texts again, in Latin letters."""

import numpy as np
import pandas as pd

from arabsent.text.arabizi import DIALECTS, romanise
from pretrained.recipe.corpora import training_form

_LONGEST = 30  # Tokens. Nobody writes a book review in Arabizi.
_WEIGHT = 0.5
# For a text whose dialect is not known. The corpora already hold real Maghrebi Arabizi.
_HABITS = {"levantine": 0.5, "egyptian": 0.35, "gulf": 0.15}


def romanised(rows: pd.DataFrame, most: int, rng: np.random.Generator) -> pd.DataFrame:
    """Copies of up to `most` rows. Each keeps its key, so it is held out with its original."""
    in_arabic = rows.text.str.contains("[ء-ي]") & (rows.text.str.count(" ") < _LONGEST)
    copies = rows[in_arabic & (rows.region != "maghrebi")]
    copies = copies.iloc[np.argsort(rng.random(len(copies)) / copies.weight.to_numpy())[:most]]
    drawn = rng.choice(list(_HABITS), len(copies), p=list(_HABITS.values()))
    habits = copies.region.where(copies.region.isin(DIALECTS), drawn)
    parts = [
        part.assign(
            text=training_form(romanise(part.text.tolist(), habit, int(rng.integers(2**31))))
        )
        for habit, part in copies.groupby(habits.to_numpy())
    ]
    return pd.concat([copies[:0], *parts]).eval(f"weight = weight * {_WEIGHT}").assign(seen_as=None)
