import pickle

from arabsent import ArabiziTransliterator
from arabsent.text.arabizi import converting
from arabsent.text.arabizi.tables import shipped_tables


def test_kept_words_change_nothing_and_are_bounded(monkeypatch):
    monkeypatch.setattr(converting, "_WORDS_KEPT", 2)
    for words in (["7elo", "ktir", "7elo"], ["ktir", "hello", "3ajabni"], ["mni7a"], ["mni7a"]):
        assert converting.convert_alone(None, words) == ArabiziTransliterator().transform(words)
    assert list(shipped_tables().converted_alone) == ["mni7a"]


def test_kept_words_are_not_pickled():
    converting.convert_alone(None, ["zz7secret"])
    assert b"zz7secret" not in pickle.dumps(shipped_tables())
