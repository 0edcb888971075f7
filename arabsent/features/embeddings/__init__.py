"""Texts as the mean of their words' vectors."""

from arabsent.features.embeddings.vectorizer import WordVectorizer

__all__ = ["WordVectorizer"]
