import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arabsent
from arabsent import archive
from arabsent.archive import SHIPPED_MODELS
from arabsent.asking import LoadedModel, ask_all
from arabsent.model.reader import Reader
from arabsent.text.normalizing import tokenize

WORDS = [
    "الخدمة",
    "مش",
    "ممتازة",
    "بس",
    "حمار",
    "رح",
    "شكرا",
    "😍",
    "!",
    "45",
    "ktir",
    "7elo",
    "غيرمعروفةابدا",
    "你好",
    "very",
]
TEXTS = st.lists(
    st.lists(st.sampled_from(WORDS), max_size=130).map(" ".join), min_size=1, max_size=6
)


@pytest.mark.parametrize("name", SHIPPED_MODELS)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(texts=TEXTS)
def test_a_text_gets_the_same_answer_in_any_batch(name, texts):
    model = arabsent.load(name)
    together = model.predict_proba(texts)
    assert np.array_equal(together, np.vstack([model.predict_proba([text]) for text in texts]))
    assert np.allclose(together.sum(axis=1), 1)
    assert model.explain(texts, top=None) == [model.explain([t], top=None)[0] for t in texts]


def test_the_three_models_share_one_pass(monkeypatch):
    models, texts, calls = [LoadedModel(name) for name in SHIPPED_MODELS], [" ".join(WORDS[:5])], []
    apart = [model.estimator.predict_proba(texts) for model in models]
    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: calls.append(1) or read(*given))
    for answers, due in zip(ask_all(models, texts), apart, strict=True):
        assert np.array_equal(answers.probabilities, due)
    assert len(calls) == 1


def test_a_saved_or_pickled_copy_answers_alike(tmp_path):
    model, texts = arabsent.load("hate"), [*WORDS, " ".join(WORDS)]
    arabsent.save(model, tmp_path / "copy.arabsent")
    for copy in (arabsent.load(tmp_path / "copy.arabsent"), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(copy.predict_proba(texts), model.predict_proba(texts))
        assert copy.top_words(3) == model.top_words(3)


@pytest.mark.parametrize("field", ["rows", "local", "hidden", "output", "gate_bias"])
def test_a_reader_whose_arrays_do_not_fit_is_refused(field):
    state = arabsent.load("hate").scorer_.reader.state
    with pytest.raises(ValueError, match="shape"):
        Reader(state | {field: state[field][1:]})


def test_the_kernel_computes_what_the_recipe_trains():
    torch = pytest.importorskip("torch")
    from arabsent.features.term_table import keys_of_words
    from arabsent.text.normalizing import tokens_of
    from pretrained.recipe.reader.network import Network

    torch.manual_seed(0)
    network = Network().eval()
    state = archive.read(archive.model_path("hate"))["reader"] | network.weights()
    reader, words = Reader(state), ["مش", "حلو", "بس", "رخيص", "جدا"]
    places = np.cumsum(state["key_gaps"]).searchsorted(keys_of_words(tokens_of(words)))
    rows = torch.tensor(state["rows"][places] * np.float32(state["step"]))[:, None].repeat(1, 2, 1)
    present = torch.ones(len(words), 2, 1)
    present[3:, 1] = 0
    tokens = tokenize([" ".join(words), " ".join(words[:3])], reader.characters)
    due = network(rows, present).detach().numpy()
    assert np.allclose(reader.read(tokens).scores, due, atol=1e-4)
