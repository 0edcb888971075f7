import gzip
import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

import arabsent
from arabsent.cli import main
from arabsent.tables import Upload, read_table

httpx = pytest.importorskip("httpx")
pytest.importorskip("starlette")
pytest.importorskip("uvicorn")

GOOD, BAD = "الأكل رائع والخدمة ممتازة", "خدمة سيئة جدا وأسوأ مطعم"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
COLUMN = "<svg onload=alert(3)>"


@contextmanager
def running(folder):
    """The real command, with `folder` as its working and temporary folder."""
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
    command = [sys.executable, "-m", "arabsent", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as process:
        try:
            for line in process.stdout:
                if address := re.search(r"http://\S+", line):
                    break
            yield address[0]
        finally:
            process.terminate()
        assert process.stdout.read() == "", "the server logged something"
    assert list(folder.iterdir()) == [], "the server stored something"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with running(tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
        yield client


def test_it_listens_on_loopback_and_answers_only_to_its_own_names(address, client):
    assert address.startswith("http://127.0.0.1:")
    assert client.get("/", headers={"Host": "localhost"}).status_code == 200
    assert client.get("/", headers={"Host": "other.invalid"}).status_code == 400


def test_a_batch_gets_the_models_answers_in_order(client):
    answer = client.post("/api/predict", json={"texts": [GOOD, None, "", BAD]})
    good, missing, blank, bad = answer.json()["results"]
    assert (good["sentiment"], bad["sentiment"], good["hate"]) == ("positive", "negative", "normal")
    expected = arabsent.load("sentiment").predict_proba([GOOD]).max()
    assert good["sentiment_confidence"] == pytest.approx(expected, abs=1e-4)
    assert set(missing.values()) == set(blank.values()) == {None}
    assert answer.headers["cache-control"] == "no-store"
    assert client.post("/api/predict", json={"texts": []}).json() == {"results": []}


def test_the_description_covers_an_explained_answer(client):
    body = json.dumps({"texts": [f"{GOOD} \ud83d\x00", ""], "explain": True})
    result, blank = client.post("/api/predict", content=body).json()["results"]
    assert result["sentiment_explanation"][0]["word"] in GOOD and blank["hate_explanation"] is None
    described = client.get("/openapi.json").json()["paths"]["/api/predict"]["post"]["responses"]
    schema = described["200"]["content"]["application/json"]["schema"]
    assert schema["properties"]["results"]["items"]["properties"].keys() == result.keys()


def test_concurrent_requests_each_get_their_own_answer(client):
    def ask(number):
        texts = [(GOOD, BAD)[number % 2]] * (1, 300)[number % 3 == 0]
        answer = client.post("/api/predict", json={"texts": texts, "models": ["sentiment"]})
        return {result["sentiment"] for result in answer.json()["results"]}

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(ask, range(60))) == [{"positive"}, {"negative"}] * 30


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"", "JSON"),
        (GOOD.encode("cp1256"), "JSON"),
        (b"[" * 100_000, "JSON"),
        (b'["a"]', '"texts"'),
        (b'{"text": "a"}', '"texts"'),
        (b'{"texts": "a"}', "list of strings"),
        (b'{"texts": [["a"]]}', "list of strings"),
        (b'{"texts": ["a"], "models": ["mood\\ud83d"]}', "There is no model"),
        (b'{"texts": ["a"], "explain": "yes"}', "true or false"),
        (json.dumps({"texts": [""] * 100_001}), "at most 100,000"),
        (json.dumps({"texts": ["a" * 2_000_001]}), "the limit is"),
    ],
    ids=range(11),
)
def test_a_bad_request_is_told_its_fault(client, body, message):
    answer = client.post("/api/predict", content=body)
    assert answer.status_code == 400 and message in answer.json()["error"]


@pytest.mark.parametrize("path", ["/api/predict", "/api/file"])
def test_a_request_past_the_limit_is_refused_with_or_without_a_length(client, path):
    pieces = [b"a" * 1024**2] * 33
    for body in (b"".join(pieces), iter(pieces)):
        answer = client.post(path, content=body)
        assert answer.status_code == 413 and "32 MB" in answer.json()["error"]


def test_a_file_comes_back_with_its_labels(client):
    content = f"id;النص\n007;{GOOD}\n8;\n9;={BAD}\n".encode("cp1256")
    answer = client.post("/api/file", params={"name": "تعليقات.csv"}, content=content)
    table = read_table(Upload("scored.csv", answer.content))
    assert table.texts("id") == ["007", "8", "9"]
    assert table.texts("sentiment") == ["positive", "", "negative"]
    assert f"'={BAD}" in answer.text


def test_a_file_that_unpacks_past_the_limit_or_comes_as_a_form_is_refused(client):
    answer = client.post("/api/file?name=a.txt.gz", content=gzip.compress(b"1\n" * 1_000_001))
    assert answer.status_code == 400 and "arabsent predict" in answer.json()["error"]
    assert client.post("/api/file", files={"file": b"a"}).status_code == 415


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1 and "--port" in result.stderr


def test_in_a_browser_a_typed_text_gets_labels_and_markup_stays_text(page, address):
    page.goto(address)
    page.fill("#text", f"{GOOD} {MARKUP}")
    card = page.locator("#text-answer .card").first
    assert card.locator(".verdict").inner_text() == "Positive"
    assert card.locator(".post").inner_text() == f"{GOOD} {MARKUP}"
    assert (
        card.locator("mark").count() and page.locator("#text-answer :is(img, script)").count() == 0
    )


def test_in_a_browser_a_dropped_file_is_shown_and_downloads(page, address):
    page.goto(address)
    page.evaluate(
        """content => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([content], "<b>.csv"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        f"id,{COLUMN}\n1,{BAD} {MARKUP}\n2,{GOOD}\n",
    )
    page.fill("#text_column", "none such")
    page.press("#text_column", "Enter")
    assert COLUMN in page.locator("#file-answer .error", has_text="none such").inner_text()
    page.fill("#text_column", COLUMN)
    page.press("#text_column", "Enter")
    assert page.locator(".rows th").first.inner_text() == COLUMN
    assert MARKUP in page.inner_text(".rows") and page.locator("img, svg").count() == 0
    with page.expect_download() as download:
        page.click("#download")
    table = read_table(Upload("scored.csv", download.value.path().read_bytes()))
    assert table.texts("sentiment") == ["negative", "positive"]


def test_warnings_and_errors_about_a_file_come_as_data(client):
    answer = client.post("/api/file?name=a.csv", content='text\nحلو\n"قال\nخلص"\n'.encode())
    (warning,) = json.loads(answer.headers["Arabsent-Warnings"])
    assert (warning["cause"], warning["setting"]) == ("quoted_lines", "quotes")
    assert warning["facts"]["count"] == 1
    lists = {"posts": [{"text": "حلو كتير"}], "comments": [{"text": "مش حلو"}]}
    error = client.post("/api/file?name=a.json", json=lists).json()
    assert (error["setting"], error["choices"]) == ("records", ["posts", "comments"])
    assert "مش حلو" in client.post("/api/file?name=a.json&records=comments", json=lists).text
