"""Rebuild everything that is learnt without the corpora on which the other scripts measure it.

    python -m benchmarks.leave_out CORPORA WORK

There are two builds, in folders of WORK. Each does without one group of corpora and every copy of
their rows, and the vectors, which both share, read neither group. That is stricter than leaving
out one corpus at a time, which would take thirty builds.
"""

import shutil
import sys
from pathlib import Path

from pretrained.recipe.building import build_models, build_vectors
from pretrained.recipe.corpora import Corpora

GROUPS = {
    "first": (
        "osact4", "lhsab", "omcd", "dzdc12", "astd", "arsarcasm_v2", "saudi_banks", "arsentd_lev",
        "aoc", "naous_dialogues", "omcca", "asnd", "emotional_tone", "ajgt", "tunizi", "oclar",
        "absa_hotels",
    ),
    "second": (
        "osact5", "mpold", "thsab", "darija_offensive", "arsas", "marsa", "company_reviews", "dart",
        "lebanese_arabizi", "dangerous", "arbanking77", "brighter", "aaste_amazon_eg",
    ),
}  # fmt: skip


def build_without(work: Path, corpus: str) -> Path:
    """The folder of the build that never saw a corpus."""
    return work / next(group for group, names in GROUPS.items() if corpus in names)


def main(folder: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    build_vectors(Corpora(folder, sum(GROUPS.values(), ())), work, seed=0, passes=6)
    for group, names in GROUPS.items():
        (work / group).mkdir(exist_ok=True)
        shutil.copy(work / "vectors.tables", work / group)
        build_models(Corpora(folder, names), work / group, seed=0)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
