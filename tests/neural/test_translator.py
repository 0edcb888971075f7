import shutil
import warnings

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from arabsent.errors import ArabsentError
from arabsent.neural.translator import UNFINISHED, Translator

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from arabsent.neural import training  # noqa: E402
from arabsent.neural.seq2seq import Seq2Seq  # noqa: E402


def test_learns_a_small_parallel_set(tuned, english, arabic):
    assert tuned.scores.pairs == 8
    assert tuned.scores.chrf > 90
    assert tuned.translator.transform(english) == arabic
    assert tuned.history[-1]["loss"] < tuned.history[0]["loss"] / 4


def test_writes_safetensors_and_nothing_unfinished(tuned, tmp_path):
    moved = shutil.copytree(tuned.translator.model, tmp_path / "نماذج")
    assert (moved / "model.safetensors").is_file()
    assert not (moved / UNFINISHED).exists()
    assert Translator(moved).transform(["food very good"]) == ["الاكل منيح كتير"]


@pytest.mark.parametrize(
    ("family", "source", "target"), [("mbart-50", "levantine", "en"), ("nllb", "en", "levantine")]
)
def test_each_family_learns(stock, family, source, target, english, arabic, lessons, tmp_path):
    sides = (english, arabic) if source == "en" else (arabic, english)
    result = Translator(stock[family], source, target).fine_tune(*sides, tmp_path, **lessons)
    assert result.scores.rouge > 90


@pytest.mark.parametrize("family", ["mbart-25", "mbart-50", "nllb"])
def test_loss_is_the_one_that_the_library_computes(stock, family, english, arabic):
    seq2seq = Seq2Seq(stock[family], ("en", "levantine"), "cpu")
    sources, targets = english[:2], [arabic[0], f"{arabic[1]} {arabic[2]}"]
    batch = seq2seq.tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == seq2seq.tokenizer.pad_token_id] = -100
    tokens = seq2seq.tokenize_pairs(sources, targets)
    ours = seq2seq.loss(*tokens, 0.0) / sum(map(len, tokens[1]))
    assert ours.item() == pytest.approx(seq2seq.network(**batch).loss.item(), abs=1e-6)


def test_marks_survive_and_hashtags_are_translated(tuned):
    post = "@sam food very good 😍 :) #hotel_quite_bad https://example.com/a?b=1&copy=2"
    assert tuned.translator.translate([post, "👍🏽", None]) == [
        ("@sam الاكل منيح كتير 😍 :) #الفندق_عاطل_شوي https://example.com/a?b=1&copy=2", ""),
        ("👍🏽", ""),
        ("", ""),
    ]


def test_a_long_sentence_is_translated_to_its_end(tuned, monkeypatch):
    def echo(self, sources, beams):
        return self.tokenizer.batch_decode(sources, skip_special_tokens=True)

    monkeypatch.setattr(Seq2Seq, "_generate", echo)
    long = "food very good " * 200 + "awful"
    assert tuned.translator.transform([long, "bank bad"]) == [long, "bank bad"]
    seq2seq = Seq2Seq(tuned.translator.model, ("en", "levantine"), "cpu")
    assert list(seq2seq.translate([long], beams=1)) == [{long: long}]


def test_awkward_characters_do_not_crash(tuned):
    assert len(tuned.translator.transform(["food \ud83d very\0 good", "x" * 3000])) == 2


def test_an_untrained_model_is_flagged(stock, english):
    translations = Translator(stock["nllb"], beams=1).translate(english[:5])
    assert all(flag for _, flag in translations), translations


@pytest.mark.parametrize("beams", [1, 3])
def test_a_loop_ends_at_the_same_place_in_any_batch(stock, beams):
    translator = Translator(stock["nllb"], beams=beams)
    together = translator.transform(["food", "bank very good " * 3])
    assert translator.transform(["food"]) == together[:1]


def test_fit_in_a_pipeline_leaves_the_model_alone(tuned, english, labels):
    model = make_pipeline(tuned.translator, CountVectorizer(), LogisticRegression())
    assert model.fit(english, labels).score(english, labels) == 1
    assert "زفت" in model[1].vocabulary_


@pytest.mark.parametrize("family", ["mbart-25", "mbart-50"])
def test_a_stock_mbart_is_never_passed_off_as_a_dialect(stock, family):
    with pytest.raises(ArabsentError, match="only Standard Arabic.*translator train.*nllb"):
        Translator(stock[family], "en", "gulf").transform(["food"])


@pytest.mark.parametrize("target", ["gulf", "msa", "ar_AR"])
def test_one_dialect_is_never_passed_off_as_another(tuned, target):
    with pytest.raises(ArabsentError, match="fine-tuned to write levantine"):
        Translator(tuned.translator.model, "en", target).transform(["food"])


def test_only_mbart_25_needs_fine_tuning_for_standard_arabic(stock):
    with pytest.raises(ArabsentError, match="cannot translate until"):
        Translator(stock["mbart-25"], "en", "msa").transform(["food"])
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(Translator(stock["mbart-50"], "en", "msa", beams=1).transform(["food"])) == 1


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("elvish", "gulf", "no language 'elvish'"),
        ("en", "ajp_Arab", "no language code ajp_Arab"),
        ("xx_XX", "msa", "no language code xx_XX"),
        ("en", "en_XX", "both en"),
    ],
)
def test_language_codes_are_validated(stock, source, target, message):
    with pytest.raises(ArabsentError, match=message):
        Translator(stock["mbart-50"], source, target).transform(["food"])


def test_an_encoder_is_not_a_translator(encoder):
    with pytest.raises(ArabsentError, match="not an mBART-25, mBART-50 or NLLB"):
        Translator(encoder).transform(["food"])


def test_bad_training_input_is_refused_before_anything_is_written(stock, english, arabic, tmp_path):
    translator, folder = Translator(stock["mbart-25"]), tmp_path / "out"
    for sides, message in [
        ((arabic, english), "swapped"),
        ((english, arabic[1:]), "80 sources for 79 targets"),
        ((english[:3], arabic[:3]), "too few"),
        (([""], [""]), "no pair"),
    ]:
        with pytest.raises(ArabsentError, match=message):
            translator.fine_tune(*sides, folder)
    assert not folder.exists()
    with pytest.raises(ArabsentError, match="did not train"):
        translator.fine_tune(english, arabic, stock["nllb"])
    with pytest.raises(ArabsentError, match="the model to start from"):
        translator.fine_tune(english, arabic, stock["mbart-25"])


def test_an_interrupted_run_resumes_to_the_same_weights(
    stock, english, arabic, tmp_path, monkeypatch
):
    translator = Translator(stock["mbart-25"], beams=1, device="cpu")
    settings = {"epochs": 3, "learning_rate": 1e-2}
    translator.fine_tune(english, arabic, tmp_path / "whole", **settings)

    steps, descend = [], training._descend

    def counted(*args):
        steps.append(args[-1])
        if len(steps) == 7:
            raise KeyboardInterrupt
        descend(*args)

    monkeypatch.setattr(training, "_descend", counted)
    with pytest.raises(KeyboardInterrupt):
        translator.fine_tune(english, arabic, tmp_path / "parts", **settings)
    with pytest.raises(ArabsentError, match="other data or settings"):
        translator.fine_tune(english[1:], arabic[1:], tmp_path / "parts", **settings)
    translator.fine_tune(english, arabic, tmp_path / "parts", **settings)

    assert len(steps) == 7 + 10  # The first epoch's five steps were not repeated.
    whole, parts = (tmp_path / name / "model.safetensors" for name in ("whole", "parts"))
    assert whole.read_bytes() == parts.read_bytes()
