import json
import sys

import pytest

import arabsent
from arabsent.errors import ArabsentError
from arabsent.pipelines.building import build_pipeline
from arabsent.text import camel
from arabsent.text.camel import CamelPreprocessor

pytest.importorskip("camel_tools")

# An analyser's database in CAMeL Tools' format, with two prefixes and two stems.
DATABASE = """###DEFINES###
DEFINE pos pos:*open*
DEFINE diac diac:*open*
DEFINE bw bw:*open*
###DEFAULTS###
DEFAULT pos:latin
DEFAULT pos:punc
DEFAULT pos:digit
###ORDER###
ORDER pos
###TOKENIZATIONS###
###STEMBACKOFF###
STEMBACKOFF PROP N
###PREFIXES###
\tP\tdiac:
ال\tP\tdiac:ال
###SUFFIXES###
\tS\tdiac:
###STEMS###
خدمات\tN\tdiac:خِدْمات lex:خِدْمَة bw:NOUN pos:noun
ليست\tN\tdiac:لَيْسَت lex:لَيْس bw:VERB pos:verb
NOAN\tN\tdiac:NOAN lex:NOAN bw:NOAN/NOUN_PROP pos:noun_prop gloss:none
###TABLE AB###
P N
###TABLE BC###
N S
###TABLE AC###
P S
"""


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    """An empty folder for CAMeL Tools' data, in which any download fails the test."""
    for variable in ("CAMELTOOLS_DATA", "HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr("requests.Session.request", lambda *_, **__: pytest.fail("a download"))
    for name in [name for name in sys.modules if name.startswith("camel_tools")]:
        monkeypatch.delitem(sys.modules, name)  # They read the folder once, on import.
    camel._camel.cache_clear()
    yield tmp_path
    camel._camel.cache_clear()


def write_catalogue(folder):
    datasets = {"default": "calima-msa-r13", "datasets": {"calima-msa-r13": {"path": "msa"}}}
    components = {"DisambigMLE": datasets, "MorphologyDB": datasets}
    catalogue = {"version": "1", "packages": {}, "components": components}
    (folder / "catalogue.json").write_text(json.dumps(catalogue))


def test_normalising_and_tokenising_need_no_data(data_folder):
    found = CamelPreprocessor().transform(["ﻻ أَنصح،الخدمة على😡", None])
    assert found == ["لا انصح ، الخدمه علي 😡", ""]


def test_links_do_not_become_words_in_a_built_pipeline(data_folder):
    steps = build_pipeline("lr", "tfidf", preprocess="camel")[:2]
    assert steps.fit_transform(["أكلة https://example.com/a @shop"]) == ["اكله"]


@pytest.mark.parametrize("has_catalogue", [False, True])
def test_missing_data_names_the_command_that_fetches_it(has_catalogue, data_folder):
    if has_catalogue:
        write_catalogue(data_folder)
    with pytest.raises(ArabsentError, match="camel_data -i disambig-mle-calima-msa-r13"):
        CamelPreprocessor(lemmas=True).transform(["الخدمات"])


def test_lemmas(data_folder):
    write_catalogue(data_folder)
    (data := data_folder / "data" / "msa").mkdir(parents=True)
    (data / "morphology.db").write_text(DATABASE, encoding="utf-8")
    (data / "model.json").write_text("{}")
    arabsent.save(CamelPreprocessor(lemmas=True), data_folder / "step")
    found = arabsent.load(data_folder / "step").transform(["الخدمات ليست 7elo!"])
    assert found == ["خدمه ليست 7elo !"]
