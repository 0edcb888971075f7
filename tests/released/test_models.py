"""A model that an earlier release saved opens, whole, and predicts as it did."""

import json
import re
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

import arabsent
from arabsent import archive
from arabsent.errors import MissingExtraError
from arabsent.word_lists import letter_changes, pattern_of, shipped_rows
from tests.released.probes import PROBES, answers, assert_same

HERE = Path(__file__).parent
MODELS = sorted(HERE.glob("models/*.arabsent"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_it_answers_as_it_did_and_again_once_saved_anew(path, tmp_path):
    expected = json.loads(path.with_suffix(".json").read_text("utf-8"))
    try:
        model = arabsent.load(path)
    except MissingExtraError as error:
        pytest.skip(str(error))
    if path.stem == "format_1":
        # It favours rare classes, so its probabilities were bent near a tie; see the changelog.
        then, now = np.array(expected.pop("predict_proba")), model.predict_proba(PROBES)
        clear = then.max(axis=1) > 0.6
        assert clear.any() and abs(now - then)[clear].max() < 0.03
    assert_same(answers(model), expected)

    arabsent.save(model, tmp_path / "again", allow_training_rows=True)
    assert_same(answers(arabsent.load(tmp_path / "again")), expected)


def test_every_format_is_pinned():
    def format_of(path):
        with zipfile.ZipFile(path) as file:
            return json.loads(file.read("arabsent.json"))["format"]

    assert set(map(format_of, MODELS)) == set(range(1, archive.FORMAT_VERSION + 1))


def test_every_type_that_can_be_saved_is_pinned():
    page = (HERE.parent.parent / "docs/saving.md").read_text("utf-8")
    types = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (`.*?) \|", page, re.M)))
    assert types
    assert set(types) <= {path.stem for path in MODELS}


def test_the_tables_that_saved_models_do_not_carry_are_as_released():
    """The probes reach only some of their rows. lexicons/README.md says how to change them."""
    tables = [
        [(row["group"], row["forms"]) for row in shipped_rows("particles")],
        [(row["place"], row["groups"], row["stems"]) for row in shipped_rows("inflection")],
        [letter_changes(use) for use in ("swaps", "arabizi")],
        [pattern_of(kind) for kind in ("formula", "quantity", "laughter")],
    ]
    assert zlib.crc32(json.dumps(tables).encode()) == 1435000730
