import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.cli import main
from arabsent.corpus.cleaning import REASONS, Cleaner
from arabsent.corpus.language import is_arabic
from arabsent.errors import ArabsentError
from arabsent.jobs.cleaning import clean_file
from arabsent.tables import Table, read_table, write_table

CASES = [
    ("RT @shop: الخدمة ممتازة والأكل طيب", "retweet"),
    ("الخدمة ممتازة والأكل طيب", ""),
    ("@ali الخدمه ممتاااازة، والاكل طيب!! https://t.co/x", "duplicate"),
    ("\u200fRT @shop: عرض جديد اليوم", "retweet"),
    ("ما بصدق هالحكي RT @shop: عرض جديد اليوم", ""),
    ("RT Arabic نشرت الخبر اليوم الصبح", ""),
    ("", "empty"),
    (None, "empty"),
    ("https://example.com @shop", "empty"),
    ("حلو 😍 100 @shop", "short"),
    ("ktir tayyeb l akel bas l delivery 2akhar", ""),
    ("The parcel arrived late and nobody answered the phone", "non-arabic"),
    ("The parcel arrived late and nobody answered the phone", "non-arabic"),
    ("بعطيه 1 من 10", ""),
    ("بعطيه 9 من 10", ""),
    ("وصل الطلب 😍", ""),
    ("وصل الطلب 😡", ""),
    ("وصل الطلب :)", ""),
    ("وصل الطلب :(", ""),
]
TEXTS, EXPECTED = map(list, zip(*CASES, strict=True))


@pytest.fixture
def collected(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(Table({"id": [f"{n:03}" for n in range(len(TEXTS))], "text": TEXTS}), "in.csv")
    return "in.csv"


def run(*arguments):
    return CliRunner().invoke(main, ["clean", *arguments])


def test_each_text_gets_its_reason():
    assert Cleaner().reasons(TEXTS) == EXPECTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("شلونك اليوم عساك بخير", True),
        ("گلبي يوجعني هواية", True),
        ("ana msh 3aref a3mel eh delwa2ty", True),
        ("merci ktir habibi, l service ken perfect", True),
        ("الـ delivery كان very slow اليوم", True),
        ("Je ne suis pas content de cette livraison", False),
        ("من امروز به دانشگاه نمی‌روم چون هوا خیلی سرد است", False),
        ("مجھے یہ کھانا بہت پسند ہے", False),
        ("Сегодня очень хорошая погода", False),
    ],
)
def test_language(text, expected):
    assert is_arabic([text]).tolist() == [expected]


@pytest.mark.parametrize("reason", REASONS)
def test_keep_switches_one_check_off(reason):
    assert reason not in Cleaner(keep=[reason]).reasons(TEXTS)


def test_min_words():
    assert Cleaner(min_words=1).reasons(["ممتاز", "😍"]) == ["", "short"]
    assert Cleaner(min_words=3).reasons(["مش حلو", "مش حلو أبدا"]) == ["short", ""]


def test_an_unknown_reason_is_refused():
    with pytest.raises(ArabsentError, match="Choose from"):
        Cleaner(keep=["spam"])


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(TEXTS) | st.text(max_size=12), max_size=12), st.integers(0, 12))
def test_batches_do_not_matter_and_a_second_pass_drops_nothing(texts, cut):
    reasons, batched = Cleaner().reasons(texts), Cleaner()
    assert batched.reasons(texts[:cut]) + batched.reasons(texts[cut:]) == reasons
    assert batched.counts.total() == len(texts)
    kept = [text for text, reason in zip(texts, reasons, strict=True) if not reason]
    assert not any(Cleaner().reasons(kept))


def test_every_row_ends_in_one_of_the_two_files(collected):
    result = run(collected, "-o", "kept.xlsx", "--dropped", "dropped.csv")
    kept, dropped = read_table("kept.xlsx"), read_table("dropped.csv")
    assert kept.to_dict() == {
        "id": [f"{n:03}" for n, reason in enumerate(EXPECTED) if not reason],
        "text": [text for text, reason in CASES if not reason],
    }
    assert dropped.texts("reason") == list(filter(None, EXPECTED))
    counts = dict(line.rsplit(maxsplit=1) for line in result.stdout.splitlines())
    assert {name.strip(): int(count) for name, count in counts.items()} == {
        "read": len(CASES),
        **{f"dropped: {reason}": EXPECTED.count(reason) for reason in REASONS},
        "kept": len(kept),
    }


def test_the_counts_stay_out_of_printed_rows(collected):
    result = run(collected)
    assert len(result.stdout.splitlines()) == 1 + EXPECTED.count("")
    assert "dropped: duplicate" in result.stderr


def test_one_cleaner_finds_the_duplicates_between_files(collected):
    cleaner = Cleaner()
    assert clean_file(collected, "a.csv", cleaner=cleaner)["kept"] == EXPECTED.count("")
    again = clean_file(collected, "b.csv", cleaner=cleaner)
    assert (again["read"], again["kept"]) == (len(CASES), 0)
    assert read_table("b.csv").names == ["id", "text"]


@pytest.mark.parametrize(
    "arguments",
    [["-o", "in.csv"], ["--dropped", "in.csv"], ["-o", "a.csv", "--dropped", "./a.csv"]],
)
def test_no_file_is_written_over_another(collected, arguments, tmp_path):
    before = (tmp_path / collected).read_bytes()
    assert run(collected, *arguments).exit_code == 1
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
