"""Pipelines and feature unions as lists of their steps. They are restored as themselves."""

from typing import Any

from sklearn.pipeline import FeatureUnion, Pipeline

from arabsent.errors import ArabsentError


class StoredPipeline:
    """The stored form of a Pipeline, scikit-learn's or imbalanced-learn's."""

    @staticmethod
    def export_state(pipeline: Pipeline) -> dict[str, Any]:
        """Leave out samplers, which hold training rows and play no part in predicting."""
        steps = [
            [name, step]
            for name, step in pipeline.steps
            if step not in (None, "passthrough") and not hasattr(step, "fit_resample")
        ]
        if not steps:
            raise ArabsentError("This Pipeline has no step to save.")
        return {"steps": steps}

    @staticmethod
    def from_state(state: dict[str, Any]) -> Pipeline:
        """Restore the Pipeline, if each step can feed the next."""
        steps = _named_steps(state["steps"])
        if not all(hasattr(step, "transform") for _, step in steps[:-1]):
            raise ValueError("a step in the middle of a pipeline is not a transformer")
        return Pipeline(steps)


class StoredUnion:
    """The stored form of a FeatureUnion."""

    @staticmethod
    def export_state(union: FeatureUnion) -> dict[str, Any]:
        """Its parts and their weights."""
        parts = [[name, part] for name, part in union.transformer_list if part != "drop"]
        if any(part == "passthrough" for _, part in parts):
            raise ArabsentError("arabsent cannot save a 'passthrough' part; use joblib.dump.")
        weights = union.transformer_weights or {}
        return {"parts": parts, "weights": {n: weights[n] for n, _ in parts if n in weights}}

    @staticmethod
    def from_state(state: dict[str, Any]) -> FeatureUnion:
        """Restore the FeatureUnion."""
        parts = _named_steps(state["parts"])
        if not all(hasattr(part, "transform") for _, part in parts):
            raise ValueError("a part of a union is not a transformer")
        weights = {name: float(weight) for name, weight in state["weights"].items()}
        return FeatureUnion(parts, transformer_weights=weights or None)


def _named_steps(pairs: Any) -> list[tuple[str, Any]]:
    steps = [(name, step) for name, step in pairs]
    if not steps or not all(isinstance(n, str) and hasattr(step, "fit") for n, step in steps):
        raise ValueError("a step is not a named estimator")
    return steps
