"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from arabsent.errors import ArabsentError


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which replaces it only if the block ends without an error."""
    check_writable(path)
    target = Path(path).resolve()  # Write through a link rather than over it.
    draft = target.with_name(f".arabsent-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)  # A private file stays private.
            yield file
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a path that cannot be replaced. Call it before any long work."""
    target = Path(path).resolve()

    def refusal(reason: str, cause: str) -> ArabsentError:
        wording = "Cannot write {output}: " + reason
        return ArabsentError(wording, cause, output=path, folder=target.parent)

    if target.is_dir():
        raise refusal("it is a folder. Give a file's name.", "output_is_folder")
    if not target.parent.is_dir():
        raise refusal("the folder {folder} does not exist.", "no_output_folder")
    if target.exists() and not target.is_file():
        raise refusal("it is not a regular file.", "output_is_device")
    if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
        raise refusal("it or its folder is read-only.", "output_read_only")
    try:
        target.open("r+b").close()  # On Windows, this fails while Excel has the file open.
    except FileNotFoundError:
        pass
    except PermissionError:
        reason = "another program, such as Excel, has it open. Close it there."
        raise refusal(reason, "output_in_use") from None


def put_in_place(draft: Path, target: Path) -> None:
    """Replace `target` by a finished draft, or else keep the draft under a name beside it."""
    try:
        draft.replace(target)
    except PermissionError:  # On Windows, someone has opened it meanwhile.
        stem, dot, extensions = target.name.partition(".")
        names = (target.with_name(f"{stem} ({number}){dot}{extensions}") for number in count(2))
        kept = next(name for name in names if not name.exists())
        draft.rename(kept)
        raise ArabsentError(
            "Cannot write {output}: another program, such as Excel, has it open. The finished "
            "work is in {kept}.",
            "output_kept_aside",
            output=target,
            kept=kept,
        ) from None
