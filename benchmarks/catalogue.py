"""Check that the catalogue reads each corpus's raw files into exactly its prepared table.

Usage: python -m benchmarks.catalogue CORPORA
"""

import sys
from pathlib import Path

from arabsent.corpus.loading import load_corpus
from benchmarks import corpora


def main(folder: Path) -> int:
    mismatches = 0
    for name in corpora.SUITE:
        dataset, prepared = load_corpus(name, folder), corpora.read(folder, name)
        splits = ["test" if is_test else "train" for is_test in dataset.is_test]
        ours = {"text": dataset.texts, "label": dataset.labels.tolist(), "split": splits}
        differing = [column for column, cells in ours.items() if cells != list(prepared[column])]
        verdict = f"differs in {', '.join(differing)}" if differing else "identical"
        print(f"{name:13} {len(dataset):6,} rows  {verdict}")
        mismatches += bool(differing)
    return mismatches


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
