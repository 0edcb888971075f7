import numpy as np
import pytest

from arabsent import RuleBasedClassifier
from arabsent.asking import Answers
from arabsent.errors import ArabsentError
from arabsent.labels.matching import match_classes
from arabsent.validation.predictions import score_answers

SENTIMENT = ["negative", "neutral", "positive"]
HATE = ["hate", "normal", "offensive"]


def answered(classes, probabilities):
    shares = np.array(probabilities)
    return Answers(classes, shares.argmax(axis=1), shares, np.ones(len(shares), bool))


@pytest.mark.parametrize(
    "labels",
    [
        ["NEG", "NEU", "POS"],
        ["Negative", "OBJ", "Positive"],
        ["سلبي", "محايد", "إيجابي"],
        ["سلبى", "مُحايد", "ايجابية"],
        ["-1", "0", "1"],
    ],
)
def test_common_spellings_match_in_both_directions(labels):
    assert [match_classes(labels, SENTIMENT, "m").labels[label] for label in labels] == SENTIMENT
    assert [match_classes(SENTIMENT, labels, "m").labels[name] for name in SENTIMENT] == labels


@pytest.mark.parametrize(
    "labels, classes, mapping, counted_as",
    [
        (["NOT_OFF", "OFF"], HATE, {}, ["offensive", "normal", "offensive"]),
        (["Non-Offensive", "Offensive"], HATE, {}, ["offensive", "normal", "offensive"]),
        (["HS", "NOT_HS"], HATE, {}, ["hate", "NOT_HS", "NOT_HS"]),
        (["abusive", "hate", "normal"], HATE, {}, HATE),
        (["abusive", "hateful", "normal"], HATE, {}, HATE),
        (["hate", "normal"], HATE, {}, ["hate", "normal", None]),
        (["hate", "normal"], HATE, {"abusive": "hate"}, ["hate", "normal", "hate"]),
        (["bad", "ok"], HATE, {"hate": "bad", "offensive": "bad", "normal": "ok"}, "bad ok bad"),
        (["hate", "normal"], ["hate", "not-hate"], {}, ["hate", "normal"]),
        (["bad", "good"], list("1235"), {"1": "bad", "2": "bad", "5": "good"}, "bad bad - good"),
        # A mapping that was meant for the file does not also shift the model's classes.
        (["0", "1"], ["0", "1"], {"1": "0", "2": "1"}, ["0", "1"]),
    ],
)
def test_each_class_counts_as_the_label_that_covers_it(labels, classes, mapping, counted_as):
    if isinstance(counted_as, str):
        counted_as = [None if name == "-" else name for name in counted_as.split()]
    match = match_classes(labels, classes, "m", mapping)
    assert [match.classes.get(name) for name in classes] == counted_as
    assert set(match.labels.values()) == set(match.classes.values())


@pytest.mark.parametrize(
    "labels, named", [(["mixed", "pos"], '"mixed" to'), (["0", "1"], '"0", "1" to')]
)
def test_labels_with_no_plain_meaning_are_named(labels, named):
    with pytest.raises(ArabsentError, match=f"Cannot match {named} the classes of m.*mapping="):
        match_classes(labels, SENTIMENT, "m")


def test_a_spare_class_is_set_aside_unless_only_one_would_be_left():
    answers = answered(SENTIMENT, [[0.1, 0.6, 0.3], [0.7, 0.2, 0.1]])
    match = match_classes(["neg", "pos"], SENTIMENT, "m")
    labels = np.array(["pos", "neg"])
    assert score_answers(labels, answers, match).accuracy == 1
    assert score_answers(labels, answers, match.with_spare_classes()).accuracy == 0.5
    assert (
        score_answers(labels[[1, 1]], answers, match_classes(["neg"], SENTIMENT, "m")).accuracy
        == 0.5
    )


def test_classes_under_one_label_add_up():
    answers = answered(HATE, [[0.3, 0.4, 0.3], [0.1, 0.8, 0.1]])
    match = match_classes(["NOT_OFF", "OFF"], HATE, "m")
    assert score_answers(np.array(["OFF", "NOT_OFF"]), answers, match).accuracy == 1


def test_the_rules_answer_in_any_spelling_of_their_polarities():
    rules = RuleBasedClassifier().fit(
        ["ممتاز", "ممتاز", "رائع", "سيء"], ["NEG", "NEG", "POS", "OBJ"]
    )
    assert rules.predict(["ممتاز", "سيء", "الساعة"]).tolist() == ["POS", "NEG", "OBJ"]
