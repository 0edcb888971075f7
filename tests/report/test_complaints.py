from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent import Lexicon, Table, build_report
from arabsent.cli import main
from arabsent.lexicon.matching import shipped_lexicon
from arabsent.report.opinions import opinion_tables
from arabsent.tables import write_table
from arabsent.targets.feelings import Feeler
from arabsent.web.report import render_report

OPENINGS = ["", "بصراحة ", "يا جماعة، ", "MENTION URL ", "السلام عليكم ورحمة الله. ", "@shop  "]
# Each remark, with how many posts make it.
REMARKS = {
    "الشاشة ممتازة لكن البطارية تخلص بسرعة": 30,
    "بطاريته تخلص بسرعة": 10,
    "اتصلت مرتين وما حد يرد": 24,
    "خدمة العملاء ما حد يرد": 4,
    "التطبيق سيء": 60,
    "التطبيق يعلق": 16,
    "الأكل لذيذ": 50,
    "الستارة وسخة": 2,
    "الفرع يفتح يوم الجمعة": 44,
}


@pytest.fixture(scope="module")
def posts():
    """The app began to hang in the last week, and the batteries are worst in Jeddah."""
    random = np.random.default_rng(0)
    remarks = [remark for remark, count in REMARKS.items() for _ in range(count)]
    days = [random.integers(21, 28) if "يعلق" in r else random.integers(28) for r in remarks]
    return Table(
        {
            "text": [OPENINGS[n % 6] + remark for n, remark in enumerate(remarks)],
            "date": [f"2025-03-{1 + day:02}" for day in days],
            "city": [
                "Jeddah" if "بطاري" in r or n % 4 == 0 else "Riyadh" for n, r in enumerate(remarks)
            ],
        }
    )


@pytest.fixture(scope="module")
def report(posts, keywords):
    return build_report(posts, by=["city"], models={"sentiment": keywords})


def test_complaints_are_named_by_a_subject_and_what_is_wrong(report):
    assert [(row["name"], row["posts"]) for row in report.tables["complaints"]] == [
        ("البطارية: تخلص بسرعة", 40),
        ("خدمة العملاء: ما حد يرد", 28),
        ("التطبيق: يعلق", 16),
    ]
    assert [row["name"] for row in report.tables["praise"]] == ["الأكل: لذيذ", "الشاشة: ممتازة"]
    assert report.tables["complaints"][0]["share"] == pytest.approx(40 / 240, abs=1e-6)


def test_quotes_are_exact_and_hold_only_the_complaint(report, posts):
    for row in report.tables["complaints"] + report.tables["praise"]:
        assert 1 <= len(set(row["quotes"])) == len(row["quotes"]) <= 3
        assert all(any(quote in text for text in posts.texts("text")) for quote in row["quotes"])
    assert all("تخلص" in q and "ممتاز" not in q for q in report.tables["complaints"][0]["quotes"])


def test_a_sharp_rise_and_the_worst_group_are_said_only_where_they_are(report):
    battery, phone, app = report.tables["complaints"]
    assert battery["rise"] is None and phone["rise"] is None
    assert app["rise"]["since"] >= "2025-03-17" and app["rise"]["until"] is None
    assert sum(app["trend"]) == 16 and len(app["trend"]) == len(report.tables["timeline"])
    assert [(group["value"], group["posts"]) for group in battery["groups"]] == [("Jeddah", 40)]
    assert phone["groups"] == app["groups"] == []
    assert "Rising sharply" in render_report(report)


def test_a_rise_that_has_passed_says_when_it_ended(keywords):
    days = [1 + n % 28 for n in range(420)] + [14, 15] * 20
    texts = ["الأكل لذيذ"] * 420 + ["الطلب يتأخر"] * 40
    table = Table({"text": texts, "date": [f"2025-03-{day:02}" for day in days]})
    report = build_report(table, models={"sentiment": keywords})
    rise = report.tables["complaints"][0]["rise"]
    assert (rise["since"], rise["until"]) == ("2025-03-14", "2025-03-15")
    assert "Rose sharply from" in (page := render_report(report)) and "Rising sharply" not in page


def test_words_in_complaints_are_blame_that_several_posts_typed(keywords):
    texts = ["التوصيل جيد، شكرا، بس بطيء وسيء"] * 5 + ["التوصيل مش أبدا سريع"] * 3 + ["التوصيل وسخ"]
    (row,) = build_report(Table({"text": texts}), models={"sentiment": keywords}).tables["aspects"]
    assert set(row["complaints"]) == {"بطيء", "وسيء", "مش أبدا سريع"}


def test_aspects_are_left_out_unless_they_suit_the_posts(keywords):
    table, models = Table({"text": ["الحزب فاسد"] * 9 + ["السعر غالي"]}), {"sentiment": keywords}
    assert build_report(table, models=models).tables["aspects"] == []
    parties = Lexicon(replace=[{"term": "حزب", "aspect": "parties"}])
    first = build_report(table, models=models, lexicon=parties).tables["aspects"][0]
    assert (first["aspect"], first["negative"]) == ("parties", 9)


def test_the_command_takes_a_users_categories(tmp_path):
    write_table(Table({"text": ["الرسوم غالية جدا"] * 3}), tmp_path / "posts.csv")
    write_table(Table({"term": ["رسوم"], "aspect": ["fees"]}), tmp_path / "own.csv")
    names = [str(tmp_path / name) for name in ("posts.csv", "own.csv", "r.json")]
    result = CliRunner().invoke(
        main, ["report", names[0], "--replace-lexicon", names[1], "-o", names[2]]
    )
    assert result.exit_code == 0 and '"aspect": "fees"' in (tmp_path / "r.json").read_text("utf-8")


def test_no_topic_or_cloud_is_named_by_a_placeholder_and_no_topic_by_a_feeling(report):
    shown = {
        word for row in report.tables["topics"] for word in row["name"].split() + row["keywords"]
    }
    assert shown and not shown & {"MENTION", "URL", "سيء", "ممتازة", "لذيذ", "الله", "السلام"}
    assert not {row["word"] for row in report.tables["words"]} & {"MENTION", "URL", "الستارة"}


def test_a_groups_quotes_show_its_mix(keywords):
    dishes = ["الرز", "الدجاج", "السمك", "الكباب", "الخبز", "العصير", "الحمص", "الشاي", "اللحم"]
    texts = [f"{dish} {'سيء' if n < 6 else 'رائع'}" for n, dish in enumerate(dishes)]
    table = Table({"text": texts, "city": ["Amman"] * 9})
    (group,) = build_report(table, by=["city"], models={"sentiment": keywords}).tables["groups"]
    assert Counter(group["typical_labels"]) == {"negative": 2, "positive": 1}
    labelled = zip(group["typical_posts"], group["typical_labels"], strict=True)
    assert all(("سيء" in text) == (label == "negative") for text, label in labelled)


class Unsure:
    classes_ = np.array(["hate", "normal", "offensive"])

    def predict_proba(self, texts):
        return np.array([[0.38, 0.32, 0.3] if "بطاري" in t else [0, 1, 0] for t in texts])


def test_an_unsure_label_is_no_clear_case_and_feeds_no_cloud(posts):
    report = build_report(posts, models={"hate": Unsure()})
    assert report.tables["overall"][0]["hate"] == 40
    assert "hate" not in {
        row["label"] for row in report.tables["examples"] + report.tables["words"]
    }
    assert "No case is clear" in render_report(report)


@pytest.mark.parametrize("word", ["كلمة" * 50_000, "kelma" * 40_000], ids=["arabic", "latin"])
def test_an_endless_word_does_not_swell_the_report(keywords, word):
    texts = [f"الأكل سيء {word}", word, f"{word} الأكل سيء", "الأكل سيء"] * 3
    report = build_report(Table({"text": texts}), models={"sentiment": keywords})
    assert len(report.to_json()) < 30_000


WORDS = [
    "و",
    "بس",
    "ما",
    "يرد",
    "الأكل",
    "خدمة العملاء",
    "سيء",
    "غالي",
    "،",
    "؟",
    "😡",
    "#a_b",
    "ﻻ",
]
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7).map(" ".join)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_whatever_is_written_a_point_rests_on_three_posts_and_quotes_them(keywords, texts):
    texts *= 3
    tables = opinion_tables(
        texts, Table({"text": texts}), shipped_lexicon(), Feeler.load(keywords), None, {}
    )
    for row in tables["complaints"] + tables["praise"]:
        assert row["name"] and 3 <= row["posts"] <= len(texts)
        assert row["quotes"] and all(any(q and q in text for text in texts) for q in row["quotes"])


def test_batches_change_nothing(posts, report, keywords, monkeypatch):
    monkeypatch.setattr("arabsent.text.written._SMALLEST_BATCH", 2000)
    monkeypatch.setattr("arabsent.text.written._LARGEST_BATCH", 3000)
    again = build_report(posts, by=["city"], models={"sentiment": keywords})
    for name in ("complaints", "praise", "aspects"):
        assert again.tables[name] == report.tables[name]


def test_english_is_no_dialect_and_a_language_that_no_model_reads_is_counted_apart():
    texts = ["الأكل طيب كتير", "The delivery was very late again", "Это очень плохой магазин", ""]
    report = build_report(Table({"text": texts}))
    assert (report.about["other_languages"], report.about["without_text"]) == (1, 1)
    assert {row["value"]: row["posts"] for row in report.tables["dialects"]}["other"] == 1
    assert "a language that the models do not read: 1." in render_report(report)
