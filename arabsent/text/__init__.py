"""Strings to strings: normalising, tokens, stop words, stemming and Arabizi."""
