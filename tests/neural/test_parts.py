"""Schedules, languages and scores."""

import numpy as np
import pytest

from arabsent.neural.languages import Family, Repertoire
from arabsent.neural.schedule import Schedule
from arabsent.neural.scores import score_translations


@pytest.mark.parametrize("rows", [1, 320, 32_000])
def test_warm_up_is_a_tenth_of_any_run(rows):
    schedule = Schedule(rows, 5, 32, 1e-4, 0.01, validate_every=100, patience=3, seed=0)
    steps = range(1, schedule.steps + 1)
    rates = np.array([schedule.rate(step) for step in steps])
    assert rates.min() > 0
    assert rates.max() == pytest.approx(1e-4)
    assert rates.argmax() + 1 == max(1, schedule.steps // 10)
    np.testing.assert_allclose(np.diff(rates[rates.argmax() :], 2), 0, atol=1e-15)
    assert sum(map(schedule.validates, steps)) == max(5, schedule.steps // 100)


def test_an_mbart_remembers_one_dialect_and_nllb_all():
    taught = [("en", "levantine"), ("levantine", "en")]
    mbart, nllb = (Repertoire("m", family, [], taught) for family in (Family.MBART_50, Family.NLLB))
    assert mbart.after_learning("en", "gulf") == [("levantine", "en"), ("en", "gulf")]
    assert mbart.after_learning("fr", "levantine") == [*taught, ("fr", "levantine")]
    assert nllb.after_learning("en", "gulf") == [*taught, ("en", "gulf")]
    with pytest.warns(UserWarning, match="not fine-tuned for fr to levantine"):
        mbart.check("fr", "levantine")


def test_scores_read_arabic():
    pytest.importorskip("sacrebleu")
    reference = ["الاكل كان طيب كتير اليوم، عنجد"]
    perfect = score_translations(reference, reference)
    assert [perfect.bleu, perfect.rouge, perfect.chrf] == pytest.approx([100] * 3)

    near = score_translations(["الاكل كان طيب كتير مبارح، عنجد"], reference)
    assert near.rouge == pytest.approx(100 * 5 / 6)
    assert 0 < near.bleu < near.rouge
    assert near.bleu_rouge == pytest.approx(2 * near.bleu * near.rouge / (near.bleu + near.rouge))
    assert score_translations([""], reference).bleu_rouge == 0
