import numpy as np
import pytest

import arabsent


@pytest.mark.parametrize("clusterer", ["kmeans", "hdbscan"])
def test_bert_is_an_embedder_for_topics(encoder, arabic, clusterer, tmp_path):
    model = arabsent.TopicModel(embedder=arabsent.BertVectorizer(encoder), clusterer=clusterer)
    labels = model.fit_predict([*arabic, ""])
    assert len(model.topics_) > 1 and all(topic.keywords for topic in model.topics_)
    assert labels[-1] == -1 and (labels[:-1] >= 0).all()
    arabsent.save(model, tmp_path / "topics.arabsent")
    restored = arabsent.load(tmp_path / "topics.arabsent")
    np.testing.assert_array_equal(restored.predict(arabic), labels[:-1])
