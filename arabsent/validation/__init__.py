"""Testing pipelines fairly: the protocols, the cross-validation loop and its results."""
