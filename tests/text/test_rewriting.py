import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.text.rewriting import rewrite_words

SPACES = [chr(code) for code in range(sys.maxunicode + 1) if chr(code).isspace()]
PIECES = st.sampled_from([*SPACES, "في", "x", "\0", "\ud83d", "😍"]) | st.text(max_size=2)


def changed(word):
    return "" if word.startswith("x") else f"{word[::-1]} {len(word)}"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=8).map("".join), max_size=4))
def test_it_is_split_and_join(texts):
    expected = [" ".join(filter(None, map(changed, text.split()))) for text in texts]
    assert rewrite_words(texts, lambda words: list(map(changed, words))) == expected


def test_every_kind_of_space_parts_words():
    assert rewrite_words(["a".join(SPACES)], list) == [" ".join("a" * (len(SPACES) - 1))]
