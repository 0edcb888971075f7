"""Labelled corpora: the catalogue, loading, splits, cleaning, sampling and raters' labels."""
