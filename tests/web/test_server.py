import gzip
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import arabsent
from arabsent.cli import main
from arabsent.tables import Upload, read_table

httpx = pytest.importorskip("httpx")
pytest.importorskip("starlette")
pytest.importorskip("uvicorn")

GOOD, BAD = "الأكل رائع والخدمة ممتازة", "خدمة سيئة جدا وأسوأ مطعم"


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
        yield client


def test_it_listens_on_loopback_and_answers_only_to_its_own_names(address, client):
    assert address.startswith("http://127.0.0.1:")
    for name in ("localhost", "[::1]", "[::1]:8000"):
        assert client.get("/", headers={"Host": name}).status_code == 200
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
    (words,) = arabsent.load("sentiment").explain([f"{GOOD} \ud83d\x00"])
    assert result["sentiment_explanation"] == [{"word": w, "push": round(p, 3)} for w, p in words]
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


def test_warnings_and_errors_about_a_file_come_as_data(client):
    answer = client.post("/api/file?name=a.csv", content='text\nحلو\n"قال\nخلص"\n'.encode())
    (warning,) = json.loads(answer.headers["Arabsent-Warnings"])
    assert (warning["cause"], warning["setting"]) == ("quoted_lines", "quotes")
    assert warning["facts"]["count"] == 1
    lists = {"posts": [{"text": "حلو كتير"}], "comments": [{"text": "مش حلو"}]}
    error = client.post("/api/file?name=a.json", json=lists).json()
    assert (error["setting"], error["choices"]) == ("records", ["posts", "comments"])
    assert "مش حلو" in client.post("/api/file?name=a.json&records=comments", json=lists).text


def test_health_names_the_version_and_the_models(client):
    models = ["sentiment", "hate", "dialect"]
    state = {"status": "ok", "version": arabsent.__version__, "models": models}
    assert client.get("/health").json() == state


def test_a_batch_of_several_slices_is_one_list_in_order(client):
    texts = [GOOD, "", BAD] * 200
    answer = client.post("/api/predict", json={"texts": texts, "explain": True})
    results = answer.json()["results"]
    assert results == results[:3] * 200 and results[0] != results[2]
    answer = client.post("/api/predict", json={"texts": [*texts, "a" * 2_000_001], "explain": True})
    assert "Text 601 " in answer.json()["error"]


def test_a_file_comes_back_as_a_workbook_or_a_report(client):
    content = f"date,city,text\n2025-01-30,Sidon,{GOOD}\n2025-02-01,Tyre,{BAD}\n".encode()
    answer = client.post("/api/file?name=a.csv&output=xlsx", content=content)
    assert read_table(Upload("a.xlsx", answer.content)).texts("sentiment")[0] == "positive"
    answer = client.post("/api/file?name=a.csv&output=report&language=ar&by=city", content=content)
    assert 'lang="ar"' in answer.text and "Sidon" in answer.text and "a.csv" in answer.text
    assert client.post("/api/file?output=pdf", content=content).json()["setting"] == "output"


def test_the_preview_shows_a_last_row_that_no_line_break_ends(client):
    answer = client.post("/view/file?name=a.csv", content=f"id,text\n1,{GOOD}\n2,{BAD}".encode())
    assert "Rows shown: 2 of 2." in answer.text
