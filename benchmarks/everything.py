"""Time each public estimator and each command, from one text to a million, beside a baseline.

    python -m benchmarks.everything CORPORA [--patience SECONDS] [--only NAME]

A size is skipped where the sizes before it predict a run longer than the patience. Training,
serving and the transformers also have scripts of their own, with their own peers.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import click
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

import arabsent
from arabsent.text.arabizi.tables import shipped_tables
from benchmarks.corpora import train_and_test
from benchmarks.fresh_texts import KINDS, FreshTexts
from benchmarks.peers import STOCK_SCRIPT, stock
from benchmarks.speed import Work, seconds
from benchmarks.tables import markdown

SIZES = {
    "tweets": (1, 1000, 100_000, 1_000_000),
    "reviews": (1, 1000, 10_000),  # A review is as long as ten tweets.
    "arabizi": (1, 1000, 100_000),
}
# Each command's arguments, and the fewest rows that it makes sense for.
COMMANDS = {
    "predict": ("-o out.csv", 1),
    "normalize": ("-o out.csv", 1),
    "transliterate": ("-o out.csv", 1),
    "aspects": ("-o out.csv", 1),
    "clean": ("-o out.csv", 1),
    "sample": ("-n 100 -o out.csv", 1000),
    "evaluate": ("-m sentiment", 1000),
    "train": ("-o out.arabsent --folds 0", 1000),
    "topics": ("-o out.csv", 1000),
    "report": ("-o out.html", 1000),
}


def camel_normalising(texts: list[str]) -> list[str]:
    from camel_tools.utils import dediac, normalize

    steps = [normalize.normalize_unicode, dediac.dediac_ar, normalize.normalize_alef_ar]
    for step in (*steps, normalize.normalize_alef_maksura_ar, normalize.normalize_teh_marbuta_ar):
        texts = list(map(step, texts))
    return texts


def estimators(train: pd.DataFrame) -> dict[str, Work]:
    """Each peer follows what it is a peer of. For the rest, the baseline is stock."""
    words = {"ngram_range": (1, 2), "sublinear_tf": True}
    characters = {"analyzer": "char_wb", "ngram_range": (2, 5), "sublinear_tf": True}
    few = train[:2000]
    return {
        "*stock*": stock().fit(train.text, train.label).predict,
        "ready sentiment": arabsent.load("sentiment").predict,
        "ArabicClassifier.explain": arabsent.load("sentiment").explain,
        "ArabicNormalizer": arabsent.ArabicNormalizer().transform,
        "*CAMeL Tools' functions*": camel_normalising,
        "NgramVectorizer, words": arabsent.NgramVectorizer((1, 2), None).fit(train.text).transform,
        "*scikit-learn, words*": TfidfVectorizer(**words).fit(train.text).transform,
        "NgramVectorizer, characters": arabsent.NgramVectorizer(None).fit(train.text).transform,
        "*scikit-learn, characters*": TfidfVectorizer(**characters).fit(train.text).transform,
        "ArabiziTransliterator": arabsent.ArabiziTransliterator().transform,
        "StopWordRemover": arabsent.StopWordRemover().transform,
        "ArabicStemmer": arabsent.ArabicStemmer().transform,
        "CamelPreprocessor": arabsent.CamelPreprocessor().transform,
        "LexiconVectorizer": arabsent.LexiconVectorizer().fit([]).transform,
        "WordVectorizer, shipped": arabsent.WordVectorizer("shipped").fit(few.text).transform,
        "RuleBasedClassifier": arabsent.RuleBasedClassifier().predict,
        "TopicModel.predict": arabsent.TopicModel(random_state=0).fit(few.text).predict,
    }


def commands(folder: Path, train: pd.DataFrame) -> dict[str, Work]:
    """Whole processes, which read the `in.csv` that `main` wrote."""
    import joblib

    joblib.dump(stock().fit(train.text, train.label), folder / "stock.joblib")

    def process(*arguments: str) -> Work:
        line = [sys.executable, *arguments]
        return lambda _: subprocess.run(line, cwd=folder, check=True, capture_output=True)

    return {"*pandas around stock*": process("-c", STOCK_SCRIPT)} | {
        f"arabsent {name}": process("-m", "arabsent", name, "in.csv", *arguments.split())
        for name, (arguments, _) in COMMANDS.items()
    }


def measure(
    works: dict[str, Work], fresh: FreshTexts, sizes: tuple[int, ...], patience: float, folder: Path
) -> pd.DataFrame:
    """Milliseconds, with a row for each piece of work and a column for each size."""
    times: dict[str, dict[int, float]] = {name: {} for name in works}
    for size in sizes:
        texts, warm_up = fresh.take(size), fresh.take(3)
        labels = arabsent.load("sentiment").predict(texts)
        pd.DataFrame({"text": texts, "label": labels}).to_csv(folder / "in.csv", index=False)
        for name, work in works.items():
            fewest = COMMANDS.get(name.removeprefix("arabsent "), ("", 1))[1]
            if size < fewest or _forecast(times[name], size) > patience:
                continue
            if size == sizes[0] and not name.startswith(("arabsent", "*pandas")):
                work(warm_up)
            shipped_tables().converted_alone.clear()  # Or one row would gain from another's work.
            times[name][size] = seconds(work, texts)
    return pd.DataFrame(times).T.rename(columns="{:,}".format) * 1000


def _forecast(earlier: dict[int, float], size: int) -> float:
    """Along the line through the last two sizes. With fewer than two, it is worth a try."""
    if len(earlier) < 2:
        return 0
    (small, quick), (large, slow) = list(earlier.items())[-2:]
    return slow + (slow - quick) / (large - small) * (size - large)


@click.command()
@click.argument("folder", type=Path)
@click.option("--patience", default=60.0, help="The longest run to start, in seconds.")
@click.option("--only", multiple=True, help="Time only the rows whose names hold this.")
@click.option("--kind", "kinds", multiple=True, default=KINDS, type=click.Choice(KINDS))
@click.option("--size", "sizes", multiple=True, type=int, help="A number of texts. Repeatable.")
def main(
    folder: Path,
    patience: float,
    only: tuple[str, ...],
    kinds: tuple[str, ...],
    sizes: tuple[int, ...],
) -> None:
    train, _ = train_and_test(folder, "arsas")
    with tempfile.TemporaryDirectory() as scratch:
        works = estimators(train) | commands(Path(scratch), train)
        works = {n: work for n, work in works.items() if not only or any(o in n for o in only)}
        for kind in kinds:
            table = measure(
                works, FreshTexts(folder, kind), sizes or SIZES[kind], patience, Path(scratch)
            )
            table = table.where(table < 10, table.round())
            print(
                f"Milliseconds on {kind}\n\n{markdown(table, 2).replace('.00 ', ' ')}\n", flush=True
            )


if __name__ == "__main__":
    main()
