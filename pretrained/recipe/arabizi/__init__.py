"""The steps that learn the transliterator's tables, and the lists that they start from."""
