import numpy as np
import pytest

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


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """A page of long names, with three, six and twenty classes."""
    random, results = np.random.default_rng(0), []
    for count in (3, 6, 20):
        labels = np.array([f"customer service {number}" for number in range(count)])
        true, shares = random.choice(labels, 12_000), random.dirichlet([1] * count, 12_000)
        scores = score(true, np.sort(labels)[shares.argmax(axis=1)], shares)
        for name in ("default", "stemmed ngrams + lexicon, oversampled, logistic regression"):
            results.append(Result(f"{count} classes", name, "5 folds", scores, 9, 123.4, 1.2e6))
    path = tmp_path_factory.mktemp("page") / "results.html"
    write_results(results, path)
    return path


def test_nothing_is_cut_or_too_small_at_any_width_or_in_print(crowded, layout_faults):
    assert layout_faults(crowded) == []


def test_in_print_a_heading_stays_with_its_charts_and_no_matrix_overflows(page, crowded):
    page.goto(crowded.as_uri())
    page.emulate_media(media="print")
    assert (
        page.evaluate("getComputedStyle(document.querySelector('details')).breakInside") == "avoid"
    )
    assert page.locator(".scroll:visible").count() == 0
    assert page.locator("#test-3 .mistakes:visible").first.locator("tbody tr").count() == 10
