import os
import sys
from pathlib import PureWindowsPath

import numpy as np
import pytest

from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.jobs.scoring_shards import _receipts, score_files
from arabsent.tables import no_guard, read_table


class ByLength:
    """Notes each process that it reaches, and kills the first worker to be given shard 3."""

    classes_ = ["long", "short"]

    def __init__(self, fuse=None, arrivals=None):
        self.fuse, self.arrivals = fuse, arrivals

    def __setstate__(self, state):
        vars(self).update(state)
        with self.arrivals.open("a") as file:
            file.write(f"{os.getpid()}\n")

    def predict_proba(self, texts):
        if self.fuse and "shard 3 row 0" in texts and self.fuse.exists():
            self.fuse.unlink()
            os._exit(1)  # Its output is open, and nothing is cleaned up.
        return np.eye(2)[[int(len(text) < 14) for text in texts]]


class Constant:
    classes_ = ["a", "b"]

    def __init__(self, first=0.9):
        self.first = first

    def predict_proba(self, texts):
        return np.array([[self.first, 1 - self.first]] * len(texts))


MODEL = {"m": Constant()}


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "posts").mkdir()
    for shard in range(6):
        rows = "".join(f"{row},shard {shard} row {row}\n" for row in range(20))
        (tmp_path / "posts" / f"{shard}.csv").write_text("id,text\n" + rows)
    return tmp_path / "posts"


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


def test_only_what_changed_is_redone(posts, tmp_path, caplog):
    caplog.set_level("INFO")
    out = tmp_path / "out"

    def redone(models=MODEL):
        caplog.clear()
        summary = score_files([posts], out, models)
        assert summary.rows == summary.labels["m"].total() == 120
        done = [line.rpartition(":")[0] for line in caplog.messages if line.endswith(" rows.")]
        return sorted(map(os.path.basename, done))

    assert len(redone()) == 6
    assert redone() == []
    (posts / "1.csv").write_text((posts / "1.csv").read_text().replace("row", "line"))
    (out / "2.csv").unlink()
    os.utime(out / "3.csv", (0, 0))  # As a copy of the folder would have it.
    assert redone() == ["1.csv", "2.csv"]
    assert len(redone({"m": Constant(0.2)})) == 6
    assert set(read_table(out / "0.csv").texts("m")) == {"b"}


def test_an_output_that_was_edited_is_never_overwritten(posts, tmp_path):
    out = tmp_path / "out"
    score_files([posts], out, MODEL)
    (out / "3.csv").write_text("my corrections")
    with pytest.warns(ArabsentWarning, match="3.csv was changed"):
        score_files([posts], out, MODEL)
    with pytest.raises(ArabsentError, match="1 of 6 files .*3.csv was changed"):
        score_files([posts], out, {"m": Constant(0.2)})
    assert (out / "3.csv").read_text() == "my corrections"


def test_each_input_keeps_its_output_whatever_is_scored_later(tmp_path, caplog):
    out = tmp_path / "out"
    for month in ("jan", "feb", "mar"):
        (tmp_path / "in" / month).mkdir(parents=True)
        (tmp_path / "in" / month / "a.csv").write_text(f"text\nsaid in {month}\n")
    score_files([tmp_path / "in/jan"], out, MODEL)
    with pytest.warns(ArabsentWarning, match="names are taken"):
        score_files([tmp_path / "in/feb"], out, MODEL)
    with caplog.at_level("INFO"):
        assert score_files([tmp_path / "in/*/*.csv"], out, MODEL).rows == 3
    assert "not redone: 2 files" in caplog.text
    found = {p.relative_to(out).as_posix(): read_table(p).texts("text") for p in out.rglob("*.csv")}
    assert found == {
        "a.csv": ["said in jan"], "feb/a.csv": ["said in feb"], "mar/a.csv": ["said in mar"],
    }  # fmt: skip


def test_a_run_that_dies_as_it_replaces_an_output_resumes(posts, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("arabsent.jobs.scoring_receipts.Receipt.finish", lambda *_: sys.exit())
        score_files([posts], tmp_path / "out", MODEL)
    assert score_files([posts], tmp_path / "out", MODEL).rows == 120
    assert len(list((tmp_path / "out").rglob("*.csv"))) == 6


def test_a_cluster_sends_back_warnings_and_heeds_the_guard(scheduler, tmp_path):
    (tmp_path / "a.csv").write_text("text,id\n@a hello there,1\nshort row\n")
    with no_guard(), pytest.warns(ArabsentWarning, match="a.csv: line 3 has fewer cells"):
        score_files([tmp_path / "a.csv"], tmp_path / "out", scheduler=scheduler)
    assert "\n@a" in (tmp_path / "out" / "a.csv").read_text("utf-8")


def test_one_bad_file_does_not_stop_the_others(posts, tmp_path):
    (posts / "2.csv").write_text("id,text\n1,a,b\n2,c\n")
    with pytest.raises(ArabsentError, match="1 of 6 files .*2.csv: line 2"):
        score_files([posts / "*.csv"], tmp_path / "out", MODEL)
    assert sorted(outputs(tmp_path / "out")) == ["0.csv", "1.csv", "3.csv", "4.csv", "5.csv"]


def test_files_of_one_name_stay_apart_and_outputs_are_not_inputs(tmp_path):
    for name in ("jan/a.csv", "feb [2]/a.csv"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("text\nhello there\n")
    for _ in range(2):
        assert score_files([tmp_path / "**" / "*.csv"], tmp_path / "out", MODEL).rows == 2
    assert (tmp_path / "out" / "feb [2]" / "a.csv").exists()


def test_clashes_are_refused(posts, tmp_path):
    (posts / "0.txt").write_text("hello\n")
    with pytest.raises(ArabsentError, match="one of the inputs"):
        score_files([posts], posts, MODEL)
    with pytest.raises(ArabsentError, match="Both .* would be written to 0.jsonl"):
        score_files([posts], tmp_path / "out", MODEL, format="jsonl")
    with pytest.raises(ArabsentError, match="No file matches"):
        score_files([posts / "*.tsv"], tmp_path / "out", MODEL)


def test_a_cluster_gives_the_local_output_though_a_worker_dies(scheduler, posts, tmp_path):
    import cloudpickle

    cloudpickle.register_pickle_by_value(sys.modules[__name__])  # Workers cannot import tests.
    fuse, arrivals = tmp_path / "fuse", tmp_path / "arrivals"
    fuse.touch()
    local = score_files([posts], tmp_path / "local", {"size": ByLength()})
    models = {"size": ByLength(fuse, arrivals)}
    assert score_files([posts], tmp_path / "spread", models, scheduler=scheduler) == local
    assert not fuse.exists()
    assert outputs(tmp_path / "spread") == outputs(tmp_path / "local")
    assert not list((tmp_path / "spread").rglob("*.part"))
    workers = [pid for pid in arrivals.read_text().split() if pid != str(os.getpid())]
    assert len(workers) == len(set(workers)) >= 2  # Each got the model once.


def test_inputs_on_several_windows_drives_get_a_message(tmp_path):
    sources = [PureWindowsPath("C:/posts/a.csv"), PureWindowsPath("D:/posts/b.csv")]
    with pytest.raises(ArabsentError, match="several drives"):
        _receipts(sources, tmp_path, None)
