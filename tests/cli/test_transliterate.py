from click.testing import CliRunner

from arabsent.cli import main, transliterate
from arabsent.tables import read_table
from arabsent.text.arabizi import DIALECTS


def run(*arguments, **options):
    return CliRunner().invoke(main, ["transliterate", *map(str, arguments)], **options)


def test_a_text_and_a_hint():
    assert run("--text", "ktir 7elo, so good").stdout == "كتير حلو, so good\n"
    assert run("--text", "9adem", "--dialect", "Maghrebi").stdout == "قادم\n"


def test_lines_stay_lines():
    assert run("-", input="7elo\n\nvery good\n").stdout == "حلو\n\nvery good\n"


def test_a_table_keeps_its_rows_and_columns(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n007,mesh helw\n008,\n", encoding="utf-8")
    result = run(tmp_path / "in.csv", "-o", tmp_path / "out.xlsx", "--jobs", 1)
    table = read_table(tmp_path / "out.xlsx")
    assert "2 rows" in result.stderr
    assert table.texts("id") == ["007", "008"]
    assert table.texts("transliterated") == ["مش حلو", ""]


def test_the_choices_are_the_transliterators():
    assert transliterate.DIALECTS == DIALECTS
    assert run("--text", "7elo", "--dialect", "swiss").exit_code == 2
