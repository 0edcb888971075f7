"""Scoring many files into a folder, here or on a cluster, without redoing finished ones."""

import glob
import logging
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from arabsent import __version__
from arabsent.archive import model_path
from arabsent.asking import LoadedModel
from arabsent.errors import ArabsentError, Notice
from arabsent.jobs.scoring import Labeller, Models, Summary, load_models, named_models
from arabsent.running.cluster import check_scheduler, open_pool
from arabsent.running.pool import Failure
from arabsent.running.progress import progress_bar
from arabsent.running.resuming import SavedWork, file_stamp, fingerprint
from arabsent.tables import AUTOMATIC, FilePath, Reading, add_columns
from arabsent.tables.reading_options import EXTENSIONS, FORMATS, extension_of

log = logging.getLogger(__name__)

# Inside the output folder: a receipt for each finished file, and the drafts of unfinished ones.
BOOKKEEPING = ".arabsent"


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
    check_scheduler(scheduler)
    folder = Path(folder).resolve()
    if folder.is_file() or (extension_of(folder) in EXTENSIONS and not folder.is_dir()):
        raise ArabsentError(f"Several files are scored into a folder, and {folder} is not one.")
    models = named_models(models)
    targets = _targets(_find_files(paths, folder), folder, format)
    labeller = Labeller(load_models(models), explain)
    settings = fingerprint(__version__, reading, explain, *map(_model_stamp, models.items()))

    summary, waiting = Summary(), {}
    for source, name in targets.items():
        # Stamped before reading, in case the input changes meanwhile.
        inputs = fingerprint(settings, str(source), file_stamp(source))
        target, receipt = folder / name, SavedWork(_receipt_path(folder, name), inputs)
        if earlier := _earlier_summary(receipt, target):
            summary.add(earlier)
        else:
            waiting[str(source)] = source, target, receipt
    if len(waiting) < len(targets):
        log.info(f"Finished earlier, and not redone: {len(targets) - len(waiting):,} files.")

    failures = []
    (folder / BOOKKEEPING).mkdir(parents=True, exist_ok=True)
    with (
        # A killed worker cannot remove its draft, so this process owns the place for them.
        tempfile.TemporaryDirectory(dir=folder / BOOKKEEPING, ignore_cleanup_errors=True) as drafts,
        open_pool(scheduler if waiting else None) as pool,
        progress_bar("Scoring", "files", len(waiting)) as bar,
    ):
        Path(drafts).chmod(folder.stat().st_mode)
        score = partial(_score, labeller.models, reading, explain, Path(drafts))
        for path, result in pool.call_each(score, waiting):
            bar.update()
            if isinstance(result, Failure):
                named = "" if result.reason.startswith(f"{path}: ") else f"{path}: "
                failures.append(Notice("{path}{reason}", path=named, reason=result.reason))
                log.warning(failures[-1])
            else:
                summary.add(result)
    if failures:
        raise ArabsentError(
            "{failed:,} of {files:,} files were not scored. Mend them and run this again; the "
            "others will not be redone. The first: {first}",
            "files_not_scored",
            failed=len(failures),
            files=len(targets),
            first=min(failures, key=str),
        )
    return summary


def _score(
    models: list[LoadedModel],
    reading: Reading,
    explain: bool,
    drafts: Path,
    source: Path,
    target: Path,
    receipt: SavedWork,
) -> Summary:
    """Score one file, here or on a worker, and leave its receipt."""
    draft = drafts / f"{os.urandom(8).hex()}{''.join(target.suffixes[-2:])}"
    labeller = Labeller(models, explain)
    add_columns(source, draft, labeller, reading)
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        shutil.copymode(target, draft)  # A private file stays private.
    draft.replace(target)
    receipt.save(vars(labeller.summary) | {"output": file_stamp(target)})
    log.info(f"{target}: {labeller.summary.rows:,} rows.")
    return labeller.summary


def _earlier_summary(receipt: SavedWork, target: Path) -> Summary | None:
    """The summary of an earlier run, if its output still stands."""
    saved = receipt.load()
    if not (saved and target.is_file() and tuple(saved["output"]) == file_stamp(target)):
        return None
    labels = {name: Counter(counts) for name, counts in saved["labels"].items()}
    return Summary(saved["rows"], saved["without_text"], labels)


def _receipt_path(folder: Path, name: Path) -> Path:
    return folder / BOOKKEEPING / f"{name}.receipt"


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
    return file.is_relative_to(folder) and _receipt_path(folder, file.relative_to(folder)).exists()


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


def _model_stamp(named: tuple[str, Any]) -> Any:
    name, model = named
    if not isinstance(model, str | os.PathLike):
        return named
    path = model_path(model)
    files = [path] if path.is_file() else sorted(path.glob("*"))  # A transformer is a folder.
    return name, os.fspath(model), list(map(file_stamp, files))
