"""Rewriting texts a word at a time, with each distinct word worked out once."""

from collections.abc import Callable
from functools import cache

from arabsent.text.inputs import Texts, as_texts


def rewrite_words(texts: Texts, rewrite: Callable[[str], str]) -> list[str]:
    """Replace each run of non-space characters. One that becomes empty is dropped."""
    once = cache(rewrite)
    return [" ".join(filter(None, map(once, text.split()))) for text in as_texts(texts)]
