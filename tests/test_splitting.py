import itertools
import string

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse

from arabsent.corpus.splits import hash_split, holdout, kfold
from arabsent.errors import ArabsentError
from arabsent.splitting import hold_out, inner_folds
from arabsent.text.duplicates import duplicate_groups, duplicate_keys

WORDS = ["".join(letters) for letters in itertools.permutations(string.ascii_lowercase[:12], 3)]


def test_copies_share_a_group_however_they_are_dressed():
    copies = [
        "الخدمة ممتازة",
        "الخدمة ممتازة!! https://example.com",
        "RT @shop: الخدمة ممتازة",
        "الخِدمـــة ممتاااازة",
    ]
    groups = duplicate_groups([*copies, "الخدمة سيئة", "😍", "😡"])
    assert len(set(groups[:4])) == 1
    assert len(set(groups)) == 4


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(exclude_characters="@:") | st.just("\ud800"))))
def test_a_key_is_the_letters_of_a_text_or_else_the_text(texts):
    due = ["".join(filter(str.isalpha, text)) or text.strip() for text in texts]
    assert duplicate_keys(texts) == due


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS[:15]), st.sampled_from("xyz")), min_size=2),
    st.integers(2, 10),
)
def test_each_row_is_tested_once_and_copies_never_straddle(rows, folds):
    texts, labels = map(np.array, zip(*rows, strict=True))
    assume(len(set(texts)) > 1)
    splits = kfold(texts, labels, folds)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(rows)))
    for train, test in splits:
        assert len(train) and len(test)
        assert not set(texts[train]) & set(texts[test])


def test_folds_are_stratified_and_seeded():
    labels = np.array(["rare"] * 10 + ["common"] * 90)
    splits = kfold(WORDS[:100], labels, 5, seed=1)
    assert [(len(test), sum(labels[test] == "rare")) for _, test in splits] == [(20, 2)] * 5
    assert splits[0][1].tolist() == kfold(WORDS[:100], labels, 5, seed=1)[0][1].tolist()
    assert splits[0][1].tolist() != kfold(WORDS[:100], labels, 5, seed=2)[0][1].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_holdout_takes_its_share_of_each_class_and_keeps_a_much_copied_text_out(seed):
    texts = np.array(WORDS[:61] + ["spam"] * 50)
    labels = np.array(["single"] + ["rare"] * 10 + ["common"] * 100)
    train, test = holdout(texts, labels, 0.2, seed)
    assert sorted(labels[test]) == ["common"] * 20 + ["rare"] * 2
    assert not set(texts[train]) & set(texts[test])


def test_the_hash_split_keeps_first_copies_and_ignores_row_order():
    kept, tested = hash_split(WORDS + [f"{WORDS[0]} @again"])
    assert kept.tolist() == list(range(len(WORDS)))
    assert 0.15 < tested.mean() < 0.25
    assert hash_split(WORDS[::-1])[1].tolist() == tested[::-1].tolist()


@pytest.mark.parametrize(
    "split, message",
    [
        (lambda: kfold(["same", "same"], ["a", "b"]), "two different texts"),
        (lambda: kfold([], []), "two different texts"),
        (lambda: kfold(WORDS[:4], list("aab")), "3 labels for 4 texts"),
        (lambda: kfold(WORDS[:4], list("aabb"), folds=1), "at least 2 folds"),
        (lambda: holdout(WORDS[:4], list("aabb"), share=20), "between 0 and 1"),
        (lambda: holdout(WORDS[:2], list("ab")), "no class has two"),
    ],
)
def test_an_impossible_split_says_why(split, message):
    with pytest.raises(ArabsentError, match=message):
        split()


def test_a_held_out_share_is_stratified_and_leaves_a_tiny_class_in_training():
    labels = np.array(["a", "b"] * 40 + ["rare"] * 2)
    held = hold_out(duplicate_groups(WORDS[:82]), labels, 0.2, seed=0)
    assert [held[labels == name].sum() for name in ("a", "b", "rare")] == [8, 8, 0]
    assert not hold_out(duplicate_groups(WORDS[:82]), labels, 0, seed=0).any()


@pytest.mark.parametrize("seed", range(3))
def test_pairs_that_share_either_side_stay_together(seed):
    sources = [*WORDS[:80], *WORDS[:40], *WORDS[200:240]]
    targets = [*WORDS[100:180], *WORDS[300:340], *WORDS[140:180]]
    held = hold_out(duplicate_groups(sources, targets), np.zeros(160), 0.1, seed)
    assert held.sum() == 16
    assert held[:80].tolist() == held[80:].tolist()


@pytest.mark.parametrize(
    "rows_of",
    [
        lambda origins: np.eye(22)[origins],
        lambda origins: sparse.csr_matrix(np.eye(22)[origins]),
        lambda origins: [f"RT @user{n}: {WORDS[origin]}" for n, origin in enumerate(origins)],
    ],
    ids=["dense", "sparse", "texts"],
)
def test_inner_folds_keep_copies_together_and_every_class_in_training(rows_of):
    origins = np.r_[np.arange(60) % 20, 20, 21, 21]
    labels = np.r_[origins[:60] % 2, 2, 3, 3]
    splits = inner_folds(rows_of(origins), labels, 3, 0)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(60))
    for train, test in splits:
        assert not set(origins[train]) & set(origins[test])
        assert set(labels[train]) == {0, 1, 2, 3}


def test_inner_folds_use_a_sample_of_many_rows():
    splits = inner_folds(WORDS[:100], np.arange(100) % 2, 3, 0, most_rows=30)
    assert [(len(train), len(test)) for train, test in splits] == [(20, 10)] * 3
