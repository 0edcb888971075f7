"""The live page in Chromium. Every test runs in both languages and at both widths."""

import json
import os
import re

import pyarrow as pa
import pyarrow.parquet
import pytest

import arabsent
from arabsent.asking import LoadedModel
from arabsent.tables import Upload, read_table
from arabsent.web.wording import Wording

expect = pytest.importorskip("playwright.sync_api").expect
openpyxl = pytest.importorskip("openpyxl")
expect.set_options(timeout=60_000)

GOOD, BAD = "الأكل رائع والخدمة ممتازة", "خدمة سيئة جدا وأسوأ مطعم"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
TWO_TEXTS = f"before,after\n{GOOD},{BAD}\n{GOOD} جدا,{BAD} أبدا\n"
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


class User:
    """Someone at the page, with a folder of files."""

    def __init__(self, page, language, folder):
        self.page, self.say, self.folder = page, Wording(language), folder

    def open(self, address):
        self.page.goto(f"{address}/?language={self.say.language}")

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def drop(self, *paths):
        """As from the desktop: the browser itself makes the events, and opens the files."""
        session = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 60, "data": data})
        expect(self.page.locator("#file-name")).to_have_text(paths[0].name)
        self.wait()

    def give(self, name, content):
        self.drop(self.file(name, content))

    def choose(self, control, value):
        self.page.select_option(f"#{control}", value)
        self.wait()

    def wait(self):
        self.page.wait_for_selector("#status:not(.under-way)", state="attached")

    def type(self, text):
        with self.page.expect_response("**/view/text*"):
            self.page.fill("#text", text)
        self.page.wait_for_selector("#text-answer > *")

    def download(self, button):
        with self.page.expect_download(timeout=120_000) as started:
            self.page.click(f"#{button}")
        self.wait()
        return Upload(started.value.suggested_filename, started.value.path().read_bytes())

    def labels(self):
        """The first model's, as shown."""
        return self.page.locator(".rows td:nth-child(2) .verdict").all_inner_texts()

    def worded(self, *labels):
        return list(map(self.say.label, labels))

    def error(self, *controls):
        """The one error on show. It is in view, in the page's language, and links to `controls`."""
        error = self.page.locator(".notice.error")
        expect(error).to_be_in_viewport(ratio=0.99)
        assert error.locator("a").evaluate_all("all => all.map(a => a.hash.slice(1))") == [
            *controls
        ]
        assert all(self.page.is_visible(f"#{control}") for control in controls)
        text = error.inner_text()
        assert not re.search("--|`", text)
        foreign = "[A-Za-z]" if self.say.language == "ar" else "[ء-ي]"
        assert not re.search(foreign, re.sub("Excel|CSV|JSON", "", text))
        return text

    def overflowing(self):
        """The elements that reach past a side of the window, or whose content is cut off."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("html, main *:not(input, select, select *)")]
            .filter(element => {
                const { left, right } = element.getBoundingClientRect();
                const isCut = element.clientWidth && element.scrollWidth > element.clientWidth + 1;
                return left < -1 || right > innerWidth + 1 || isCut;
            }).map(element => element.outerHTML.slice(0, 80))"""
        )


@pytest.fixture(params=["en 1280", "en 390", "ar 1280", "ar 390"])
def user(request, page, address, tmp_path):
    language, width = request.param.split()
    page.set_viewport_size({"width": int(width), "height": 700})
    user = User(page, language, tmp_path)
    user.open(address)
    return user


@pytest.fixture(scope="module")
def custom_address(serve, tmp_path_factory, example_rows):
    """Models with other spellings, with numbers and no confidence, and with several long labels."""
    folder, (texts, labels) = tmp_path_factory.mktemp("models"), example_rows
    several = {"positive": [MARKUP, "x" * 90], "negative": ["x" * 90], "neutral": []}
    models = {
        "reviews": (arabsent.ArabicClassifier(), [label[:3].upper() for label in labels]),
        "stars": (arabsent.build_pipeline("hard-lr-rf-bnb"), [len(label) for label in labels]),
        "tags": (arabsent.ArabicClassifier(), [several[label] for label in labels]),
    }
    for name, (model, classes) in models.items():
        arabsent.save(model.fit(texts, classes), folder / f"{name}.arabsent")
    return serve(*(f"--model={folder / name}.arabsent" for name in models))


def test_a_choice_holds_for_one_file_only(user):
    user.give("first.csv", TWO_TEXTS)
    user.choose("text_column", "after")
    assert user.labels() == user.worded("negative", "negative")
    user.give("second.csv", f"text,after\n{BAD},positive\n{GOOD},positive\n")
    assert user.page.input_value("#text_column") == "text"
    assert user.page.inner_text("#status") == user.say("labelled")
    assert user.labels() == user.worded("negative", "positive")


def test_every_sheet_is_offered_and_the_chosen_one_is_downloaded(user):
    book = openpyxl.Workbook()
    book.active.title = "notes"
    for name, header, rows in [("few", "text", [GOOD] * 5), ("كثير", "answer_1", [BAD] * 100)]:
        sheet = book.create_sheet(name)
        for row in [("id", header), *enumerate(rows)]:
            sheet.append(row)
    book.save(user.folder / "book.xlsx")
    user.drop(user.folder / "book.xlsx")
    assert user.page.locator("#sheet option").all_inner_texts() == ["few", "كثير"]
    assert user.page.is_visible(".notice.warning a[href='#sheet']") and len(user.labels()) == 5
    user.choose("text_column", "id")
    user.choose("sheet", "notes")
    user.error("sheet")
    user.choose("sheet", "كثير")
    assert user.page.inner_text("#shown") == user.say("shown", 100, 100)
    labelled = user.download("xlsx")
    assert labelled.name == "book-scored.xlsx" and labelled.content.startswith(b"PK")
    assert read_table(labelled).texts("sentiment") == ["negative"] * 100


def test_trouble_with_a_file_points_to_a_control_in_the_pages_language(user):
    user.give("تعليقات 2024.csv", TWO_TEXTS)
    user.error("text_column")
    assert user.page.is_disabled("#csv")
    user.page.click(".notice.error a")
    expect(user.page.locator("#text_column")).to_be_focused()

    user.give("ragged.csv", f"id,text\n1,{GOOD}\n2,{GOOD}\n3,{BAD},{BAD}\n4,{BAD}\n")
    assert "4" in user.error("delimiter", "header_row")
    user.choose("delimiter", "none")
    assert user.labels() and not user.page.is_visible(".notice.error")

    user.give("صورة.png", PICTURE)
    user.error("file")
    with user.page.expect_file_chooser():
        user.page.click(".notice.error a")


def test_a_guessed_header_and_encoding_are_shown_and_can_be_changed(user):
    user.give("plain.csv", f"id,text\n1,{GOOD}\n")
    assert not user.page.is_visible("#header_row") and not user.page.is_visible("#encoding")
    user.give("old.csv", f"1,{GOOD}\n2,{BAD}\n3,{GOOD} جدا\n".encode("cp1256"))
    assert user.page.is_visible("#header_row") and user.page.input_value("#header_row") == "0"
    assert user.page.is_visible("#encoding") and user.page.input_value("#encoding") == "cp1256"
    user.choose("encoding", "utf-8")
    user.error("encoding")
    user.choose("encoding", "cp1256")
    user.choose("header_row", "1")
    assert user.labels() == user.worded("negative", "positive")


def test_rows_that_are_left_out_are_counted_with_the_reason(user):
    user.give("header.csv", "id,text\n")
    user.error("header_row")
    user.give("blank.csv", "id,text\n1,\n2,\n")
    user.error("text_column")
    assert user.say("rows_empty", 2) in user.page.inner_text(".tally")
    assert not user.page.is_visible("#file-answer .card")

    foreign = ["Это совсем другой язык", "这是另一种语言"]
    texts = [GOOD, BAD, "", " ", "", "https://example.org 123", *foreign]
    user.give("gaps.csv", "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts)))
    cards = user.page.locator(".counts").all()
    for name, card in zip(("sentiment", "hate", "dialect"), cards, strict=True):
        unknown = int((~LoadedModel(name).ask(foreign).judged).sum())
        told = [("rows_judged", 4 - unknown, 8), ("rows_empty", 3)]
        told += [("rows_unknown_language", unknown)] * bool(unknown) + [("rows_wordless", 1)]
        assert card.locator(".tally span").all_inner_texts() == [user.say(*each) for each in told]
        assert sum(map(int, re.findall(r"\((\d+)\)", card.inner_text()))) == 4 - unknown


def test_every_label_is_visible_and_the_page_never_widens(user):
    user.give(f"{'export_' * 30}.csv", f"id,{'text_' * 40}\n1,{GOOD} {'ا' * 300}\n2,{BAD}\n")
    user.page.click("#more summary")
    assert user.overflowing() == []
    verdicts = user.page.locator(".rows .verdict").all()
    assert len(verdicts) == 6 and all(verdict.is_visible() for verdict in verdicts)


def test_a_typed_text_keeps_its_order_and_its_lines(user):
    box = user.page.locator("#text")
    for text, direction in [
        (f"@ahmad {GOOD}", "rtl"),
        ("ktir 7elo el akel", "ltr"),
        ("iPhone حلو", "rtl"),
    ]:
        user.type(text)
        expect(box).to_have_css("direction", direction)
        expect(user.page.locator(".post").first).to_have_css("direction", direction)
    user.type(f"{GOOD}\n{BAD}")
    expect(user.page.locator(".post").first).to_contain_text(BAD)
    assert user.page.locator(".post").first.inner_text() == f"{GOOD}\n{BAD}"


def test_a_text_that_cannot_be_judged_gets_no_verdict_and_figures_have_a_legend(user):
    user.type("https://example.org 123 ؟؟")
    assert user.say("unjudged_wordless") in user.page.inner_text("#text-answer")
    assert not user.page.is_visible(".verdict")

    foreign = "Это совсем другой язык"
    user.type(foreign)
    expect(user.page.locator("#text-answer .card")).to_have_count(3)
    cards = user.page.locator("#text-answer .card").all()
    for name, card in zip(("sentiment", "hate", "dialect"), cards, strict=True):
        (label,) = LoadedModel(name).ask([foreign]).labels
        if label is None:
            assert user.say("unjudged_unknown_language") in card.inner_text()
            assert not re.search(r"\d", card.inner_text())
        else:
            assert card.locator(".verdict").inner_text() == user.say.label(label)

    user.type(GOOD)
    expect(cards[0].locator(".verdict")).to_have_text(user.say.label("positive"))
    assert cards[0].locator("mark").count() and cards[0].locator(".pushes .number").count()
    legend = user.page.inner_text(".legend")
    assert user.say("push_legend") in legend and user.say("confidence_legend") in legend


def test_a_file_that_was_saved_again_is_asked_for_again_once(user):
    user.give("a.csv", f"id,text\n1,{GOOD}\n")
    path = user.file("a.csv", f"id,text\n1,{BAD}\n2,{BAD}\n")
    os.utime(path, (0, path.stat().st_mtime + 10))
    for _ in range(2):
        user.page.click("#csv")
        user.wait()
        assert user.error() == user.say("unreadable")
    user.page.set_input_files("#file", path)
    user.wait()
    assert read_table(user.download("csv")).texts("sentiment") == ["negative"] * 2


def test_the_first_click_after_typing_a_columns_name_downloads(user):
    user.give("a.csv", TWO_TEXTS)
    held = []
    user.page.route("**/view/file*", lambda route: held.append(route))
    user.page.focus("#text_column")
    with user.page.expect_request("**/view/file*"):
        user.page.keyboard.type("a")
    expect(user.page.locator("#status")).to_have_text(user.say("reading"))
    with user.page.expect_download() as started:
        user.page.hover("#csv")
        user.page.mouse.down()
        held.pop().continue_()  # The rows arrive in the middle of the click.
        user.wait()
        user.page.mouse.up()
    table = read_table(Upload("a.csv", started.value.path().read_bytes()))
    assert table.texts("sentiment") == ["negative"] * 2


def test_two_dropped_files_are_both_offered_and_json_and_parquet_are_read(user):
    lists = {"posts": [{"text": GOOD}], "comments": [{"text": BAD}, {"text": BAD}]}
    pyarrow.parquet.write_table(pa.table({"text": [BAD, None, GOOD]}), user.folder / "b.parquet")
    user.drop(user.file("a.json", json.dumps(lists)), user.folder / "b.parquet")
    assert user.say("several_files") in user.page.inner_text("#several")
    user.error("records")
    user.choose("records", "comments")
    assert user.labels() == user.worded("negative", "negative")
    expect(user.page.locator(".counts").first).to_be_in_viewport()
    user.choose("files", "b.parquet")
    assert user.labels() == user.worded("negative", "positive")
    assert read_table(user.download("csv")).texts("sentiment") == ["negative", "", "positive"]


def test_the_report_asks_about_its_dates_and_then_downloads(user):
    rows = [f"0{1 + n % 3}/02/2025,{'AB'[n % 2]},{(GOOD, BAD)[n % 2]}\n" for n in range(6)]
    user.give("a.csv", "date,branch,text\n" + "".join(rows) + f"soon,A,{GOOD}\n")
    user.page.click("#report")
    user.wait()
    user.error("date_order")
    user.choose("date_order", "dmy")
    report = user.download("report")
    assert report.name == "a-report.html" and b"2025-02-03" in report.content
    assert f'<html lang="{user.say.language}"'.encode() in report.content
    assert user.page.is_visible("#download-answer .warning a[href='#date_column']")


def test_custom_models_fit_the_page_and_markup_stays_text(user, custom_address):
    user.open(custom_address)
    user.type(f"{GOOD} {MARKUP}")
    assert user.page.locator("#text-answer .post").first.inner_text() == f"{GOOD} {MARKUP}"
    names = [f"{MARKUP}{number}" for number in (1, 2)]
    user.give("<svg onload=alert(3)>.csv", f"id,{','.join(names)}\n1,{GOOD},{BAD} {MARKUP}\n")
    user.choose("text_column", names[1])
    assert user.page.inner_text(".rows .post") == f"{BAD} {MARKUP}"
    assert user.labels() == ["NEG"] and user.page.locator(".rows .verdict").count() == 3
    assert user.page.locator("main :is(img, svg, script:not([src]))").count() == 0
    assert user.overflowing() == []
    assert b"reviews" in user.download("report").content
    assert "stars, tags" in user.page.inner_text("#download-answer .warning")


def test_the_keyboard_alone_gets_from_a_file_to_its_download(user):
    page = user.page

    def go_to(control, key="Tab"):
        for _ in range(6):
            page.keyboard.press(key)
            if page.evaluate("document.activeElement.id") == control:
                return
        raise AssertionError(f"{key} does not reach {control}")

    expect(page.locator("#text")).to_be_focused()
    with page.expect_file_chooser() as chooser:
        go_to("file")
        page.keyboard.press("Space")
    chooser.value.set_files(user.file("a.csv", TWO_TEXTS))
    user.error("text_column")
    go_to("text_column")
    for label in ("positive", "negative"):
        page.keyboard.press("ArrowDown")
        user.wait()
        assert user.labels() == user.worded(label, label)
    go_to("csv", "Shift+Tab")
    with page.expect_download():
        page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text(user.say("downloaded"))
    expect(page.locator("#csv")).to_be_focused()
