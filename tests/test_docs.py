"""The docs say what the product does: examples run, links lead somewhere, commands are covered."""

import doctest
import re
import shlex
import shutil
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

import arabsent
from arabsent.cli import main
from arabsent.errors import MissingExtraError
from arabsent.model.knowledge import seen_rows
from arabsent.text.normalizing import normalize
from docs.make_reference import commands

ROOT = Path(__file__).parent.parent
FOLDERS = (".", "docs", "docs/benchmarks", "pretrained", "lexicons", "examples")
PAGES = sorted(path for folder in FOLDERS for path in (ROOT / folder).glob("*.md"))
REFERENCE = ("commands.md", "python.md")
COMMANDS = dict(commands())
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [code for language, code in found if language in languages.split("|")]


def sections(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command_lines(page):
    text = "\n".join(blocks(page, "sh|bash|console|")).replace("\\\n", " ")
    lines = re.findall(r"^(?:\$ )?arabsent (.*)", text, re.M)
    return [shlex.split(re.split(r" [|>&]", line)[0], comments=True) for line in lines]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@each_page
def test_examples_run(page, clone):
    """All Python blocks, and the commands whose first argument is an example file."""
    namespace = {}
    try:
        for block in blocks(page, "python"):
            exec(compile(block, str(page), "exec"), namespace)
    except MissingExtraError as error:
        pytest.skip(str(error))
    for words in command_lines(page):
        if words[1:] and words[1].startswith("examples/") and "bert" not in " ".join(words):
            result = CliRunner().invoke(main, words)
            assert result.exit_code == 0 or "This needs arabsent[" in result.output, result.output


@pytest.mark.parametrize(
    "module",
    [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in sorted(ROOT.glob("arabsent/**/*.py"))
        if ">>> " in path.read_text("utf-8")
    ],
)
def test_docstring_examples_run(module, clone):
    assert not doctest.testmod(import_module(module), optionflags=doctest.ELLIPSIS).failed


@each_page
def test_commands_use_options_that_exist(page):
    for words in command_lines(page):
        names = [" ".join(["arabsent", *words[:length]]) for length in (2, 1, 0)]
        context = COMMANDS[next(name for name in names if name in COMMANDS)]
        parameters = context.command.get_params(context)
        known = {name for option in parameters for name in option.opts + option.secondary_opts}
        assert {word.split("=")[0] for word in words if word.startswith("--")} <= known, words


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    for file, section in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not section or section in sections(target)), (file, section)


def test_the_readme_shows_real_output(clone):
    (block,) = blocks(ROOT / "README.md", "console")
    for command, output in re.findall(r"^\$ arabsent (.*)\n((?:[^$].*\n)*)", block, re.M):
        assert CliRunner().invoke(main, shlex.split(command)).stdout.split() == output.split()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_guide_and_a_reference(name):
    assert any(name in page.read_text("utf-8") for page in PAGES if page.name not in REFERENCE)
    parts = (ROOT / "docs/commands.md").read_text("utf-8").split("\n## ")
    (section,) = [part for part in parts if part.startswith(f"{name}\n")]
    options = [o for o in COMMANDS[name].command.params if not getattr(o, "hidden", False)]
    assert all(word in section for option in options for word in option.opts if word[0] == "-")


def test_every_public_name_is_in_the_reference():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert re.findall(r"^## (\w+)", page, re.M) == arabsent.__all__


def test_ci_runs_the_readmes_test_command():
    (command,) = [b for b in blocks(ROOT / "README.md", "sh") if "pytest" in b]
    assert command in (ROOT / ".ci/run").read_text()


def test_the_readme_scores_no_training_sentence():
    (words,) = [line for line in command_lines(ROOT / "README.md") if "--text" in line]
    texts = [text for flag, text in pairwise(words) if flag == "--text"]
    files = ROOT.glob("pretrained/sentences/*.tsv")
    written = " ".join(normalize([file.read_text("utf-8") for file in files]))
    assert not any(seen_rows(texts)) and not any(text in written for text in normalize(texts))


@each_page
def test_guides_use_a_top_level_name_where_there_is_one(page):
    imports = re.findall(r"from arabsent\.\S+ import (.*)", "".join(blocks(page, "python|py")))
    long = set(re.findall(r"\w+", " ".join(imports)))
    long |= set(re.findall(r"`arabsent(?:\.\w+)+\.(\w+)", page.read_text("utf-8")))
    assert not long & set(arabsent.__all__)
