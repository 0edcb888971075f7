import random
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_mutual_info_score as ami

import arabsent
from arabsent.cli import main
from arabsent.errors import ArabsentError
from arabsent.tables import Table, read_table, write_table
from arabsent.topics import TopicModel
from benchmarks.made_up_posts import made_up_posts

POSTS = made_up_posts(400)
TEXTS, SUBJECTS = POSTS.texts("text"), POSTS.texts("subject")
SPAM = "اربح جوائز نقدية فورية سجل رقمك في المسابقة الكبرى وادخل السحب على سيارة فاخرة"


@pytest.fixture(scope="module")
def model():
    return TopicModel().fit(TEXTS)


def test_it_finds_the_subjects_and_their_number(model):
    assert ami(SUBJECTS, model.labels_) > 0.8
    assert 5 <= len(model.topics_) <= 10
    assert [topic.size for topic in model.topics_] == np.bincount(model.labels_).tolist()
    assert np.all(np.diff([topic.size for topic in model.topics_]) <= 0)
    assert -1 < model.coherence_ < 1


def test_a_topic_is_named_by_its_words(model):
    topic = model.topics_[model.predict(["السائق تأخر في التوصيل"])[0]]
    assert "التوصيل" in topic.name
    assert topic.phrases and all(any(p in text for text in TEXTS) for p in topic.phrases)


def test_themes_group_the_topics(model):
    assert 1 < len(model.themes_) < len(model.topics_)
    sizes = np.bincount(model.theme_of(model.labels_)).tolist()
    assert [theme.size for theme in model.themes_] == sizes
    assert len(TopicModel(6, n_themes=2).fit(TEXTS).themes_) == 2


def test_it_is_seeded_and_assigns_a_text_alike_in_any_batch(model):
    assert TopicModel().fit(["", *TEXTS, None]).topics_ == model.topics_
    assert model.predict(TEXTS).tolist() == model.labels_.tolist()
    assert [model.predict([text])[0] for text in TEXTS[:15]] == model.labels_[:15].tolist()


def test_only_a_text_without_content_is_unassigned(model):
    empty = ["", None, float("nan"), "https://example.com", "😍", "12345", "في على من"]
    assert model.predict(empty).tolist() == [-1] * len(empty)
    assert model.predict([]).shape == (0,)
    unseen, seen = model.predict(["فلافل وحمص وتبولة شهية", "الدجاج المشوي لذيذ"])
    assert unseen == seen


@pytest.mark.parametrize(
    "stages",
    [
        {"clusterer": "hdbscan"},
        {"clusterer": "ward", "reducer": None},
        {"clusterer": AgglomerativeClustering(15), "n_topics": 6},
        {"clusterer": KMeans(6, n_init=3), "reducer": PCA(8)},
        {"embedder": TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)), "n_topics": 6},
    ],
)
def test_each_stage_swaps(stages):
    model = TopicModel(**stages).fit(TEXTS)
    assert ami(SUBJECTS, model.labels_) > 0.55
    assert model.labels_.min() == 0
    assert len(model.topics_) == stages.get("n_topics", len(model.topics_))


def test_a_flood_gets_one_topic_and_leaves_the_rest_alone():
    rng, names = random.Random(0), ["سامي", "ليلى", "هدية", "فرصة", "حصري", "مجانا", "رمضان"]
    spam = [f"@user{n} {SPAM} {' '.join(rng.sample(names, 2))} {n}" for n in range(3000)]
    model = TopicModel().fit(TEXTS + spam)
    real, flood = np.split(model.labels_, [len(TEXTS)])
    assert ami(SUBJECTS, real) > 0.8
    assert set(flood) == {len(model.topics_) - 1} and flood[0] not in real
    assert model.topics_[-1].is_flood and model.themes_[-1].is_flood


def test_a_file_joined_to_itself_is_no_flood():
    assert not any(topic.is_flood for topic in TopicModel().fit(TEXTS[:60] * 25).topics_)


def test_topics_follow_subject_rather_than_dialect():
    frames = [
        "شو هيدا {} هلق، بدي {} كمان",
        "ايه ده {} دلوقتي، عايز {} برضه",
        "واش هاد {} دابا، بغيت {} بزاف",
    ]
    subjects = [["الدوري", "المدرب", "الحكم", "الملعب"], ["الدواء", "الطبيب", "المستشفى", "العلاج"]]
    rows = [
        (frame.format(first, second), number)
        for frame in frames
        for number, words in enumerate(subjects)
        for first in words
        for second in words
    ]
    texts, truth = zip(*rows, strict=True)
    assert ami(truth, TopicModel(2).fit_predict(texts)) == 1


def test_arabic_topics_are_named_by_arabic_words_and_latin_ones_by_latin():
    noisy = [f"{text} 2024 iphone{n % 3} promo ٤٥" for n, text in enumerate(TEXTS)]
    keywords = [word for topic in TopicModel().fit(noisy).topics_ for word in topic.keywords]
    assert keywords and all("ء" <= word[0] <= "ي" for word in keywords)
    assert "akel" in TopicModel(1).fit(["el akel ktir tayyeb", "akel bared"]).topics_[0].keywords


@pytest.mark.parametrize("clusterer", ["kmeans", "hdbscan", "ward"])
@pytest.mark.parametrize("texts", [TEXTS[:1], TEXTS[:2], TEXTS[:20], [SPAM] * 50, ["حلو", ""]])
def test_few_distinct_texts_still_get_topics(texts, clusterer):
    for n_topics in ("auto", 30):
        labels = TopicModel(n_topics, clusterer=clusterer).fit_predict(texts)
        assert (labels >= 0).tolist() == list(map(bool, texts))


@pytest.mark.parametrize(
    "bad", [{"n_topics": 0}, {"n_themes": "many"}, {"clusterer": "dbscan"}, {"phrase_metric": ""}]
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ArabsentError, match=next(iter(bad)).removeprefix("phrase_")):
        TopicModel(**bad).fit(TEXTS[:5])


def test_texts_with_no_subject_are_refused():
    with pytest.raises(ArabsentError, match="No text"):
        TopicModel().fit(["", "😍", "123"])


def test_a_saved_model_assigns_alike(model, tmp_path):
    arabsent.save(model, tmp_path / "topics.arabsent")
    loaded = arabsent.load(tmp_path / "topics.arabsent")
    assert loaded.predict(TEXTS).tolist() == model.labels_.tolist()
    assert loaded.topics_ == model.topics_


def test_the_command_lists_topics_and_keeps_every_row(tmp_path):
    source, output = tmp_path / "posts.csv", tmp_path / "topics.csv"
    write_table(Table({"id": ["007", *map(str, range(200))], "text": ["", *TEXTS[:200]]}), source)
    result = CliRunner().invoke(main, ["topics", str(source), "--topics", "4", "-o", str(output)])
    assert result.exit_code == 0, result.output
    assert result.stdout.count("  Topic ") == 4 and "without a topic: 1." in result.stdout
    table = read_table(output)
    assert table.names == ["id", "text", "topic", "topic_name", "theme", "theme_name"]
    assert [table.texts(name)[0] for name in table.names] == ["007", "", "", "", "", ""]
    assert set(table.texts("topic")[1:]) == set("0123")


def test_rows_on_standard_output_are_not_mixed_with_the_summary():
    result = CliRunner().invoke(main, ["topics", "-", "-o", "-"], input="\n".join(TEXTS[:30]))
    assert len(result.stdout.splitlines()) == 31
    assert "Theme 0" in result.stderr


def test_the_command_says_why_a_topic_has_no_keywords():
    few = Path(__file__).parents[2] / "examples/comments.csv"
    result = CliRunner().invoke(main, ["topics", str(few)])
    assert "no word recurs" in result.stdout and ": \n" not in result.stdout
