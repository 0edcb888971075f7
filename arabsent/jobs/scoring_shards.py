"""Scoring many files into a folder, here or on a cluster, without redoing finished ones."""

import glob
import hashlib
import json
import logging
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
from tqdm import tqdm

from arabsent import __version__
from arabsent.archive import model_path
from arabsent.atomic import atomic_write
from arabsent.errors import ArabsentError
from arabsent.jobs import cluster
from arabsent.jobs.scoring import Models, Scorer, Summary, named_models, score_file
from arabsent.tables import AUTOMATIC, FilePath, Reading
from arabsent.tables.reading_options import EXTENSIONS, FORMATS, extension_of

log = logging.getLogger(__name__)

# Inside the output folder: a receipt for each finished file, and the drafts of unfinished ones.
BOOKKEEPING = ".arabsent"


@dataclass(frozen=True)
class _Shard:
    """One input and its output. `settings` stands for the models and options."""

    source: Path
    target: Path
    receipt: Path
    settings: str

    def stamp(self) -> list[Any]:
        """What must be unchanged for the output to stand."""
        return [self.settings, str(self.source), _file_stamp(self.source)]

    def finished(self) -> Summary | None:
        """The summary of an earlier run, if its output still stands."""
        try:
            receipt = json.loads(self.receipt.read_bytes())
            if receipt["stamp"] != [*self.stamp(), _file_stamp(self.target)]:
                return None
            labels = {name: Counter(counts) for name, counts in receipt["labels"].items()}
            return Summary(receipt["rows"], receipt["without_text"], labels)
        except (OSError, ValueError, KeyError):
            return None


def score_files(
    paths: Iterable[FilePath],
    folder: FilePath,
    models: Models = "sentiment",
    reading: Reading = AUTOMATIC,
    *,
    explain: bool = False,
    format: str | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Score each file into a file of the same name in `folder`.

    A file is skipped if it was scored before with the same models and options, and neither it nor
    its output has changed. One that cannot be read does not stop the others; the error follows.

    Parameters
    ----------
    paths : list of path
        Files, folders of tables, or glob patterns.
    folder : path
        It is made if need be.
    models, reading, explain
        As for `score_file`.
    format : str, optional
        The outputs' format. By default each keeps that of its input.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers see the files at the same paths.

    Returns
    -------
    Summary
        Of all the files, the skipped ones included.
    """
    if scheduler:
        cluster.check_installed()
    folder = Path(folder).resolve()
    if folder.is_file() or (extension_of(folder) in EXTENSIONS and not folder.is_dir()):
        raise ArabsentError(f"Several files are scored into a folder, and {folder} is not one.")
    models = named_models(models)
    targets = _targets(_find_files(paths, folder), folder, format)
    loaded = Scorer(models, explain).models
    settings = joblib.hash([__version__, reading, explain, *map(_model_stamp, models.items())])

    summary, waiting = Summary(), []
    for source, name in targets.items():
        shard = _Shard(source, folder / name, folder / BOOKKEEPING / f"{name}.receipt", settings)
        if earlier := shard.finished():
            summary.add(earlier)
        else:
            waiting.append(shard)
    if len(waiting) < len(targets):
        log.info(f"Finished earlier, and not redone: {len(targets) - len(waiting):,} files.")

    failures = []
    (folder / BOOKKEEPING).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        # A killed worker cannot remove its draft, so this process owns the place for them.
        drafts = tempfile.TemporaryDirectory(dir=folder / BOOKKEEPING, ignore_cleanup_errors=True)
        Path(stack.enter_context(drafts)).chmod(folder.stat().st_mode)
        job = _Job(loaded, reading, explain, Path(drafts.name))
        results = stack.enter_context(cluster.mapped(job, waiting, scheduler))
        for result in tqdm(results, total=len(waiting), unit=" files", disable=None, leave=False):
            if isinstance(result, Summary):
                summary.add(result)
            else:
                failures.append(result)
                log.warning(result)
    if failures:
        raise ArabsentError(
            f"{len(failures):,} of {len(targets):,} files were not scored. Mend them and run "
            f"this again; the others will not be redone. The first: {min(failures)}"
        )
    return summary


@dataclass(frozen=True)
class _Job:
    """Scores one shard, wherever it runs, and returns its summary or why it failed."""

    models: dict[str, Any]
    reading: Reading
    explain: bool
    drafts: Path

    def __call__(self, shard: _Shard) -> Summary | str:
        try:
            stamp = shard.stamp()  # Before reading, in case the input changes meanwhile.
            draft = self.drafts / f"{os.urandom(8).hex()}{''.join(shard.target.suffixes[-2:])}"
            summary = score_file(
                shard.source, draft, self.models, self.reading, explain=self.explain
            )
            for path in (shard.target, shard.receipt):
                path.parent.mkdir(parents=True, exist_ok=True)
            if shard.target.exists():
                shutil.copymode(shard.target, draft)  # A private file stays private.
            draft.replace(shard.target)
            receipt = vars(summary) | {"stamp": [*stamp, _file_stamp(shard.target)]}
            with atomic_write(shard.receipt) as file:
                file.write(json.dumps(receipt).encode())
        except (ArabsentError, OSError) as error:
            return f"{shard.source}: {str(error).removeprefix(f'{shard.source}: ')}"
        log.info(f"{shard.target}: {summary.rows:,} rows.")
        return summary


def _find_files(paths: Iterable[FilePath], folder: Path) -> list[Path]:
    found: list[Path] = []
    for path in map(Path, paths):
        if path.is_file():  # Even if its name holds brackets.
            matches = [path]
        elif path.is_dir():
            matches = [file for file in path.iterdir() if extension_of(file) in EXTENSIONS]
        else:  # Windows shells leave patterns to the program.
            matches = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if not path.is_file():  # Hidden files, and the locks that Excel leaves, are not tables.
            matches = [m for m in matches if m.is_file() and not m.name.startswith((".", "~$"))]
        if not matches:
            raise ArabsentError(f"No file matches {path}.")
        found += sorted(match.parent.resolve() / match.name for match in matches)
    # A wide pattern also finds the outputs of an earlier run.
    inputs = [file for file in found if not _is_output(file, folder)]
    return list(dict.fromkeys(inputs or found))


def _is_output(file: Path, folder: Path) -> bool:
    if not file.is_relative_to(folder):
        return False
    return (folder / BOOKKEEPING / f"{file.relative_to(folder)}.receipt").exists()


def _targets(sources: list[Path], folder: Path, format: str | None) -> dict[Path, Path]:
    """Each output's path within the folder. Inputs from several folders keep those apart."""
    if len({source.drive.casefold() for source in sources}) > 1:
        raise ArabsentError("The inputs are on several drives. Score one drive's files at a time.")
    root = Path(os.path.commonpath([source.parent for source in sources]))
    inputs = {os.path.realpath(source).casefold() for source in sources}
    targets: dict[Path, Path] = {}
    taken: dict[str, Path] = {}
    for source in sources:
        name, extension = source.relative_to(root), extension_of(source)
        if format or extension[1:] not in FORMATS:
            plain = name.with_suffix("") if name.suffix.lower() == ".gz" else name
            stem = plain.stem if extension in EXTENSIONS else plain.name
            name = name.with_name(f"{stem}.{format or EXTENSIONS.get(extension, 'csv')}")
        key = os.path.realpath(folder / name).casefold()  # As Windows and macOS compare names.
        if key in inputs:
            raise ArabsentError(f"Cannot write {folder / name}: it is one of the inputs.")
        if taken.setdefault(key, source) != source:
            raise ArabsentError(f"Both {taken[key]} and {source} would be written to {name}.")
        targets[source] = name
    return targets


def _file_stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _model_stamp(named: tuple[str, Any]) -> Any:
    name, model = named
    if not isinstance(model, str | os.PathLike):
        return named
    path = model_path(model)
    if not path.is_file():  # A transformer's folder, or its name on the hub.
        return name, str(model), [_file_stamp(file) for file in sorted(path.glob("*"))]
    with path.open("rb") as file:
        return name, hashlib.file_digest(file, "sha256").hexdigest()
