"""Translating posts into and out of Arabic dialects, and teaching a model to."""

import numbers
import os
import warnings
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_scalar

from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.inputs import Texts, as_texts
from arabsent.neural import DEFAULT_TRANSLATOR, check_transformers, flags, markup
from arabsent.neural.languages import Direction, direction_between, in_arabic_script
from arabsent.neural.schedule import Schedule
from arabsent.neural.scores import TranslationScores, score_translations
from arabsent.running.progress import progress_bar
from arabsent.running.resuming import SavedWork, file_stamp, fingerprint
from arabsent.splitting import hold_out
from arabsent.text.base import TextToText
from arabsent.text.duplicates import duplicate_groups

if TYPE_CHECKING:
    from arabsent.neural.seq2seq import Seq2Seq

HELD_OUT_SHARE = 0.1
UNFINISHED = "unfinished.pt"


class Translation(NamedTuple):
    """A translated text. `flag` is "empty", "copied" or "looping", or "" if it passes."""

    text: str
    flag: str


class FineTuning(NamedTuple):
    """A fine-tuned translator, its scores on the held-out pairs, and how its training went."""

    translator: "Translator"
    scores: TranslationScores
    history: list[dict[str, float]]
    best_step: int


class Translator(TextToText):
    """Translate posts with mBART-25, mBART-50 or NLLB.

    Emoji, emoticons, links and mentions keep their order, and hashtags are translated as
    hashtags. In a Pipeline `fit` learns nothing: `fine_tune` teaches a model a dialect. Needs the
    `transformers` extra.

    Parameters
    ----------
    model : str or path, default="facebook/mbart-large-50-many-to-many-mmt"
        A name on the Hugging Face hub, or a folder. An mBART writes only Standard Arabic until it
        is fine-tuned, and asking it for a dialect is an error.
    source, target : str, default="en" and "levantine"
        "en", "fr", "es", "msa", "levantine", "gulf", "egyptian", "iraqi", "maghrebi", or one of
        the model's own language codes.
    beams : int, default=4
        The width of the beam search. 1 is fastest.
    device : str, optional
        "cpu", "cuda", "cuda:1" or "mps". By default, the fastest that is present.
    verbose : bool, default=False
        Whether to show progress bars.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_TRANSLATOR,
        source: str = "en",
        target: str = "levantine",
        *,
        beams: int = 4,
        device: str | None = None,
        verbose: bool = False,
    ) -> None:
        self.model = model
        self.source = source
        self.target = target
        self.beams = beams
        self.device = device
        self.verbose = verbose

    def transform(self, X: Texts) -> list[str]:
        """Return each text's translation."""
        return [translation.text for translation in self.translate(X)]

    def translate(self, texts: Texts, journal: Path | None = None) -> list[Translation]:
        """Return each text's translation with its flag.

        Work is written to the file `journal` as it is done, and what this translator left there
        is not repeated. Put `fingerprint()` in its name, so that no other writes over it.
        """
        seq2seq = _open(*self._settings(), _version(self.model))
        seq2seq.repertoire.check(*seq2seq.direction)
        posts = [markup.take_apart(text) for text in as_texts(texts)]
        phrases = dict.fromkeys(p for post in posts for part in post for p in part.phrases())
        saved = SavedWork(Path(journal), self.fingerprint()) if journal else None
        known = (saved and saved.load()) or {}
        due = [phrase for phrase in phrases if phrase not in known]
        done = len(phrases) - len(due)
        title = "Resuming" if done else "Translating"
        with progress_bar(title, "sentences", len(phrases), done=done, shown=self.verbose) as bar:
            try:
                for batch in seq2seq.translate(due, self.beams):
                    known |= batch
                    bar.update(len(batch))
                    if saved:
                        saved.save_if_due(known)
            finally:
                if saved and known:
                    saved.save(known)
        into_arabic = in_arabic_script(seq2seq.direction[1])
        return [_assemble(post, known, into_arabic) for post in posts]

    def evaluate(self, sources: Texts, references: Texts) -> TranslationScores:
        """Translate `sources`, and score the result by BLEU, ROUGE-L and chrF."""
        sources, references = self._pairs(sources, references)
        return score_translations(self.transform(sources), references)

    def fine_tune(
        self,
        sources: Texts,
        targets: Texts,
        folder: str | os.PathLike[str],
        *,
        epochs: int = 5,
        learning_rate: float = 5e-5,
        batch_size: int = 16,
        validate_every: int = 100,
        patience: int = 3,
        seed: int = 0,
    ) -> FineTuning:
        """Train a copy of the model on parallel texts, and write it to `folder`.

        A tenth of the pairs is held out, to stop early at the lowest loss and to score the result.
        The same call resumes an interrupted run. This translator stays as it was.

        Parameters
        ----------
        sources, targets : sequences of str
            The pairs, best a sentence or a short post each.
        folder : str or path
            A new or empty folder, or that of an earlier run, which is replaced.
        epochs : int, default=5
            The most passes over the training pairs.
        learning_rate : float, default=5e-5
            The peak learning rate of AdamW.
        batch_size : int, default=16
            Pairs in a training step.
        validate_every : int, default=100
            Steps between validations. A shorter epoch is validated at its end.
        patience : int, default=3
            Stop after this many validations without a lower loss.
        seed : int, default=0
            Seeds the split, the batches and the dropout.
        """
        sources, targets = self._pairs(sources, targets)
        folder = _output_folder(folder, self.model)
        from arabsent.neural.seq2seq import Seq2Seq
        from arabsent.neural.training import SavedTraining

        _open.cache_clear()  # Training needs the memory, and a model of its own to change.
        seq2seq = Seq2Seq(*self._settings())
        tokens = seq2seq.tokenize_pairs(sources, targets)
        usable = _within(seq2seq.max_tokens, *tokens)
        held = hold_out(duplicate_groups(sources, targets), usable, HELD_OUT_SHARE, seed)
        training, validation = np.flatnonzero(usable & ~held), np.flatnonzero(usable & held)
        if not len(validation):
            raise ArabsentError("There are too few different pairs to hold a tenth of them out.")
        schedule = Schedule(
            rows=len(training),
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            weight_decay=0.01,
            validate_every=validate_every,
            patience=patience,
            seed=seed,
        )
        identity = fingerprint(self._origin(), astuple(schedule), sources, targets)

        def tokens_of(rows: np.ndarray) -> tuple[list[Any], list[Any]]:
            return [tokens[0][row] for row in rows], [tokens[1][row] for row in rows]

        folder.mkdir(exist_ok=True)
        resume = SavedTraining(folder / UNFINISHED, identity)
        history, best_step = seq2seq.learn(
            tokens_of(training), tokens_of(validation), schedule, resume, self.verbose
        )
        seq2seq.save(folder)
        resume.remove()
        del seq2seq

        tuned = clone(self).set_params(model=os.fspath(folder))
        scores = tuned.evaluate(*([side[row] for row in validation] for side in (sources, targets)))
        return FineTuning(tuned, scores, history, best_step)

    def fingerprint(self) -> str:
        """A short name that changes with anything that changes the translations."""
        return fingerprint(self._origin(), self.beams)

    def _settings(self) -> tuple[str, Direction, str | None]:
        check_transformers()
        check_scalar(self.beams, "beams", numbers.Integral, min_val=1)
        return os.fspath(self.model), direction_between(self.source, self.target), self.device

    def _origin(self) -> tuple[Any, ...]:
        model, direction, _ = self._settings()
        return _version(model) or model, direction

    def _pairs(self, sources: Texts, targets: Texts) -> tuple[list[str], list[str]]:
        check_transformers("sacrebleu", "rouge_score")
        sides = as_texts(sources), as_texts(targets)
        if len(sides[0]) != len(sides[1]):
            raise ArabsentError(f"Got {len(sides[0]):,} sources for {len(sides[1]):,} targets.")
        whole = [(a.strip(), b.strip()) for a, b in zip(*sides, strict=True)]
        whole = [pair for pair in whole if all(pair)]
        if not whole:
            raise ArabsentError("There is no pair with a text on both sides.")
        if blank := len(sides[0]) - len(whole):
            warning = ArabsentWarning(f"Pairs left out for a blank side: {blank:,}.")
            warnings.warn(warning, stacklevel=3)
        sides = [source for source, _ in whole], [target for _, target in whole]
        for language, side in zip(self._settings()[1], sides, strict=True):
            if flags.mostly_arabic(" ".join(side)) != in_arabic_script(language):
                raise ArabsentError(
                    f"The texts given as {language}, such as {side[0]!r:.50}, are in another "
                    "script. Are the two sides swapped?"
                )
        return sides


@lru_cache(maxsize=1)
def _open(model: str, direction: Direction, device: str | None, version: Any) -> "Seq2Seq":
    """Keep the last model in memory, for as long as its files stay the same."""
    from arabsent.neural.seq2seq import Seq2Seq

    return Seq2Seq(model, direction, device)


def _version(model: str | os.PathLike[str]) -> tuple[Any, ...]:
    """What tells a folder's model from any other. Empty for a name on the hub."""
    files = sorted(Path(model).glob("*")) if Path(model).is_dir() else []
    return tuple(
        (str(file.resolve()), file_stamp(file))
        for file in files
        if file.name == "config.json" or file.suffix in (".safetensors", ".bin")
    )


def _assemble(post: list[markup.Sentence], known: dict[str, str], into_arabic: bool) -> Translation:
    sources = [sentence.text for sentence in post if markup.has_letters(sentence.text)]
    phrases = [phrase for sentence in post for phrase in sentence.phrases()]
    # A hashtag is better left as it was than turned into a loop.
    usable = {phrase: known[phrase] for phrase in phrases if not flags.loops(phrase, known[phrase])}
    usable |= {source: known[source] for source in sources}
    judged = sources or phrases
    flag = flags.flag(judged, [known[phrase] for phrase in judged], into_arabic)
    return Translation(markup.put_together(post, usable), flag)


def _within(limit: int, sources: Any, targets: Any) -> np.ndarray:
    """Mark the pairs that fit the model. Cutting the others would teach it to drop or invent."""
    fits = np.array([max(map(len, pair)) <= limit for pair in zip(sources, targets, strict=True)])
    if long := np.count_nonzero(~fits):
        warning = ArabsentWarning(f"Pairs left out for having over {limit} tokens: {long:,}.")
        warnings.warn(warning, stacklevel=3)
    return fits


def _output_folder(path: str | os.PathLike[str], model: str | os.PathLike[str]) -> Path:
    folder = Path(path)
    if not folder.resolve().parent.is_dir():
        raise ArabsentError(f"Cannot write {path}: the folder {folder.parent} does not exist.")
    if folder.exists() and not folder.is_dir():
        raise ArabsentError(f"Cannot write {path}: it is a file, and a translator is a folder.")
    if folder.resolve() == Path(model).resolve():
        raise ArabsentError(
            f"Cannot write {path}: it is the model to start from. Name a new folder."
        )
    config = folder / "config.json"
    if config.exists() and b'"arabsent_directions"' not in config.read_bytes():
        raise ArabsentError(f"{path} holds a model that arabsent did not train. Name a new folder.")
    return folder
