"""Hugging Face checkpoints, read without running any code that comes with them."""

import os
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from arabsent.errors import ArabsentError, first_line
from arabsent.neural.runtime import seeded

_DESCRIPTION = ("config.json", "tokenizer.json", "tokenizer_config.json")
_UNREADABLE = (
    OSError, ValueError, RuntimeError, LookupError, TypeError, EOFError, pickle.UnpicklingError,
    SafetensorError,
)  # fmt: skip


def read_description(model: str | os.PathLike[str]) -> tuple[Any, Any]:
    """The config and tokenizer of a hub name or folder, which are quick to fetch."""
    name = os.fspath(model)
    if Path(name).exists() and not Path(name, "config.json").is_file():
        raise ArabsentError(f"{name} is not a transformers model: a folder with a config.json.")
    with _reading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if getattr(config, "quantization_config", None):  # Quantizers fetch kernels from the hub.
            raise ArabsentError(f"{name} is quantized. Use the model that it was made from.")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # Without its files, a tokenizer is built all the same, and reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise ArabsentError(f"{name} has no tokenizer files.")
    return config, tokenizer


def read_weights(
    kinds: Any, config: Any, model: str | os.PathLike[str] | dict[str, torch.Tensor]
) -> Any:
    """Build the class that the mapping `kinds` gives for `config`, from a checkpoint or tensors."""
    name, tensors = (None, model) if isinstance(model, dict) else (os.fspath(model), None)
    shown = name or "the saved model"
    if type(config) not in kinds:
        raise ArabsentError(f"Cannot use {shown}: a {config.model_type} model cannot do this job.")
    # For `.bin` weights, a thread would ask the hub to convert them, and hold up the exit.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    with _reading(shown), seeded(0, torch.device("cpu")):
        network, report = kinds[type(config)].from_pretrained(
            name,
            config=config,
            state_dict=tensors,
            dtype=torch.float32,
            # A config could name a kernel on the hub for these. None is the library's own choice.
            attn_implementation=None,
            experts_implementation=None,
            weights_only=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    # The library fills missing weights with random ones. Only a bare encoder's pooler is unused.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ArabsentError(
            f"Cannot use {shown}: it was not trained for this job, and has no {missing[0]}."
        )
    return network


def export_description(config: Any, tokenizer: Any) -> dict[str, bytes]:
    """The files that `import_description` needs."""
    with tempfile.TemporaryDirectory() as folder:
        config.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        if not Path(folder, "tokenizer.json").is_file():
            raise ArabsentError(f"A model with a {type(tokenizer).__name__} cannot be saved.")
        return {name: Path(folder, name).read_bytes() for name in _DESCRIPTION}


def import_description(files: dict[str, bytes]) -> tuple[Any, Any]:
    """The config and tokenizer that `export_description` was given."""
    with tempfile.TemporaryDirectory() as folder:
        for name in _DESCRIPTION:
            Path(folder, name).write_bytes(files[name])
        return read_description(folder)


def token_limit(config: Any, tokenizer: Any, wanted: int) -> int:
    """`wanted`, or as many tokens as the model has positions for."""
    # Some tokenizers state no limit, and RoBERTa spends two positions on padding.
    positions = getattr(config, "max_position_embeddings", wanted + 2) - 2
    return min(wanted, positions, tokenizer.model_max_length)


def encodable(text: str) -> str:
    """A text without lone surrogates, which tokenizers refuse."""
    return text.encode(errors="ignore").decode()


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the library's advice and its own bars. A download still shows its progress."""
    logging = transformers.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": 1}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(verbosity)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with quiet():
            yield
    except ArabsentError:
        raise
    except _UNREADABLE as error:
        reason = first_line(error)
        if "trust_remote_code" in str(error):
            reason = "it brings its own code, which arabsent never runs."
        elif isinstance(error, pickle.UnpicklingError):
            reason = "its weights file is damaged, or holds code, which arabsent never runs."
        elif isinstance(error, OSError) and not Path(name).exists():
            reason = f"it is not a folder here, and the Hugging Face hub did not give it. {reason}"
        raise ArabsentError(f"Cannot load {name}: {reason}") from error
