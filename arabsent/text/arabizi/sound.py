"""A key under which words that sound alike meet, however they are spelt."""

import re
import unicodedata

from arabsent.text.arabizi.alphabet import habits_of


def _sounds(table: str) -> dict[str, str]:
    groups = (group.split("=") for group in table.split())
    return {spelt: sound for sound, spellings in groups for spelt in spellings.split(",")}


# Capitals stand for the sounds that take two Latin letters. Hamza and ain are often left out, so
# they count as vowels.
_USUAL = _sounds(
    "a=e,i,2,3,ا,أ,إ,آ,ى,ة,ء,ئ,ع o=u,ؤ b=p,ب,پ t=6,th,ت,ث,ط j=dj,ج,چ h=7,ح,ه K=kh,5,7',خ "
    "d=dh,9',6',د,ذ,ض,ظ r=ر z=ز s=9,س,ص S=sh,ch,$,4,ش G=gh,3',8,غ f=v,ف,ڤ k=q,c,g,ق,ك,گ l=ل "
    "m=م n=ن w=و y=ي"
)
_SOUNDS = {
    None: _USUAL,
    "levantine": _USUAL,
    "gulf": _USUAL | _sounds("k=8,ch,چ d=4"),
    "egyptian": _USUAL | _sounds("j=g"),
    "maghrebi": _USUAL | _sounds("k=9 S=x"),
}
_SPELLING = re.compile(r"[cdgkst]h|dj|[3679]'|[\w$]")
_REPEAT = re.compile(r"(.)\1+")


def sound_key(word: str, dialect: str | None = None) -> str:
    """A word's consonants, with a mark for an opening vowel and one for a closing vowel.

    Parameters
    ----------
    word : str
        In Arabizi or in Arabic script.
    dialect : {"levantine", "gulf", "egyptian", "maghrebi"}, optional
        Settles the spellings that dialects disagree on: 4, 8, 9, ch, g and x.

    Examples
    --------
    >>> {sound_key(word) for word in ["7elo", "helou", "7lw", "حلو"]}
    {'hlo'}
    """
    habits_of(dialect)
    plain = unicodedata.normalize("NFKD", word.lower().replace("’", "'").replace("ـ", ""))
    if plain.isdigit():
        return plain
    table = _SOUNDS[dialect]
    sounds = "".join(table.get(spelt, spelt) for spelt in _SPELLING.findall(plain))
    if len(sounds) < 2:
        return sounds
    opening = "a" if sounds[0] == "o" else sounds[0]
    closing = "o" if sounds[-1] in "ow" else "a" if sounds[-1] in "ayh" else ""
    middle = re.sub("[aowy]", "", sounds[1:].rstrip("h"))
    return _REPEAT.sub(r"\1", opening + middle) + closing
