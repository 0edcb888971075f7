import csv
import hashlib
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from arabsent.cli import main
from arabsent.corpus.catalogue import RawFile, catalogue
from arabsent.corpus.fetching import address
from arabsent.corpus.loading import load_corpus
from arabsent.errors import ArabsentError

TWEETS = 'يوم "جميل\tPOS\nبين بين\tNEUTRAL\n \tOBJ\nيوم تعيس\tNEG\nخبر عاجل\tOBJ\n'.encode()
FILES = {"data/my tweets.txt": ("rows", TWEETS), "data/test.txt": ("test row numbers", b"3\n1\n")}


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path)
        self.send_response(404 if content is None else 200)
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    """A loopback server that holds the dataset `tiny`, and an empty cache."""
    server = HTTPServer(("127.0.0.1", 0), Mirror)
    server.requests = []
    server.files = {
        f"/someone/tiny/abc/{path.replace(' ', '%20')}": content
        for path, (_, content) in FILES.items()
    }
    files = tuple(
        RawFile(path, holds, len(content), hashlib.sha256(content).hexdigest())
        for path, (holds, content) in FILES.items()
    )
    tiny = replace(
        catalogue()["astd"], name="tiny", repository="someone/tiny", commit="abc", files=files
    )
    monkeypatch.setitem(catalogue(), "tiny", tiny)
    monkeypatch.setenv("ARABSENT_MIRROR", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("ARABSENT_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def datasets(*arguments):
    return CliRunner().invoke(main, ["datasets", *map(str, arguments)])


def test_every_entry_is_pinned_and_credited(monkeypatch):
    suite = [corpus for corpus in catalogue().values() if corpus.name != "tiny"]
    assert len(suite) == 12
    for corpus in suite:
        assert re.fullmatch("[0-9a-f]{40}", corpus.commit)
        assert corpus.licence and re.search(r"20\d\d", corpus.citation)
        assert all(re.fullmatch("[0-9a-f]{64}", file.sha256) for file in corpus.files)

    monkeypatch.delenv("ARABSENT_MIRROR")
    ajgt = catalogue()["ajgt"]
    assert address(ajgt, ajgt.files[0]) == (
        f"https://raw.githubusercontent.com/{ajgt.repository}/{ajgt.commit}/AJGT.xlsx"
    )


def test_a_dataset_is_downloaded_once_and_read_as_its_entry_says(mirror):
    for _ in range(2):
        dataset = load_corpus("tiny")
    assert len(mirror.requests) == 2
    assert dataset.texts == ['يوم "جميل', "يوم تعيس", "خبر عاجل"]
    assert dataset.labels.tolist() == ["positive", "negative", "neutral"]
    assert dataset.test_rows().texts == ["يوم تعيس"]


def test_a_damaged_file_in_the_cache_is_downloaded_again(mirror, tmp_path):
    load_corpus("tiny")
    (tmp_path / "cache/datasets/tiny/test.txt").write_bytes(b"0\n1\n")
    assert load_corpus("tiny").test_rows().texts == ["يوم تعيس"]
    assert len(mirror.requests) == 3


@pytest.mark.parametrize(
    "content, message",
    [(TWEETS[:-1], "checksum"), (TWEETS + b"x", "checksum"), (None, "Not Found.*`data_dir`")],
)
def test_a_bad_download_leaves_nothing(mirror, tmp_path, content, message):
    mirror.files = dict.fromkeys(mirror.files, content)
    with pytest.raises(ArabsentError, match=message):
        load_corpus("tiny")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("layout", [".", "tiny", "tiny/raw"])
def test_a_data_folder_is_used_as_it_is_and_never_added_to(mirror, tmp_path, layout):
    folder = tmp_path / layout
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "my tweets.txt").write_bytes(TWEETS)
    with pytest.raises(ArabsentError, match="test.txt is missing"):
        load_corpus("tiny", tmp_path)
    (folder / "test.txt").write_bytes(b"3\r\n1\r\n")
    with pytest.raises(ArabsentError, match="test.txt differs"):
        load_corpus("tiny", tmp_path)
    (folder / "test.txt").write_bytes(b"3\n1\n")
    assert len(load_corpus("tiny", tmp_path)) == 3
    assert not mirror.requests


def test_the_command_lists_without_downloading_then_fetches_and_credits(mirror, tmp_path):
    assert re.search(r"^tiny .* no ", datasets().stdout, re.MULTILINE)
    assert not mirror.requests

    result = datasets("tiny", "-o", tmp_path / "tiny.csv")
    assert "Nabil" in result.stdout and "GPL-2.0" in result.stdout
    with (tmp_path / "tiny.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["split"] for row in csv.DictReader(file)] == ["train", "test", "train"]
    assert re.search(r"^tiny .* yes ", datasets().stdout, re.MULTILINE)


def test_an_unknown_name_gets_the_known_ones():
    result = datasets("lshab")
    assert result.exit_code == 1
    assert "lhsab" in result.stderr
