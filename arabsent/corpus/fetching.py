"""Finding a corpus's files on disk, or downloading them."""

import hashlib
import logging
import os
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from arabsent.archive.shipped import cache_folder
from arabsent.atomic import atomic_write
from arabsent.corpus.catalogue import Corpus, RawFile
from arabsent.errors import ArabsentError, Setting

logger = logging.getLogger(__name__)

Folder = str | os.PathLike[str] | None

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


def fetch(corpus: Corpus, data_dir: Folder = None) -> list[Path]:
    """The paths of a corpus's files, each checked against its checksum.

    Parameters
    ----------
    corpus : Corpus
    data_dir : path, optional
        A folder that holds the files already, and is only read. Without it, they are downloaded
        into the cache once.
    """
    paths = []
    for file in corpus.files:
        path = _place(corpus, file, data_dir)
        if _is_intact(path, file):
            pass
        elif data_dir is None:
            _download(corpus, file, path)
        else:
            fault = "differs from the published file" if path.exists() else "is missing"
            raise ArabsentError(
                "{file}. Put {address} there, or leave out {setting} to download it.",
                "dataset_not_in_folder",
                file=f"{path} {fault}",
                address=address(corpus, file),
                setting=Setting("data_dir"),
            )
        paths.append(path)
    return paths


def is_on_disk(corpus: Corpus, data_dir: Folder = None) -> bool:
    """Whether `fetch` would succeed without a download."""
    return all(_is_intact(_place(corpus, file, data_dir), file) for file in corpus.files)


def address(corpus: Corpus, file: RawFile) -> str:
    """Where a file is downloaded from: GitHub, or the server that `ARABSENT_MIRROR` names."""
    server = os.environ.get("ARABSENT_MIRROR") or _GITHUB
    return f"{server.rstrip('/')}/{corpus.repository}/{corpus.commit}/{quote(file.path)}"


def _place(corpus: Corpus, file: RawFile, data_dir: Folder) -> Path:
    root = cache_folder("datasets") if data_dir is None else Path(data_dir)
    places = [
        folder / file.name for folder in (root / corpus.name, root / corpus.name / "raw", root)
    ]
    return next((place for place in places if place.is_file()), places[0])


def _is_intact(path: Path, file: RawFile) -> bool:
    return path.is_file() and path.stat().st_size == file.size and _fits(path.read_bytes(), file)


def _fits(content: bytes, file: RawFile) -> bool:
    return hashlib.sha256(content).hexdigest() == file.sha256


def _download(corpus: Corpus, file: RawFile, path: Path) -> None:
    source = address(corpus, file)
    logger.info(f"Downloading {file.name} of {corpus.name} (licence: {corpus.licence}).")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with urlopen(source, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read(file.size + 1)  # One byte more shows that it is too long.
    except (OSError, HTTPException, ValueError) as error:
        raise ArabsentError(
            "Cannot download {address}: {why}. If you have it, name its folder with {setting}.",
            "download_failed",
            address=source,
            why=str(getattr(error, "reason", error)),
            setting=Setting("data_dir"),
        ) from error
    if not _fits(content, file):
        raise ArabsentError(f"What {source} sent does not match its checksum, so it was not kept.")
    with atomic_write(path) as saved:
        saved.write(content)
