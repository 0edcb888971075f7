"""Several labels, ratings, categories and thresholds, from the files that users have."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import arabsent
from arabsent import Aim, ArabicClassifier, ArabsentError, ArabsentWarning
from arabsent.cli import main
from arabsent.corpus.dataset import Dataset
from arabsent.jobs.serving import Service
from tests.model.test_classifier import noisy_rows
from tests.model.test_kinds_of_label import ASPECTS, OPENINGS, STARS


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def write(name, texts, labels, **more):
    pd.DataFrame({**more, "text": texts, "label": labels}).to_csv(name, index=False)


def read(name):
    return pd.read_csv(name, keep_default_na=False)


def noisy(count, seed):
    texts, labels = noisy_rows(count, seed)
    return texts, np.where(labels, "spam", "fine")


def write_complaints(no_label="none"):
    rows = []
    for number, (opening, *flags) in enumerate(product(OPENINGS, *[(0, 1)] * 3)):
        names = [name for name, is_in in zip(ASPECTS, flags, strict=True) if is_in]
        cell = ", ".join(names[::-1]).title() if number % 3 == 1 else ",".join(names)
        rows.append((" ".join([opening, *map(ASPECTS.get, names)]), cell or no_label))
    write("rows.csv", *zip(*rows, strict=True))


@pytest.mark.parametrize("no_label", ["none", ""])
def test_several_labels_from_train_to_predict(no_label):
    write_complaints(no_label)
    said = command("train rows.csv -o m.arabsent --knowledge none --folds 3")
    assert "Reading several labels" in said and "micro-F1 100" in said and "64 rows" in said
    assert arabsent.load("m.arabsent").classes_.tolist() == list(ASPECTS)

    write(
        "new.csv",
        ["السعر غالي التوصيل تاخر", "والله", "الموظف وقح", ""],
        ["price", "none", "staff", "staff"],
    )
    command("predict new.csv -m m.arabsent --probabilities --explain -o out.csv")
    out = read("out.csv")
    assert out.m.tolist() == ["delivery,price", "none", "staff", ""]
    assert float(out.m_price[0]) > 0.5 < float(out.m_delivery[0])

    said = command("evaluate new.csv -m m.arabsent --all-classes --errors e.csv -o r.html -o r.csv")
    assert "all labels right 66.7" in said
    assert read("e.csv")[["row", "predicted"]].to_numpy().tolist() == [[1, "delivery,price"]]
    assert read("r.csv").micro_f1[0] == 80
    assert "needs just one" in command("report new.csv -m dialect=m.arabsent -o r.html", status=1)


def test_several_labels_are_mapped_one_by_one_and_only_the_default_takes_them():
    write_complaints()
    command("train rows.csv -o m.arabsent --knowledge none --folds 0 --map price=cost --drop staff")
    assert arabsent.load("m.arabsent").classes_.tolist() == ["cost", "delivery"]
    assert "--one-label" in command("train rows.csv -o m.arabsent -c lr", status=1)
    command("train rows.csv -o m.arabsent -c lr --one-label --folds 0")
    said = command("benchmark rows.csv -c default -c nb --knowledge none --folds 2")
    assert "nb failed: Only the default" in said and "micro-F1" in said


def test_each_of_several_labels_gets_its_own_threshold():
    write_complaints()
    command("train rows.csv -o m.arabsent --knowledge none --flag price,staff --recall 0.9")
    model = arabsent.load("m.arabsent")
    assert [model.classes, model.estimator_.classes] == [["staff"], ["price"]]
    assert model.predict(["السعر غالي التوصيل تاخر امس"]) == [["delivery", "price"]]
    assert "price" in command("predict -m m.arabsent --explain rows.csv")


def test_ratings_from_train_to_predict():
    texts = [f"{opening} {words}" for opening in OPENINGS for words in STARS.values()]
    write("rows.csv", texts, [*STARS] * 8)
    assert "mean absolute error 0.000" in command(
        "train rows.csv -o m.arabsent --knowledge none --ordered"
    )
    write("new.csv", [STARS[1], STARS[4], STARS[10]], [1, 4, 4])
    (result,) = arabsent.evaluate("new.csv", "m.arabsent")
    assert result.scores.mean_absolute_error == 2  # No row has 10, yet that answer misses by 6.
    command("predict new.csv -m m.arabsent -o out.csv")
    assert read("out.csv").m_rating.is_monotonic_increasing
    said = command(
        "benchmark rows.csv -c default -c nb --knowledge none --folds 2 --ordered -o r.csv"
    )
    assert "weighted kappa" in said and read("r.csv").mean_absolute_error.notna().all()
    assert "after the file" in command("train --ordered rows.csv -o m.arabsent", status=2)


def test_the_default_classifier_reads_a_stances_target():
    praise = {"الفريق الاول ممتاز": "A", "الفريق الثاني ممتاز": "B"}
    rows = [
        (f"{opening} {text}", target, "favour" if target == liked else "against")
        for opening, (text, liked), target in product(OPENINGS, praise.items(), "AB")
    ]
    texts, targets, labels = zip(*rows, strict=True)
    write("rows.csv", texts, labels, target=targets)
    said = command(
        "train rows.csv -o m.arabsent --knowledge none --category-column target --folds 2"
    )
    assert "Macro-F1 100" in said
    model = arabsent.load("m.arabsent")
    new = [["الفريق الاول ممتاز", target] for target in ("a", "B", "never seen")]
    assert model.predict(new[:2]).tolist() == ["favour", "against"]
    assert abs(model.predict_proba(new)[2, 0] - 0.5) < 0.1
    command("threshold rows.csv -m m.arabsent --flag favour --recall 0.9 -o t.arabsent")
    assert arabsent.evaluate("rows.csv", "t.arabsent")[0].scores.accuracy == 1

    with pytest.warns(ArabsentWarning, match='text alone.*"rules"'):
        grid = arabsent.grid_of_pipelines(["default", "rules"], categories=["target"])
    assert grid["default"][0].columns == ("target",)


def test_rounds_of_labelling_need_no_merging():
    texts, labels = noisy(60, 0)
    write("first.csv", texts[:40], labels[:40])
    write("second.csv", texts[39:], ["Other", *map(str.upper, labels[40:])], id=range(21))
    said = command("train first.csv second.csv -o m.arabsent --knowledge none --folds 0")
    assert "labels them again: 1" in said and "60 rows" in said
    assert arabsent.load("m.arabsent").classes_.tolist() == ["Other", "fine", "spam"]
    write("third.csv", texts[:2], ["", ""])
    assert "third.csv" in command("train first.csv third.csv -o m.arabsent", status=1)


def test_a_wrong_label_heads_the_suspects():
    texts = [
        f"{a} {words} {b}" for a in OPENINGS for b in OPENINGS[:4] for words in ("زفت", "ممتاز")
    ]
    labels = ["bad", "good"] * 32
    labels[11] = "bad"
    write("rows.csv", ["", *texts], ["", *labels], id=[f"p{n}" for n in range(65)])
    command("train rows.csv -o m.arabsent --knowledge none --suspects s.csv")
    first, *rest = read("s.csv")[["row", "id", "label", "suggested"]].to_numpy().tolist()
    assert first == [13, "p12", "bad", "good"] and not rest
    assert "--folds" in command("train rows.csv -o m.arabsent --folds 0 --suspects s.csv", status=1)
    assert "input" in command("train rows.csv -o m.arabsent --suspects rows.csv", status=1)


def test_the_missed_rows_come_surest_first():
    model = ArabicClassifier(knowledge=False).fit(*noisy(300, 0))
    texts, labels = noisy(300, 1)
    write("rows.csv", texts, labels)
    (result,) = arabsent.evaluate("rows.csv", model, errors="e.csv")
    missed = read("e.csv")
    assert len(missed) == round(300 * (1 - result.scores.accuracy)) > 0
    assert missed.confidence.is_monotonic_decreasing and (missed.label != missed.predicted).all()
    assert missed.text.tolist() == [texts[row - 1] for row in missed.row]
    assert "input" in command("evaluate rows.csv --errors rows.csv", status=1)


@pytest.mark.parametrize(("measure", "target"), [("precision", 0.9), ("recall", 0.9)])
@pytest.mark.parametrize("classifier", ["default", "lr"])
def test_a_threshold_holds_on_new_rows(measure, target, classifier):
    model = arabsent.build_pipeline(classifier, knowledge=False).fit(*noisy(1000, 0))
    before = model.predict(noisy(50, 3)[0]).tolist()
    aim = Aim("Spam", **{measure: target})
    strict, (threshold,) = arabsent.choose_threshold(
        Dataset("rows", *noisy(3000, 1)), model, aim, "t"
    )
    assert getattr(threshold.chosen, measure) >= target and "as it was" in str(threshold)
    assert model.predict(noisy(50, 3)[0]).tolist() == before

    texts, labels = noisy(4000, 2)
    for each in (strict, arabsent.load("t")):
        flagged = each.predict(texts) == "spam"
        assert (flagged == (model.predict_proba(texts)[:, 1] >= threshold.chosen.threshold)).all()
    (result,) = arabsent.evaluate(Dataset("rows", texts, labels), "t")
    assert target - 0.03 < getattr(result.scores.per_class["spam"], measure) < target + 0.07


def test_a_ready_model_takes_a_threshold_on_two_classes(example_rows):
    insults = [f"{start} انت {word}" for start in OPENINGS for word in ("حمار", "غبي", "ثقيل")]
    texts = [*example_rows[0], *insults]
    write("rows.csv", texts, ["NOT_OFF"] * len(example_rows[0]) + ["OFF"] * len(insults))
    said = command("threshold rows.csv -m hate --flag abusive --recall 1 -o queue.arabsent")
    assert "Flagging hate or offensive" in said
    (result,) = arabsent.evaluate("rows.csv", "queue.arabsent")
    assert result.scores.per_class["offensive"].recall == 1
    command("predict rows.csv -m queue.arabsent --explain -o out.csv")
    assert "normal" not in read("out.csv").queue[-len(insults) :].tolist()


def test_easy_rows_are_not_taken_for_a_ready_models_training_rows(example_rows):
    write("rows.csv", *example_rows)
    said = command("threshold rows.csv -m sentiment --flag negative --recall 0.8")
    assert "Flagging negative" in said and "trained on" not in said


def test_a_threshold_on_the_training_rows_is_warned_of():
    rows = Dataset("rows", *noisy(400, 0))
    model = ArabicClassifier(knowledge=False).fit(rows.texts, rows.labels)
    with pytest.warns(ArabsentWarning, match="trained on these rows"):
        arabsent.choose_threshold(rows, model, Aim("spam", recall=0.9))


def test_an_aim_that_cannot_be_met_says_so():
    model = ArabicClassifier(knowledge=False).fit(*noisy(300, 0))
    texts, labels = noisy(300, 1)
    flipped = Dataset("rows", texts, np.where(labels == "spam", "fine", "spam"))
    with pytest.raises(ArabsentError, match="No threshold reaches"):
        arabsent.choose_threshold(flipped, model, Aim("spam", precision=0.99))
    with pytest.raises(ArabsentError, match='names "ham"'):
        arabsent.choose_threshold(flipped, model, Aim("ham", precision=0.9))
    with pytest.raises(ArabsentError, match="one of `precision` and `recall`"):
        Aim("spam", precision=90)


def test_every_class_gets_a_column_and_a_key():
    write("rows.csv", ["انت حمار", ""], ["a", "b"])
    command("predict rows.csv -m hate --probabilities -o out.csv")
    names = ["hate_hate", "hate_normal", "hate_offensive"]
    first, blank = read("out.csv")[names].to_numpy().tolist()
    assert sum(map(float, first)) == pytest.approx(1, abs=1e-3) and blank == [""] * 3
    ((first_again, blank),) = Service("hate").label_in_slices(["انت حمار", ""], (), False, True)
    assert [first_again[name] for name in names] == list(map(float, first))
    assert [blank[name] for name in names] == [None] * 3

    write("empty.csv", [], [])
    command("predict empty.csv -m hate --probabilities -o out.csv")
    assert list(read("out.csv"))[-3:] == names


def test_a_benchmark_for_a_paper():
    write("rows.csv", *noisy(300, 0))
    said = command(
        "benchmark rows.csv -c majority -c nb -c lr -f bow --folds 2 --seeds 3 -o r.tex -o r.csv "
        "--predictions p.csv --fold-scores f.csv"
    )
    assert "mean of 3 seeds" in said and "±" in said and "Holm" in said
    results, rows = pd.read_csv("r.csv", index_col="pipeline"), read("p.csv")
    assert results.p_value["majority"] < 0.01 and results.p_value.isna().sum() == 1
    assert len(rows) == 3 * 3 * 300 and len(read("f.csv")) == 3 * 3 * 2

    from sklearn.metrics import f1_score

    by_seed = [
        100 * f1_score(each.label, each.predicted, average="macro")
        for _, each in rows[rows.pipeline == "bow / lr"].groupby("seed")
    ]
    assert results.macro_f1["bow / lr"] == pytest.approx(np.mean(by_seed), abs=0.01)
    assert results.macro_f1_sd["bow / lr"] == pytest.approx(np.std(by_seed, ddof=1), abs=0.01)
    with open("r.tex", encoding="utf-8") as file:  # noqa: PTH123
        table = file.read()
    assert r"95\% interval" in table and r"$\pm$" in table and r"\textbf{bow / " in table
