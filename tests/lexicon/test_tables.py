"""The shipped tables are sound. Run these after editing one."""

from collections import Counter

import pytest
import regex

from arabsent.lexicon.entries import ASPECTS, FIELDS
from arabsent.text.normalizing import normalize
from arabsent.word_lists import COMMON, DIALECTS, cell_items, particles, shipped_rows


def terms(table):
    return normalize([row["term"] for row in shipped_rows(table)])


@pytest.mark.parametrize("table", FIELDS)
def test_rows_are_complete_and_distinct(table):
    assert [term for term, uses in Counter(terms(table)).items() if uses > 1] == []
    for row in shipped_rows(table):
        assert None not in row, f"{row} has too many cells"
        assert row["source"], row
        assert row.get("aspect", "") in ("", *ASPECTS), row
        assert row.get("arabizi", "").isascii(), row
        assert set(cell_items(row.get("dialect", COMMON)) or [""]) <= {COMMON, *DIALECTS}, row


def test_the_tables_are_broad():
    assert sum(not term.isascii() for term in terms("sentiment")) >= 3000
    assert sum(not term.isascii() for term in terms("abusive")) >= 400
    assert {row["aspect"] for row in shipped_rows("aspects")} == set(ASPECTS)
    marks = Counter(
        mark for row in shipped_rows("sentiment") for mark in cell_items(row["dialect"])
    )
    assert min(marks[dialect] for dialect in DIALECTS) >= 100


@pytest.mark.parametrize("table", ["sentiment", "abusive", "emoji", "aspects", "negators"])
def test_every_term_is_found_as_itself(lexicon, table):
    found = lexicon.find([row["term"] for row in shipped_rows(table)])
    missed = [
        term
        for term, matches in zip(terms(table), found, strict=True)
        if normalize([match.entry.term for match in matches]) != [term]
    ]
    assert missed == []


LANGUAGE_TABLES = "particles inflection letters patterns sounds months column_names"


@pytest.mark.parametrize("table", LANGUAGE_TABLES.split())
def test_no_row_of_a_language_table_has_too_many_cells(table):
    assert [row for row in shipped_rows(table) if None in row] == []


def test_particles_are_in_normalised_spelling():
    forms = [form for row in shipped_rows("particles") for form in particles(row["group"])]
    arabic = [form for form in forms if not form.isascii()]
    assert normalize(arabic) == arabic


def test_each_pattern_matches_its_example():
    for row in shipped_rows("patterns"):
        assert regex.fullmatch(row["pattern"], row["example"]), row


def test_each_example_of_inflection_is_found(lexicon):
    rows = shipped_rows("inflection")
    for row, matches in zip(rows, lexicon.find([row["example"] for row in rows]), strict=True):
        assert [match.words for match in matches] == [row["example"]], row
        assert matches[0].negated or row["place"] != "negating prefix", row


GROUPS = """مسلم مسلمين مسيحي مسيحيين يهودي يهود شيعي شيعة سني سنة درزي دروز علوي قبطي أقباط ملحد
كردي أكراد أمازيغي أمازيغ عربي عرب بدوي بدو سوري سوريين فلسطيني لبناني مصري سعودي خليجي عراقي
مغربي جزائري سوداني يمني إيراني هندي أفريقي أسود سود امرأة نساء مثلي مثليين كفيف لاجئ لاجئين
مهاجر muslim jew christian arab gay black refugee juif noir"""


def test_naming_a_group_is_neither_abuse_nor_opinion(lexicon):
    names = GROUPS.split()
    texts = [prefix + name for name in names for prefix in ("", "ال", "وال", "يا ")]
    found = [match for matches in lexicon.find(texts) for match in matches]
    assert [match.words for match in found if match.entry.abuse or match.entry.score] == []
