from ast import literal_eval

import click
import pytest
from click.testing import CliRunner

from arabsent.cli.label_options import label_options
from arabsent.corpus.dataset import read_dataset
from arabsent.corpus.labels import LabelRules
from arabsent.errors import ArabsentError


@pytest.mark.parametrize(
    "rules, labels, expected",
    [
        (LabelRules({"1": "bad", "2": "bad", "5": "good"}, ("3",)), "1 2 3 5", "bad bad good"),
        (LabelRules({"ABUSIVE": "hate"}), "abusive Hate normal", "hate hate normal"),
        (LabelRules({"a": "b", "b": "a"}), "a b b", "b a a"),
        (LabelRules({"3": "neutral"}, ("Neutral",)), "1 3 5", "1 5"),
        (LabelRules({"OBJ": "neutral"}, ("NEUTRAL",)), "OBJ NEUTRAL POS", "neutral POS"),
    ],
)
def test_rules_map_and_drop(rules, labels, expected):
    new, kept = rules.apply(labels.split())
    assert new.tolist() == expected.split()
    assert len(kept) == len(new)


@pytest.mark.parametrize("rules", [LabelRules({"abusve": "hate"}), LabelRules(drop=("abusve",))])
def test_a_rule_that_names_no_label_is_refused(rules):
    with pytest.raises(ArabsentError, match='"abusve", but the labels are "abusive", "hate"'):
        rules.check(["hate", "abusive"])


def parsed(*arguments):
    command = click.command()(label_options(lambda rules: print(rules.mapping)))
    return CliRunner().invoke(command, arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--map", "1,2=bad", "--map", "5=very good"],
        ["--map", "1, 2 = bad, 5 = very good"],
        ["--map", "1،2=bad،5=very good"],
    ],
)
def test_map_is_read_however_it_is_typed(arguments):
    assert literal_eval(parsed(*arguments).stdout) == {"1": "bad", "2": "bad", "5": "very good"}


@pytest.mark.parametrize("rule", ["bad", "=bad", "1=", "1=a=b", "1=a,2", "1=a,1=b", ""])
def test_a_malformed_map_is_a_usage_error(rule):
    result = parsed("--map", rule)
    assert result.exit_code == 2
    assert "--map" in result.stderr


def test_a_file_keeps_its_columns_in_step_with_the_rows_that_remain(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text(
        "text,label,city,Split\nحلو,5,عمان,train\nعادي,3,جدة,train\nسيء,1,بيروت,Test\n", "utf-8"
    )
    rules = LabelRules({"5": "good", "1": "bad"}, ("3",))
    dataset = read_dataset(path, rules=rules, categories=["City"])
    assert (dataset.texts, dataset.labels.tolist()) == (["حلو", "سيء"], ["good", "bad"])
    assert dataset.categories == [["عمان", "بيروت"]]
    assert dataset.test_rows().texts == ["سيء"]

    with pytest.raises(ArabsentError, match="leaves no row"):
        read_dataset(path, rules=LabelRules(drop=("1", "3", "5")))


@pytest.mark.parametrize("parts", [("train", "train"), ("test", "test"), ("test", "50/50")])
def test_a_split_column_counts_only_if_it_parts_training_from_test_rows(tmp_path, parts):
    path = tmp_path / "reviews.csv"
    path.write_text("text,label,split\nحلو,good,{}\nسيء,bad,{}\n".format(*parts), "utf-8")
    assert read_dataset(path).is_test is None
