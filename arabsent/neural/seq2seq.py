"""An mBART or NLLB checkpoint, set up for one direction: sentences in, sentences out."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from transformers import (
    MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING,
    GenerationConfig,
    LogitsProcessorList,
)

from arabsent.errors import ArabsentError
from arabsent.neural import checkpoints
from arabsent.neural.batching import TokenIds, by_length, padded
from arabsent.neural.languages import Direction, Family, Repertoire
from arabsent.neural.runtime import enough_memory, pick_device
from arabsent.neural.schedule import Schedule
from arabsent.neural.training import Measures, SavedTraining, fine_tune

_MAX_TOKENS = 256
_LABEL_SMOOTHING = 0.1
_IGNORED = -100
# Source tokens times beams. Each beam holds a row of scores as wide as the vocabulary.
_BATCH_TOKENS = {"cpu": 2048, "mps": 2048, "cuda": 8192}


class Seq2Seq:
    """Checks its languages at once, and fetches the weights only when they are needed."""

    def __init__(self, model: str, direction: Direction, device: str | None) -> None:
        self.device = pick_device(device)
        self.direction = direction
        self.config, self.tokenizer = checkpoints.read_description(model)
        self.repertoire = Repertoire(
            model,
            _family(model, self.tokenizer),
            [token for token in self.tokenizer.all_special_tokens if "_" in token],
            [tuple(pair) for pair in getattr(self.config, "arabsent_directions", [])],
        )
        self.max_tokens = checkpoints.token_limit(self.config, self.tokenizer, _MAX_TOKENS)
        source_code, target_code = map(self.repertoire.code, direction)
        self.tokenizer.legacy_behaviour = False  # NLLB's first tokenizer put the code last.
        self.tokenizer.src_lang, self.tokenizer.tgt_lang = source_code, target_code
        # mBART-25's decoder starts from the language; the others' from </s>, and then write it.
        language = self.tokenizer.convert_tokens_to_ids(target_code)
        starts_from_language = self.repertoire.family is Family.MBART_25
        self.start = language if starts_from_language else self.tokenizer.eos_token_id
        self.forced_first = None if starts_from_language else language

    @cached_property
    @enough_memory()
    def network(self) -> Any:
        kinds = MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING
        network = checkpoints.read_weights(kinds, self.config, self.repertoire.model)
        # The checkpoint's own settings may force another language, or cut long sentences.
        network.generation_config = GenerationConfig(
            decoder_start_token_id=self.start,
            forced_bos_token_id=self.forced_first,
            eos_token_id=self.tokenizer.eos_token_id,
            pad_token_id=self.tokenizer.pad_token_id,
        )
        return network.to(self.device).eval()

    def translate(self, sentences: Sequence[str], beams: int) -> Iterator[dict[str, str]]:
        """Yield batches of sentences with their translations, in no set order."""
        if not sentences:
            return
        windows = self.tokenizer(
            list(map(checkpoints.encodable, sentences)),
            truncation=True,
            max_length=self.max_tokens // 2,  # Leaves room for a longer translation.
            return_overflowing_tokens=True,  # The rest of a long sentence is translated too.
        )
        tokens, owners = windows["input_ids"], windows["overflow_to_sample_mapping"]
        firsts = np.searchsorted(owners, np.arange(len(sentences) + 1))
        waiting = np.diff(firsts)
        parts = [""] * len(tokens)
        for batch in by_length(tokens, _BATCH_TOKENS[self.device.type] // beams):
            finished = {}
            written = self._generate([tokens[row] for row in batch], beams)
            for row, part in zip(batch, written, strict=True):
                parts[row], owner = part, owners[row]
                waiting[owner] -= 1
                if not waiting[owner]:
                    finished[sentences[owner]] = " ".join(parts[firsts[owner] : firsts[owner + 1]])
            yield finished

    def tokenize_pairs(
        self, sources: Sequence[str], targets: Sequence[str]
    ) -> tuple[TokenIds, TokenIds]:
        """The ids of both sides, uncut, with the language codes where this family has them."""
        sources, targets = (list(map(checkpoints.encodable, side)) for side in (sources, targets))
        with checkpoints.quiet():
            pairs = self.tokenizer(sources, text_target=targets)
        return pairs["input_ids"], pairs["labels"]

    def loss(self, sources: TokenIds, targets: TokenIds, smoothing: float) -> torch.Tensor:
        """The summed cross-entropy of the targets' tokens."""
        filler = self.tokenizer.pad_token_id
        ids, mask = padded(sources, filler, self.device)
        shifted, _ = padded([[self.start, *target[:-1]] for target in targets], filler, self.device)
        due, _ = padded(targets, _IGNORED, self.device)
        scores = self.network(
            input_ids=ids, attention_mask=mask, decoder_input_ids=shifted, use_cache=False
        ).logits
        return cross_entropy(
            scores.flatten(0, 1), due.flatten(), reduction="sum", label_smoothing=smoothing
        )

    def learn(
        self,
        training: tuple[TokenIds, TokenIds],
        validation: tuple[TokenIds, TokenIds],
        schedule: Schedule,
        resume: SavedTraining,
        verbose: bool,
    ) -> tuple[list[Measures], int]:
        """Train on tokenized pairs. Returns as `fine_tune` does."""

        def summed(pairs: tuple[TokenIds, TokenIds], rows: np.ndarray, smoothing: float) -> Any:
            sources, targets = ([side[row] for row in rows] for side in pairs)
            return self.loss(sources, targets, smoothing)

        def loss(rows: np.ndarray) -> torch.Tensor:
            # By the mean batch, so that a token of a short sentence weighs no more than another.
            return summed(training, rows, _LABEL_SMOOTHING) / (lengths.mean() * schedule.batch_size)

        def validate() -> Measures:
            batches = by_length(validation[1], int(lengths.mean()) * schedule.batch_size)
            total = sum(summed(validation, rows, 0.0) for rows in batches)
            return {"loss": float(total) / sum(map(len, validation[1]))}

        lengths = np.array([len(target) for target in training[1]])
        return fine_tune(
            self.network, schedule, lengths, loss, validate, resume=resume, verbose=verbose
        )

    def save(self, folder: Path) -> None:
        """Write a checkpoint that records its direction, each file whole or not at all."""
        self.network.config.arabsent_directions = self.repertoire.after_learning(*self.direction)
        with tempfile.TemporaryDirectory(dir=folder) as draft, checkpoints.quiet():
            self.network.save_pretrained(draft)
            self.tokenizer.save_pretrained(draft)
            # Without its config a folder is no model, so old and new files never pass for one.
            (folder / "config.json").unlink(missing_ok=True)
            for file in sorted(Path(draft).iterdir(), key=lambda file: file.name == "config.json"):
                file.replace(folder / file.name)

    @enough_memory()
    def _generate(self, sources: TokenIds, beams: int) -> list[str]:
        ids, mask = padded(sources, self.tokenizer.pad_token_id, self.device)
        # Only a loop gets this far. Each text has its own limit, so its batch changes nothing.
        limits = (3 * mask.sum(dim=1) + 8).clamp(max=self.max_tokens).repeat_interleave(beams)

        def end_loops(so_far: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            overdue = limits <= so_far.shape[1]
            scores[overdue] = -torch.inf
            scores[overdue, self.tokenizer.eos_token_id] = 0
            return scores

        with torch.inference_mode(), checkpoints.quiet():
            written = self.network.generate(
                input_ids=ids,
                attention_mask=mask,
                num_beams=beams,
                max_new_tokens=int(limits.max()),
                logits_processor=LogitsProcessorList([end_loops]),
            )
        return self.tokenizer.batch_decode(
            written.tolist(), skip_special_tokens=True, clean_up_tokenization_spaces=False
        )


def _family(model: str, tokenizer: Any) -> Family:
    try:
        return Family(type(tokenizer).__name__)
    except ValueError:
        raise ArabsentError(f"{model} is not an mBART-25, mBART-50 or NLLB model.") from None
