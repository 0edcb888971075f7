import json

import pytest
from click.testing import CliRunner

from arabsent.cli import main
from arabsent.jobs.agreement import compare_raters
from arabsent.metrics.agreement import agreement
from arabsent.tables import read_table

TEXTS = ["الأكل طيب كتير", "الخدمة بطيئة اليوم", "وين الفرع الجديد", "مش بطال أبدا", "=) حلو والله"]
LABELS = {
    "sara": ["pos", "neg", "neu", "pos", "pos"],
    "omar": ["pos", "neg", "neu", "neg", "neu"],
    "lina": ["pos", "neg", "neu", "pos", "neg"],
}
KAPPA = agreement(LABELS).fleiss_kappa


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, header, rows):
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.writelines(",".join(map(str, row)) + "\n" for row in [header, *rows])
    return name


def wide(names=tuple(LABELS), **more):
    rows = zip(range(1, 6), TEXTS, *LABELS.values(), *more.values(), strict=True)
    return write("wide.csv", ["id", "text", *names, *more], rows)


def run(*arguments):
    return CliRunner().invoke(main, ["agreement", *arguments])


def figures(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_prints_both_kappas_and_the_disputed_rows():
    printed = run(wide()).stdout
    assert f"Fleiss' kappa: {KAPPA:.3f}" in printed
    assert "Cohen's kappa" in printed
    assert TEXTS[3] in printed
    assert TEXTS[0] not in printed


def test_writes_the_disputed_rows_and_leaves_a_tie_open():
    assert run(wide(), "-o", "disputed.xlsx").exit_code == 0
    table = read_table("disputed.xlsx")
    assert table.texts("text") == TEXTS[3:]
    assert table.texts("majority") == ["pos", ""]
    assert table.texts("votes")[0] == "pos (sara, lina); neg (omar)"


def test_its_own_output_gives_the_same_figures():
    run(wide(), "--all-rows", "-o", "all.csv")
    assert read_table("all.csv").texts("majority") == ["pos", "neg", "neu", "pos", ""]
    assert figures("all.csv") == figures("wide.csv")


@pytest.mark.parametrize(
    "names",
    [
        ["annotator1", "annotator2", "annotator3"],
        ["label_a", "label_b", "label_c"],
        ["المقيم 1", "المقيم 2", "المقيم 3"],
    ],
)
def test_finds_the_raters_among_other_columns(names):
    file = wide(names, final_label=LABELS["sara"], shares=[3, 0, 1, 0, 9], source="xxfxf")
    assert figures(file)["raters"] == names


@pytest.mark.parametrize("more", [{"label": LABELS["sara"]}, {"x": "01010", "y": "01011"}])
def test_asks_when_the_raters_are_unclear(more):
    assert "--rater" in run(wide(**more)).stderr
    assert figures("wide.csv", "--rater", "SARA", "--rater", "4")["raters"] == ["sara", "omar"]


def test_a_flag_is_not_taken_for_a_rater():
    rows = list(zip(TEXTS, "01011", "01010", "00001", strict=True))
    assert "--rater" in run(write("a.csv", ["text", "sara", "omar", "verified"], rows)).stderr
    assert figures(write("b.csv", ["text", "A", "B", "C"], rows))["raters"] == ["A", "B", "C"]


def test_a_file_for_each_rater_in_any_order():
    for turn, (rater, labels) in enumerate(LABELS.items()):
        rows = [(f"{text}{' ' * turn}", label) for text, label in zip(TEXTS, labels, strict=True)]
        write(f"{rater}.csv", ["text", "label"], rows[turn:] + rows[:turn])
    result, rows = compare_raters([f"{rater}.csv" for rater in LABELS])
    assert result.fleiss_kappa == pytest.approx(KAPPA)
    assert rows.to_dict()["text"] == TEXTS[3:]
    assert rows.names == ["text", "majority", "votes"]


def test_files_of_ids_or_of_labels_alone():
    for turn, (rater, labels) in enumerate(LABELS.items()):
        rows = list(enumerate(labels))
        write(f"{rater}.csv", ["tweet_id", "label"], rows[turn:] + rows[:turn])
        write(f"{rater}.tsv", ["label"], zip(labels))
    for extension in ("csv", "tsv"):
        files = [f"{rater}.{extension}" for rater in LABELS]
        assert figures(*files)["fleiss_kappa"] == pytest.approx(KAPPA)
    write("short.tsv", ["label"], [["pos"], ["neg"]])
    assert "Cannot match" in run("sara.tsv", "short.tsv").stderr


def test_a_row_for_each_label():
    rows = [(r, TEXTS[n], n, label) for r in LABELS for n, label in enumerate(LABELS[r])]
    write(
        "long.csv",
        ["id", "annotator", "text", "item", "label"],
        [(n, *r) for n, r in enumerate(rows)],
    )
    assert figures("long.csv")["fleiss_kappa"] == pytest.approx(KAPPA)
    numbered = ["--rater-column", "2", "--id-column", "4", "--label-column", "5"]
    assert figures("long.csv", *numbered) == figures("long.csv")


def test_a_repeated_text_is_two_items():
    for name in ("a.csv", "b.csv"):
        write(name, ["text", "label"], [(TEXTS[0], "pos"), (TEXTS[0], "neg"), (TEXTS[1], "neg")])
    result = figures("a.csv", "b.csv")
    assert (result["items"], result["disputed"]) == (3, 0)


def test_spellings_gaps_and_rules():
    rows = zip(
        TEXTS, ["Pos", "neg", "skip", "", "pos"], ["POS ", "bad", "neg", "pos", "pos"], strict=True
    )
    write("two.csv", ["text", "rater_1", "rater_2"], rows)
    assert '"bad" (rater_2)' in run("two.csv").stderr
    result = figures("two.csv", "--map", "bad=neg", "--drop", "skip")
    assert (result["items"], result["fleiss_kappa"]) == (3, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["wide.csv", "-o", "wide.csv"], "it is the input"),
        (["wide.csv", "wide.csv"], "given twice"),
        (["wide.csv", "--rater", "sara"], "two or more"),
        (["wide.csv", "--rater", "sara", "--rater", "3"], "different columns"),
        (["wide.csv", "--rater", "sara", "--rater", "nobody"], "no column"),
        (["wide.csv", "--all-rows"], "give -o"),
        (["one.csv"], "Found no two columns"),
        (["one.csv", "wide.csv"], "wide: Several columns"),
        (["one.csv", "other.csv"], "nothing to compare"),
        (["header.csv", "--rater", "a", "--rater", "b"], "nothing to compare"),
    ],
)
def test_refusals(arguments, message):
    wide()
    write("one.csv", ["text", "label"], zip(TEXTS[:2], "ab", strict=True))
    write("other.csv", ["text", "label"], zip(TEXTS[3:], "ab", strict=True))
    write("header.csv", ["text", "a", "b"], [])
    result = run(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr
