"""How well `clean`, `sample` and `agreement` do their jobs, and how fast.

python -m benchmarks.corpus_building CORPORA {language,lexicon,uncertainty,speed}
"""

import argparse
import csv
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, f1_score

from arabsent.corpus.language import is_arabic
from arabsent.corpus.sampling import at_random, by_lexicon, by_uncertainty
from arabsent.jobs.agreement import compare_raters
from arabsent.jobs.cleaning import clean_file
from arabsent.jobs.sampling import sample_file
from arabsent.lexicon import Lexicon
from arabsent.model.classifier import ArabicClassifier
from arabsent.text.normalizing import has_text
from benchmarks.corpora import train_and_test
from pretrained.recipe.arabizi.sources import is_held_out
from pretrained.recipe.corpora import SUITE, read

DATA = Path(__file__).with_name("data")
HARMLESS = {"osact4": "not_off", "osact5": "not_off", "mpold": "non-offensive", "lhsab": "normal"}
ROUND, ROUNDS, SEEDS = 100, 4, 3


def language(corpora: Path) -> None:
    """The share of texts that are taken for Arabic."""
    tests = {name: train_and_test(corpora, name)[1].text for name in SUITE}
    foreign = _own("foreign")
    sets = {
        "tunizi test rows": tests.pop("tunizi"),
        "the suite's other test rows": pd.concat(tests),
        "our Arabizi sentences": _own("arabizi_sentiment").text,
        "our foreign sentences": foreign.text,
    }
    words = read(corpora, "haifa_arabizi_cs")
    words = words[words.sen_id.map(is_held_out)]
    sentences = words.groupby(["sen_id", "sen_num"]).agg(
        text=("text", " ".join), tags=("label", list)
    )
    count = {tag: sentences.tags.map(lambda tags, t=tag: tags.count(t)) for tag in set(words.label)}
    others = count["English"] + count["French"]
    sets["haifa, mostly Arabizi"] = sentences.text[count["Arabizi"] > others.clip(lower=1)]
    sets["haifa, only English or French"] = sentences.text[
        (others >= 2) & (count["Arabizi"] + count["Arabic"] == 0)
    ]
    for name, texts in sets.items():
        kept = is_arabic(texts[has_text(texts)])
        print(f"{name}: {kept.mean():.1%} of {len(kept):,} kept")
    print("Foreign sentences kept:", foreign.language[is_arabic(foreign.text)].tolist())


def lexicon(corpora: Path) -> None:
    """The share of offensive rows among those picked by the abusive list."""
    shipped = Lexicon()
    for name, harmless in HARMLESS.items():
        rows = train_and_test(corpora, name)[1]
        offensive = (rows.label.str.lower() != harmless).to_numpy()
        picked = offensive[by_lexicon(rows.text, ROUND, shipped, abuse=True).rows]
        print(f"{name}: {offensive.mean():.0%} of all rows, {picked.mean():.0%} of {len(picked)}")


def uncertainty(corpora: Path) -> None:
    """Macro-F1 after a random first round and further rounds picked in each way."""
    for name in ("arsas", "saudi_banks", "oclar", "osact4", "osact5", "mpold"):
        pool, test = train_and_test(corpora, name)
        scores = {
            way: np.mean([_after_rounds(pool, test, way, seed) for seed in range(SEEDS)]).round(1)
            for way in ("random", "uncertainty")
        }
        print(name, *(f"{way} {score}" for way, score in scores.items()), flush=True)


def speed(corpora: Path) -> None:
    """Each job from file to file, beside the script that one would write with pandas."""
    names = ("atsad_saad", "arsas", "aljazeera_deleted", "tweeteval_sentiment_en", "tunizi")
    texts = pd.concat([read(corpora, name).text for name in names]).sample(100_000, random_state=0)
    rng = np.random.default_rng(0)
    labels = {f"rater_{n}": rng.choice(["pos", "neg", "neu"], len(texts)) for n in range(3)}
    labels = {
        rater: np.where(rng.random(len(texts)) < 0.8, labels["rater_0"], own)
        for rater, own in labels.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        pool, rated, out = (Path(folder, f"{name}.csv") for name in ("pool", "rated", "out"))
        texts.to_frame().to_csv(pool, index=False)
        texts.to_frame().assign(**labels).to_csv(rated, index=False)
        jobs: dict[str, Callable[[], object]] = {
            "clean": lambda: clean_file(pool, out),
            "clean, pandas": lambda: _clean_with_pandas(pool, out),
            "agreement": lambda: compare_raters(rated, out),
            "agreement, pandas": lambda: _agreement_with_pandas(rated, out),
            "sample by uncertainty": lambda: sample_file(pool, out),
            "sample by lexicon": lambda: sample_file(pool, out, lexicon="abusive"),
        }
        for name, job in jobs.items():
            print(f"{name}: {min(_seconds(job) for _ in range(2)):.2f} s for {len(texts):,} rows")


def _own(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / f"{name}.tsv", sep="\t", quoting=csv.QUOTE_NONE)


def _after_rounds(pool: pd.DataFrame, test: pd.DataFrame, way: str, seed: int) -> float:
    def fit(rows: np.ndarray) -> ArabicClassifier:
        # The supervised knowledge was trained on these pools, so it stays off.
        return ArabicClassifier(knowledge="vectors").fit(
            pool.text.iloc[rows], pool.label.iloc[rows]
        )

    rows = at_random(pool.text, ROUND * (ROUNDS if way == "random" else 1), seed).rows
    while len(rows) < ROUND * ROUNDS:
        rest = np.setdiff1d(np.arange(len(pool)), rows)
        rows = np.r_[rows, rest[by_uncertainty(pool.text.iloc[rest], ROUND, fit(rows), seed).rows]]
    return 100 * f1_score(test.label, fit(rows).predict(test.text), average="macro")


def _clean_with_pandas(pool: Path, out: Path) -> None:
    """The usual recipe. It has no language model, so it drops Arabizi and keeps Persian."""
    rows = pd.read_csv(pool, keep_default_na=False)
    plain = rows.text.str.replace(r"https?://\S+|@\w+|[ً-ْـ]", "", regex=True)
    plain = plain.str.translate(str.maketrans("أإآىة", "ااايه"))
    plain = plain.str.replace(r"(.)\1{2,}", r"\1", regex=True).str.findall(r"\w+")
    joined = plain.str.join(" ")
    wanted = ~rows.text.str.startswith("RT @") & (plain.str.len() >= 2) & ~joined.duplicated()
    rows[wanted & joined.str.contains("[ء-ي]")].to_csv(out, index=False)


def _agreement_with_pandas(rated: Path, out: Path) -> None:
    """Cohen's kappa and the disputed rows alone."""
    rows = pd.read_csv(rated, keep_default_na=False)
    labels = rows.filter(like="rater")
    for first, second in combinations(labels, 2):
        cohen_kappa_score(labels[first], labels[second])
    rows[labels.ne(labels.iloc[:, 0], axis=0).any(axis=1)].to_csv(out, index=False)


def _seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


if __name__ == "__main__":
    parts = {part.__name__: part for part in (language, lexicon, uncertainty, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("part", choices=parts)
    arguments = parser.parse_args()
    parts[arguments.part](arguments.corpora)
