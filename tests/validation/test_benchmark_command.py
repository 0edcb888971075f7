import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from arabsent.cli import main


def benchmark(*arguments):
    return CliRunner().invoke(main, ["benchmark", *map(str, arguments)], catch_exceptions=False)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_with_no_options_it_compares_a_baseline_the_default_and_classics(reviews, saved, tmp_path):
    result = benchmark(saved(reviews()), "--holdout", 0.3, "-o", tmp_path / "results.csv")
    macro_f1 = {row["pipeline"]: float(row["macro_f1"]) for row in table(tmp_path / "results.csv")}
    assert macro_f1.pop("majority") == pytest.approx(33.33)
    assert "default" in macro_f1 and len(macro_f1) > 3
    assert min(macro_f1.values()) > 80
    assert result.stdout.splitlines()[-2].startswith("majority")


def test_options_multiply_into_a_grid_over_each_dataset(reviews, saved, tmp_path):
    files = saved(reviews(), "a.csv"), saved(reviews(names="xy"), "b.csv")
    grid = "-c", "nb", "-c", "majority", "-f", "bow", "-f", "tfidf", "--tune", "--folds", 2
    result = benchmark(*files, *grid, "-o", tmp_path / "r.csv", "-o", tmp_path / "r.json")
    names = ["bow / nb", "bow / nb / tuned", "majority", "tfidf / nb", "tfidf / nb / tuned"]
    rows = table(tmp_path / "r.csv")
    assert [(row["dataset"], row["pipeline"]) for row in rows] == [
        (dataset, name) for dataset in ("a.csv", "b.csv") for name in names
    ]
    assert (float(rows[0]["f1:good"]), rows[0]["f1:x"]) == (100, "")
    assert json.loads((tmp_path / "r.json").read_bytes())[0]["confusion"] == [[30, 0], [0, 30]]
    assert "mean macro-F1" in result.stdout


def test_a_category_column_reaches_the_pipelines_that_read_it(reviews, saved, tmp_path):
    rows = [[text.split()[1], label, f"{label} city"] for text, label in reviews()]
    grid = "-c", "lr", "-c", "majority", "--category-column", "city", "--imbalance", "smotenc"
    benchmark(saved(rows, "r.csv", "city"), *grid, "-f", "tfidf", "-o", tmp_path / "out.csv")
    assert [float(row["accuracy"]) for row in table(tmp_path / "out.csv")] == [100, 50]


def test_labels_stay_text_in_markdown(reviews, saved, tmp_path):
    path = saved(reviews(names=("a|b", "<img src=x>")))
    benchmark(path, "-c", "majority", "-o", tmp_path / "r.md")
    assert r"| F1 \<img src=x\> | F1 a\|b |" in (tmp_path / "r.md").read_text("utf-8")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["-o", "{}"], "input"),
        (["-o", "{}.pdf"], ".html"),
        (["-c", "svn"], "linear-svm"),
        (["--drop", "meh"], '"bad", "good"'),
        (["missing.csv"], "neither a file nor one of the datasets"),
    ],
)
def test_a_slip_gets_one_line_and_harms_nothing(reviews, saved, arguments, message):
    path = saved(reviews())
    before = Path(path).read_bytes()
    result = benchmark(path, *(argument.format(path) for argument in arguments))
    assert result.exit_code == 1 and not result.stdout
    assert message in result.stderr.splitlines()[-1]
    assert Path(path).read_bytes() == before


def test_with_no_data_on_disk_it_asks_for_some():
    assert "Name a labelled file" in benchmark().stderr
