"""Build the wheel, install it alone outside the checkout, and run the main job offline."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGEST_WHEEL = 50_000_000
LARGEST_PRETRAINED = 40_000_000
# Runs the command with every connection refused.
OFFLINE = """
import socket, sys
socket.socket.connect = socket.getaddrinfo = None
from arabsent.cli import main
main(sys.argv[1:])
"""


def run(*command: object, **options: object) -> str:
    arguments = [str(part) for part in command]
    return subprocess.check_output(arguments, encoding="utf-8", **options)


def check_contents(wheel: Path) -> None:
    shipped = set(zipfile.ZipFile(wheel).namelist())
    due = run("git", "ls-files", "arabsent", cwd=ROOT).split()
    for pattern in ("lexicons/*.tsv", "pretrained/*.tables"):
        due += [f"arabsent/{path.relative_to(ROOT).as_posix()}" for path in ROOT.glob(pattern)]
    assert set(due) <= shipped, f"setup.cfg leaves out {sorted(set(due) - shipped)}"
    assert "arabsent/py.typed" in shipped
    assert wheel.stat().st_size < LARGEST_WHEEL
    pretrained = run("git", "ls-files", "pretrained/*.tables", cwd=ROOT).split()
    assert sum((ROOT / name).stat().st_size for name in pretrained) <= LARGEST_PRETRAINED


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, stderr=subprocess.STDOUT)
    (wheel,) = folder.glob("*.whl")
    check_contents(wheel)

    run(sys.executable, "-m", "venv", folder / "env")
    python = folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(python, "-m", "pip", "install", "-q", wheel)
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "home").mkdir()
    stranger = {"cwd": folder, "env": os.environ | {"HOME": str(folder / "home")}}
    for command in (
        "predict examples/comments.csv -m sentiment -m hate -m dialect -o scored.csv",
        "train examples/labelled.csv -o mine.arabsent",
        "report examples/comments.csv -o report.html",
    ):
        run(python, "-c", OFFLINE, *command.split(), **stranger)
    scored = (folder / "scored.csv").read_text("utf-8-sig")
    assert all(label in scored for label in ("positive", "negative", "normal", "levantine"))
    print(f"The wheel ({wheel.stat().st_size / 1e6:.1f} MB) runs the main job offline.")
