"""However a model's weights are laid out, a text gets the same answer."""

import pickle

import numpy as np
import pytest

import arabsent
from arabsent import ArabicClassifier, ArabsentError, archive
from arabsent.features.term_table import TermTable
from arabsent.model.folding import Apart, Folding, on_trial
from arabsent.text.normalizing import tokenize
from tests.released.probes import PROBES


def test_folding_for_the_texts_at_hand_gives_what_the_whole_table_does(example_rows):
    model = ArabicClassifier().fit(*example_rows)
    texts, folding = [*example_rows[0], *PROBES], model.scorer_.table
    together, explained = model.predict_proba(texts), model.explain(texts)
    alone = np.vstack([model.predict_proba([text]) for text in texts])
    assert isinstance(folding, Folding) and folding._whole is None

    copy = pickle.loads(pickle.dumps(model))
    assert isinstance(copy.scorer_.table, TermTable)
    assert (copy.predict_proba(texts) == together).all() and (together == alone).all()
    assert copy.explain(texts) == explained

    tokens = tokenize(example_rows[0], model.scorer_.characters)
    folded, apart = folding.sums(tokens).values, folding._parts.sums(tokens).values
    assert np.isclose(folded, apart, atol=0.05).mean() > 0.95  # Now and then two keys collide.


def test_a_large_fit_folds_at_once_unless_it_is_on_trial(example_rows, monkeypatch):
    monkeypatch.setattr("arabsent.model.folding._SLOW_FIT_TEXTS", 10)
    with on_trial():
        tried = ArabicClassifier(knowledge="vectors").fit(*example_rows)
    kept = ArabicClassifier(knowledge="vectors").fit(*example_rows)
    assert isinstance(tried.scorer_.table, Folding) and isinstance(kept.scorer_.table, TermTable)
    assert (tried.predict_proba(PROBES) == kept.predict_proba(PROBES)).all()


def test_many_classes_keep_their_tables_apart(example_rows, tmp_path):
    texts = example_rows[0]
    labels = [f"class {row % 30}" for row in range(len(texts))]
    model = ArabicClassifier(knowledge="vectors").fit(texts, labels)
    assert isinstance(model.scorer_.table, Apart)
    expected = model.predict_proba(texts)
    assert (model.predict_proba(texts[7:8]) == expected[7]).all()

    arabsent.save(model, tmp_path / "m")
    loaded = arabsent.load(tmp_path / "m")
    assert (loaded.predict_proba(texts) == expected).all()
    assert loaded.explain(texts[:3]) == model.explain(texts[:3])

    content = archive.read(tmp_path / "m")
    (source,) = content["model"]["state"]["sources"]
    source["weights"] = source["weights"][:5]
    archive.write(tmp_path / "m", content)
    with pytest.raises(ArabsentError, match="shape"):
        arabsent.load(tmp_path / "m")
