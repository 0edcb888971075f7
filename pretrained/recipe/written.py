"""Training rows from our own model-labelled tables: the sentences and the lexicons."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd

from arabsent.archive import data_folder
from arabsent.text.duplicates import duplicate_key
from pretrained.recipe.corpora import ABUSIVE, CLASSES, training_form

# A class that a source never has is not held against any text, so lists of words get their own.
SENTENCES, WORDS = SOURCES = ("our sentences", "our lexicons")
_FOLDER = Path(__file__).parent.parent / "sentences"
_SLOT = re.compile(r"\{(\w+)\}")
_LATIN = re.compile("[A-Za-z]")
_FILLS_A_FRAME = 20
_NEGATORS = {
    "adjective": (("مش", "مو", "ليس", "غير", "ما كان", "مش كتير"), ("mech", "mish", "msh", "mesh")),
    "verb": (("ما", "لا", "لم"), ("ma",)),
}


def table(name: str, folder: Path = _FOLDER) -> pd.DataFrame:
    rows = pd.read_csv(
        folder / f"{name}.tsv", sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE
    )
    # An entry drawn from a corpus would carry that corpus into models that must not see it.
    return rows[rows.source == "model"] if "source" in rows else rows


def rows(task: str, rng: np.random.Generator) -> pd.DataFrame:
    """The written rows for a task, with the columns of `Corpora.labelled`."""
    parts = {"sentiment": _sentiment, "hate": _hate, "dialect": _dialect}[task](rng)
    frame = pd.concat(parts, ignore_index=True)
    frame["text"] = training_form(frame.text)
    frame["key"] = frame.text.map(duplicate_key)
    frame["region"] = frame.get("dialect")
    frame["source"] = np.where(frame.term.notna(), WORDS, SENTENCES)
    return frame[["text", "key", "source", "label", "trust", "region"]]


def test_keys() -> set[str]:
    """The keys of our own test sentences, which a filled frame could repeat by chance."""
    folder = _FOLDER.parent.parent / "benchmarks/data"
    texts = [text for path in folder.glob("*.tsv") for text in table(path.stem, folder).text]
    return set(map(duplicate_key, training_form(texts)))


def lexicon_rows(name: str) -> list[dict[str, str]]:
    """A lexicon's rows, as `Lexicon` takes them."""
    return table(name, data_folder("lexicons")).to_dict("records")


def lexicon_terms(name: str) -> pd.DataFrame:
    """A lexicon's rows, once for each spelling, which is in the column `text`."""
    entries = table(name, data_folder("lexicons"))
    spellings = (entries.term + "," + entries.get("arabizi", "")).str.strip(",").str.split(",")
    return entries.assign(text=spellings).explode("text", ignore_index=True)


def group_names() -> list[str]:
    """The one-word names of groups, normalised, also with a particle attached."""
    terms = table("groups").query("group != 'none'").term
    names = {name for name in training_form(terms) if " " not in name}
    arabic = [name for name in names if not name.isascii()]
    names |= {particle + name for name in arabic for particle in "وبلهعف"}
    return sorted(names | {"ل" + name[1:] for name in arabic if name.startswith("ال")})


def _sentiment(rng: np.random.Generator) -> list[pd.DataFrame]:
    words = pd.concat([lexicon_terms("sentiment"), lexicon_terms("emoji")], ignore_index=True)
    score = words.score.astype(int)
    words["label"] = np.where(score > 0, "positive", "negative")
    words["trust"] = 0.35 * score.abs()

    negatable = words[words.form.isin(list(_NEGATORS)) & ~words.text.str.contains(" ")]
    negated = negatable.assign(
        text=[
            f"{rng.choice(_NEGATORS[form][bool(_LATIN.search(text))])} {text}"
            for form, text in zip(negatable.form, negatable.text, strict=True)
        ],
        label=negatable.label.map({"positive": "negative", "negative": "neutral|positive"}),
        trust=0.5,
    )
    return [table("sentiment").assign(trust=2.0), words, negated]


def _hate(rng: np.random.Generator) -> list[pd.DataFrame]:
    groups = table("groups")
    no_group, filled = set(groups.term[groups.group == "none"]), []
    for frame in table("group_frames").itertuples():
        form = _SLOT.findall(frame.text)[0]
        in_latin = bool(_LATIN.search(_SLOT.sub("", frame.text)))
        fits = (groups.form == form) & (groups.term.str.contains(_LATIN) == in_latin)
        chances = 1 / groups.group[fits].map(groups.group[fits].value_counts()) ** 0.5
        chances[groups.group[fits] == "none"] *= 4
        for term in rng.choice(groups.term[fits], _FILLS_A_FRAME, p=chances / chances.sum()):
            text = frame.text.replace("ل{people}", "ل" + term.removeprefix("ا"))
            filled.append((_SLOT.sub(term, text), frame.label, frame.dialect, term in no_group))
    frames = pd.DataFrame(filled, columns=["text", "label", "dialect", "names_no_group"])
    # The same hostile words are not hate when they are aimed at one's neighbours or at ministers.
    frames.loc[frames.names_no_group & (frames.label == "hate"), "label"] = "offensive"

    abusive = lexicon_terms("abusive").query("score != '-1'")
    abusive["label"] = abusive.kind.map({"slur": "hate", "threat": ABUSIVE}).fillna("offensive")
    # Reviews, sour ones above all, which no corpus of abuse holds.
    reviews = table("sentiment").assign(label="normal", trust=0.5)
    return [
        frames.assign(trust=0.5),
        pd.DataFrame({"text": groups.term, "label": "normal", "trust": 2.0}),
        table("hate").assign(trust=2.0),
        abusive.assign(trust=1.0),
        reviews,
    ]


def _dialect(rng: np.random.Generator) -> list[pd.DataFrame]:
    others = pd.concat([table("sentiment"), table("hate")])
    others = others.assign(label=others.dialect, trust=1.0)
    sentences = table("dialect")
    return [sentences.assign(dialect=sentences.label, trust=3.0), others, dialect_words()]


def dialect_words() -> pd.DataFrame:
    """The lexicons' terms that belong to one dialect alone."""
    names = ("stop_words", "negators", "intensifiers", "sentiment", "aspects")
    terms = pd.concat([lexicon_terms(name).assign(table=name) for name in names])
    terms = terms[terms.dialect.isin(CLASSES["dialect"]) & (terms.dialect != "msa")]
    return terms.assign(label=terms.dialect, trust=1.0)
