"""Labels for texts that have none, from their corpus and their own words."""

import numpy as np
import pandas as pd

from arabsent.features.lexicon import LexiconVectorizer
from arabsent.lexicon.entries import ABUSE_KINDS
from pretrained.recipe import written
from pretrained.recipe.corpora import REVIEWS, training_form

_TRUST = 0.5
_CUSTOMERS = ("elsahar_res1", "elsahar_res2", "oclar", "saudi_banks")
_SHORTEST_SURE_WORD = 4  # Shorter ones are too often something else, or a slip.


def harmless_reviews(sentiment_rows: pd.DataFrame) -> pd.DataFrame:
    """Customers' complaints with no abusive word, as `normal`. No corpus of abuse holds any."""
    rows = sentiment_rows[sentiment_rows.source.isin(_CUSTOMERS)].query("label == 'negative'")
    vectorizer = LexiconVectorizer(replace=written.lexicon_rows("abusive"))
    is_abuse = np.isin(vectorizer.get_feature_names_out(), ABUSE_KINDS)
    rows = rows[~vectorizer.transform(rows.text)[:, is_abuse].any(axis=1)]
    return rows.assign(label="normal", trust=_TRUST / 2, source=REVIEWS + rows.source, seen_as=None)


def weak_dialects(texts: pd.DataFrame) -> pd.DataFrame:
    """The texts whose function words point to one dialect, with that as their label.

    A corpus from one region holds much Standard Arabic too, so the region alone is no label. There
    one such word is enough, as is Arabizi. In a corpus of mixed dialects it takes two, or
    a long one.
    """
    terms = written.dialect_words().query("table in ('stop_words', 'negators', 'intensifiers')")
    terms = terms[terms.text == terms.term]
    dialect_of = dict(zip(training_form(terms.text), terms.label, strict=True))

    def label(text: str, region: str | None) -> str | None:
        words = [word for word in set(text.split()) if word in dialect_of]
        if isinstance(region, str):
            in_arabizi = text.isascii() and any(character.isalpha() for character in text)
            return region if in_arabizi or region in map(dialect_of.get, words) else None
        found = [dialect_of[word] for word in words]
        is_sure = len(found) > 1 or any(len(word) >= _SHORTEST_SURE_WORD for word in words)
        return found[0] if is_sure and len(set(found)) == 1 else None

    labels = list(map(label, texts.text, texts.region))
    return texts.assign(label=labels, region=labels, trust=_TRUST).dropna(subset="label")
