"""The tables of opinions: complaints and praise, when and where they arise, and the aspects."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
from scipy.special import bdtrc

from arabsent.labels.spellings import CLASSES
from arabsent.lexicon.matching import Found, Lexicon
from arabsent.lexicon.opinions import Findings, labels_of
from arabsent.lexicon.synonyms import FILLER, VAGUE, synonyms
from arabsent.report.breakdowns import Periods
from arabsent.report.complaints import points
from arabsent.report.posts import Row, ratio
from arabsent.tables import Table
from arabsent.targets.aspects import count_customers, findings_of, is_about_a_business
from arabsent.targets.feelings import Feeler, Feelings
from arabsent.targets.remarks import Part, Remarks
from arabsent.text.normalizing import normalize
from arabsent.text.particles import strip_article
from arabsent.topics.keywords import FEWEST_TEXTS

_ASPECT_WORDS = 4
_LONGEST_WORDS = 60  # Characters.
_GROUPS_NAMED = 3
# To stand out, a share must be so many times the rest's, and unlikely to be chance.
_SHARP_RISE, _WORSE = 2, 1.4
_BY_CHANCE = 0.01


def opinion_tables(
    texts: list[str],
    table: Table,
    lexicon: Lexicon,
    feeler: Feeler,
    periods: Periods | None,
    columns: Mapping[str, list[str]],
) -> dict[str, list[Row]]:
    """The tables `complaints`, `praise` and `aspects`. `columns` gives each post's groups."""

    def read(found: Found) -> tuple[Findings, Part]:
        feelings = Feelings.of(found, feeler, table)
        return findings_of(feelings), Part.of(feelings)

    aspects, parts = _AspectTally(), []
    for findings, part in lexicon.map(read, texts, feeler.n_jobs):
        aspects.add(findings, texts[findings.found.rows])
        parts.append(part)
    remarks = Remarks.of(parts, lexicon.entries)
    groups = {
        column: np.unique(np.array(cells, object), return_inverse=True)
        for column, cells in columns.items()
    }
    tables = {
        name: [
            row | _over_time(posts, periods) | {"groups": _standing_out(posts, groups)}
            for row, posts in points(remarks, texts, sign)
        ]
        for name, sign in (("complaints", -1), ("praise", 1))
    }
    suits = lexicon.has_own_aspects or is_about_a_business(aspects.customers, aspects.opinions)
    return tables | {"aspects": aspects.rows() if suits else []}


def _over_time(posts: np.ndarray, periods: Periods | None) -> Row:
    """A count for each period, and the run of periods with the sharpest rise, if there is one."""
    if periods is None:
        return {"trend": [], "rise": None}
    size = len(periods.starts)
    own, every = (
        np.bincount(numbers + 1, minlength=size + 1)[1:]
        for numbers in (periods.of_post[posts], periods.of_post)
    )
    own_sums, sums = np.append(0, own.cumsum()), np.append(0, every.cumsum())
    starts, ends = np.triu_indices(size + 1, 1)
    inside, sizes = own_sums[ends] - own_sums[starts], sums[ends] - sums[starts]
    chances = _chances(inside, sizes, own.sum(), every.sum(), _SHARP_RISE)
    # A rise is from what came before, so there must be enough of that, and it must be lower.
    is_rise = inside * sums[starts] >= _SHARP_RISE * own_sums[starts] * sizes
    chances[~is_rise | (sums[starts] < every.sum() / 10)] = 1
    best, rise = int(chances.argmin()), None
    if chances[best] < _BY_CHANCE:
        start, end = starts[best], ends[best]
        share = inside[best] / sizes[best]
        earlier, later = own_sums[start] / sums[start], sums[-1] - sums[end]
        lasts = own_sums[-1] - own_sums[end] >= later * (share + earlier) / 2 - 1
        rise = {
            "since": periods.starts[start],
            "until": None if lasts else periods.starts[end - 1],
            "share": round(float(share), 6),
            "earlier_share": round(float(earlier), 6),
        }
    return {"trend": own.tolist(), "rise": rise}


def _standing_out(posts: np.ndarray, groups: Mapping[str, tuple[np.ndarray, ...]]) -> list[Row]:
    """The groups in which far more of the posts say this than in the rest."""
    found = []
    for column, (values, numbers) in groups.items():
        own, sizes = np.bincount(numbers[posts], minlength=len(values)), np.bincount(numbers)
        chances = _chances(own, sizes, len(posts), len(numbers), _WORSE)
        for number in np.flatnonzero(chances < _BY_CHANCE):
            row = {"column": column, "value": values[number], "posts": int(own[number])}
            found.append(
                (chances[number], row | {"share": ratio(row["posts"], int(sizes[number]))})
            )
    surest = [row for _, row in sorted(found, key=lambda pair: pair[0])[:_GROUPS_NAMED]]
    return sorted(surest, key=lambda row: -row["share"])


def _chances(own: np.ndarray, sizes: np.ndarray, total: int, whole: int, lift: float) -> np.ndarray:
    """For each part, the chance that luck alone would give any part so many of the posts.

    It is 1 unless the part's share is `lift` times that of the rest.
    """
    is_high = own * (whole - sizes) >= lift * (total - own) * sizes
    is_high &= (own >= FEWEST_TEXTS) & (sizes < whole)
    chances = bdtrc(np.maximum(own - 1, 0), sizes, total / max(whole, 1))
    return np.where(is_high, chances * (sizes >= FEWEST_TEXTS).sum(), 1.0)


class _AspectTally:
    """How often each aspect is praised and criticised, and in which words."""

    def __init__(self) -> None:
        self.posts = self.opinions = self.customers = 0
        self.labels: dict[str, Counter[str]] = defaultdict(Counter)
        self.words: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)

    def add(self, findings: Findings, texts: list[str]) -> None:
        found = findings.found
        self.posts += len(found)
        self.opinions += int(np.isfinite(findings.scores).sum())
        self.customers += count_customers(findings)
        pairs = zip(findings.pair_aspects.tolist(), labels_of(findings.pair_scores), strict=True)
        for (aspect, label), count in Counter(pairs).items():
            self.labels[found.aspects[aspect]][label] += count

        # Only words that say by themselves what the post says: not "good" in a complaint.
        words, owners = found.matches[findings.pair_matches], findings.pair_evidence.groups
        is_turned = words["negated"] | (words["first"] < words["start"])
        agrees = (words["force"] * findings.pair_scores[owners] > 0) & ~words["is_emoji"]
        agrees &= (words["force"] * words["score"] > 0) | (is_turned & (words["score"] != 0))
        words, owners = words[agrees], owners[agrees]
        said = zip(
            words["text"].tolist(),
            findings.pair_aspects[owners].tolist(),
            (words["force"] > 0).tolist(),
            found.tokens.spans(words["first"], words["end"]),
            strict=True,
        )
        for text, aspect, is_praise, span in dict.fromkeys(said):
            if len(span) <= _LONGEST_WORDS and span in texts[text]:
                self.words[found.aspects[aspect], is_praise][span] += 1

    def rows(self) -> list[Row]:
        return [
            {"aspect": aspect, "posts": counts.total(), "share": ratio(counts.total(), self.posts)}
            | {label: counts[label] for label in CLASSES["sentiment"]}
            | {
                "net_sentiment": ratio(counts["positive"] - counts["negative"], counts.total()),
                "praise": self._commonest(aspect, True),
                "complaints": self._commonest(aspect, False),
            }
            for aspect, counts in sorted(self.labels.items(), key=lambda item: -item[1].total())
        ]

    def _commonest(self, aspect: str, is_praise: bool) -> list[str]:
        """The commonest words that say something, and then those such as "bad"."""
        counted = self.words[aspect, is_praise].most_common(20 * _ASPECT_WORDS)
        least = max([FEWEST_TEXTS, *(posts / 10 for _, posts in counted[:1])])
        spans = [span for span, posts in counted if posts >= least]
        telling: dict[str, str] = {}
        vague: dict[str, str] = {}
        for span, form in zip(spans, normalize(spans), strict=True):
            word = strip_article(form.split()[-1] if len(form.split()) == 2 else form.split()[0])
            stems = (word, word.removeprefix("و"), word.removeprefix("و").removesuffix("ه"))
            row = next((synonyms()[stem] for stem in stems if stem in synonyms()), None)
            if row is None or row.kind != FILLER:
                kept = vague if row and row.kind == VAGUE else telling
                kept.setdefault(row.name if row else stems[-1], span)
        return [*telling.values(), *vague.values()][:_ASPECT_WORDS]
