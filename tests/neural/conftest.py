"""Tiny models, built from configs once for the whole run."""

from itertools import product

import pytest

SUBJECTS = {
    "food": "الاكل",
    "hotel": "الفندق",
    "bank": "البنك",
    "film": "الفيلم",
    "phone": "التلفون",
}
DEGREES = {"very": "كتير", "quite": "شوي", "really": "عنجد", "always": "دايما"}
PRAISE = {"good": "منيح", "nice": "حلو"}
BLAME = {"bad": "عاطل", "awful": "زفت"}


@pytest.fixture(scope="session")
def rows():
    """English, Levantine and a label, for 80 short opinions."""
    return [
        (f"{subject} {degree} {word}", f"{SUBJECTS[subject]} {arabic} {DEGREES[degree]}", label)
        for label, words in (("positive", PRAISE), ("negative", BLAME))
        for subject, degree, (word, arabic) in product(SUBJECTS, DEGREES, words.items())
    ]


@pytest.fixture(scope="session")
def english(rows):
    return [row[0] for row in rows]


@pytest.fixture(scope="session")
def arabic(rows):
    return [row[1] for row in rows]


@pytest.fixture(scope="session")
def labels(rows):
    return [row[2] for row in rows]


@pytest.fixture(scope="session")
def small_models():
    torch = pytest.importorskip("torch")
    pytest.importorskip("transformers")
    from benchmarks import small_models

    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # Threads only slow models of this size down.
    yield small_models
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def encoder(small_models, tmp_path_factory, arabic):
    return str(small_models.tiny_encoder(tmp_path_factory.mktemp("encoder"), arabic))


@pytest.fixture(scope="session")
def fitted(encoder, arabic, labels):
    from arabsent.neural.classifier import BertClassifier

    return BertClassifier(encoder, learning_rate=1e-2, batch_size=8).fit(arabic, labels)


@pytest.fixture(scope="session")
def stock(small_models, tmp_path_factory, english, arabic):
    """An untrained translator of each family."""
    return {
        family: str(
            small_models.tiny_translator(tmp_path_factory.mktemp(family), english + arabic, family)
        )
        for family in ("mbart-25", "mbart-50", "nllb")
    }


@pytest.fixture(scope="session")
def lessons():
    """Settings under which a tiny translator learns the 80 pairs."""
    return {"epochs": 25, "learning_rate": 7e-3, "batch_size": 12, "patience": 25}


@pytest.fixture(scope="session")
def tuned(stock, tmp_path_factory, english, arabic, lessons):
    from arabsent.neural.translator import Translator

    folder = tmp_path_factory.mktemp("levantine")
    return Translator(stock["mbart-25"]).fine_tune(english, arabic, folder, **lessons)
