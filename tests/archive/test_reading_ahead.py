import pytest

from arabsent import archive
from arabsent.archive.container import reading_ahead
from arabsent.errors import ArabsentError


def test_a_file_read_ahead_is_given_once_and_its_fault_only_when_asked_for(tmp_path):
    good, unread, missing = paths = [tmp_path / name for name in ("good", "unread", "missing")]
    for path in (good, unread):
        archive.write(path, "first")
    with reading_ahead(paths):
        with pytest.raises(ArabsentError, match="no model file"):
            archive.read(missing)  # The last in line, so the others are unpacked by now.
        for path in (good, unread):
            archive.write(path, "second")
        assert [archive.read(good), archive.read(good)] == ["first", "second"]
    assert archive.read(unread) == "second"
