"""Saving and loading estimators, from the state that each exports."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from arabsent import __version__, archive
from arabsent.errors import ArabsentError
from arabsent.model.plain import PlainClassifier
from arabsent.model.ready import ready_state
from arabsent.pipelines import registry

_ESTIMATOR = "$estimator"
_DEFAULT = "ArabicClassifier"
_HUB = "hf:"  # Asked for by name, so that a mistyped path never reaches the network.
_PLAIN = (str, int, float, bool, type(None))


def save(model: Any, path: str | os.PathLike[str], *, allow_training_rows: bool = False) -> None:
    """Write a fitted model to one self-contained file of JSON and arrays, with no pickle.

    Parameters
    ----------
    model : estimator
        One of arabsent's estimators, or a Pipeline of the parts that `arabsent train` can build.
    path : str or path
        An earlier file there is replaced only once the new one is whole.
    allow_training_rows : bool, default=False
        Consent to store a kernel SVM, whose support vectors are training rows.
    """
    archive.write(path, {"saved_by": __version__, "model": _flatten(model, allow_training_rows)})


def load(model: str | os.PathLike[str]) -> Any:
    """Open a ready model, or a file that `save` wrote. No code from the file is run.

    Parameters
    ----------
    model : str or path
        "sentiment", "hate", "dialect", or the path of a saved model. With the transformers extra,
        also the folder of a fine-tuned transformer, or "hf:" and its name on the Hugging Face Hub.

    Examples
    --------
    >>> load("sentiment").predict(["الخدمة بتجنن"]).tolist()
    ['positive']
    """
    return _load(model, plain=False)


def load_plain(model: str | os.PathLike[str]) -> Any:
    """As `load`, but a default classifier on its own comes as a `PlainClassifier`."""
    return _load(model, plain=True)


def _load(model: str | os.PathLike[str], plain: bool) -> Any:
    if model in archive.SHIPPED_MODELS:
        restore = PlainClassifier.from_state if plain else partial(registry.restore, _DEFAULT)
        return restore(ready_state(str(model), None))
    path = Path(model)
    if os.fspath(model).startswith(_HUB) or (path / "config.json").is_file():
        from arabsent.neural.classifier import BertClassifier

        return BertClassifier.from_pretrained(os.fspath(model).removeprefix(_HUB))
    if not path.is_file():
        raise ArabsentError(
            "There is no model {name!r}. Give the path of a saved model, or one of {choices}.",
            "no_such_model",
            archive.SHIPPED_MODELS,
            name=os.fspath(model),
        )
    content = archive.read(path)
    try:
        if _ESTIMATOR not in content["model"]:
            raise ValueError("it holds no estimator")
        if plain and (state := _lone_default(content["model"])):
            return PlainClassifier.from_state(state)
        return _rebuild(content["model"])
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ArabsentError(f"{path} is not a usable model: {reason}.") from None


def _lone_default(stored: dict[str, Any]) -> dict[str, Any] | None:
    """The state of a default classifier that has no other step before it."""
    if stored[_ESTIMATOR] == "Pipeline" and len(steps := stored["state"]["steps"]) == 1:
        stored = steps[0][1]
    return stored["state"] if stored[_ESTIMATOR] == _DEFAULT else None


def _flatten(value: Any, consent: bool) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, dict):
        return {key: _flatten(item, consent) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_flatten(item, consent) for item in value]
    if type(value).__module__ == "numpy":
        return value
    name, state = registry.export(value, allow_training_rows=consent)
    return {_ESTIMATOR: name, "state": _flatten(state, consent)}


def _rebuild(value: Any) -> Any:
    if isinstance(value, list):
        return [item if isinstance(item, _PLAIN) else _rebuild(item) for item in value]
    if not isinstance(value, dict):
        return value
    if _ESTIMATOR in value:
        return registry.restore(value[_ESTIMATOR], _rebuild(value["state"]))
    return {key: _rebuild(item) for key, item in value.items()}
