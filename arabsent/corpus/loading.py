"""Datasets from catalogue names and from the user's files."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from arabsent.corpus.catalogue import catalogue, find_corpus
from arabsent.corpus.dataset import Dataset, read_dataset
from arabsent.corpus.fetching import Folder, fetch
from arabsent.corpus.splits import hash_split
from arabsent.errors import ArabsentError, Setting
from arabsent.tables import AUTOMATIC, Reading, read_table

DatasetSource = str | os.PathLike[str] | Dataset


def load_corpus(name: str, data_dir: Folder = None) -> Dataset:
    """Load a corpus of the catalogue with its frozen split, downloading it on first use.

    Parameters
    ----------
    name : str
        A name that `arabsent datasets` lists.
    data_dir : path, optional
        A folder that holds its files already. Nothing is then downloaded.
    """
    corpus = find_corpus(name)
    texts: list[str] = []
    labels: list[str] = []
    test_rows: list[int] = []
    for file, path in zip(corpus.files, fetch(corpus, data_dir), strict=True):
        if file.holds == "test row numbers":
            test_rows += map(int, path.read_bytes().split())
            continue
        table = read_table(path, corpus.reading)
        if file.holds == "test":
            test_rows += range(len(texts), len(texts) + len(table))
        texts += table.texts(str(corpus.reading.text_column))
        labels += table.texts(str(corpus.reading.label_column))
    for old, new in corpus.respell.items():
        texts = [text.replace(old, new) for text in texts]

    classes = np.array([corpus.labels.get(label.strip(), "") for label in labels])
    dataset = Dataset(corpus.name, texts, classes, is_test=np.isin(range(len(texts)), test_rows))
    dataset = dataset.take((classes != "") & np.array([bool(text.strip()) for text in texts]))
    if corpus.has_authors_split:
        return dataset
    kept, is_test = hash_split(dataset.texts)
    return replace(dataset.take(kept), is_test=is_test)


def load_datasets(
    sources: Sequence[DatasetSource],
    reading: Reading = AUTOMATIC,
    categories: Sequence[str] = (),
    data_dir: Folder = None,
) -> list[Dataset]:
    """Load files and catalogue names, under names that tell them apart. A file wins over a name."""
    datasets = [_load(source, reading, categories, data_dir) for source in sources]
    uses = Counter(dataset.name for dataset in datasets)
    return [
        dataset
        if uses[dataset.name] == 1 or isinstance(source, Dataset)
        else replace(dataset, name=os.fspath(source))
        for source, dataset in zip(sources, datasets, strict=True)
    ]


def _load(
    source: DatasetSource, reading: Reading, categories: Sequence[str], data_dir: Folder
) -> Dataset:
    if isinstance(source, Dataset):
        return source
    name = os.fspath(source)
    if name.lower() in catalogue() and not Path(name).is_file():
        if categories:
            wording = "{setting} is for your own files, not for {name}."
            raise ArabsentError(wording, "settings_clash", setting=Setting("categories"), name=name)
        return load_corpus(name, data_dir)
    if name != "-" and not Path(name).exists():
        raise ArabsentError(
            "{name} is neither a file nor one of the datasets: {choices}.",
            "no_dataset",
            catalogue(),
            name=name,
        )
    return read_dataset(name, reading, categories=categories)
