"""A program that follows the docs of release 0.1.0 keeps working."""

import dataclasses
import inspect
import json
import math
import pkgutil
import re
from importlib import import_module

import pytest

from docs.make_reference import commands
from tests.released import docs_examples
from tests.released.probes import assert_same

PINNED = json.loads(docs_examples.PINNED.read_text("utf-8"))
# Their results must outlive the released models and word lists, on which other pages' rest.
LASTING_PAGES = ("benchmarking", "files", "python")
# These train a default classifier, which now learns better. So their figures and their order of
# words move, but none of their labels.
RETRAINED_PAGES = ("pipelines", "training")
# Their examples must still run, but the changelog says why they now answer otherwise.
IMPROVED_PAGES = ("aspects", "reports", "topics")

# What the guides name in prose, or in examples that need a download, with the keywords shown.
NAMED = {
    "classifiers.bayes.NaiveBayes": "alpha",
    "classifiers.boosting.CatBoost": "max_depth learning_rate",
    "classifiers.boosting.XGBoost": "max_depth learning_rate",
    "classifiers.kernel_svm.KernelSVM": "C",
    "classifiers.margins.Calibrated": "",
    "classifiers.resampling.Oversampled": "estimator",
    "classifiers.tuning.Tuned": "",
    "classifiers.voting.Vote": "",
    "classifiers.wrappers.Balanced": "",
    "corpus.loading.load_corpus": "",
    "corpus.sampling.at_random": "",
    "corpus.sampling.by_lexicon": "",
    "corpus.sampling.by_uncertainty": "",
    "corpus.splits.kfold": "",
    "features.categories.TextAndCategories": "",
    "features.scaling.VectorScaler": "",
    "features.selection.StrongestColumns": "k",
    "jobs.agreement.compare_raters": "",
    "jobs.aspects.write_aspects": "",
    "jobs.distilling.distill": "",
    "jobs.localizing.localize": "",
    "jobs.scoring_shards.score_files": "format scheduler",
    "jobs.translating.score_translator": "",
    "jobs.translating.train_translator": "",
    "jobs.transliterating.transliterate_file": "",
    "tables.Reading": "text_column label_column date_column sheet format encoding delimiter "
    "header_row quotes",
    "tables.Table": "",
    "text.normalizing.has_text": "",
    "web.server.create_app": "models language hosts",
    "BertClassifier.from_pretrained": "",
}
# What those examples read from a function's result.
RESULTS = {
    "corpus.loading.load_corpus": "training_rows test_rows texts labels",
    "jobs.distilling.distill": "student",
    "Translator.evaluate": "chrf",
    "Translator.fine_tune": "scores translator",
}


def find(name):
    if name.startswith("web.server"):
        pytest.importorskip("starlette")
    return pkgutil.resolve_name(f"arabsent.{name}")


def words_and_numbers(result):
    if isinstance(result, dict):
        return {name: words_and_numbers(column) for name, column in result.items()}
    parts = re.findall(r"(\d+\.\d+)|(\S)", result or "")
    return [float(number) if number else character for number, character in parts]


@pytest.mark.parametrize("page", PINNED["pages"])
def test_the_examples_give_the_same_results(page, monkeypatch):
    # Comparisons have gained a column of p-values. All else that they print is as it was.
    benchmark = import_module("arabsent.jobs.benchmark")
    monkeypatch.setattr(benchmark, "with_paired_tests", lambda results, seed: results)
    python, shell = (PINNED["pages"][page][kind] for kind in ("python", "commands"))
    with docs_examples.in_a_clone():
        results = list(docs_examples.run_python(code for code, _ in python))
    with docs_examples.in_a_clone():
        results += [docs_examples.run_command(line) for line, _ in shell]
    if page not in IMPROVED_PAGES and (
        page in LASTING_PAGES
        or PINNED["shipped"].items() <= docs_examples.shipped_digests().items()
    ):
        for (code, expected), result in zip(python + shell, results, strict=True):
            if page in RETRAINED_PAGES and re.search("top_words|explain", code):
                continue
            tolerance = math.inf if page in RETRAINED_PAGES else 1e-4
            assert_same(words_and_numbers(result), words_and_numbers(expected), code, tolerance)


@pytest.mark.parametrize("shown", PINNED["signatures"], ids=lambda shown: shown.split("(")[0])
def test_the_reference_still_holds(shown):
    name, _, arguments = shown.partition("(")
    item = find(name)
    if not arguments:
        return
    then = inspect.signature(
        eval(f"lambda {arguments[:-1]}: 0", {"Reading": find("tables.Reading")})
    )
    now = [p for p in inspect.signature(item).parameters.values() if p.name != "self"]
    for place, old in enumerate(then.parameters.values()):
        (new,) = [parameter for parameter in now if parameter.name == old.name]
        assert old.default is old.empty or new.default == old.default, old.name
        assert old.kind is old.KEYWORD_ONLY or (now[place], new.kind) == (new, old.kind), old.name
    assert all(p.name in then.parameters or p.default is not p.empty for p in now)


@pytest.mark.parametrize("name", NAMED)
def test_what_the_guides_name_is_there(name):
    assert set(NAMED[name].split()) <= set(inspect.signature(find(name)).parameters)


@pytest.mark.parametrize("name", RESULTS)
def test_results_have_the_attributes_shown(name):
    result = inspect.signature(find(name), eval_str=True).return_annotation
    fields = dataclasses.fields(result) if dataclasses.is_dataclass(result) else ()
    assert set(RESULTS[name].split()) <= {*dir(result), *(field.name for field in fields)}


def test_fitted_models_have_the_attributes_shown(example_rows):
    texts, labels = example_rows
    topics = find("TopicModel")().fit(texts)
    assert len(topics.labels_) == len(topics.similarities_) == len(texts)
    for subject in topics.topics_ + topics.themes_:
        assert type(subject).__name__ == "Subject"
        shown = "number theme name size keywords phrases coherence is_flood"
        assert all(hasattr(subject, name) for name in shown.split())
    assert len(find("NgramVectorizer")(max_features=5).fit(texts).idf_) == 5
    assert len(find("corpus.splits.kfold")(texts, labels)) == 5


def test_a_fitted_bert_has_the_attributes_shown(example_rows, tmp_path):
    pytest.importorskip("transformers")
    from benchmarks.small_models import tiny_encoder

    encoder = tiny_encoder(tmp_path, example_rows[0])
    model = find("BertClassifier")(encoder, epochs=1).fit(*example_rows)
    assert {"step", "macro_f1", "loss"} <= model.history_[0].keys()
    assert model.best_step_ == model.history_[0]["step"]
    assert model.network_ and find("BertVectorizer")(encoder).fit([]).network_


def test_every_command_keeps_its_options():
    contexts = dict(commands())
    for name, options in PINNED["options"].items():
        parameters = contexts[name].command.get_params(contexts[name])
        known = {flag for option in parameters for flag in option.opts + option.secondary_opts}
        assert set(options.split()) <= known, name
