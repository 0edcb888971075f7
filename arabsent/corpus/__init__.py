"""Labelled corpora: the catalogue, labels, splits, cleaning and sampling."""
