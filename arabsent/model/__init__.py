"""The default model: how it learns, scores and explains."""
