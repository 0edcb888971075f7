"""A real encoder on a CPU: how fast it encodes, and what fine-tuning and distilling it give.

python -m benchmarks.bert CORPORA encode [MODEL]
python -m benchmarks.bert CORPORA fine-tune [MODEL]
"""

import sys
import time

import numpy as np
import torch
import transformers
from sklearn.metrics import accuracy_score, f1_score

from arabsent.jobs.distilling import distill
from arabsent.model.classifier import ArabicClassifier
from arabsent.neural.classifier import BertClassifier
from arabsent.neural.vectorizer import BertVectorizer
from benchmarks import corpora
from benchmarks.small_models import MINILM

ENCODED = 384
TRAINED_ON = "ajgt"
UNLABELLED = ("arsentd_lev", "oclar", "saudi_banks")


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def encode(folder, model):
    """Against the usual loop: batches of 32 in file order, each padded to its own longest text."""
    rows = [corpora.train_and_test(folder, name)[0].text for name in corpora.SUITE]
    texts = [text for part in rows for text in part.sample(ENCODED // len(rows), random_state=0)]
    texts = np.random.default_rng(0).permutation(texts).tolist()
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    encoder = transformers.AutoModel.from_pretrained(model).eval()

    @torch.inference_mode()
    def plain(texts):
        vectors = []
        for start in range(0, len(texts), 32):
            cut = {"padding": True, "truncation": True, "max_length": 128}
            batch = tokenizer(texts[start : start + 32], **cut, return_tensors="pt")
            mask = batch["attention_mask"].unsqueeze(-1)
            vectors.append((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
        return torch.cat(vectors).numpy()

    ours = BertVectorizer(model, device="cpu").fit([]).transform
    plain(texts[:8]), ours(texts[:8])
    (due, slow), (given, fast) = timed(plain, texts), timed(ours, texts)
    print(
        f"plain {len(texts) / slow:.1f} texts/s, BertVectorizer {len(texts) / fast:.1f}: "
        f"{slow / fast:.2f}x. Largest difference {abs(due - given).max():.1e}."
    )


def fine_tune(folder, model):
    """Default settings, on one corpus's frozen split."""
    train, test = corpora.train_and_test(folder, TRAINED_ON)
    lessons, texts = (train.text.tolist(), train.label.tolist()), test.text.tolist()

    def report(name, fitted, seconds):
        fitted.predict(train.text[:8])
        labels, scoring = timed(fitted.predict, texts)
        print(
            f"{name}: accuracy {100 * accuracy_score(test.label, labels):.1f}, macro-F1 "
            f"{100 * f1_score(test.label, labels, average='macro'):.1f}, fitted in "
            f"{seconds:.1f} s, {len(texts) / scoring:,.0f} texts/s",
            flush=True,
        )

    # The shipped supervised knowledge has seen this corpus's labels, so it stays out.
    default = ArabicClassifier(knowledge="vectors").fit(*lessons)  # Compiles its kernels.
    report("default", *timed(default.fit, *lessons))
    bert, seconds = timed(BertClassifier(model, verbose=True).fit, *lessons)
    report(f"{model}, step {bert.best_step_} of {bert.history_[-1]['step']}", bert, seconds)

    unlabelled = list(lessons[0])
    for name in UNLABELLED:
        unlabelled += corpora.train_and_test(folder, name)[0].text[:800].tolist()
    distilled, seconds = timed(distill, bert, unlabelled, default)
    print(distilled)
    report("distilled", distilled.student, seconds)


if __name__ == "__main__":
    torch.set_num_threads(1)  # With CPU time as the clock, every figure is for one core.
    task = {"encode": encode, "fine-tune": fine_tune}[sys.argv[2]]
    task(sys.argv[1], sys.argv[3] if len(sys.argv) > 3 else MINILM)
