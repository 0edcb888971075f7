import csv
import importlib.util

import pytest
from click.testing import CliRunner

import arabsent
from arabsent.cli import main

TO_LEVANTINE = ("--from", "en", "--to", "levantine")


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def write(path, *rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def source(tmp_path, english, labels):
    ids = [f"{number:03}" for number in range(len(english))]
    rows = zip(ids, english, labels, strict=True)
    return write(tmp_path / "english.csv", ("id", "tweet", "label"), *rows)


@pytest.fixture
def localize(tuned, tmp_path):
    def localize(file, *more, status=0):
        model, output = tuned.translator.model, tmp_path / "out.csv"
        return run("localize", file, *TO_LEVANTINE, "-m", model, "-o", output, *more, status=status)

    return localize


@pytest.mark.parametrize(
    "arguments",
    [["localize"], ["localize", "absent.csv"], ["translator", "train", "--no"], ["distill", "x"]],
)
def test_the_missing_extra_is_the_first_and_only_complaint(arguments, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        "arabsent.errors.find_spec", lambda name: name != "torch" and find(name) or None
    )
    (line,) = run(*arguments, status=1).output.splitlines()
    assert "arabsent[transformers]" in line
    assert "Usage:" in run(arguments[0], "--help").output


def test_localize_keeps_rows_and_columns_and_its_output_trains(
    localize, source, tmp_path, english, arabic, labels
):
    assert "Translating" in localize(source).stderr
    rows = read(tmp_path / "out.csv")
    assert list(rows[0]) == ["id", "tweet", "label", "original", "translation_flag"]
    assert rows[7]["id"] == "007"
    for column, due in (("tweet", arabic), ("original", english), ("label", labels)):
        assert [row[column] for row in rows] == due
    assert not any(row["translation_flag"] for row in rows)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["english.csv", "out.csv"]

    run("train", tmp_path / "out.csv", "-c", "lr", "--folds", 0, "-o", tmp_path / "m.arabsent")
    predicted = arabsent.load(tmp_path / "m.arabsent").predict(["الاكل زفت", "البنك حلو"])
    assert predicted.tolist() == ["negative", "positive"]


def test_localize_flags_and_drops_failures(localize, tmp_path, monkeypatch):
    written = {"one a": "واحد", "two b": "", "three c": "three c", "four d": "لا لا لا لا لا"}
    monkeypatch.setattr("arabsent.neural.seq2seq.Seq2Seq.translate", lambda *_: [written])
    file = write(tmp_path / "in.csv", ("text", "label"), *((text, "x") for text in written))
    assert "1 empty, 1 copied, 1 looping" in localize(file).stderr
    flags = [row["translation_flag"] for row in read(tmp_path / "out.csv")]
    assert flags == ["", "empty", "copied", "looping"]
    localize(file, "--drop-flagged")
    assert [row["original"] for row in read(tmp_path / "out.csv")] == ["one a"]


def test_localize_resumes_only_its_own_work(localize, source, tmp_path, arabic, monkeypatch):
    from arabsent.neural import seq2seq

    batches, generate = [], seq2seq.Seq2Seq._generate

    def counted(self, sources, beams):
        batches.append(len(sources))
        if len(batches) == 3:
            raise KeyboardInterrupt
        return generate(self, sources, beams)

    monkeypatch.setattr(seq2seq, "_BATCH_TOKENS", dict.fromkeys(seq2seq._BATCH_TOKENS, 400))
    monkeypatch.setattr(seq2seq.Seq2Seq, "_generate", counted)
    localize(source, status=1)
    assert not (tmp_path / "out.csv").exists()
    (journal,) = tmp_path.glob("*.unfinished")

    assert "Resuming" not in localize(source, "--beams", 1).stderr
    before = len(batches)
    assert "Resuming" in localize(source).stderr
    assert sum(batches[:2]) + sum(batches[before:]) == len(arabic)
    assert [row["tweet"] for row in read(tmp_path / "out.csv")] == arabic
    assert not journal.exists()


def test_localize_refuses_a_stock_mbart_and_its_own_input(stock, source, localize, tmp_path):
    refusal = run("localize", source, *TO_LEVANTINE, "-m", stock["mbart-50"], status=1)
    assert "only Standard Arabic" in refusal.stderr
    assert not refusal.stdout
    assert "it is the input" in localize(source.rename(tmp_path / "out.csv"), status=1).stderr


@pytest.mark.parametrize("header", [("source", "target"), ("English", "Levantine"), ("a", "b")])
def test_translator_score_finds_its_columns(tuned, tmp_path, english, arabic, header):
    rows = ((a + ".", b, "dev set") for a, b in zip(english, arabic, strict=True))
    file = write(tmp_path / "pairs.csv", (*header, "split"), *rows)
    result = run("translator", "score", file, *TO_LEVANTINE, "-m", tuned.translator.model)
    assert f'en from "{header[0]}" and levantine from "{header[1]}"' in result.stderr
    assert "(80 pairs)" in result.stdout


def test_translator_names_the_option_for_unclear_columns(tuned, tmp_path, english, arabic):
    file = write(tmp_path / "pairs.csv", "abc", *zip(english, arabic, arabic, strict=True))
    score = ("translator", "score", file, *TO_LEVANTINE, "-m", tuned.translator.model)
    assert '"b", "c" with --target-column' in run(*score, status=1).stderr
    assert "ROUGE-L 100.0" in run(*score, "--target-column", "c").stdout


def test_translator_trains_in_the_other_direction(stock, tmp_path, english, arabic):
    rows = zip([*english, "no pair"], [*arabic, ""], strict=True)
    file = write(tmp_path / "pairs.csv", ("source", "target"), *rows)
    back = ("--from", "levantine", "--to", "en", "--beams", 1)
    model = ("-m", stock["mbart-25"], "-o", tmp_path / "back", "--epochs", 1)
    result = run("translator", "train", file, *back, *model)
    assert 'levantine from "target"' in result.stderr
    assert "blank side: 1" in result.stderr
    assert "(8 pairs)" in result.stdout
    assert "(80 pairs)" in run("translator", "score", file, *back, "-m", tmp_path / "back").stdout


def test_bert_goes_through_train_predict_and_evaluate(encoder, tmp_path, arabic, labels):
    file = write(tmp_path / "in.csv", ("text", "label"), *zip(arabic, labels, strict=True))
    model = tmp_path / "mood.arabsent"
    settings = ("--set", "learning_rate=0.01", "--set", "batch_size=8", "--folds", 0)
    run("train", file, "-c", f"bert:{encoder}", *settings, "-o", model)
    run("predict", file, "-m", model, "-o", tmp_path / "out.csv")
    assert [row["mood"] for row in read(tmp_path / "out.csv")] == labels
    assert "100.0" in run("evaluate", file, "-m", model).stdout


def test_distill_gives_a_fast_model_that_follows_its_teacher(fitted, tmp_path, arabic, labels):
    arabsent.save(fitted, tmp_path / "teacher.arabsent")
    file = write(tmp_path / "in.csv", ["text"], *zip([*arabic, arabic[0], "https://example.com"]))
    result = run("distill", file, "-m", tmp_path / "teacher.arabsent", "-o", tmp_path / "fast")
    assert "80 texts" in result.stdout
    assert "8 held-out texts: 100.0%" in result.stdout
    student = arabsent.load(tmp_path / "fast")
    assert type(student) is arabsent.ArabicClassifier
    assert student.predict(arabic).tolist() == labels


def test_distill_refuses_too_few_texts(fitted):
    from arabsent.jobs.distilling import distill

    for texts in ([], ["حلو", "زفت"]):
        with pytest.raises(arabsent.ArabsentError, match="too few"):
            distill(fitted, texts)
