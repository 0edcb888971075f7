"""Whether a text is Arabic, in either script."""

import re

import numpy as np

from arabsent.asking import LoadedModel, ask_all
from arabsent.inputs import Texts, as_texts
from arabsent.text.arabizi import count_arabizi

_ARABIC_SCRIPT = re.compile("[\u0621-\u06d3\ufb50-\ufefc]")


def is_arabic(texts: Texts) -> np.ndarray:
    """Whether each text is Arabic or Arabizi. One with no words is given the benefit of the doubt.

    Persian and Urdu are not, though they share the script. Some English or French may be mixed in.
    """
    texts = as_texts(texts)
    models = [LoadedModel(name, plain=True) for name in ("dialect", "sentiment")]
    dialect, sentiment = ask_all(models, texts)
    keeps = (dialect.labels != "other") | ~dialect.judged
    # What is `other` and still has a sentiment is mostly English or French. One word saves it.
    rows = np.flatnonzero(~keeps & sentiment.judged)
    if mixed := [texts[row] for row in rows]:
        has_script = np.array([bool(_ARABIC_SCRIPT.search(text)) for text in mixed])
        keeps[rows] = has_script | (count_arabizi(mixed)[0] > 0)
    return keeps
