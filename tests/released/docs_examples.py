"""Running the docs' examples. As a script, it pins those of the release on PYTHONPATH."""

import ast
import contextlib
import doctest
import io
import json
import re
import shlex
import shutil
import tempfile
import zlib
from pathlib import Path

from click.testing import CliRunner

import arabsent
from arabsent.cli import main
from arabsent.tables import read_table

HERE = Path(__file__).parent
ROOT = Path(arabsent.__file__).parent.parent
PINNED = HERE / "docs.json"
# scikit-learn's picture of a Pipeline, a benchmark's timings, and how a note names its setting.
_MAY_VARY = re.compile(r"(?s:^Pipeline\(.*)| +\d+\.\d\d +[\d,]+$|\(\W+all.classes.*?\)", re.M)


def run_python(statements):
    """What each statement prints, or its value, as in an interactive session."""
    namespace = {}
    exec("from arabsent import *", namespace)
    for statement in statements:
        with contextlib.redirect_stdout(io.StringIO()) as shown:
            exec(compile(statement + "\n", "<docs>", "single"), namespace)
        yield _MAY_VARY.sub("", shown.getvalue())


def run_command(line):
    """The columns of the table that a command writes, or what it prints for `--text`."""
    words = shlex.split(line, comments=True)
    result = CliRunner().invoke(main, words)
    assert result.exit_code == 0, result.output
    if "--text" in words:
        return result.stdout
    output = words[words.index("-o") + 1] if "-o" in words else ""
    if not output.endswith((".csv", ".xlsx")):
        return None
    table = read_table(output)
    return {name: "|".join(table.texts(name)) for name in table.names}


def shipped_digests():
    """A checksum of each shipped model and word list."""
    patterns = ("pretrained/*.arabsent", "pretrained/*.tables", "lexicons/*.tsv")
    files = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return {path.name: zlib.crc32(path.read_bytes()) for path in files}


@contextlib.contextmanager
def in_a_clone():
    """Work in a new folder that holds the example files as they were released."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(HERE / "examples", "examples")
        yield


def _pinned_page(page):
    code = "".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S))
    code += "".join(e.source for e in doctest.DocTestParser().get_examples(page))
    statements = [ast.get_source_segment(code, node) for node in ast.parse(code).body]
    lines = re.findall(r"^(?:\$ )?arabsent (\w+ (?:examples/|--text).*)", page, re.M)
    with in_a_clone():
        shown = list(zip(statements, run_python(statements), strict=True))
    with in_a_clone():
        return {"python": shown, "commands": [(line, run_command(line)) for line in lines]}


def _pin():
    paths = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    texts = {path.stem: path.read_text("utf-8") for path in paths}
    pages = {name: _pinned_page(text) for name, text in texts.items() if name != "commands"}
    signatures = []
    for name, section in re.findall(r"^## (\w+)\n(.*?)(?=^## |\Z)", texts["python"], re.M | re.S):
        signatures += re.findall(rf"^```text\n({name}.*)", section, re.M)
        signatures += [f"{name}.{call}" for call in re.findall(r"^\| `(.*?)`", section, re.M)]
    options = {
        name: " ".join(re.findall(r"(?:^  |, )(--?[a-z][\w-]*)", section, re.M))
        for name, section in re.findall(r"^## (.*?)\n(.*?)^```$", texts["commands"], re.M | re.S)
    }
    pinned = {
        "shipped": shipped_digests(),
        "signatures": signatures,
        "options": options,
        "pages": {name: page for name, page in pages.items() if any(page.values())},
    }
    PINNED.write_text(json.dumps(pinned, ensure_ascii=False, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    _pin()
