"""Training rows from our own model-labelled tables: the sentences, the words and the lexicons."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

from arabsent.archive import data_folder
from arabsent.features.key_index import KeyIndex
from arabsent.features.lexicon import LexiconVectorizer
from arabsent.features.term_table import keys_of_words
from arabsent.text.duplicates import duplicate_keys
from arabsent.text.normalizing import tokens_of
from arabsent.text.stop_words import one_word_forms
from pretrained.recipe.classes import ABUSIVE, FINE, TASKS, VARIETIES, allowed
from pretrained.recipe.corpora import training_form
from pretrained.recipe.frames import about_groups, about_people, about_things, in_latin

SENTENCES, WORDS = SOURCES = ("our sentences", "our words")
_PRETRAINED = Path(__file__).parent.parent
_NEGATORS = {
    "adjective": (("مش", "مو", "ليس", "غير", "ما كان", "مش كتير"), ("mech", "mish", "msh", "mesh")),
    "verb": (("ما", "لا", "لم"), ("ma",)),
}
# What a word of each kind in `labels/words.tsv` means when it stands alone.
_ALONE = {
    "sentiment": {"P2": "positive", "N2": "negative", "insult": "negative"},
    "hate": {"insult": "offensive", "obscene": "offensive", "slur": "hate", "group": "normal"},
}


def table(name: str, folder: Path = _PRETRAINED / "sentences") -> pd.DataFrame:
    rows = pd.read_csv(
        folder / f"{name}.tsv", sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE
    )
    # An entry drawn from a corpus would carry that corpus into models that must not see it.
    return rows[rows.source == "model"] if "source" in rows else rows


def written_rows(rng: np.random.Generator) -> pd.DataFrame:
    """Our own rows, with the columns of `public_rows`."""
    groups, feelings = table("groups"), table("sentiment")
    filled = [
        about_groups(table("group_frames"), groups, rng).assign(weight=0.45),
        about_people(table("hate_frames"), table("fillers"), rng).assign(weight=0.6),
        about_things(table("frames"), table("fillers"), feelings, rng).assign(weight=0.3),
        pd.DataFrame({"text": groups.term, "hate": "normal", "sentiment": "neutral", "weight": 1}),
    ]
    sentences = pd.concat([*_sentences(), *filled]).assign(source=SENTENCES)
    words = pd.concat([*_listed_terms(rng), _labelled_words()]).assign(source=WORDS)
    rows = pd.concat([sentences, words], ignore_index=True)
    rows["text"] = training_form(rows.text)
    rows["key"] = duplicate_keys(rows.text)
    rows["region"] = rows.dialect.where(rows.dialect.isin(VARIETIES))
    rows["hate"] = rows.hate.replace("offensive", "offensive|threat")
    for task in TASKS:
        evidence = allowed(rows[task], FINE[task])
        rows[task] = rows[task].where(evidence.any(axis=1))
        rows[f"{task} is ours"] = True
        rows[f"{task} weight"] = rows.weight * rows[task].notna()
        rows[[f"{task} {name}" for name in FINE[task]]] = evidence
    # These were written to teach something else, and a filled frame repeats itself.
    rows["dialect weight"] *= rows.pop("dialect share").fillna(0.3)
    return rows.drop(columns="weight")


def test_keys() -> set[str]:
    """The keys of our own test sentences, which a training row could repeat by chance."""
    folder = _PRETRAINED.parent / "benchmarks/data"
    texts = [text for path in folder.glob("*.tsv") for text in table(path.stem, folder).text]
    return set(duplicate_keys(training_form(texts)))


def negators() -> KeyIndex:
    """The keys of the negators that no corpus taught us."""
    return KeyIndex(keys_of_words(tokens_of(sorted(one_word_forms(_lexicon_rows("negators"))))))


def lexicon_terms(name: str) -> pd.DataFrame:
    """A lexicon's rows, once for each spelling, which is in the column `text`."""
    entries = table(name, data_folder("lexicons"))
    spellings = (entries.term + "," + entries.get("arabizi", "")).str.strip(",").str.split(",")
    return entries.assign(text=spellings).explode("text", ignore_index=True)


def word_kinds() -> pd.DataFrame:
    """Normalised words by kinds, from `labels/words.tsv`: one where the word is of the kind."""
    words = table("words", _PRETRAINED / "labels")
    kinds = words.kinds.str.get_dummies(" ").set_axis(training_form(words.word))
    return kinds[kinds.index.str.fullmatch(r"\S+")].groupby(level=0).max()


def word_features(words: list[str]) -> np.ndarray:
    """What the lexicons and the labelled vocabulary say of each normalised word."""
    lexicons = [_lexicon_rows(name) for name in ("sentiment", "abusive", "emoji")]
    vectorizer = LexiconVectorizer(replace=lexicons, sublinear=False)
    listed = vectorizer.transform(words)
    listed = listed[:, ~np.isin(vectorizer.get_feature_names_out(), ["negators", "contrasts"])]
    # One feature for all groups, so that none is more suspect than another.
    kinds = word_kinds().reindex(words, fill_value=0)
    kinds["group"] |= kinds.index.isin(group_names())
    is_negator = negators().find(keys_of_words(tokens_of(words))) >= 0
    return np.column_stack([listed, kinds, is_negator]).astype(np.float32)


def group_names() -> list[str]:
    """The one-word names of groups, normalised, also with a particle attached."""
    terms = table("groups").query("group != 'none'").term
    names = {name for name in training_form(terms) if " " not in name}
    arabic = [name for name in names if not name.isascii()]
    names |= {particle + name for name in arabic for particle in "وبلهعف"}
    return sorted(names | {"ل" + name[1:] for name in arabic if name.startswith("ال")})


def _lexicon_rows(name: str) -> list[dict[str, str]]:
    return table(name, data_folder("lexicons")).to_dict("records")


def _sentences() -> list[pd.DataFrame]:
    feelings = table("sentiment").rename(columns={"label": "sentiment"})
    abuse = table("hate").rename(columns={"label": "hate"})
    abuse["sentiment"] = abuse.hate.map({"offensive": "negative", "hate": "negative"})
    dialects = table("dialect").rename(columns={"label": "dialect"})
    western = table("western")[["text", "sentiment", "hate"]].assign(dialect="western")
    foreign = table("foreign")
    is_western = foreign.pop("language").isin(["english", "french"])
    foreign["dialect"] = np.where(is_western, "western", "foreign")
    languages = pd.concat([dialects, western, foreign]).assign(**{"dialect share": 1.0})
    return [
        feelings.assign(hate="normal", weight=2.0),
        abuse.assign(weight=3.0),
        languages.assign(weight=2.0),
    ]


def _listed_terms(rng: np.random.Generator) -> list[pd.DataFrame]:
    words = pd.concat([lexicon_terms("sentiment"), lexicon_terms("emoji")], ignore_index=True)
    score = words.score.astype(int)
    words["sentiment"] = np.where(score > 0, "positive", "negative")
    words["weight"] = 0.2 * score.abs()

    negatable = words[words.form.isin(list(_NEGATORS)) & ~words.text.str.contains(" ")]
    negated = negatable.assign(
        text=[
            f"{rng.choice(_NEGATORS[form][in_latin(text)])} {text}"
            for form, text in zip(negatable.form, negatable.text, strict=True)
        ],
        sentiment=negatable.sentiment.map(
            {"positive": "negative", "negative": "neutral|positive|mixed"}
        ),
        weight=0.4,
    )
    abusive = lexicon_terms("abusive").query("score != '-1'").assign(weight=0.7)
    abusive["hate"] = abusive.kind.map({"slur": "hate", "threat": ABUSIVE}).fillna("offensive")
    small_words = [lexicon_terms(name) for name in ("stop_words", "negators", "intensifiers")]
    terms = pd.concat([words, negated, abusive, pd.concat(small_words).assign(weight=1.0)])
    terms["dialect"] = terms.dialect.mask(terms.dialect == "msa")  # Every dialect borrows those.
    return [terms[["text", *TASKS, "weight"]]]


def _labelled_words() -> pd.DataFrame:
    kinds = word_kinds()
    rows = pd.DataFrame({"text": kinds.index, "weight": 0.15}, index=kinds.index)
    for task, labels in _ALONE.items():
        for kind, label in labels.items():
            rows.loc[kinds[kind] == 1, task] = label
    return rows
