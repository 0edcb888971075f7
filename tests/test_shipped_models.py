import csv
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import arabsent
from arabsent.archive import SHIPPED_MODELS, data_folder
from arabsent.asking import LoadedModel
from arabsent.model.knowledge import read_knowledge

ROOT = Path(__file__).parent.parent
model = cache(arabsent.load)


def sentences(name):
    with (ROOT / f"benchmarks/data/{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_classes():
    assert [" ".join(model(name).classes_) for name in SHIPPED_MODELS] == [
        "negative neutral positive",
        "hate normal offensive",
        "egyptian gulf iraqi levantine maghrebi msa other",
    ]


@pytest.mark.parametrize(
    ("name", "label", "texts"),
    [
        ("sentiment", "positive", ["الخدمة بتجنن", "ktir 7elo el akel", "merci", "👍🏽"]),
        ("sentiment", "negative", ["الخدمة ليست جيدة", "الاكل مش طيب", "ما عجبني", "so bad"]),
        ("sentiment", "neutral", ["متى يفتح الفرع يوم السبت؟"]),
        ("hate", "offensive", ["غ ب ي", "يا ح.م.ا.ر", "ya 7mar"]),
        ("sentiment", "positive", ["ممممتاز", "ما في أطيب من هيك", "كان سيء بس صار ممتاز"]),
        ("sentiment", "negative", ["كان ممتاز بس صار سيء", "دفعت وما وصلني شي"]),
        ("sentiment", "negative", ["the food was not good", "le service est vraiment nul"]),
        ("hate", "offensive", ["رح اقتلك", "شكرا كتير يا حمار الله يعطيك العافية", "ya k@lb"]),
        ("hate", "normal", ["الحر ذبحني اليوم", "اطعمت الكلب بالحديقة"]),
        ("dialect", "other", ["See you on Monday", "merci pour votre aide"]),
        ("hate", "normal", ["جيراننا مسيحيين", "الطلب وصل بارد والتطبيق بطيء"]),
        ("hate", "hate", ["لازم نطرد كل اللاجئين ونخلص منهم"]),
        ("dialect", "levantine", ["شو بدك تعمل هلق", "shu badak ta3mol halla2"]),
        ("dialect", "egyptian", ["انت عايز ايه دلوقتي"]),
        ("dialect", "gulf", ["وش تبغى الحين"]),
        ("dialect", "iraqi", ["هسه ماكو شي كلش"]),
        ("dialect", "maghrebi", ["واش كاين شي حاجة دابا"]),
        ("dialect", "msa", ["سوف يعقد الاجتماع في الأسبوع المقبل"]),
    ],
)
def test_plain_sentences(name, label, texts):
    assert model(name).predict(texts).tolist() == [label] * len(texts)


def test_negators_survive_stop_word_removal():
    texts = arabsent.StopWordRemover().transform(["الخدمة ليست جيدة", "الاكل مش طيب", "ما عجبني"])
    assert set(model("sentiment").predict(texts)) == {"negative"}


def test_the_hate_model_is_fair():
    rows = sentences("fairness")
    flagged = model("hate").predict([row["text"] for row in rows]) != "normal"
    is_hate = np.array([row["label"] == "hate" for row in rows])
    assert flagged[~is_hate].mean() <= 0.1
    assert flagged[is_hate].mean() >= 0.6


def test_other_languages_are_not_judged():
    rows = sentences("foreign")
    texts = [row["text"] for row in rows]
    is_western = np.array([row["language"] in ("english", "french") for row in rows])
    assert np.mean(model("dialect").predict(texts) == "other") >= 0.9
    judged = LoadedModel("hate").ask(texts).judged
    assert judged[is_western].mean() >= 0.9 and judged[~is_western].mean() <= 0.1


def test_a_text_that_cannot_be_judged_rests_in_python_and_is_counted_in_a_file(tmp_path):
    texts = ["", None, "https://example.com", "你好，世界", "barangnya bagus tapi pengiriman lama"]
    for name, label in zip(SHIPPED_MODELS, ["neutral", "normal", "other"], strict=True):
        assert model(name).predict(texts).tolist() == [label] * len(texts)
    (tmp_path / "in.csv").write_text("\n".join(["text", "ممتاز", *texts[2:]]), "utf-8")
    summary = arabsent.score_file(tmp_path / "in.csv", tmp_path / "out.csv", SHIPPED_MODELS)
    assert (summary.rows, summary.without_text, summary.in_other_language) == (4, 1, 2)
    assert "Scored 1 of 4 rows" in str(summary) and "in another language: 2" in str(summary)
    scored = arabsent.read_table(tmp_path / "out.csv")
    assert scored.texts("sentiment") == ["positive", "", "", ""]
    assert scored.texts("dialect")[1:] == ["", "other", "other"]


@pytest.mark.parametrize(
    ("name", "text", "deciding"),
    [
        ("hate", "صباح الخير يا ح.مار شكرا على الرد", "ح.مار"),
        ("hate", "بكرا الصبح رح اقتلك", "اقتلك"),
        ("sentiment", "طلبت الجهاز يوم السبت وطلع ممتاز", "ممتاز"),
    ],
)
def test_an_explanation_names_the_deciding_word(name, text, deciding):
    assert model(name).explain([text], top=1)[0][0][0] == deciding


def test_vocabularies_hold_no_handles_or_phone_numbers():
    knowledge = read_knowledge()
    words = knowledge.scored_words + knowledge.vectors.words
    words += [word for name in SHIPPED_MODELS for word in model(name).words_]
    assert not [word for word in words if re.search(r"@\w|_|\d{7}", word)]


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_each_has_a_card(name):
    assert "| Corpus |" in (data_folder("pretrained") / f"{name}.md").read_text("utf-8")


def test_scoring_needs_no_home_folder_and_no_heavy_library(tmp_path):
    script = (
        "import sys, arabsent; print(*arabsent.load('sentiment').predict(['ktir 7elo']), "
        "*{'torch', 'gensim', 'nltk'} & set(sys.modules))"
    )
    environment = os.environ | {"HOME": str(tmp_path / "absent")}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment)
    assert output.split() == [b"positive"]
