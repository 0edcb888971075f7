"""What we assume of Numba beyond its public names. Run these before raising its version bound."""

import logging

import numba
import numpy as np
import pytest

from arabsent import __version__
from arabsent.compiled import helper, kernel


def test_a_helper_is_compiled_without_reference_counting():
    @helper
    def allocate(size):
        return np.empty(size)

    with pytest.raises(numba.NumbaError, match="NRT"):
        numba.njit(lambda: allocate(1))()


def test_compiling_is_announced(caplog):
    def own():
        return 1

    own.__module__ = "arabsent.compiled"
    with caplog.at_level(logging.INFO, "arabsent"):
        numba.njit(own)()
    assert "First run" in caplog.text


def test_each_release_has_its_own_cache_files(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    kernel(lambda: 1)()
    (index,) = tmp_path.rglob("*.nbi")
    assert __version__.replace(".", "_") in index.name
