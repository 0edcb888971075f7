from itertools import permutations

import numpy as np
import pytest

import arabsent


@pytest.mark.parametrize("clusterer", ["kmeans", "hdbscan"])
def test_bert_is_an_embedder_for_topics(encoder, arabic, clusterer, tmp_path):
    # A keyword needs three texts that are not near copies, so each gets two words of its own.
    tags = ["".join(letters) for letters in permutations("دجطغظثذ", 4)]
    arabic = [f"{text} {tags[2 * n]} {tags[2 * n + 1]}" for n, text in enumerate(arabic)]
    model = arabsent.TopicModel(embedder=arabsent.BertVectorizer(encoder), clusterer=clusterer)
    labels = model.fit_predict([*arabic, ""])
    large = [topic for topic in model.topics_ if topic.size > 10]  # So three share a subject.
    assert len(model.topics_) > 1 and large and all(topic.keywords for topic in large)
    assert labels[-1] == -1 and (labels[:-1] >= 0).all()
    arabsent.save(model, tmp_path / "topics.arabsent")
    restored = arabsent.load(tmp_path / "topics.arabsent")
    np.testing.assert_array_equal(restored.predict(arabic), labels[:-1])
