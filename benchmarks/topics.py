"""`TopicModel` against BERTopic, on texts whose subjects are known. Needs `pip install bertopic`.

python -m benchmarks.topics CORPORA [--no-peer]
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.preprocessing import normalize

from arabsent.features.vectors import shipped_vectors
from arabsent.topics import TopicModel
from pretrained.recipe.corpora import read

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TEXTS_A_SUBJECT = 490
WARM_UP_TEXTS = 150
SPAM = "اربح جوائز نقدية فورية سجل رقمك في المسابقة الكبرى وادخل السحب على سيارة فاخرة"

# Each subject's corpus, and the `topic` that its rows have there, if the corpus has several.
SUBJECTS = {
    "banks": ("saudi_banks", None),
    "restaurants": ("elsahar_res1", None),
    "books": ("labr_subset", None),
    "Moroccan elections": ("elecmorocco2016", None),
    "covid": ("arsen_covid", None),
    "Lebanese politics": ("lhsab", None),
    "sport": ("arsentd_lev", "sports"),
    "religion": ("arsentd_lev", "religions"),
    "science": ("flores_sib200", "science/technology"),
    "travel": ("flores_sib200", "travel"),
}


def known_subjects(folder: Path) -> tuple[list[str], list[str]]:
    """About 4,000 distinct texts, mostly in Arabic script, and the subject of each."""
    parts = []
    for subject, (corpus, topic) in SUBJECTS.items():
        rows = read(folder, corpus)
        if topic:
            rows = rows[rows.topic == topic]
        if "text" not in rows:  # A parallel corpus: keep one translation of each sentence.
            rows = rows.sample(frac=1, random_state=0).drop_duplicates("source")
            rows = rows.rename(columns={"target": "text"})
        texts = rows.text.drop_duplicates()
        texts = texts[texts.str.count("[ء-ي]") * 2 > texts.str.len()]
        texts = texts.sample(min(len(texts), TEXTS_A_SUBJECT), random_state=0)
        parts.append(pd.DataFrame({"text": texts, "subject": subject}))
    mix = pd.concat(parts).sample(frac=1, random_state=0)
    return mix.text.tolist(), mix.subject.tolist()


def show(name: str, truth: list[str], labels: np.ndarray, seconds: float | None = None) -> None:
    labels = np.asarray(labels)
    print(
        f"{name:44} AMI {ami(truth, labels):.3f}  topics {len(set(labels) - {-1}):3}  "
        f"unassigned {(labels < 0).mean():5.1%}" + (f"  {seconds:6.2f} s" if seconds else ""),
        flush=True,
    )


def ours(texts: list[str], subjects: list[str]) -> None:
    TopicModel().fit(texts[:WARM_UP_TEXTS])
    models = {f"TopicModel, seed {seed}": TopicModel(random_state=seed) for seed in range(5)}
    models |= {f"TopicModel, {name}": TopicModel(clusterer=name) for name in ("hdbscan", "ward")}
    for name, model in models.items():
        start = time.perf_counter()
        show(name, subjects, model.fit_predict(texts), time.perf_counter() - start)


def peer(texts: list[str], subjects: list[str]) -> None:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from umap import UMAP

    encoder = SentenceTransformer(ENCODER, device="cpu")

    def bertopic() -> BERTopic:  # Its defaults, with a seed.
        reducer = UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=0)
        return BERTopic(language="multilingual", embedding_model=encoder, umap_model=reducer)

    bertopic().fit(texts[:WARM_UP_TEXTS])  # UMAP compiles on first use.
    start = time.perf_counter()
    vectors, model = encoder.encode(texts), bertopic()
    found, _ = model.fit_transform(texts, vectors)
    assigned = model.reduce_outliers(texts, found, strategy="embeddings", embeddings=vectors)
    seconds = time.perf_counter() - start
    show("BERTopic, outliers reassigned", subjects, assigned, seconds)
    show("BERTopic, outliers as one cluster", subjects, found)
    fewer = model.reduce_topics(texts, nr_topics=len(SUBJECTS) + 1).topics_
    assigned = model.reduce_outliers(texts, fewer, strategy="embeddings", embeddings=vectors)
    show("BERTopic, told the true number, reassigned", subjects, assigned)


def under_a_flood(texts: list[str], subjects: list[str]) -> None:
    """As many copies of one advertisement as real texts, each with a number and two stray words."""
    rng, words = random.Random(0), " ".join(texts).split()
    spam = [f"{SPAM} {' '.join(rng.sample(words, 2))} {n}" for n in range(len(texts))]
    real, flood = np.split(TopicModel().fit_predict(texts + spam), 2)
    show("TopicModel, real texts beside a flood", subjects, real)
    largest = np.bincount(flood).argmax()
    print(
        f"  its topic holds {(flood == largest).mean():.1%} of the flood "
        f"and {(real == largest).sum()} real texts"
    )


def against_dialect(folder: Path) -> None:
    """Everyday talk in three dialects, where topics should say nothing of the dialect."""
    rows = read(folder, "naous_dialogues")
    texts, dialects = rows.text.tolist(), rows.label.tolist()
    labels = TopicModel().fit_predict(texts)
    show("TopicModel, against dialect", dialects, labels)
    plain = KMeans(labels.max() + 1, random_state=0)
    vectors = normalize(shipped_vectors().embed(texts))
    show("k-means on the plain vectors, against dialect", dialects, plain.fit_predict(vectors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--no-peer", action="store_true", help="leave BERTopic out")
    arguments = parser.parse_args()
    texts, subjects = known_subjects(arguments.corpora)
    print(f"{len(texts):,} texts on {len(SUBJECTS)} subjects")
    ours(texts, subjects)
    if not arguments.no_peer:
        peer(texts, subjects)
    under_a_flood(texts, subjects)
    against_dialect(arguments.corpora)


if __name__ == "__main__":
    main()
