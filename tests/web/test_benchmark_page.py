import numpy as np

from arabsent.metrics.scores import score
from arabsent.validation.results import Result
from arabsent.web.benchmark import write_results

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_page_draws_curves_and_matrices_and_keeps_labels_as_text(page, tmp_path):
    labels = np.array([MARKUP, "إيجابي"])
    true, predicted = labels[[0, 0, 0, 1]], labels[[0, 0, 1, 1]]
    probabilities = [[0.9, 0.1], [0.8, 0.2], [0.4, 0.6], [0.3, 0.7]]
    results = [
        Result(MARKUP, "broken", "5 folds", error=MARKUP),
        Result(MARKUP, "hard", "5 folds", score(true, labels[[0] * 4]), texts_per_second=5),
        Result(MARKUP, "soft", "5 folds", score(true, predicted, probabilities), 9, 0.1, 1234),
        Result("other", "broken", "5 folds", error="No memory."),
    ]
    write_results(results, tmp_path / "results.HTML")
    page.goto((tmp_path / "results.HTML").as_uri())

    assert page.locator(".summary tbody th").all_inner_texts() == ["soft", "hard"]
    assert page.locator(".roc polyline").count() == 2
    assert page.locator(".confusion").first.locator("td").all_inner_texts() == ["2", "1", "0", "1"]
    assert page.locator(".notes li").first.inner_text() == f"broken failed: {MARKUP}"
    assert page.locator("img").count() == 0

    page.set_viewport_size({"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
