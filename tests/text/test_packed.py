import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.text import normalizing
from arabsent.text.normalizing import code_points, has_text, normalize
from arabsent.text.packed import Packed


@settings(deadline=None, derandomize=True)
@given(st.lists(st.text() | st.sampled_from(["حلو 😍", "€", "\U0010ffff"])))
def test_an_arrow_array_gives_the_characters_of_its_strings(texts):
    texts = [*texts, "آخر", ""]
    packed = Packed.of(pa.array(["left", "out", *texts])[1:])
    found = packed.code_points(slice(1, len(texts) + 1))
    assert all(map(np.array_equal, found, code_points(texts)))


def test_an_arrow_array_is_normalised_as_a_list_is(monkeypatch):
    monkeypatch.setattr(normalizing, "CHUNK_CHARACTERS", 100)
    texts = ["الخدمة حلوووة 😍", "", "ktir 7elo", "123"] * 20
    assert normalize(pa.array(texts)) == normalize(texts)
    assert has_text(pa.array(["حلو", None])).tolist() == [True, False]
