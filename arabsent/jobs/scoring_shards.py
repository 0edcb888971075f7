"""Scoring many files into a folder, here or on a cluster, without redoing finished ones."""

import glob
import logging
import os
import shutil
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from arabsent import __version__
from arabsent.archive import model_path
from arabsent.atomic import check_writable, put_in_place
from arabsent.errors import ArabsentError, ArabsentWarning, Notice
from arabsent.jobs.scoring import Labeller, Models, Summary, load_models, named_models
from arabsent.jobs.scoring_receipts import BOOKKEEPING, Receipt
from arabsent.running.cluster import check_scheduler, open_pool
from arabsent.running.pool import Failure
from arabsent.running.progress import progress_bar
from arabsent.running.resuming import file_stamp, fingerprint
from arabsent.tables import AUTOMATIC, FilePath, Reading, add_columns, collected_notices, no_guard
from arabsent.tables.guard import is_guarding
from arabsent.tables.notices import tell
from arabsent.tables.reading_options import EXTENSIONS, FORMATS, extension_of

log = logging.getLogger(__name__)


def score_files(
    paths: Iterable[FilePath],
    folder: FilePath,
    models: Models = "sentiment",
    reading: Reading = AUTOMATIC,
    *,
    explain: bool = False,
    probabilities: bool = False,
    format: str | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Score each file into a file of the same name in `folder`.

    A file is skipped if it was scored before with the same models and options, and has not
    changed. One that cannot be read does not stop the others; the error follows. Only a file's own
    earlier output is ever replaced, and not if it was edited since.

    Parameters
    ----------
    paths : list of path
        Files, folders of tables, or glob patterns.
    folder : path
        It is made if need be.
    models, reading, explain, probabilities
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
        wording = "Several files are scored into a folder, and {output} is not one."
        raise ArabsentError(wording, "output_is_no_folder", output=folder)
    models = named_models(models)
    receipts = _receipts(_find_files(paths), folder, format)
    labeller, guard = Labeller(load_models(models), explain, probabilities), is_guarding.get()
    stamps = map(_model_stamp, models.items())
    settings = fingerprint(__version__, reading, explain, probabilities, guard, *stamps)

    summary, waiting = Summary(), {}
    for source, receipt in receipts.items():
        # Stamped before reading, in case the input changes meanwhile.
        inputs = fingerprint(settings, file_stamp(source))
        if earlier := receipt.summary(inputs):
            summary.add(earlier)
            if receipt.is_edited():
                wording = "{output} was changed after it was written, and is left as it is."
                tell(ArabsentWarning(wording, "output_edited", output=receipt.target))
        else:
            waiting[str(source)] = source, receipt, inputs
    if len(waiting) < len(receipts):
        log.info(f"Finished earlier, and not redone: {len(receipts) - len(waiting):,} files.")

    failures = []
    (folder / BOOKKEEPING).mkdir(parents=True, exist_ok=True)
    with (
        # A killed worker cannot remove its draft, so this process owns the place for them.
        tempfile.TemporaryDirectory(dir=folder / BOOKKEEPING, ignore_cleanup_errors=True) as drafts,
        open_pool(scheduler if waiting else None) as pool,
        progress_bar("Scoring", "files", len(waiting)) as bar,
    ):
        Path(drafts).chmod(folder.stat().st_mode)
        score = partial(_score, labeller, reading, guard, Path(drafts))
        for path, result in pool.call_each(score, waiting):
            bar.update()
            if isinstance(result, Failure):
                named = "" if result.reason.startswith(f"{path}: ") else f"{path}: "
                failures.append(Notice("{path}{reason}", path=named, reason=result.reason))
                log.warning(failures[-1])
            else:
                scored, notices = result
                summary.add(scored)
                for notice in notices:
                    tell(notice)
                log.info(f"{waiting[path][1].target}: {scored.rows:,} rows.")
    if failures:
        raise ArabsentError(
            "{failed:,} of {files:,} files were not scored. Mend them and run this again; the "
            "others will not be redone. The first: {first}",
            "files_not_scored",
            failed=len(failures),
            files=len(receipts),
            first=min(failures, key=str),
        )
    return summary


def _score(
    like: Labeller,
    reading: Reading,
    guard: bool,
    drafts: Path,
    source: Path,
    receipt: Receipt,
    inputs: str,
) -> tuple[Summary, list[Notice]]:
    """Score one file, here or on a worker, and leave its receipt."""
    target = receipt.target
    target.parent.mkdir(parents=True, exist_ok=True)
    _check_replaceable(receipt)
    draft = drafts / f"{os.urandom(8).hex()}{''.join(target.suffixes[-2:])}"
    labeller = Labeller(like.models, like.explain, like.probabilities)
    with collected_notices() as notices, no_guard(not guard):
        add_columns(source, draft, labeller, reading, quick=labeller.is_quick)
    if target.exists():
        shutil.copymode(target, draft)  # A private file stays private.
    receipt.announce(source, draft)
    put_in_place(draft, target)
    receipt.finish(inputs, labeller.summary)
    return labeller.summary, notices


def _check_replaceable(receipt: Receipt) -> None:
    check_writable(receipt.target)
    if receipt.is_edited():
        raise ArabsentError(
            "{output} was changed after it was written. Move it or delete it, to have it redone.",
            "output_edited",
            output=receipt.target,
        )


def _find_files(paths: Iterable[FilePath]) -> list[Path]:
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
            raise ArabsentError("No file matches {path}.", "no_file", path=path)
        found += sorted(match.parent.resolve() / match.name for match in matches)
    return list(dict.fromkeys(found))


def _receipts(sources: list[Path], folder: Path, format: str | None) -> dict[Path, Receipt]:
    """Where each input goes: where it went before, or else where it overwrites nothing."""
    earlier = Receipt.all_in(folder)
    # A wide pattern also finds the outputs of an earlier run.
    outputs = {receipt.target for receipt in earlier}
    sources = [source for source in sources if source not in outputs] or sources
    if len({source.drive.casefold() for source in sources}) > 1:
        wording = "The inputs are on several drives. Score one drive's files at a time."
        raise ArabsentError(wording, "several_drives")
    known = {(receipt.source, receipt.name.name): receipt for receipt in earlier}
    places = {source: source.with_name(_output_name(source, format)) for source in sources}
    kept = {s: known[s, place.name] for s, place in places.items() if (s, place.name) in known}
    places = {source: place for source, place in places.items() if source not in kept}
    _check_apart(places)

    root = Path(os.path.commonpath([source.parent for source in sources]))
    inputs, taken = set(map(_identity, sources)), {_identity(r.target) for r in kept.values()}
    for above in (root, *root.parents):  # Inputs from several folders keep those apart.
        names = {source: place.relative_to(above) for source, place in places.items()}
        targets = [folder / name for name in names.values()]
        for target in targets:
            if _identity(target) in inputs:
                wording = "Cannot write {output}: it is one of the inputs."
                raise ArabsentError(wording, "output_is_input", output=target)
        if not any(os.path.lexists(target) or _identity(target) in taken for target in targets):
            if above != root:
                wording = "Some of these names are taken in {folder}, so the outputs go to {place}."
                place = folder / root.relative_to(above)
                tell(ArabsentWarning(wording, "names_taken", folder=folder, place=place))
            return {s: kept.get(s) or Receipt(folder, names[s]) for s in sources}
    wording = "Cannot write to {output}: other files have these names. Give another folder."
    raise ArabsentError(wording, "names_taken", output=folder)


def _output_name(source: Path, format: str | None) -> str:
    extension = extension_of(source)
    if not format and extension[1:] in FORMATS:
        return source.name
    plain = source.with_suffix("") if source.suffix.lower() == ".gz" else source
    own = EXTENSIONS.get(extension)
    return f"{plain.stem if own else plain.name}.{format or (own if own in FORMATS else 'csv')}"


def _check_apart(places: dict[Path, Path]) -> None:
    taken: dict[str, Path] = {}
    for source, place in places.items():
        if (first := taken.setdefault(str(place).casefold(), source)) != source:
            wording = "Both {first} and {second} would be written to {name}."
            raise ArabsentError(
                wording, "outputs_clash", first=first, second=source, name=place.name
            )


def _identity(path: Path) -> str:
    return os.path.realpath(path).casefold()  # As Windows and macOS compare names.


def _model_stamp(named: tuple[str, Any]) -> Any:
    name, model = named
    if not isinstance(model, str | os.PathLike):
        return named
    path = model_path(model)
    files = [path] if path.is_file() else sorted(path.glob("*"))  # A transformer is a folder.
    return name, os.fspath(model), list(map(file_stamp, files))
