"""How close translations come to their references."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

import regex

from arabsent.errors import ArabsentError
from arabsent.neural import check_transformers

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


@dataclass(frozen=True)
class TranslationScores:
    """Scores from 0 to 100, over `pairs` sentences. `rouge` is the mean F1 of ROUGE-L."""

    pairs: int
    bleu: float
    rouge: float
    chrf: float

    @property
    def bleu_rouge(self) -> float:
        """The harmonic mean of BLEU and ROUGE."""
        return float(harmonic_mean([self.bleu, self.rouge]))

    def __str__(self) -> str:
        return (
            f"BLEU {self.bleu:.1f}, ROUGE-L {self.rouge:.1f}, their harmonic mean "
            f"{self.bleu_rouge:.1f}, chrF {self.chrf:.1f} ({self.pairs:,} pairs)"
        )


class _WordsOfAnyScript:
    """ROUGE's own tokenizer keeps only a-z and 0-9, so it scores perfect Arabic 0."""

    def tokenize(self, text: str) -> list[str]:
        return _WORD.findall(text.casefold())


def score_translations(translations: Sequence[str], references: Sequence[str]) -> TranslationScores:
    """Score each translation against one reference, with sacreBLEU and rouge-score."""
    check_transformers("sacrebleu", "rouge_score")
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu import BLEU, CHRF

    if not references or len(translations) != len(references):
        raise ArabsentError(
            f"Got {len(translations):,} translations for {len(references):,} references."
        )
    # sacreBLEU's default tokenizer leaves Arabic punctuation stuck to its word.
    bleu = BLEU(tokenize="intl", force=True)
    rouge = RougeScorer(["rougeL"], tokenizer=_WordsOfAnyScript())
    overlaps = map(rouge.score, references, translations)
    return TranslationScores(
        pairs=len(references),
        bleu=bleu.corpus_score(translations, [references]).score,
        rouge=100 * fmean(overlap["rougeL"].fmeasure for overlap in overlaps),
        chrf=CHRF().corpus_score(translations, [references]).score,
    )
