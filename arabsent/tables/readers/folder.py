"""A folder with a subfolder for each class, and a file for each text."""

from collections.abc import Iterator
from pathlib import Path

from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.limits import MAX_LINE_BYTES
from arabsent.tables.notices import collected_notices, tell
from arabsent.tables.readers.text import Text
from arabsent.tables.sources import Bytes, open_bytes
from arabsent.tables.table import Table

_BATCH_FILES = 2_000
_PARTS = {"train", "test", "dev", "valid", "validation"}


def read_folder(folder: Path, source: Bytes, encoding: str | None) -> Iterator[Table]:
    """Give each file's text, label and name. Classes within `train` and `test` also get a split."""
    found = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    found = [file for file in found if not any(part.startswith(".") for part in file.parts)]
    is_split = {file.parts[0].lower() for file in found if len(file.parts) > 1} <= _PARTS
    files = [
        file
        for file in found
        if len(file.parts) > 1 + is_split and file.suffix.lower() in (".txt", "")
    ]
    if not files:
        raise ArabsentError(
            "it is a folder, but not one with a subfolder of .txt files for each class. Name a "
            "file in it.",
            "no_class_folders",
        )
    if others := sorted(set(found) - set(files)):
        wording = "files left out, as they are not .txt files in a class's folder: {choices}."
        tell(ArabsentWarning(wording, "files_skipped", [file.as_posix() for file in others]))
    source.rows = len(files)
    for start in range(0, len(files), _BATCH_FILES):
        batch = files[start : start + _BATCH_FILES]
        with collected_notices() as notices:
            texts = [_text(folder, file, encoding) for file in batch]
        for notice in {str(notice): notice for notice in notices}.values():
            tell(notice)
        columns = {"text": texts, "label": [file.parts[is_split] for file in batch]}
        if is_split:
            columns["split"] = [file.parts[0] for file in batch]
        yield Table(columns | {"file": [file.as_posix() for file in batch]})


def _text(folder: Path, file: Path, encoding: str | None) -> str:
    try:
        if (folder / file).stat().st_size > MAX_LINE_BYTES:
            wording = "it is longer than the limit of {limit:,} bytes for one text."
            raise ArabsentError(wording, "line_too_long", limit=MAX_LINE_BYTES)
        with open_bytes(folder / file) as content:
            return "".join(Text(content, encoding).pieces()).replace("\r\n", "\n").strip()
    except ArabsentError as error:
        if error.cause == "empty_file":
            return ""
        raise error.within(file.as_posix()) from None
