"""What it costs to keep lone words and long numbers out of saved models.

python -m benchmarks.private_words CORPORA
"""

import sys
import tempfile
import time
from pathlib import Path

import arabsent
from arabsent.text.privacy import distinct_rows
from benchmarks import corpora

PIPELINES = {"default": ["default"], "lr": ["lr"], "lr on word2vec": ["lr", "word2vec"]}


def main(folder: Path) -> None:
    train, test = corpora.train_and_test(folder, "astd")
    texts, labels = list(train.text), list(train.label)
    for name, parts in PIPELINES.items():
        arabsent.build_pipeline(*parts).fit(texts[:100], labels[:100])  # Loads the kernels.
        start = time.process_time()
        model = arabsent.build_pipeline(*parts, n_jobs=1).fit(texts, labels)
        fitted = time.process_time()
        distinct_rows(texts)
        share = (time.process_time() - fitted) / (fitted - start)
        with tempfile.TemporaryDirectory() as place:
            arabsent.save(model, Path(place, "model"))
            saved = arabsent.load(Path(place, "model"))
        changed = (saved.predict(test.text) != model.predict(test.text)).sum()
        print(f"{name:15} labels changed by saving: {changed} of {len(test):,}")
        print(f"{'':15} one search for copies, as a share of the fit: {share:.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
