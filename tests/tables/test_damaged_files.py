import contextlib
import io
import random
import zipfile

import pytest

from arabsent.errors import ArabsentError
from arabsent.tables import Table, Upload, add_columns, write_table

TABLE = Table(
    {
        "id": [1, 2.5, None, 4],
        "text": ["حلو, كتير", 'قال "لا"\nوراح', "", "ktir 7elo"],
        "label": ["pos", "neg", "", "pos"],
    }
)
TRIES = 60


def damaged(content, rng):
    data = bytearray(content)
    for _ in range(rng.choice([1, 1, 3, 8])):
        place = rng.randrange(len(data) + 1)
        new = rng.choice([b"", bytes([rng.randrange(256)]), bytes([rng.choice(b'",\n\r\t[{9A ')])])
        data[place : place + rng.choice([0, 1, 1, 1, 20])] = new
    return bytes(data)


def damaged_inside(content, rng):
    source = zipfile.ZipFile(io.BytesIO(content))
    victim = rng.choice(["xl/worksheets/sheet1.xml"] * 6 + source.namelist())
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(name, damaged(part, rng) if name == victim else part)
    return file.getvalue()


@pytest.mark.parametrize(
    ("format", "damage"),
    [(format, damaged) for format in ("csv", "tsv", "txt", "jsonl", "json", "parquet", "xlsx")]
    + [("xlsx", damaged_inside)],
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(format, damage):
    write_table(TABLE, file := io.BytesIO(), format)
    rng, read = random.Random(0), 0
    for _ in range(TRIES):
        upload = Upload(f"a.{format}", damage(file.getvalue(), rng))
        with contextlib.suppress(ArabsentError):
            add_columns(upload, output := io.BytesIO(), lambda texts, _: {"copy": texts})
            read += bool(output.getvalue())
    assert read  # Some damage is harmless, so the files were not refused out of hand.
