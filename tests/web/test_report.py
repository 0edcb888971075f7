import json
import re
from collections import Counter
from datetime import datetime

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import escape
from sklearn.dummy import DummyClassifier

import arabsent
from arabsent.cli import main
from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.jobs.reporting import build_report
from arabsent.tables import Reading, Table, write_table
from arabsent.web.formatting import percent, points, post
from arabsent.web.report import render_report, write_report
from arabsent.web.wording import Wording
from benchmarks.made_up_posts import made_up_posts

MARKUP = '<img src=x onerror=alert(1)></style><script>alert(2)</script>"{{7*7}}'
COLUMN = '"><svg onload=alert(3)>'
POSTS = made_up_posts(300)
TEXTS = POSTS.texts("text")


@pytest.fixture(scope="module")
def report():
    return build_report(POSTS, by=["country"])


@pytest.fixture(scope="module")
def marked_up():
    """Markup in every text, in a column's name and in its values."""
    table = Table(
        {
            "text": [f"{text} {MARKUP}" for text in TEXTS[:150]] + ["كلمة" * 200],
            "date": POSTS.texts("date")[:151],
            COLUMN: [MARKUP, "<b>", ""] * 50 + ["x" * 500],
        }
    )
    return build_report(table, by=[COLUMN])


def always(label):
    return DummyClassifier().fit([""], [label])


def run(tmp_path, table, *options, name="posts.csv"):
    write_table(table, tmp_path / name)
    return CliRunner().invoke(main, ["report", str(tmp_path / name), *map(str, options)])


def test_the_counts_are_the_models_labels(report):
    (overall,) = report.tables["overall"]
    for role in ("sentiment", "hate"):
        counts = Counter(arabsent.load(role).predict(TEXTS).tolist())
        assert {label: overall[label] for label in counts} == counts
    net = (overall["positive"] - overall["negative"]) / len(TEXTS)
    assert overall["net_sentiment"] == pytest.approx(net, abs=1e-6)


@pytest.mark.parametrize(
    "name", ["timeline", "themes", "topics", "topic_timeline", "dialects", "groups", "group_topics"]
)
def test_every_breakdown_adds_up_to_the_whole(report, name):
    for figure in ("posts", "positive", "negative", "offensive"):
        assert (
            sum(row[figure] for row in report.tables[name]) == report.tables["overall"][0][figure]
        )


def test_groups_aspects_words_and_examples_come_from_the_posts(report):
    tables = report.tables
    assert {row["value"]: row["posts"] for row in tables["groups"]} == Counter(
        POSTS.texts("country")
    )
    assert {"delivery", "price"} <= {row["aspect"] for row in tables["aspects"]}
    assert all(row["word"] in " ".join(TEXTS) for row in tables["words"])
    assert all(set(row["typical_posts"]) <= set(TEXTS) for row in tables["topics"])
    clear = next(row for row in tables["examples"] if row["label"] == "positive")
    assert clear["words"] and all(word in clear["text"] for word in clear["words"])


def test_json_and_data_frames_hold_the_same_tables(report):
    parsed, frames = json.loads(report.to_json()), report.to_frames()
    assert parsed == {"about": report.about} | report.tables
    assert frames["topics"].posts.tolist() == [row["posts"] for row in parsed["topics"]]


@pytest.mark.parametrize(
    ("dates", "period", "expected"),
    [
        (
            ["2025-03-05 09:10", "2025-03-05 11:59"],
            "hour",
            {"2025-03-05T09:00": 1, "2025-03-05T10:00": 0},
        ),
        (["2025-03-05", "2025-03-07"], "day", {"2025-03-05": 1, "2025-03-06": 0}),
        (["2025-03-02", "2025-03-20"], "week", {"2025-02-24": 1, "2025-03-03": 0}),
        (["2025-01-31", "2025-11-01"], "month", {"2025-01-01": 1, "2025-02-01": 0}),
        (["2019-12-31", "2025-01-01"], "year", {"2019-01-01": 1, "2020-01-01": 0}),
    ],
)
def test_the_period_suits_the_dates_and_keeps_empty_ones(dates, period, expected):
    report = build_report(Table({"text": TEXTS[:2], "date": dates}))
    assert report.about["period"] == period
    assert {row["period"]: row["posts"] for row in report.tables["timeline"][:2]} == expected
    assert 'id="timeline"' in render_report(report)


@pytest.mark.parametrize(
    ("odd", "period", "left_out"),
    [
        ("1970-01-01", "day", 1),
        ("2099-03-01", "day", 1),
        ("2024-11-01", "day", 1),
        ("2025-02-27", "day", 0),
    ],
)
def test_a_stray_date_does_not_set_the_period(recwarn, odd, period, left_out):
    dates = [odd, *(f"2025-03-{1 + n % 7:02}" for n in range(19))]
    report = build_report(Table({"text": TEXTS[:20], "date": dates}))
    assert (report.about["period"], report.about["without_date"]) == (period, left_out)
    assert report.tables["overall"][0]["posts"] == 20
    assert (
        any(odd in str(warning.message) for warning in recwarn)
        == ("far from the rest" in render_report(report))
        == left_out
    )


def test_unreadable_dates_are_counted_and_said():
    table = Table({"text": TEXTS[:4], "date": ["2025-03-05", "2025-03-06", "", "soon"]})
    with pytest.warns(ArabsentWarning, match='"soon"'):
        assert build_report(table).about["without_date"] == 2
    with pytest.raises(ArabsentError, match="`date_column`"):
        build_report(Table({"text": TEXTS[:2], "when": ["a", "b"]}), Reading(date_column="when"))


def test_an_ambiguous_date_is_an_error_that_names_the_option(tmp_path):
    table, page = (
        Table({"text": TEXTS[:2], "date": ["01/02/2025", "03/02/2025"]}),
        tmp_path / "r.json",
    )
    refused = run(tmp_path, table, "-o", page)
    assert refused.exit_code == 1 and "--date-order dmy" in refused.stderr and not page.exists()
    assert run(tmp_path, table, "-o", page, "--date-order", "dmy").exit_code == 0
    assert json.loads(page.read_bytes())["about"]["last_day"] == "2025-02-03"


def test_a_workbook_of_twenty_rows_gives_a_page_and_its_tables(tmp_path):
    days = [datetime(2025, 3, day, 8) for day in range(1, 21)]
    table = Table({"التعليق": ["", "https://example.com", *TEXTS[:18]], "التاريخ": days})
    page, tables = tmp_path / "r.html", tmp_path / "r.json"
    result = run(tmp_path, table, "-o", page, "-o", tables, "--language", "ar", name="posts.xlsx")
    assert result.exit_code == 0, result.output
    about = json.loads(tables.read_bytes())["about"]
    assert (about["rows"], about["without_text"], about["first_day"]) == (20, 2, "2025-03-03")
    html = page.read_text("utf-8")
    assert '<html lang="ar" dir="rtl">' in html and any(text in html for text in TEXTS[:18])


@pytest.mark.parametrize("texts", [["😍", "😡"], ["حلو"], ["حلو \x00 كتير"] * 30])
def test_next_to_nothing_still_gives_a_page(texts):
    report = build_report(Table({"text": texts}))
    assert report.tables["overall"][0]["posts"] == len(texts)
    assert not re.search(r"\bnan\b|\bNone\b|\x00", render_report(report).partition("</style>")[2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "r.pdf"], ".html or .json"),
        (["-o", "r.html", "--by", "city"], '--by: there is no column "city"'),
        (["-o", "r.html", "-m", "mine.arabsent"], "-m sentiment=mine.arabsent"),
        (["-o", "r.html", "-m", "mood=hate"], "cannot stand in"),
        (["-o", "r.html", "-m", "hate:martian=hate"], "no dialect"),
        (["-o", "r.html", "-m", "sentiment=hate"], "--map"),
    ],
)
def test_a_bad_option_is_one_clear_line(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = run(tmp_path, POSTS.slice(0, 5), *options)
    assert result.exit_code and message in result.stderr


def test_arabic_options_that_an_ascii_locale_hands_over_as_bytes(tmp_path):
    by, title = (word.encode().decode("ascii", "surrogateescape") for word in ("البلد", "تقريري"))
    table, page = Table({"text": TEXTS[:2], "البلد": ["لبنان", "قطر"]}), tmp_path / "r.html"
    assert run(tmp_path, table, "-o", page, "--by", by, "--title", title).exit_code == 0
    assert "تقريري" in page.read_text("utf-8")


def test_a_users_model_stands_in_for_all_rows_or_for_one_dialect():
    models = {"sentiment": always("POS"), "sentiment:levantine": always("1 star")}
    report = build_report(POSTS.slice(0, 80), models=models, mapping={"1 star": "negative"})
    nets = {row["value"]: row["net_sentiment"] for row in report.tables["dialects"]}
    assert nets.pop("levantine") == -1 and set(nets.values()) == {1}


def test_rare_values_of_a_column_are_pooled():
    table = Table({"text": TEXTS[:50], "user": ["sam", "sam "] + [f"user {n}" for n in range(48)]})
    groups = build_report(table, by=["user"]).tables["groups"]
    assert [(row["value"], row["posts"]) for row in (groups[0], groups[-1])] == [
        ("sam", 2),
        (None, 19),
    ]


def test_a_share_is_never_rounded_to_none_or_to_all():
    assert list(map(percent, (None, 0, 1e-5, 0.012, 0.5, 0.997, 1))) == [
        "–", "0%", "<0.1%", "1.2%", "50%", "99.7%", "100%"
    ]  # fmt: skip
    assert list(map(points, (None, -0.001, -0.25, 1))) == ["–", "0", "−25", "+100"]


def test_arabic_counts_agree_with_their_noun():
    assert list(map(Wording("ar").posts, (2, 7, 45, 1500))) == [
        "منشوران", "7 منشورات", "45 منشورًا", "1,500 منشور"
    ]  # fmt: skip


def test_only_whole_words_are_marked_and_the_prose_sets_the_direction():
    assert post("@shop_name حلو😍 وحلوين", ["حلو", "😍"]) == (
        '<p class="post" dir="rtl"><bdi dir="ltr">@shop_name</bdi> '
        "<mark>حلو</mark><mark>😍</mark> وحلوين</p>"
    )
    assert 'dir="ltr"' in post("ktir 7elo el akel يعني")


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.text("<>&\"'ab حل@/:(", max_size=30), st.lists(st.text("<>&ab(;", max_size=3), max_size=3)
)
def test_marking_never_changes_a_text_or_lets_markup_through(text, words):
    assert re.sub(r"</?(?:p|mark|bdi)\b[^<>]*>", "", post(text, words)) == escape(text)


@pytest.mark.parametrize("language", ["en", "ar"])
def test_in_a_browser_markup_stays_text_and_the_page_fits_a_phone(
    page, marked_up, tmp_path, language
):
    write_report(marked_up, tmp_path / "r.html", language=language, title=MARKUP)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((tmp_path / "r.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.locator("img, script, svg:not(.trend)").count() == 0
    assert page.title() == MARKUP and COLUMN in page.inner_text("#by-1 h2")
    assert MARKUP in page.inner_text("#topics") and page.locator("#examples mark").count()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("document.fonts.ready.then(f => [...f][0].status)") == "loaded"


def test_in_a_browser_the_page_shows_its_figures_and_prints(page, report, tmp_path):
    write_report(report, tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    overview = page.inner_text("#overview")
    assert f"{report.tables['overall'][0]['negative']} posts" in overview and "estimate" in overview
    assert page.locator("article.topic").count() == len(report.tables["topics"])
    links = page.eval_on_selector_all("a", "links => links.map(link => link.hash)")
    assert all(page.locator(link).count() == 1 for link in set(links))
    page.emulate_media(media="print")
    assert page.is_hidden("nav") and page.is_visible("#timeline .chart.volume")


@pytest.fixture(scope="module")
def crowded_pages(tmp_path_factory):
    """In both languages, with eight large groups and two small ones."""
    posts = made_up_posts(1500)
    cities = [f"Governorate {n % 8}" if n > 5 else f"Village {n % 2}" for n in range(len(posts))]
    report = build_report(posts.with_columns({"city": cities}), by=["city"])
    folder = tmp_path_factory.mktemp("pages")
    for language in ("en", "ar"):
        write_report(report, folder / f"{language}.html", language=language)
    return folder


@pytest.mark.parametrize("language", ["en", "ar"])
def test_nothing_is_cut_or_too_small_at_any_width_or_in_print(
    crowded_pages, layout_faults, language
):
    assert layout_faults(crowded_pages / f"{language}.html") == []


def test_the_page_opens_with_complaints_and_states_what_it_shows(page, crowded_pages):
    page.goto((crowded_pages / "en.html").as_uri())
    assert page.locator("section").first.get_attribute("id") == "complaints"
    assert page.locator(".point").first.bounding_box()["y"] < 400
    assert page.inner_text(".peak").split(" · ")[1] in page.inner_text("#timeline .note")
    assert "Village 0 (3) · Village 1 (3)" in page.inner_text("#by-1 .caveat")
    assert "Theme" not in page.inner_text("#topics")
    page.goto((crowded_pages / "ar.html").as_uri())
    assert re.findall("[A-Za-z]+", page.inner_text("footer")) == ["arabsent"]


def test_a_subject_is_one_topic_so_the_most_discussed_is_the_largest():
    posts = made_up_posts(2000)
    topics = build_report(posts).tables["topics"]
    subjects = Counter(posts.texts("subject"))
    assert [row["posts"] for row in topics[:2]] == pytest.approx(
        [subjects["food"], subjects["delivery"]], rel=0.1
    )
