"""Errors and warnings speak in their caller's terms."""

import ast
import pickle
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import arabsent
from arabsent.cli import main
from arabsent.errors import ArabsentError, Remark, Setting
from docs.make_reference import commands

PACKAGE = Path(arabsent.__file__).parent
LIBRARY = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8"))
    for path in PACKAGE.rglob("*.py")
    if path.parent.name != "cli" and path.name != "__main__.py"
}
# Parameters of parts that only Python builds.
WITHOUT_FLAGS = {"word_ngrams", "char_ngrams", "min_df", "k", "min_words", "max_words"}
OPTIONS = [option for _, context in commands() for option in context.command.params]


def strings(node):
    return [
        each.value
        for each in ast.walk(node)
        if isinstance(each, ast.Constant) and isinstance(each.value, str)
    ]


def test_no_library_module_names_a_flag():
    flags = "|".join({flag for option in OPTIONS for flag in option.opts if flag[0] == "-"})
    flag = re.compile(rf"(?<![^\s(`])(?:{flags}|--$)(?![\w-])")  # A bare "--" starts an f-string.
    named = {
        (module, text)
        for module, tree in LIBRARY.items()
        for text in strings(tree)
        if flag.search(text)
    }
    assert not named


def test_every_setting_that_the_library_names_has_a_flag():
    named = {
        argument.value
        for tree in LIBRARY.values()
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
        for argument in call.args[: {"Setting": 1, "settings": None}.get(call.func.id, 0)]
        if isinstance(argument, ast.Constant)
    }
    assert len(named) > 20
    assert named - WITHOUT_FLAGS <= {option.name for option in OPTIONS}


@pytest.fixture
def stars(tmp_path, example_rows):
    rows = "".join(f"{text}\t{1 + n % 2}\n" for n, text in enumerate(example_rows[0][:12]))
    (tmp_path / "stars.tsv").write_text("text\tlabel\n" + rows, "utf-8")
    return str(tmp_path / "stars.tsv")


def test_python_is_told_the_parameter_and_the_command_line_the_flag(stars):
    with pytest.raises(ArabsentError, match="`mapping={'1': 'negative'}`, or .* `drop`") as caught:
        arabsent.evaluate(stars)
    error = caught.value
    assert (error.cause, error.setting) == ("label_without_class", "mapping")
    assert error.choices == ("negative", "neutral", "positive")
    shown = CliRunner().invoke(main, ["evaluate", stars]).stderr
    assert "as in --map 1=negative, or leave it out with --drop." in shown


def test_so_it_is_with_warnings(stars, tmp_path):
    model = str(tmp_path / "m.arabsent")
    with pytest.warns(arabsent.ArabsentWarning, match="merge them with `mapping`"):
        arabsent.train(stars, model, arabsent.build_pipeline("nb"), folds=0)
    shown = CliRunner().invoke(main, ["train", stars, "-o", model, "-c", "nb"]).stderr
    assert "Warning: Too few rows" in shown and "merge them with --map," in shown


def test_so_it_is_with_the_notes_of_a_result(stars):
    rules = arabsent.LabelRules({"1": "negative", "2": "positive"})
    assert "(`all_classes=True`)" in arabsent.evaluate(stars, rules=rules)[0].notes[-1]
    shown = CliRunner().invoke(main, ["evaluate", stars, "--map", "1=negative,2=positive"]).stdout
    assert "(--all-classes)" in shown


def test_the_data_survives_nesting_and_travel_and_users_text_is_never_a_template():
    error = ArabsentError("No {name}: use {s}.", "lost", "ab", name="{x}", s=Setting("sheet"))
    nested = pickle.loads(pickle.dumps(Remark(error.within("{a}.xlsx"))))
    assert nested == "{a}.xlsx: No {x}: use `sheet`."
    assert nested.worded(lambda setting: "the list") == "{a}.xlsx: No {x}: use the list."
    assert (nested.notice.cause, nested.notice.setting) == ("lost", "sheet")


def test_an_unknown_name_comes_with_the_known_ones():
    for task, cause, known in [
        (arabsent.load, "no_such_model", "sentiment"),
        (arabsent.load_corpus, "no_such_dataset", "astd"),
    ]:
        with pytest.raises(ArabsentError, match="'{x}'") as caught:
            task("{x}")
        assert caught.value.cause == cause and known in caught.value.choices
