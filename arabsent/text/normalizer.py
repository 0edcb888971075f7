"""The normaliser as a scikit-learn step."""

from typing import Any, Self

from arabsent.compiled import thread_limit
from arabsent.inputs import Texts
from arabsent.text.base import TextToText
from arabsent.text.characters import CharacterTables, Steps, character_tables
from arabsent.text.normalizing import check_featuriser, normalize


class ArabicNormalizer(TextToText):
    """Give the many ways to type a word one spelling, and put a space between tokens.

    Words, emoji and punctuation marks are tokens. The defaults keep what carries feeling:
    negators, emoji, the words of hashtags, and the digits of Arabizi. It needs no fitting.

    Parameters
    ----------
    unicode_forms : bool, default=True
        Turn presentation forms, ligatures, styled and decomposed letters into plain ones.
    invisible : bool, default=True
        Drop zero-width and direction marks, except those that hold an emoji together.
    diacritics : bool, default=True
        Drop Arabic vowel marks and Latin accents.
    tatweel : bool, default=True
        Drop the stretching stroke.
    hamza : bool, default=True
        Write every form of alef as a bare alef.
    lookalikes : bool, default=True
        Write alef maksura as ya, ta marbuta as ha, Persian and Urdu kaf, ya and ha as the Arabic
        ones, and Arabic punctuation as ASCII. Gaf stays.
    digits : bool, default=True
        Write all digits as 0 to 9.
    elongation : bool, default=True
        Cut three or more of a letter to one, a run of a mark to one, and of an emoji to two.
    spaced_letters : bool, default=True
        Close up three or more lone Arabic letters, or four Latin ones.
    disguises : bool, default=True
        Read a known insult through marks, stars, stand-ins and cuts, as in حم*ر and k@lb. With
        `elongation`, also keep a known word's doubled letter, as in ممممتاز.
    lowercase : bool, default=True
        Lower the case.
    links, mentions, retweets, emails : bool, default=True
        Drop these. With False, each stays as one token, as it was written.
    html : bool, default=True
        Drop tags and decode entities.
    hashtags : bool, default=True
        Turn a hashtag into its words.
    remove_emoji, remove_punctuation, remove_numbers : bool, default=False
        Drop these tokens. Emoticons count as emoji. Digits inside a word are not numbers.
    n_jobs : int, optional
        How many threads to use. Every core by default.

    Examples
    --------
    >>> ArabicNormalizer().transform(["خدمـــة ممتاااااز😍 https://example.com"])
    ['خدمه ممتاز 😍']
    """

    def __init__(
        self,
        *,
        unicode_forms: bool = True,
        invisible: bool = True,
        diacritics: bool = True,
        tatweel: bool = True,
        hamza: bool = True,
        lookalikes: bool = True,
        digits: bool = True,
        elongation: bool = True,
        spaced_letters: bool = True,
        disguises: bool = True,
        lowercase: bool = True,
        links: bool = True,
        mentions: bool = True,
        retweets: bool = True,
        emails: bool = True,
        html: bool = True,
        hashtags: bool = True,
        remove_emoji: bool = False,
        remove_punctuation: bool = False,
        remove_numbers: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.unicode_forms = unicode_forms
        self.invisible = invisible
        self.diacritics = diacritics
        self.tatweel = tatweel
        self.hamza = hamza
        self.lookalikes = lookalikes
        self.digits = digits
        self.elongation = elongation
        self.spaced_letters = spaced_letters
        self.disguises = disguises
        self.lowercase = lowercase
        self.links = links
        self.mentions = mentions
        self.retweets = retweets
        self.emails = emails
        self.html = html
        self.hashtags = hashtags
        self.remove_emoji = remove_emoji
        self.remove_punctuation = remove_punctuation
        self.remove_numbers = remove_numbers
        self.n_jobs = n_jobs

    def transform(self, X: Texts) -> list[str]:
        """Normalise each text. A missing one becomes the empty string."""
        with thread_limit(self.n_jobs):
            return normalize(X, self._tables())

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        return {
            "params": self.get_params() | {"n_jobs": None},
            "featuriser": self._tables().featuriser,
            "tables": self._tables().export_state(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore a normaliser that keeps to the tables that it was saved with."""
        check_featuriser(state["featuriser"])
        normalizer = cls(**{"disguises": state["featuriser"] > 1} | state["params"])
        normalizer._saved = {normalizer._steps(): CharacterTables.from_state(state["tables"])}
        return normalizer

    def _steps(self) -> Steps:
        return Steps(**{name: bool(getattr(self, name)) for name in Steps.__dataclass_fields__})

    def _tables(self) -> CharacterTables:
        steps = self._steps()
        return getattr(self, "_saved", {}).get(steps) or character_tables(steps)
