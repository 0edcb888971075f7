import pickle
import shutil
import zipfile

import numpy as np
import pytest

import arabsent
from arabsent import ArabsentError, archive
from arabsent.archive import container

TEXTS = ["الخدمة حلوة", "مش حلو ابدا", "zeft"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.arabsent"
    arabsent.save(arabsent.ArabicClassifier(knowledge=False).fit(TEXTS, ["a", "b", "b"]), path)
    return path


def test_a_moved_model_predicts_the_same(tmp_path, example_rows):
    model = arabsent.ArabicClassifier().fit(*example_rows)
    (first := tmp_path / "first").mkdir()
    (second := tmp_path / "نماذج").mkdir()
    arabsent.save(model, first / "m.arabsent")
    shutil.copy(first / "m.arabsent", second)
    shutil.rmtree(first)
    loaded = arabsent.load(second / "m.arabsent")
    assert (loaded.predict_proba(TEXTS) == model.predict_proba(TEXTS)).all()


def test_saving_again_gives_the_same_bytes(saved, tmp_path):
    arabsent.save(arabsent.load(saved), tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_failed_save_leaves_the_earlier_file(saved, tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError("No space left on device")

    (target := tmp_path / "m").write_text("earlier")
    model = arabsent.load(saved)
    monkeypatch.setattr(zipfile.ZipFile, "writestr", full_disk)
    with pytest.raises(OSError, match="No space"):
        arabsent.save(model, target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_each_unusable_file_says_what_it_is(saved, tmp_path, monkeypatch):
    (tmp_path / "truncated").write_bytes(saved.read_bytes()[:-200])
    (tmp_path / "pickle").write_bytes(pickle.dumps({}))
    (tmp_path / "not an arabsent").write_text("text,label")
    archive.write(tmp_path / "no estimator", {"model": {}})
    with monkeypatch.context() as patch:
        patch.setattr(container, "FORMAT_VERSION", 99)
        archive.write(tmp_path / "newer", {})
    for cause in ("truncated", "pickle", "not an arabsent", "no estimator", "newer", "no model"):
        with pytest.raises(ArabsentError) as error:
            arabsent.load(tmp_path / cause)
        assert cause in str(error.value).replace(str(tmp_path / cause), "")
        assert "\n" not in str(error.value)


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(container, "MAX_MODEL_BYTES", 1000)
    with pytest.raises(ArabsentError, match="past the limit"):
        arabsent.load(saved)


def loads_unchanged_or_is_refused(path, expected):
    try:
        return (arabsent.load(path).predict_proba(TEXTS) == expected).all()
    except ArabsentError:
        return True


def test_altered_bytes_load_unchanged_or_are_refused(saved, tmp_path):
    rng, original = np.random.default_rng(0), saved.read_bytes()
    expected = arabsent.load(saved).predict_proba(TEXTS)
    directory = len(original) - original.index(b"PK\x01\x02")
    for position in [*rng.integers(len(original), size=100), *-rng.integers(1, directory, 300)]:
        altered = bytearray(original)
        altered[position] ^= rng.integers(1, 256)
        (tmp_path / "m").write_bytes(altered)
        assert loads_unchanged_or_is_refused(tmp_path / "m", expected), position


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("weights", lambda weights: weights[:, :-1]),
        ("weights", lambda weights: weights[:-1]),
        ("weights", lambda weights: weights * np.float16("nan")),
        ("key_gaps", np.zeros_like),
        ("bias", lambda bias: bias[:1]),
        ("favour", np.negative),
        ("classes", lambda classes: [*classes, "c"]),
        ("featuriser", lambda version: version + 1),
        ("params", lambda params: params | {"unknown": 1}),
        ("characters", lambda tables: tables | {"cells": tables["cells"][:100]}),
        ("characters", lambda tables: tables | {"expansions": tables["expansions"][:3]}),
        ("characters", lambda tables: tables | {"entities": tables["entities"] << 20}),
        ("characters", lambda tables: tables | {"cells": np.zeros_like(tables["cells"])}),
    ],
)
def test_inconsistent_arrays_never_reach_compiled_code(saved, tmp_path, name, change):
    content = archive.read(saved)
    state = content["model"]["state"]
    state[name] = change(state[name])
    archive.write(tmp_path / "m", content)
    with pytest.raises(ArabsentError, match="not a usable model"):
        arabsent.load(tmp_path / "m")
