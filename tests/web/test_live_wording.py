"""Whatever a file can bring about, the live page can say in both languages."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

import arabsent
from arabsent.errors import ArabsentError
from arabsent.labels.spellings import CLASSES
from arabsent.web.controls import SETTINGS, sentences
from arabsent.web.wording import LANGUAGES, Wording

PACKAGE = Path(arabsent.__file__).parent
TABLES = tomllib.loads((PACKAGE / "web/live_wording.toml").read_text("utf-8"))
# These need a folder, a pipe, a path to write to, a column of labels or a value that no list has.
OUT_OF_REACH = {
    "bad_value", "binary_to_terminal", "compressed_workbook", "files_skipped", "late_key",
    "line_break_in_line", "no_class_folders", "one_column_for_both", "output_is_input",
    "settings_clash", "several_labels", "too_many_classes", "unknown_choice", "unknown_extension",
}  # fmt: skip


def raised_by_tables():
    """The cause of each error and warning, and the names of its facts."""
    for path in (PACKAGE / "tables").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = getattr(getattr(call, "func", None), "id", None)
            if name in ("ArabsentError", "ArabsentWarning") and isinstance(
                call.args[1], ast.Constant
            ):
                yield call.args[1].value, {keyword.arg for keyword in call.keywords}


def test_every_cause_has_a_sentence_that_uses_only_its_facts():
    raised = [(cause, facts) for cause, facts in raised_by_tables() if cause not in OUT_OF_REACH]
    assert len(raised) > 30
    for cause, facts in raised:
        assert cause in TABLES["causes"], "word this cause in arabsent/web/live_wording.toml"
        assert set(re.findall(r"\{(\w+)\}", TABLES["causes"][cause][0])) <= facts, cause


def test_both_languages_have_the_same_fields_and_point_to_real_controls():
    for key, (english, arabic) in (TABLES["phrases"] | TABLES["causes"]).items():
        assert sorted(re.findall("{.*?}", english)) == sorted(re.findall("{.*?}", arabic)), key
        assert set(re.findall(r"control\[(\w+)", english)) <= {*SETTINGS, "file"}, key


def test_no_phrase_of_the_report_is_overwritten():
    shared = tomllib.loads((PACKAGE / "web/wording.toml").read_text("utf-8"))
    assert not shared["phrases"].keys() & TABLES["phrases"].keys()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_shipped_class_is_worded(language):
    for name in CLASSES:
        assert all(Wording(language).label(each) != each for each in arabsent.load(name).classes_)


def test_a_fact_stays_text_and_an_unknown_cause_is_still_told():
    known = ArabsentError("No {name}.", "no_such_sheet", name="<b>{x}")
    told = sentences([known, ArabsentError("<i>New.")], Wording("ar"))
    assert "<bdi>&lt;b&gt;{x}</bdi>" in told[0].text and told[0].controls == ["sheet"]
    assert told[1].text.startswith("تعذّر") and '"en">&lt;i&gt;New.</bdi>' in told[1].text
