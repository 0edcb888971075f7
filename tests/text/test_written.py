import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.limits import MAX_TEXT_CHARACTERS
from arabsent.text.normalizing import normalize, tables_for
from arabsent.text.written import AS_WRITTEN, WrittenTokens, batches_of, exact_span

PIECES = st.sampled_from(["الأكل", "حلوووو", "ﻻ", "٣", "@user", "#a_b", "،", ".", "\n", " ", "😍"])
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=10).map(" ".join)


def tokens_of(text):
    written = WrittenTokens.read([text])
    return [written.words.strings()[word] for word in written.sequence[:-1]]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_the_tokens_are_the_normalisers(texts):
    written = WrittenTokens.read(texts)
    expected = normalize([text.replace("\n", " . ") for text in texts], tables_for(2, AS_WRITTEN))
    assert [" ".join(tokens_of(text)) for text in texts] == expected
    assert written.normalised.strings() == normalize(written.words.strings())
    has_tokens = written.text_ends > written.text_starts
    spans = written.spans(written.text_starts[has_tokens], written.text_ends[has_tokens])
    assert spans == list(filter(None, expected))


def test_many_words_keep_their_own_numbers():
    words = [f"w{number}x" for number in range(9_000)]
    written = WrittenTokens.read([" ".join(words)] * 2)
    assert np.array_equal(written.sequence, [*range(1, 9_001), 0] * 2)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0, 50, 300_000, 2_000_000]), max_size=30), st.integers(1, 4))
def test_batches_hold_every_text_once_and_none_is_empty(lengths, n_jobs):
    batches = [lengths[rows] for rows in batches_of(np.array(lengths, int), n_jobs)]
    assert sum(batches, []) == lengths
    assert all(batches) or batches == [[]]


def test_a_few_long_texts_are_shared_among_the_threads():
    assert batches_of(np.full(4, 300_000), 2) == [slice(0, 2), slice(2, 4)]
    assert batches_of(np.full(4, 300), 2) == [slice(0, 4)]


def test_a_text_within_the_limit_stays_within_it_once_it_is_cut():
    written = WrittenTokens.read(["😍👍\n" * (MAX_TEXT_CHARACTERS // 3)])
    (span,) = written.spans(written.text_starts, written.text_ends)
    assert span.startswith("😍 👍 . 😍") and len(span) == MAX_TEXT_CHARACTERS


def test_a_span_is_quoted_as_it_was_typed():
    text = "@shop الأكل حلو،\nبس  #التوصيل_بطيء جداً!! ﻻ أنصح"
    tokens = tokens_of(text)
    assert (
        exact_span(text, tokens, tokens.index("بس"), tokens.index("!")) == "بس  #التوصيل_بطيء جداً"
    )
    assert exact_span(text, tokens, len(tokens) - 2, len(tokens)) == "ﻻ أنصح"
