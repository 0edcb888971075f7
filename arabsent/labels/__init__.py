"""Labels: how they are spelled, what they mean, and how two sets of them line up."""
