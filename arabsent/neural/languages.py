"""The languages that a translator is asked for, and which of them a checkpoint can write."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from arabsent.errors import ArabsentError, ArabsentWarning


class Family(Enum):
    """The kinds of checkpoint, by the class of their tokenizer."""

    MBART_25 = "MBartTokenizer"
    MBART_50 = "MBart50Tokenizer"
    NLLB = "NllbTokenizer"


class Codes(NamedTuple):
    """A language's token in each vocabulary."""

    mbart: str
    nllb: str


# mBART has one token for all of Arabic. NLLB's nearest to Gulf Arabic is Najdi.
LANGUAGES = {
    "en": Codes("en_XX", "eng_Latn"),
    "fr": Codes("fr_XX", "fra_Latn"),
    "es": Codes("es_XX", "spa_Latn"),
    "msa": Codes("ar_AR", "arb_Arab"),
    "levantine": Codes("ar_AR", "apc_Arab"),
    "gulf": Codes("ar_AR", "ars_Arab"),
    "egyptian": Codes("ar_AR", "arz_Arab"),
    "iraqi": Codes("ar_AR", "acm_Arab"),
    "maghrebi": Codes("ar_AR", "ary_Arab"),
}

_FULL_NAMES = {"english": "en", "french": "fr", "spanish": "es"}

Direction = tuple[str, str]


def known_language(given: str) -> str | None:
    """The key in `LANGUAGES` of a language that is given by name or by code, in any case."""
    word = given.strip().lower()
    for name, codes in LANGUAGES.items():
        if word in (name, codes.mbart.lower(), codes.nllb.lower()):
            return name
    return _FULL_NAMES.get(word)


def language_name(given: str) -> str:
    """Our name for a language. Another code stays as it is, for the model to check."""
    name = known_language(str(given))
    if name is None and "_" not in str(given):
        raise ArabsentError(
            "There is no language {given!r}. Use one of {choices}, "
            "or one of the model's own codes, such as de_DE or ajp_Arab.",
            "no_such_language",
            LANGUAGES,
            given=given,
        )
    return name or given


def direction_between(source: str, target: str) -> Direction:
    """Check two languages as far as that can be done without a model, and name them."""
    direction = language_name(source), language_name(target)
    if direction[0] == direction[1]:
        raise ArabsentError(f"The source and the target language are both {direction[0]}.")
    return direction


def in_arabic_script(language: str) -> bool:
    """Whether a language, as `language_name` gives it, is written in Arabic letters."""
    code = LANGUAGES[language].nllb if language in LANGUAGES else language
    return code.endswith("_Arab") or code in ("fa_IR", "ps_AF", "ur_PK")


@dataclass(frozen=True)
class Repertoire:
    """What a checkpoint can translate. `taught` holds the directions that it was fine-tuned for."""

    model: str
    family: Family
    known_codes: Sequence[str]
    taught: Sequence[Direction]

    def code(self, language: str) -> str:
        """A language's token. The tokenizer would silently read an unknown one as `<unk>`."""
        code = self._token(language)
        if code not in self.known_codes:
            raise ArabsentError(f"{self.model} has no language code {code}.")
        return code

    def check(self, source: str, target: str) -> None:
        """Refuse a direction in which the model would write something else than `target`."""
        if (source, target) in self.taught:
            return
        written = {old for _, old in self.taught if self._token(old) == self._token(target)}
        cure = "Fine-tune it on parallel text, with `arabsent translator train` or `fine_tune`."
        if in_arabic_script(target):
            cure += (
                " Or use a model that knows the dialects, such as "
                "facebook/nllb-200-distilled-600M (licensed for non-commercial use only)."
            )
        if written - {target}:
            raise ArabsentError(
                f"{self.model} was fine-tuned to write {min(written)}, not {target}. {cure}"
            )
        if not written and self._token(target) == "ar_AR" and target != "msa":
            raise ArabsentError(
                f"{self.model} is an mBART, which writes only Standard Arabic (msa) until it is "
                f"fine-tuned for {target}. {cure}"
            )
        untaught = f"{self.model} was not fine-tuned for {source} to {target}"
        if self.family is Family.MBART_25:
            raise ArabsentError(f"{untaught}, and an mBART-25 cannot translate until it is. {cure}")
        if self.taught:
            warnings.warn(ArabsentWarning(f"{untaught}, so check what it writes."), stacklevel=2)

    def after_learning(self, source: str, target: str) -> list[Direction]:
        """What `taught` becomes. A dialect displaces any other that has the same token."""
        return [
            (old_source, old_target)
            for old_source, old_target in self.taught
            if self._token(old_target) != self._token(target)
            or (old_target == target and old_source != source)
        ] + [(source, target)]

    def _token(self, language: str) -> str:
        codes = LANGUAGES.get(language, Codes(language, language))
        return codes.nllb if self.family is Family.NLLB else codes.mbart
