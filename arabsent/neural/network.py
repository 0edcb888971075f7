"""An encoder with its tokenizer and a head: texts in, vectors or class scores out."""

import numbers
import os
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from sklearn.utils import check_scalar
from torch import nn
from transformers import MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING, MODEL_MAPPING

from arabsent.archive.checks import checked_array
from arabsent.errors import ArabsentError
from arabsent.neural import checkpoints
from arabsent.neural.batching import TokenIds, by_length, padded
from arabsent.neural.runtime import enough_memory, pick_device
from arabsent.running.progress import progress_bar

# Small batches stay in a CPU's cache and hardly pad; an accelerator needs large ones.
_BATCH_TOKENS = {"cpu": 1024, "mps": 4096, "cuda": 16384}
_TEXTS_AT_A_TIME = 16384  # Bounds the memory that tokens take.
_CHARACTERS_A_TOKEN = 100  # Far above any real ratio: what lies further would be cut anyway.
# What was taken out of CAMeLBERT's training text. Left in, it breaks a word into unknown pieces.
_DIACRITICS_AND_KASHIDA = dict.fromkeys([*range(0x64B, 0x653), 0x670, 0x640])


class TextNetwork(nn.Module):
    """`pooling` is "mean" or "cls" for a bare encoder, and `None` where `body` has its own head."""

    def __init__(self, body: Any, tokenizer: Any, pooling: str | None, max_length: int) -> None:
        super().__init__()
        self.body = body
        self.head: nn.Module = nn.Identity()
        self.tokenizer = tokenizer
        self.pooling = pooling
        self.max_length = checkpoints.token_limit(body.config, tokenizer, max_length)
        self.width = body.config.hidden_size if pooling else body.config.num_labels

    @classmethod
    @enough_memory()
    def read(
        cls, model: str | os.PathLike[str], pooling: str | None, max_length: int, device: str | None
    ) -> Self:
        """Load a hub name or a folder."""
        check_scalar(max_length, "max_length", numbers.Integral, min_val=3)
        place = pick_device(device)
        config, tokenizer = checkpoints.read_description(model)
        if pooling and config.is_encoder_decoder:
            raise ArabsentError(f"{model} is a sequence-to-sequence model, not a BERT encoder.")
        # The config is saved with a model, which therefore reads as it was trained.
        if "camelbert" in os.fspath(model).lower():
            config.without_diacritics = True
        body = checkpoints.read_weights(_kinds(pooling), config, model)
        return cls(body, tokenizer, pooling, max_length).to(place).eval()

    def add_head(self, kind: str, classes: int, dropout: float) -> None:
        """Score `classes` by a "linear" layer, or by two "dense" ReLU layers and a linear one."""
        layers: list[nn.Module] = [nn.Dropout(dropout)]
        for units in (512, 256) if kind == "dense" else ():
            layers += [nn.Linear(self.width, units), nn.ReLU(), nn.Dropout(dropout)]
            self.width = units
        self.head = nn.Sequential(*layers, nn.Linear(self.width, classes))
        self.head.to(self.body.device).eval()
        self.width = classes

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's token ids, cut to the length that the model reads."""
        reach = self.max_length * _CHARACTERS_A_TOKEN
        texts = [checkpoints.encodable(text[:reach]) for text in texts]
        if getattr(self.body.config, "without_diacritics", False):
            texts = [text.translate(_DIACRITICS_AND_KASHIDA) for text in texts]
        return self.tokenizer(
            texts,
            truncation=True,
            max_length=self.max_length,
            return_attention_mask=False,
            return_token_type_ids=False,
        )["input_ids"]

    def forward(self, sequences: TokenIds) -> torch.Tensor:
        ids, mask = padded(sequences, self.tokenizer.pad_token_id or 0, self.body.device)
        output = self.body(input_ids=ids, attention_mask=mask, return_dict=True)
        if self.pooling is None:
            return output.logits
        if self.pooling == "cls":
            return self.head(output.last_hidden_state[:, 0])
        mask = mask.unsqueeze(-1)
        return self.head((output.last_hidden_state * mask).sum(1) / mask.sum(1))

    @enough_memory()
    @torch.inference_mode()
    def run(self, texts: Sequence[str], verbose: bool = False) -> np.ndarray:
        """One row for each text. A repeated text is computed once."""
        places: dict[str, int] = {}
        rows = [places.setdefault(text, len(places)) for text in texts]
        distinct = list(places)
        outputs = np.empty((len(distinct), self.width), np.float32)
        with progress_bar("Reading", "texts", len(distinct), shown=verbose) as bar:
            for start in range(0, len(distinct), _TEXTS_AT_A_TIME):
                sequences = self.tokenize(distinct[start : start + _TEXTS_AT_A_TIME])
                for batch in by_length(sequences, _BATCH_TOKENS[self.body.device.type]):
                    outputs[start + batch] = self([sequences[row] for row in batch]).cpu().numpy()
                    bar.update(len(batch))
        return outputs[rows]

    def export_files(self) -> dict[str, np.ndarray]:
        """The config, the tokenizer and the weights as safetensors, each as its file's bytes."""
        files = checkpoints.export_description(self.body.config, self.tokenizer)
        for name, part in (("model", self.body), ("head", self.head)):
            # safetensors refuses tensors that share their memory, as tied weights do.
            tensors = {
                key: tensor.to("cpu", copy=True, memory_format=torch.contiguous_format)
                for key, tensor in part.state_dict().items()
            }
            files[f"{name}.safetensors"] = safetensors.torch.save(tensors, {"format": "pt"})
        return {name: np.frombuffer(content, np.uint8) for name, content in files.items()}

    @classmethod
    def from_files(
        cls,
        stored: dict[str, np.ndarray],
        max_length: int,
        pooling: str | None = None,
        head: tuple[str, int, float] | None = None,
    ) -> Self:
        """Rebuild what `export_files` gave. `head` holds the arguments of `add_head`."""
        files = {
            name: checked_array(content, np.uint8, (None,)).tobytes()
            for name, content in stored.items()
        }
        config, tokenizer = checkpoints.import_description(files)
        try:
            tensors = safetensors.torch.load(files.pop("model.safetensors"))
            body = checkpoints.read_weights(_kinds(pooling), config, tensors)
            network = cls(body, tokenizer, pooling, max_length)
            if head:
                network.add_head(*head)
            network.head.load_state_dict(safetensors.torch.load(files["head.safetensors"]))
        except (SafetensorError, RuntimeError) as error:
            raise ValueError("its weights do not fit its description") from error
        return network.to(pick_device(None)).eval()


def _kinds(pooling: str | None) -> Any:
    return MODEL_MAPPING if pooling else MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING
