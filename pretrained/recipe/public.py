"""What the corpora's rows teach: their own labels, and ours where we have labelled the post."""

import hashlib
import re
from pathlib import Path

import numpy as np
import pandas as pd

from arabsent.labels.spellings import meanings
from pretrained.recipe.classes import ABUSIVE, FINE, TASKS, VARIETIES, allowed
from pretrained.recipe.corpora import Corpora

OUR_LABELS = Path(__file__).parent.parent / "labels/posts.tsv"
# The guideline's letters, in the order of each task's classes.
_LETTERS = {"sentiment": "nzpm", "hate": "kroth", "dialect": "egilmsf"}

# Labels that `meanings` does not know, or that mean less here than they say.
_SENSES = {
    "sentiment": {
        "negative": "negative very-negative somewhat-negative 1 2 anger sadness",
        "neutral": "neutral",
        "positive": "positive very-positive somewhat-positive 4 5 joy love",
        "mixed": "mixed 3",
        "neutral|mixed": "neutral-or-combination",
        "negative|mixed": "sarcasm",
    },
    "hate": {
        "normal": "normal",
        "normal|rude|offensive": "not-hate safe",
        ABUSIVE: "offensive obscene disrespectful",
        "threat": "dangerous",
        "hate": "hate",
    },
    "dialect": {
        "egyptian": "egyptian arz_arab",
        "gulf": "gulf",
        "iraqi": "iraqi acm_arab",
        "levantine": "levantine lebanese palestinian jordanian apc_arab ajp_arab",
        "maghrebi": "maghrebi dialectal",
        "msa": "msa arb_arab",
    },
}
# Where a corpus keeps a task's labels, if not in `label`. None says that it only seems to have any.
_COLUMNS = {
    ("sentiment", "sohateful"): "valence",
    ("hate", "dzdc12"): "abusive",
    ("dialect", "arsarcasm_v2"): "dialect",
    ("dialect", "flores_sib200"): "target_lang",
    ("dialect", "mac"): "variety",
    ("sentiment", "arcovidvac"): None,  # A stance on vaccines.
    ("sentiment", "dzdc12"): None,  # Its "neutral" is an emotion.
    ("sentiment", "atsad_saad"): None,  # Labelled by the emoji that it still holds.
    ("hate", "emotional_tone"): None,  # Its "none" is an emotion.
    ("hate", "brighter"): None,
}
# Columns whose values, other than these, mark the hate among the offence.
_HATE_COLUMNS = {"hate": ["NOT_HS"], "subtype": ["-", "V"], "hate_type": [""]}
_REVIEWS = "reviews|hotels|elsahar|labr|oclar"  # Their "neutral" is a mixed feeling.
# Labels that came from stars or from a post's place, or that were often disputed, count for less.
_TRUST = {
    ("sentiment", "labr_subset"): 0.5,
    ("sentiment", "elecmorocco2016"): 0.7,
    ("sentiment", "myc"): 0.5,
    ("sentiment", "dz_comments"): 0.5,
    ("sentiment", "emotional_tone"): 0.5,
    ("sentiment", "brighter"): 0.5,
    ("hate", "mlma_ar"): 0.5,
    ("hate", "aljazeera_deleted"): 0.5,
    ("hate", "darija_offensive"): 0.7,
    ("hate", "tweeteval_hate_en"): 0.3,
    ("dialect", "arsarcasm_v2"): 0.5,
    ("dialect", "flores_sib200"): 0.5,
    ("dialect", "dialect_extra"): 0.3,
}
_SCARCE = {"lebanese_arabizi": 3.0}  # The only real Arabizi from outside the Maghreb.
_THEIR_WEIGHT = 0.6  # Beside ours, which all follow one guideline.
_REGION_TRUST = 0.3
_TYPICAL_CORPUS = 6000
_LONG_TEXT = 40  # Tokens.
_PRESUMED_ROWS = 12  # What a label's spelling is worth, in posts that we labelled too.


def post_hash(raw: str) -> str:
    """How `labels/posts.tsv` names a post. The text cannot be read from it."""
    return hashlib.blake2b(raw.encode("utf-8", "surrogatepass"), digest_size=6).hexdigest()


def public_rows(corpora: Corpora, our_labels: Path = OUR_LABELS) -> pd.DataFrame:
    """Text, key, seen_as, source and region; and for each task a label, a weight and evidence."""
    ours = pd.read_csv(our_labels, sep="\t", dtype=str, index_col="post")
    rows = pd.concat(
        [_corpus_rows(corpora, name, ours) for name in corpora.tables], ignore_index=True
    )
    for task in TASKS:
        theirs, our = rows.pop(task), rows.pop(f"our {task}")
        trust = rows.source.map({name: _TRUST.get((task, name), 1.0) for name in corpora.tables})
        given = theirs
        if task == "dialect":  # A corpus from one region holds much Standard Arabic too.
            given = theirs.fillna(rows.region + "|msa")
            trust = trust.where(theirs.notna(), _REGION_TRUST)
        rows[task], rows[f"{task} is ours"] = our.fillna(theirs), our.notna()
        weight = _THEIR_WEIGHT * trust * _balanced(rows, given)
        rows[f"{task} weight"] = weight.mask(our.notna(), 1.0).fillna(0)
        rows[f"{task} weight"] *= rows.source.map(_SCARCE).fillna(1.0)
        evidence = _evidence(task, rows.source, given, our)
        rows[[f"{task} {name}" for name in FINE[task]]] = evidence
    return rows


def labels_for(task: str, name: str, rows: pd.DataFrame) -> pd.Series:
    """Each row's published label for the task, in our classes; missing where it has none."""
    column = _COLUMNS.get((task, name), "label")
    # The label of a corpus with a row for each target is not the whole text's.
    if column not in rows or ("target" in rows and task == "sentiment" and "label5" not in rows):
        return pd.Series(None, rows.index, dtype=object)
    given = rows[column].str.lower()
    if name == "mlma_ar":  # Several kinds are joined by "_"; with "normal" among them, it is moot.
        given = given.where(given == "normal", given.mask(~given.str.contains("normal"), "off"))
    if column == "abusive":
        given = given.map({"yes": "offensive", "no": "normal"})
    sense = {word: label for label, words in _SENSES[task].items() for word in words.split()}
    distinct = given.dropna().unique().tolist()
    plain = dict(zip(distinct, meanings(distinct), strict=True))
    label = given.map({word: sense.get(word) or sense.get(plain[word] or "") for word in distinct})
    label = label.astype(object)
    if task == "sentiment" and re.search(_REVIEWS, name):
        label = label.replace("neutral", "mixed")
    if task == "hate":
        for marker in _HATE_COLUMNS.keys() & set(rows):
            label = label.mask(~rows[marker].isin(_HATE_COLUMNS[marker]), "hate")
        if (label == "hate").any():
            label = label.replace(ABUSIVE, "offensive|threat")
    return label


def _corpus_rows(corpora: Corpora, name: str, ours: pd.DataFrame) -> pd.DataFrame:
    table = corpora.tables[name]
    rows = table[["text", "key", "seen_as"]].assign(source=name, region=corpora.region(name))
    letters = ours.reindex(table.raw.map(post_hash)).set_axis(table.index)
    for task in TASKS:
        rows[task] = labels_for(task, name, table)
        rows[f"our {task}"] = letters[task].map(dict(zip(_LETTERS[task], FINE[task], strict=False)))
    if language := corpora.language(name):
        rows["our dialect"] = language
        if language == "foreign":
            rows["sentiment"] = None
    return rows.drop_duplicates("text")


def _balanced(rows: pd.DataFrame, labels: pd.Series) -> pd.Series:
    """Weigh rows so that no large corpus, large class, long or repeated text drowns the others."""
    rows = rows[labels.notna()]
    rarity = rows.groupby([rows.source, labels]).text.transform("size") ** -0.5
    by_source = rarity.groupby(rows.source)
    size = by_source.transform("size").clip(lower=_TYPICAL_CORPUS / 2)
    copies = rows.groupby("key").text.transform("size")
    weight = rarity / by_source.transform("mean") * (_TYPICAL_CORPUS / size) ** 0.5
    return weight * (_LONG_TEXT / (rows.text.str.count(" ") + 1)).clip(upper=1) / copies


def _evidence(task: str, source: pd.Series, given: pd.Series, our: pd.Series) -> np.ndarray:
    """Rows by classes: how likely each row's label is under each class, up to a factor.

    Corpora disagree on what a label means. So its meaning in each is counted from the posts there
    that we labelled too, and that count speaks for the rest of the corpus.
    """
    classes = FINE[task]
    our_class = allowed(our, classes)
    groups = pd.DataFrame(our_class).groupby([source, given])
    counts, sizes = groups.sum(), groups.size().to_numpy()[:, None]
    presumed = allowed(counts.index.get_level_values(1).to_series(), classes) + 0.03
    counts += _PRESUMED_ROWS * presumed / presumed.sum(axis=1, keepdims=True)
    shares = counts.div(counts.sum(axis=1), axis=0)
    if task == "dialect":  # Being in a corpus is itself a sign of the dialect.
        base = our_class[:, : len(VARIETIES)].mean(axis=0) + 1e-3
        likelihood = shares / np.r_[base, base.max(), base.max()]
    else:
        likelihood = shares * sizes / (shares * sizes).groupby(level=0).transform("sum")
    likelihood = likelihood.div(likelihood.max(axis=1), axis=0)
    theirs = likelihood.reindex(pd.MultiIndex.from_arrays([source, given])).fillna(0)
    return np.where(our.notna().to_numpy()[:, None], our_class, theirs).astype(np.float32)
