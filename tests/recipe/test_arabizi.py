import numpy as np
import pandas as pd

from arabsent import archive
from arabsent.text.arabizi.alphabet import HABITS, LETTERS, numbered
from arabsent.text.arabizi.languages import LanguageModel
from arabsent.text.arabizi.scanning import find_words
from arabsent.text.arabizi.spelling import MIDDLE, SpellingRules
from arabsent.text.arabizi.tables import TABLES_FILE, shipped_tables
from arabsent.text.arabizi.vocabulary import NOWHERE, Vocabulary
from pretrained.recipe.arabizi.languages import ARABIZI, ENGLISH, learn_languages
from pretrained.recipe.arabizi.rules import Pair, learn_rules
from pretrained.recipe.arabizi.sources import Sources, is_held_out, listed_words
from pretrained.recipe.arabizi.words import build_vocabulary, count_words
from pretrained.recipe.corpora import Corpora


def small_vocabulary():
    texts = [("أكل خدمة على", "levantine"), ("اكل خدمه خدم", "gulf"), ("نادر", None)]
    return Vocabulary.from_state(build_vocabulary(count_words(texts), ["حلو"]))


def test_the_vocabulary_keeps_words_and_their_usual_marks():
    vocabulary = small_vocabulary()
    words = numbered(["اكل", "خدمه", "علي", "خدم", "حلو", "خد", "نادر"])
    assert (vocabulary.find(words) != NOWHERE).tolist() == [True] * 5 + [False] * 2
    assert vocabulary.written(words[:4]) == ["أكل", "خدمة", "على", "خدم"]
    assert np.allclose(np.exp(vocabulary.fourgrams).sum(axis=1), 1, atol=1e-4)


def test_pairs_move_the_shares_of_their_own_habits():
    pairs = [Pair("ba4ar", "بذر", "jordanian")] * 200
    rules = SpellingRules.from_state(learn_rules(pairs, small_vocabulary(), seed=0))
    is_rule = (rules.letters == LETTERS.index("ذ")) & (rules.texts[:, 0] == ord("4"))
    shares = dict(zip(HABITS, rules.shares[:, MIDDLE, is_rule].sum(axis=1), strict=True))
    assert shares["jordanian"] > 0.8 and shares["gulf"] < 0.15


def test_the_language_model_learns_to_ask_the_neighbours():
    sentences = [[("ana we enta", ARABIZI)], [("here we are", ENGLISH)]] * 50
    model = LanguageModel.from_state(learn_languages(sentences, seed=0))
    words = find_words(["enta we ana", "are we here"], shipped_tables().characters)
    assert model.is_arabizi(words).tolist() == [True] * 3 + [False] * 3


def test_no_test_row_or_copy_of_one_is_a_source(tmp_path):
    def write(name, **columns):
        (tmp_path / name).mkdir()
        (tmp_path / name / "meta.json").write_text("{}")
        pd.DataFrame(columns).to_csv(tmp_path / name / "data.tsv.gz", sep="\t", index=False)

    write("oclar", text=["أكل طيب", "خدمة"], split=["test", "train"])
    write("shami", text=["اكل طيب! @shop", "حلو"], split=["", ""])
    write("atar", source=["7elo", "akel"], target=["حلو", "اكل"], split=["train", "test"])
    write("haifa_arabizi_cs", text=["w"] * 500, sen_id=range(500), split="")
    sources = Sources(Corpora(tmp_path))
    assert sources.rows("shami").text.tolist() == ["حلو"]
    assert sources.atar_pairs() == [Pair("7elo", "حلو", "jordanian")]
    kept = sources.haifa_words().sen_id
    assert 360 < len(kept) < 440 and not kept.map(is_held_out).any()


def test_the_shipped_tables_are_small_and_current():
    assert (archive.data_folder("pretrained") / TABLES_FILE).stat().st_size <= 3_000_000
    assert shipped_tables().state["listed"] == listed_words()
