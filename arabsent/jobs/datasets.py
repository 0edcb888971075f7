"""Listing the catalogue, and fetching from it."""

import os

import numpy as np

from arabsent.corpus.catalogue import catalogue, find_corpus
from arabsent.corpus.fetching import Folder, fetch, is_on_disk
from arabsent.corpus.loading import load_corpus
from arabsent.metrics.display import format_table
from arabsent.tables import Table, check_table_output, write_table


def list_datasets(data_dir: Folder = None) -> str:
    """The catalogue as a text table. Nothing is downloaded."""
    rows = [["name", "task", "dialect", "licence", "on disk", "rows"]]
    for corpus in catalogue().values():
        licence = corpus.licence.partition(";")[0]
        on_disk = "yes" if is_on_disk(corpus, data_dir) else "no"
        rows.append(
            [corpus.name, corpus.task, corpus.dialect, licence, on_disk, f"{corpus.rows:,}"]
        )
    return format_table(rows, left=5)


def fetch_dataset(
    name: str, output: str | os.PathLike[str] | None = None, data_dir: Folder = None
) -> str:
    """Fetch a dataset, write it as a table if asked, and return its description and credit."""
    corpus = find_corpus(name)
    paths = fetch(corpus, data_dir)
    dataset = load_corpus(name, data_dir)
    if output:
        check_table_output(output, *paths)
        split = np.where(np.asarray(dataset.is_test), "test", "train")
        write_table(Table({"text": dataset.texts, "label": dataset.labels, "split": split}), output)

    counts = zip(*np.unique(dataset.labels, return_counts=True), strict=True)
    chooser = "its authors" if corpus.has_authors_split else "a hash of the text"
    facts = [
        ["Labels", ", ".join(f"{label} {count:,}" for label, count in counts)],
        ["Test rows", f"{len(dataset.test_rows()):,} of {len(dataset):,}, chosen by {chooser}"],
        ["Labelled by", corpus.labelled_by],
        ["Licence", corpus.licence],
        ["Cite", corpus.citation],
        ["Source", corpus.address],
        ["Folder", str(paths[0].parent)],
    ]
    return f"{corpus.name} ({corpus.title})\n{format_table(facts, left=2)}"
