"""What a pipeline must not keep, learn or start."""

import threading
import zipfile

import numpy as np
import pytest

import arabsent
from arabsent.errors import ArabsentError
from arabsent.text import normalizing

NAME, PHONE = "شمردل", "0791234567"


def readable(model, path):
    """Whether a model's file spells out the name or the number, in any encoding that it uses."""
    arabsent.save(model, path)
    with zipfile.ZipFile(path) as file:
        content = b"".join(map(file.read, file.namelist()))
    encodings = ("utf-8", "utf-32-le", "unicode-escape")
    return [s for s in (NAME, PHONE[:5]) if any(s.encode(each) in content for each in encodings)]


@pytest.fixture(scope="module")
def rows(example_rows):
    texts, labels = example_rows
    secret = f"اسمي {NAME} {NAME} والخدمة سيئة"
    more = [secret, secret, f"RT @a: {secret}", f"رقمي {PHONE} اتصلوا", f"كلموني على {PHONE}"]
    return [*texts, *more], [*labels, *["negative"] * len(more)]


@pytest.mark.parametrize(
    ("classifier", "features"),
    [(None, None), ("lr", None), ("nb", "bow:3"), ("lr", "word2vec"), ("lr", "fasttext")],
)
def test_no_saved_vocabulary_spells_a_lone_word_or_a_long_number(
    classifier, features, rows, tmp_path
):
    model = arabsent.build_pipeline(classifier, features, knowledge=False).fit(*rows)
    assert not readable(model, tmp_path / "m")
    saved = arabsent.load(tmp_path / "m")
    assert np.allclose(saved.predict_proba(rows[0]), model.predict_proba(rows[0]), atol=1e-4)


def test_nor_do_topics_or_categories(rows, tmp_path):
    assert not readable(arabsent.TopicModel(20).fit(rows[0][-30:]), tmp_path / "m")
    cells = [[text, NAME if NAME in text else PHONE] for text in rows[0]]
    model = arabsent.build_pipeline("nb", categories=["who"]).fit(cells, rows[1])
    assert not readable(model, tmp_path / "m")
    assert np.allclose(
        arabsent.load(tmp_path / "m").predict_proba(cells), model.predict_proba(cells)
    )


@pytest.mark.parametrize(
    "names", [["lr"], ["nb", "lexicon"], ["rf", "vectors"], ["soft:lr+nb"], ["majority"]]
)
@pytest.mark.parametrize("missing", [float("nan"), None])
def test_a_missing_label_is_never_a_class(names, missing, example_rows):
    texts, labels = example_rows
    with pytest.raises(ArabsentError, match="Text 90 has no label"):
        arabsent.build_pipeline(*names).fit(texts, [*labels[:-1], missing])


def test_tuning_lr_cv_searches_further():
    plain, tuned = (arabsent.build_pipeline("lr-cv", tune=tune)[-1] for tune in (False, True))
    assert set(plain.grid["C"]) < set(tuned.grid["C"])


@pytest.mark.parametrize("classifier", ["default", "lr"])
def test_one_job_starts_no_thread(classifier, example_rows, monkeypatch):
    monkeypatch.setattr(normalizing, "CHUNK_CHARACTERS", 1000)
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("A thread started."))
    model = arabsent.build_pipeline(classifier, n_jobs=1).fit(*example_rows)
    assert len(model.predict(example_rows[0])) == len(model.predict_proba(example_rows[0]))
