"""Checks on the boosters' JSON documents, whose indices their compiled code takes on trust."""

from typing import Any

import numpy as np

from arabsent.classifiers.stored.base import require

_XGBOOST_NODE_LISTS = (
    "left_children", "right_children", "parents", "split_indices", "split_conditions",
    "split_type", "default_left", "base_weights", "loss_changes", "sum_hessian",
)  # fmt: skip


def check_xgboost(document: dict[str, Any], n_features: int, n_classes: int) -> None:
    """Refuse anything but plain numeric trees over these features and classes."""
    learner = document["learner"]
    sizes, booster = learner["learner_model_param"], learner["gradient_booster"]
    model, outputs = booster["model"], 1 if n_classes == 2 else n_classes
    trees = model["trees"]
    objective = "binary:logistic" if outputs == 1 else "multi:softprob"
    require(
        booster["name"] == "gbtree"
        and learner["objective"]["name"] == objective
        and (int(sizes["num_feature"]), int(sizes["num_target"])) == (n_features, 1)
        and max(int(sizes["num_class"]), 1) == outputs
        and int(model["gbtree_model_param"]["num_trees"]) == len(trees)
        and model["tree_info"] == [*range(outputs)] * (len(trees) // outputs)
        and model["iteration_indptr"] == [*range(0, len(trees) + 1, outputs)]
        and [tree["id"] for tree in trees] == [*range(len(model["tree_info"]))]
        and not any(model.get("cats", {}).values()),
        "the booster does not match its features and classes",
    )
    for tree in trees:
        count = int(tree["tree_param"]["num_nodes"])
        require(
            count > 0
            and all(len(tree[name]) == count for name in _XGBOOST_NODE_LISTS)
            and int(tree["tree_param"]["size_leaf_vector"]) <= 1
            and int(tree["tree_param"]["num_feature"]) == n_features
            and not any(tree["split_type"])
            and not any(value for name, value in tree.items() if name.startswith("categories")),
            "a tree is not a plain numeric one",
        )
        left, right, parents, columns = (np.array(tree[name]) for name in _XGBOOST_NODE_LISTS[:4])
        forks = np.flatnonzero(left != -1)
        require(
            ((columns >= 0) & (columns < n_features)).all()
            and (left[forks] > forks).all()
            and (right[forks] == left[forks] + 1).all()
            and sorted([*left[forks], *right[forks]]) == [*range(1, count)]
            and (right[left == -1] == -1).all()
            and (parents[left[forks]] == forks).all()
            and (parents[right[forks]] == forks).all(),
            "a tree's nodes do not lead onward",
        )


def check_catboost(document: dict[str, Any], n_features: int, n_classes: int) -> None:
    """Refuse anything but symmetric numeric trees over these features and classes."""
    outputs = 1 if n_classes == 2 else n_classes
    features = document["features_info"]["float_features"]
    require(
        set(document) == {"features_info", "model_info", "oblivious_trees", "scale_and_bias"}
        and set(document["features_info"]) == {"float_features"}
        and len(features) == n_features
        and [f["feature_index"] for f in features] == [*range(n_features)]
        and [f["flat_feature_index"] for f in features] == [*range(n_features)]
        and len(document["scale_and_bias"][1]) == outputs,
        "the booster does not match its features and classes",
    )
    borders = sum(len(feature["borders"] or ()) for feature in features)
    for tree in document["oblivious_trees"]:
        splits = tree["splits"] or ()
        require(
            len(tree["leaf_values"]) == outputs << len(splits)
            and len(tree["leaf_weights"]) == 1 << len(splits)
            and all(0 <= split["split_index"] < borders for split in splits),
            "a tree's splits do not match its leaves",
        )
