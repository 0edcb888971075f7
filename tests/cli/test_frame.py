import os
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from arabsent import cli
from arabsent.cli import normalize
from arabsent.errors import ArabsentError, MissingExtraError
from arabsent.text.characters import Steps

ARABSENT = [sys.executable, "-m", "arabsent"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(*arguments, **options):
    return CliRunner().invoke(cli.main, list(map(str, arguments)), **options)


def test_help_lists_the_commands_and_loads_nothing_heavy():
    code = (
        "import sys; from arabsent.cli import main; main(['--help'], standalone_mode=False);"
        "print({'numpy', 'pyarrow', 'sklearn', 'numba'} & set(sys.modules))"
    )
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "predict" in shown and "normalize" in shown
    assert shown.endswith("set()\n")


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (ArabsentError("Bad file."), "Bad file."),
        (MissingExtraError("Install it."), "Install it."),
        (PermissionError(13, "Permission denied", "a.csv"), "a.csv: Permission denied"),
        (MemoryError(), "There is not enough memory for this."),
    ],
)
def test_errors_and_warnings_take_one_line_each(monkeypatch, error, line):
    @click.command()
    def command():
        warnings.simplefilter("always")
        for _ in range(2):
            warnings.warn("A small\n  class.", stacklevel=1)
        raise error

    monkeypatch.setattr(normalize, "command", command)
    result = run("normalize")
    assert (result.exit_code, result.stderr) == (1, f"Warning: A small class.\nError: {line}\n")


def test_normalize_adds_a_column_to_a_table_and_turns_lines_into_lines(tmp_path):
    table = run("normalize", "-", input="id,text\n007,خدمـــة ممتاااااز\n8,\n")
    assert table.stdout == "id,text,normalized\n007,خدمـــة ممتاااااز,خدمه ممتاز\n8,,\n"
    assert run("normalize", "-", input="أهلاً\n\nHELLO!\n").stdout == "اهلا\n\nhello !\n"
    (tmp_path / "a.txt").write_text("أهلاً\n", "utf-8")
    run("normalize", tmp_path / "a.txt", "-o", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text("utf-8") == "اهلا\n"


def test_normalize_offers_every_switch():
    offered = [*normalize.STEPS, *(f"remove-{tokens}" for tokens in normalize.REMOVABLE)]
    assert [name.replace("-", "_") for name in offered] == list(Steps.__dataclass_fields__)
    result = run("normalize", "--text", "أهلاً 😍 100", "--skip", "hamza", "--remove", "emoji")
    assert result.stdout == "أهلا 100\n"


def test_a_file_or_a_text_is_needed():
    for arguments in (["normalize"], ["predict"], ["predict", "-", "--text", "a"]):
        result = run(*arguments)
        assert result.exit_code == 2 and "either a file" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no locale variables.")
def test_arabic_under_an_ascii_console():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(
        [*ARABSENT, "normalize", "-", "--text-column", "الردّ"],
        input="text,الردّ\nhi,أهلاً\n".encode(),
        capture_output=True,
        env=os.environ | ascii_only,
    )
    assert result.stdout.decode() == "text,الردّ,normalized\nhi,أهلاً,اهلا\n"


def test_lines_are_answered_as_they_arrive_and_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*ARABSENT, "normalize", "-"], bufsize=0, **PIPES) as process:
        for line, answer in [("HI, you", "hi , you"), ("", ""), ("أهلاً", "اهلا")]:
            process.stdin.write(f"{line}\n".encode())
            assert process.stdout.readline().decode() == f"{answer}\n"
        process.stdout.close()
        process.stdin.write(b"nobody reads this\n")
        assert process.stderr.read() == b""


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it.")
def test_a_terminated_run_leaves_no_draft_and_keeps_the_earlier_output(tmp_path):
    output = tmp_path / "out.csv"
    output.write_text("earlier")
    with subprocess.Popen([*ARABSENT, "normalize", "-", "-o", output], bufsize=0, **PIPES) as job:
        job.stdin.write(b"hello\n")
        while len(list(tmp_path.iterdir())) < 2:
            assert job.poll() is None
            time.sleep(0.02)
        job.terminate()
        assert job.wait(60) == 128 + signal.SIGTERM
        assert job.stderr.read() == b""
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "earlier"


LOSES_A_SIGNAL = """
import os, signal, sys, threading, time
from arabsent.cli.signals import unwinding_on_signals

class Finaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

def land_here():
    time.sleep(0.3)
    signal.pthread_kill(threading.get_ident(), signal.SIGTERM)

with unwinding_on_signals():
    try:
        if sys.argv[1] == "in a finaliser":
            Finaliser()
        else:
            threading.Thread(target=land_here).start()
        os.read(0, 1)
    finally:
        time.sleep(0.5)
        print("cleaned up")
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it.")
@pytest.mark.parametrize("where", ["in a finaliser", "on another thread"])
def test_a_terminate_signal_is_never_lost(where):
    with subprocess.Popen([sys.executable, "-c", LOSES_A_SIGNAL, where], **PIPES) as job:
        assert job.wait(30) == 128 + signal.SIGTERM
        assert (job.stdout.read(), job.stderr.read()) == (b"cleaned up\n", b"")


@pytest.mark.parametrize("command", ["predict", "normalize", "evaluate", "clean", "sample"])
def test_a_command_that_fits_nothing_leaves_the_large_libraries_unloaded(command, tmp_path):
    script = (
        "import sys; from arabsent.cli import main; main(standalone_mode=False); "
        "print({'pandas', 'scipy.linalg', 'sklearn'} & set(sys.modules)); import pandas"
    )
    source = Path(__file__).parents[2] / "examples/labelled.csv"
    arguments = [command, source, "-o", tmp_path / "out.csv"]
    arguments += ["-n", "5"] * (command == "sample")
    printed = subprocess.check_output([sys.executable, "-c", script, *arguments], encoding="utf-8")
    assert printed.splitlines()[-1] == "set()"
