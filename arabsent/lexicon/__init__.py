"""Word lists, grammar rules and aspects."""

from arabsent.lexicon.entries import ABUSE_KINDS, ASPECTS, Entry
from arabsent.lexicon.matching import Lexicon, TermMatch
from arabsent.lexicon.opinions import Analysis, Opinion

__all__ = ["ABUSE_KINDS", "ASPECTS", "Analysis", "Entry", "Lexicon", "TermMatch", "Opinion"]
