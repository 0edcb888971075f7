import numpy as np

from arabsent.running.resuming import SavedWork, fingerprint


def test_only_the_same_work_is_resumed(tmp_path):
    path = tmp_path / "new" / "work"
    SavedWork(path, fingerprint("rows", 1)).save({"done": np.arange(3)})
    assert SavedWork(path, fingerprint("rows", 1)).load()["done"].tolist() == [0, 1, 2]
    assert SavedWork(path, fingerprint("rows", 2)).load() is None


def test_a_damaged_or_missing_file_is_work_not_done(tmp_path):
    work = SavedWork(tmp_path / "work", "same")
    work.save([1])
    work.path.write_bytes(work.path.read_bytes()[:-30])
    assert work.load() is None
    work.remove()
    assert work.load() is None and not list(tmp_path.iterdir())


def test_what_cannot_be_hashed_never_passes_for_the_same():
    assert fingerprint(lambda: 1) != fingerprint(lambda: 2)
