"""What differs on Macs and on the newest Python, simulated."""

import platform
import sys

import pytest

import arabsent
from arabsent.errors import MissingExtraError


def test_without_gensim_only_training_and_unpickling_vectors_stop(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    (tmp_path / "a.vec").write_text("1 2\nحلو 1 2\n", "utf-8")
    (tmp_path / "a.mdl").write_bytes(b"\x80\x04N.")
    assert arabsent.WordVectorizer(tmp_path / "a.vec").fit_transform(["حلو"]).any()
    for vectors in ("word2vec", tmp_path / "a.mdl"):
        with pytest.raises(MissingExtraError, match="only up to Python 3.13"):
            arabsent.WordVectorizer(vectors, trust_pickle=True).fit(["حلو"])


def test_an_intel_mac_is_not_told_to_install_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    with pytest.raises(MissingExtraError, match="Intel Mac"):
        arabsent.BertVectorizer().fit([])


def test_xgboost_without_openmp_gives_the_cure(monkeypatch, tmp_path, example_rows):
    (tmp_path / "xgboost.py").write_text("raise ValueError('Likely causes: libomp.dylib')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)
    with pytest.raises(MissingExtraError, match="brew install libomp"):
        arabsent.build_pipeline("xgboost").fit(*example_rows)
