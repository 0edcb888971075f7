"""What texts say of each aspect, and of a given target, by the rules and a model together."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from arabsent.errors import ArabsentError
from arabsent.inputs import Texts, as_texts
from arabsent.lexicon.matching import Found, Lexicon, shipped_lexicon
from arabsent.lexicon.opinions import Evidence, Findings, labels_of
from arabsent.targets.feelings import Feeler, Feelings
from arabsent.text.normalizing import normalize

# Of customers' opinions, about half or more judge a price, a product or the like. Of opinions on
# politics, sport or health, a quarter at most seem to.
_BUSINESS_SHARE = 1 / 3


def findings_of(feelings: Feelings) -> Findings:
    """The rules say which clauses speak of each aspect, and those clauses' feelings decide.

    Where no listed word shows the feeling, the whole clause is the evidence.
    """
    found, clauses, scores = feelings.found, feelings.clauses, feelings.scores()
    rules = Findings.by_rules(found)
    pairs, starts, ends = rules.pair_evidence
    holders = clauses.holding(found.matches["start"][rules.pair_matches])
    is_first = (np.diff(pairs, prepend=-1) > 0) | (np.diff(holders, prepend=-1) > 0)
    pair_scores = np.bincount(pairs, scores[holders] * is_first, len(rules.pair_scores))
    unshown = ((pair_scores != 0) & (pair_scores * rules.pair_scores <= 0))[pairs]
    pair_evidence = Evidence(
        pairs,
        np.where(unshown, clauses.starts[holders], starts),
        np.where(unshown, clauses.ends[holders], ends),
    )

    counted = scores * feelings.has_opinion
    text_scores = np.bincount(clauses.texts, counted, len(found)).astype(float)
    has_opinion = np.bincount(clauses.texts, feelings.has_opinion, len(found)) > 0
    is_unshown = has_opinion & ~(text_scores * rules.scores > 0)
    telling = is_unshown[clauses.texts] & (counted * text_scores[clauses.texts] > 0)
    kept = ~is_unshown[rules.evidence.groups]
    columns = [
        np.concatenate([listed[kept], whole[telling]])
        for listed, whole in zip(
            rules.evidence, (clauses.texts, clauses.starts, clauses.ends), strict=True
        )
    ]
    order = np.argsort(columns[0], kind="stable")
    return replace(
        rules,
        scores=np.where(has_opinion, text_scores, np.nan),
        evidence=Evidence(*(column[order] for column in columns)),
        pair_scores=pair_scores,
        pair_evidence=pair_evidence,
    )


def count_customers(findings: Findings) -> int:
    """How many texts judge something that a business has."""
    general = ("overall", "administration", "recommendation and suggestion")
    is_telling = np.array([aspect not in general for aspect in findings.found.aspects])
    judged = is_telling[findings.pair_aspects] & (findings.pair_scores != 0)
    return len(np.unique(findings.pair_texts[judged]))


def is_about_a_business(customers: int, opinions: int) -> bool:
    """Whether the built-in aspects suit texts, of which so many hold an opinion."""
    return customers >= _BUSINESS_SHARE * opinions


def judge_targets(
    texts: Texts, targets: Texts, model: Any = "sentiment", lexicon: Lexicon | None = None
) -> list[str]:
    """Say whether each text is positive, negative or neutral about its target.

    Parameters
    ----------
    texts, targets : list of str
        A target is a word or phrase of its text. One that is empty, or that the text does not
        hold, gets the feeling of the whole text.
    model : str, path or classifier, default="sentiment"
        The sentiment model that reads each clause beside the grammar rules.
    lexicon : Lexicon, optional
        The word lists of the rules.

    Examples
    --------
    >>> judge_targets(["الغرفة ممتازة لكن الفطور سيء"] * 2, ["الغرفة", "الفطور"])
    ['positive', 'negative']
    """
    rows, wanted, feeler = as_texts(texts), as_texts(targets), Feeler.load(model)
    if len(rows) != len(wanted):
        raise ArabsentError(f"Each text needs a target, but {len(rows):,} have {len(wanted):,}.")

    def judge(found: Found) -> list[str]:
        feelings = Feelings.of(found, feeler)
        return labels_of(target_scores(feelings, wanted[found.rows], feelings.scores())).tolist()

    batches = (lexicon or shipped_lexicon()).map(judge, rows, feeler.n_jobs)
    return list(chain.from_iterable(batches))


def target_scores(feelings: Feelings, targets: list[str], scores: np.ndarray) -> np.ndarray:
    """For each text, the summed scores of the clauses that name its target, or else of all."""
    clauses = feelings.clauses
    tokens = feelings.found.tokens
    spoken = normalize(tokens.spans(clauses.starts, clauses.ends))
    # A conjunction inside a target may have parted it, so its first words stand for it.
    sought = [target.split(" و")[0] for target in normalize(targets)]
    fits = np.array(
        [
            2 if f" {target} " in f" {clause} " else bool(target) and target in clause
            for clause, target in zip(spoken, map(sought.__getitem__, clauses.texts), strict=True)
        ],
        int,
    )
    best = np.zeros(len(targets), int)
    np.maximum.at(best, clauses.texts, fits)
    return np.bincount(clauses.texts, scores * (fits == best[clauses.texts]), len(targets))
