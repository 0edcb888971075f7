"""The transliterator's accuracy and speed: `python -m benchmarks.arabizi CORPORA`.

arabizikit is measured in the same run if it is installed.
"""

import sys
import time
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
import pandas as pd

from arabsent.text.arabizi import ArabiziTransliterator
from arabsent.text.normalizing import normalize
from benchmarks.corpora import train_and_test
from pretrained.recipe.arabizi.sources import is_held_out
from pretrained.recipe.corpora import read

Converter = Callable[[list[str]], list[str]]
# So wide a gap keeps an article from joining its noun, and each word in its place.
GAP = "   "


def word_accuracy(convert: Converter, pairs: pd.DataFrame) -> float:
    """One word a text, compared after normalising."""
    found = normalize(convert(pairs.source.tolist()))
    return float(np.mean(np.array(found) == np.array(normalize(pairs.target))))


def changed_shares(convert: Converter, words: pd.DataFrame) -> pd.Series:
    """By label, the share of words that change when their sentence is converted."""
    sentences = [rows for _, rows in words.groupby(["sen_id", "sen_num"], sort=False)]
    converted = convert([GAP.join(rows.text) for rows in sentences])
    found = [word for text in converted for word in text.split(GAP)]
    words = pd.concat(sentences)
    return (words.text != found).groupby(words.label.replace("French", "English")).mean()


def words_a_second(convert: Converter, texts: list[str], runs: int) -> float:
    """The best of several runs. Nothing is remembered from one to the next."""
    convert(texts[:20])
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        convert(texts)
        seconds.append(time.perf_counter() - start)
    return sum(len(text.split()) for text in texts) / min(seconds)


def main(folder: str) -> None:
    atar = train_and_test(folder, "atar")[1]
    algerian = train_and_test(folder, "narabizi_translit")[1].query("lang == 'ar_dz'")
    haifa = read(folder, "haifa_arabizi_cs")
    haifa = haifa[haifa.sen_id.map(is_held_out)]
    ours = ArabiziTransliterator().transform
    converters = {"arabsent": ours, "arabsent, one core": ArabiziTransliterator(n_jobs=1).transform}
    if find_spec("arabizikit"):
        from arabizikit import Transliterator

        peer = Transliterator()
        converters["arabizikit"] = lambda texts: [peer.transliterate(text).text for text in texts]

    loads = {
        "atar words": atar.source.tolist(),
        "tunizi posts": train_and_test(folder, "tunizi")[1].text.tolist(),
        "arsas tweets": train_and_test(folder, "arsas")[1].text.tolist(),
    }
    for name, convert in converters.items():
        print(f"{name}: atar {word_accuracy(convert, atar):.1%} of {len(atar):,} words")
        print(f"  narabizi_translit {word_accuracy(convert, algerian):.1%} of {len(algerian):,}")
        for load, texts in loads.items():
            runs = 1 if name == "arabizikit" else 5
            print(f"  {load}: {words_a_second(convert, texts, runs):,.0f} words a second")
    hinted = word_accuracy(ArabiziTransliterator("maghrebi").transform, algerian)
    print(f"narabizi_translit with the hint: {hinted:.1%}")
    changed, sizes = changed_shares(ours, haifa), haifa.label.value_counts()
    print(
        f"haifa: {1 - changed.English:.1%} of {sizes.English + sizes.French:,} foreign words kept"
    )
    print(f"haifa: {changed.Arabizi:.1%} of {sizes.Arabizi:,} Arabizi words converted")


if __name__ == "__main__":
    main(sys.argv[1])
