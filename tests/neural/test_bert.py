import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import arabsent
from arabsent.errors import ArabsentError
from arabsent.neural.classifier import BertClassifier
from arabsent.neural.vectorizer import BertVectorizer

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


def edited(folder, destination, **settings):
    config = Path(shutil.copytree(folder, destination), "config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | settings))
    return str(destination)


def test_building_an_estimator_does_not_import_torch():
    program = (
        "import sys; from arabsent.neural import classifier as c, translator as t, vectorizer as v;"
        "c.BertClassifier(); t.Translator(); v.BertVectorizer();"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_vectors_equal_those_of_each_text_alone(encoder, arabic, pooling):
    texts = [" ".join(arabic[:size]) for size in (3, 1, 9, 1, 0, 20, 5)]
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    body = transformers.AutoModel.from_pretrained(encoder)
    states = [body(**tokenizer(text, return_tensors="pt"))[0][0].detach() for text in texts]
    due = [state.mean(0) if pooling == "mean" else state[0] for state in states]
    vectors = BertVectorizer(encoder, pooling=pooling).fit_transform(iter(texts))
    np.testing.assert_allclose(vectors, np.stack(due), atol=1e-4)


def test_vectorizer_takes_awkward_texts(encoder):
    vectorizer = BertVectorizer(encoder).fit([])
    vectors = vectorizer.transform([None, "", "\ud83d\0", "حلو " * 100_000, "ح" * 1_000_000])
    assert vectors.shape == (5, len(vectorizer.get_feature_names_out()))
    assert np.isfinite(vectors).all()
    assert vectorizer.transform([]).shape == (0, 32)


def test_vectorizer_works_in_a_pipeline(encoder, arabic, labels):
    model = make_pipeline(BertVectorizer(encoder), LogisticRegression(C=100))
    assert model.fit(arabic, labels).score(arabic, labels) > 0.95


def test_classifier_learns(fitted, arabic, labels):
    assert fitted.classes_.tolist() == ["negative", "positive"]
    assert fitted.predict(arabic).tolist() == labels
    np.testing.assert_allclose(fitted.predict_proba(arabic).sum(axis=1), 1)
    assert fitted.predict([]).shape == (0,)


def test_rows_of_no_weight_teach_nothing(encoder, arabic, labels):
    wrong = [{"positive": "negative", "negative": "positive"}[label] for label in labels]
    model = BertClassifier(encoder, learning_rate=1e-2, batch_size=8, validation_fraction=0)
    model.fit([*arabic, *arabic], [*labels, *wrong], np.repeat([2, 0], len(labels)))
    assert model.score(arabic, labels) > 0.9


def test_stops_early_and_keeps_the_best_weights(encoder, arabic, monkeypatch):
    noise = np.random.default_rng(0).integers(2, size=len(arabic))
    held = np.arange(len(arabic)) % 4 == 0
    monkeypatch.setattr("arabsent.neural.classifier.hold_out", lambda *_: held)
    model = BertClassifier(encoder, learning_rate=1e-2, epochs=60, patience=2, class_weight=None)
    model.fit(arabic, noise)

    best = next(entry for entry in model.history_ if entry["step"] == model.best_step_)
    assert model.best_step_ < model.history_[-1]["step"] < 60 * 2
    assert best["macro_f1"] == max(entry["macro_f1"] for entry in model.history_)
    probabilities = model.predict_proba(np.array(arabic)[held])
    assert f1_score(noise[held], probabilities.argmax(1), average="macro") == best["macro_f1"]
    loss = -np.log(probabilities[np.arange(held.sum()), noise[held]]).mean()
    assert loss == pytest.approx(best["loss"], abs=1e-4)


def test_a_seed_repeats_a_fit_and_leaves_torch_alone(encoder, arabic, labels):
    model = BertClassifier(encoder, epochs=1, device="cpu")
    before = torch.get_rng_state()
    first = model.fit(arabic, labels).predict_proba(arabic)
    assert torch.equal(before, torch.get_rng_state())
    torch.rand(1)
    np.testing.assert_array_equal(first, clone(model).fit(arabic, labels).predict_proba(arabic))


def test_trains_when_no_row_can_be_held_out(encoder):
    model = BertClassifier(encoder, learning_rate=1e-2, epochs=20).fit(["حلو", "زفت"], [1, 0])
    assert model.history_ == []
    assert model.predict(["حلو", "زفت"]).tolist() == [1, 0]


@pytest.mark.parametrize("head", ["linear", "dense"])
def test_classifier_saves_and_reloads_without_its_checkpoint(
    encoder, arabic, labels, head, tmp_path
):
    source = shutil.copytree(encoder, tmp_path / "source")
    model = BertClassifier(source, head=head, learning_rate=3e-3, batch_size=8).fit(arabic, labels)
    assert model.score(arabic, labels) > 0.9
    arabsent.save(model, tmp_path / "model.arabsent")
    shutil.rmtree(source)
    for copy in (arabsent.load(tmp_path / "model.arabsent"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(copy.predict_proba(arabic), model.predict_proba(arabic))
        assert copy.classes_.tolist() == ["negative", "positive"]


def test_vectorizer_saves_and_reloads(encoder, arabic, tmp_path):
    vectorizer = BertVectorizer(encoder, pooling="cls").fit([])
    arabsent.save(vectorizer, tmp_path / "vectors.arabsent")
    vectors = arabsent.load(tmp_path / "vectors.arabsent").transform(arabic)
    np.testing.assert_array_equal(vectors, vectorizer.transform(arabic))


@pytest.mark.parametrize("name", ["model.safetensors", "head.safetensors", "tokenizer.json"])
def test_a_damaged_state_is_refused(fitted, name):
    state = fitted.export_state()
    state["files"][name] = state["files"][name][:-9]
    with pytest.raises(ValueError, match="do not fit|Cannot load"):
        BertClassifier.from_state(state)


def test_wraps_a_fine_tuned_model_with_its_own_labels(small_models, arabic, tmp_path):
    names = ["positive", "negative", "neutral"]
    folder = small_models.tiny_encoder(tmp_path / "tuned", arabic, names)
    body = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(arabic[0], return_tensors="pt")
    due = dict(zip(names, body(**tokens).logits.softmax(1)[0].tolist(), strict=True))

    arabsent.save(BertClassifier.from_pretrained(folder), tmp_path / "wrapped.arabsent")
    for model in map(arabsent.load, (folder, tmp_path / "wrapped.arabsent")):
        assert model.classes_.tolist() == sorted(names)
        given = dict(zip(model.classes_, model.predict_proba(arabic[:1])[0], strict=True))
        assert given == pytest.approx(due, abs=1e-6)

    tags = edited(folder, tmp_path / "tags", problem_type="multi_label_classification")
    with pytest.raises(ArabsentError, match="one of several"):
        BertClassifier.from_pretrained(tags)


def test_an_encoder_without_a_head_is_not_wrapped(encoder):
    with pytest.raises(ArabsentError, match="not trained for this job"):
        BertClassifier.from_pretrained(encoder)


def test_code_that_comes_with_a_model_is_never_run(encoder, tmp_path):
    auto_map = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    folder = edited(encoder, tmp_path / "own", model_type="own", auto_map=auto_map)
    Path(folder, "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ArabsentError, match="never runs"):
        BertVectorizer(folder).fit([])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("key", ["{}", "_{}", "_{}_internal"])
@pytest.mark.parametrize("part", ["attn_implementation", "experts_implementation"])
def test_a_config_cannot_choose_a_kernel(encoder, tmp_path, key, part):
    folder = edited(encoder, tmp_path / "kernel", **{key.format(part): "no-such-kernel"})
    assert BertVectorizer(folder).fit_transform(["حلو"]).shape == (1, 32)


@pytest.mark.parametrize(
    ("removed", "message"),
    [
        ("tokenizer.json", "no tokenizer"),
        ("config.json", "config.json"),
        ("model.*", "Cannot load"),
    ],
)
def test_an_incomplete_folder_is_named(encoder, tmp_path, removed, message):
    folder = shutil.copytree(encoder, tmp_path / "part", ignore=shutil.ignore_patterns(removed))
    with pytest.raises(ArabsentError, match=message):
        BertVectorizer(folder).fit([])


@pytest.mark.parametrize(
    "setting",
    [{"head": "deep"}, {"pooling": "max"}, {"epochs": 0}, {"validation_fraction": 1}],
)
def test_bad_settings_are_named(encoder, arabic, labels, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        BertClassifier(encoder, **setting).fit(arabic, labels)


def test_an_absent_device_is_named(encoder):
    with pytest.raises(ArabsentError, match="cannot be 'cuda:99'. Choose from .cpu"):
        BertVectorizer(encoder, device="cuda:99").fit([])


@pytest.mark.parametrize(
    ("message", "kind"), [("MPS backend out of memory", ArabsentError), ("Other", RuntimeError)]
)
def test_a_full_mac_gpu_gives_the_cure(message, kind, fitted, monkeypatch):
    def fail(_):
        raise RuntimeError(message)

    monkeypatch.setattr(fitted.network_, "forward", fail)
    with pytest.raises(kind):
        fitted.predict(["منيح"])


def test_no_conversion_of_weights_is_asked_of_the_hub(encoder, monkeypatch):
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    BertVectorizer(encoder).fit([])
    assert os.environ["DISABLE_SAFETENSORS_CONVERSION"] == "1"


@pytest.mark.parametrize(("name", "same"), [("my-CAMeLBERT-da", True), ("other", False)])
def test_a_model_reads_diacritics_as_it_was_trained(name, same, encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / name)
    arabsent.save(BertVectorizer(tmp_path / name).fit([]), tmp_path / "saved")
    plain, marked = arabsent.load(tmp_path / "saved").transform(["الاكل منيح", "الاكْل منيـــح"])
    assert np.allclose(plain, marked, atol=1e-6) == same
