"""Strings to matrices: n-grams, word vectors and lexicon counts."""
