"""A choice of pipeline: its names parsed and checked, before anything is imported or read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any, Self

from arabsent.errors import ArabsentError, Setting, check_choice, check_extra
from arabsent.pipelines import names

Names = str | Sequence[str]

# A plus sign may also be part of a path, so it parts features only where it ends no `name:PATH`.
_FEATURE = re.compile(
    rf"(?:vectors|bert):.+?(?=\+(?:{'|'.join(names.FEATURES)})(?:[:+]|$)|$)|[^+]+"
)
_CLASSIFIERS = (
    *names.TEXT_CLASSIFIERS,
    *names.CLASSIFIERS,
    "hard:A+B+...",
    "soft:A+B+...",
    *names.PRESETS,
)
_RIVAL_STEPS = ({"raw", "camel", "camel-lemmas"}, {"light-stem", "root-stem"})


@dataclass(frozen=True)
class PipelineSpec:
    """The arguments of `build_pipeline` that name a pipeline, with their defaults filled in.

    Make one with `PipelineSpec.of`. What does not apply to the classifier is left empty.
    """

    classifier: str
    features: str
    preprocess: tuple[str, ...]
    imbalance: str
    tune: bool
    categories: tuple[str, ...]

    @classmethod
    def of(
        cls,
        classifier: str | None = None,
        features: Names | None = None,
        *,
        preprocess: Names = (),
        imbalance: str | None = None,
        tune: bool = False,
        categories: Names = (),
        strict: bool = True,
    ) -> Self:
        """Check the names. A choice with no effect is refused, or dropped if not `strict`."""
        check_bert(classifier, features)
        features, steps = _checked_features(features or ()), _checked_steps(preprocess)
        categories = (categories,) if isinstance(categories, str) else tuple(categories)
        check_choice("imbalance", imbalance or "none", names.IMBALANCE)
        needs_features = bool(features) or imbalance in ("smote", "smotenc")
        classifier = classifier or ("linear-svm" if needs_features else "default")
        asked = cls(classifier, features, steps, imbalance or "", tune, categories)
        reads_texts = classifier in names.TEXT_CLASSIFIERS or classifier.startswith("bert:")
        spec = asked._for_texts() if reads_texts else asked._for_features()
        if strict and reads_texts and (needs_features or categories != spec.categories):
            raise ArabsentError(
                f"The {classifier} classifier reads texts by itself, so it takes no "
                f"{'features or SMOTE' if needs_features else 'category columns'}. "
                "Choose another, such as linear-svm."
            )
        idle = [step for step in steps if step not in spec.preprocess]
        idle += ["Tuning"] * (tune and not spec.tune)
        idle += ["Treating imbalance"] * bool(imbalance and not spec.imbalance)
        if strict and idle:
            raise ArabsentError(f"{idle[0]} has no effect on {spec.features or classifier}.")
        return spec

    def _for_texts(self) -> Self:
        kind = self.classifier.partition(":")[0]
        usable = {"default": set(names.STEPS) - {"raw"}, "majority": set()}.get(kind, {"arabizi"})
        weighting = "none" if self.imbalance == "none" else "weights"
        return replace(
            self,
            features="",
            preprocess=tuple(step for step in self.preprocess if step in usable),
            imbalance=weighting if kind in ("default", "bert") else "",
            tune=self.tune and kind == "default",
            categories=self.categories if kind == "default" else (),
        )

    def _for_features(self) -> Self:
        for member in self.members:
            check_choice("classifier", member, names.CLASSIFIERS if self.voting else _CLASSIFIERS)
        if self.imbalance == "smotenc" and not self.categories:
            wording = "smotenc needs a column in {setting}; without one, use smote."
            raise ArabsentError(wording, "settings_clash", setting=Setting("categories"))
        features = self.features or "tfidf+chars"
        whole = all(name in names.WHOLE_WORD_FEATURES for name, _ in _split_features(features))
        is_mixed = self.imbalance == "smote" and self.categories
        return replace(
            self,
            features=features,
            preprocess=tuple(step for step in self.preprocess if step == "arabizi" or not whole),
            imbalance="smotenc" if is_mixed else self.imbalance or "weights",
        )

    @property
    def voting(self) -> str:
        """`hard` or `soft` for a vote, and otherwise empty."""
        kind, colon, _ = names.PRESETS.get(self.classifier, self.classifier).partition(":")
        return kind if colon and kind in names.VOTES else ""

    @property
    def members(self) -> list[str]:
        """The classifiers of a vote, or else the one classifier."""
        if not self.voting:
            return [self.classifier]
        members = names.PRESETS.get(self.classifier, self.classifier).partition(":")[2].split("+")
        if len(members) < 2 or len(set(members)) < len(members):
            raise ArabsentError("A vote needs two or more different classifiers: hard:lr+rf+nb.")
        return members

    @property
    def feature_sets(self) -> list[tuple[str, str]]:
        """Each feature set's name, and what followed its colon."""
        return _split_features(self.features)

    @property
    def name(self) -> str:
        """A label that tells this pipeline from every other of a grid."""
        imbalance = {"weights": "", "none": "unweighted"}.get(self.imbalance, self.imbalance)
        parts = ["+".join(self.preprocess), self.features, self.classifier, imbalance]
        return " / ".join(filter(None, [*parts, "tuned" if self.tune else ""]))

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments for `build_pipeline`."""
        return asdict(self)


def grid(
    classifiers: Sequence[str],
    features: Sequence[str] = (),
    preprocess: Sequence[str] = (),
    imbalance: Sequence[str] = (),
    tune: Sequence[bool] = (False,),
    categories: Sequence[str] = (),
) -> list[PipelineSpec]:
    """Every distinct combination of the choices. `presets` stands for all the voting presets."""
    expanded = [
        one for name in classifiers for one in (names.PRESETS if name == "presets" else [name])
    ]
    choices = product(preprocess or [""], features or [""], expanded, imbalance or [""], tune)
    specs = (
        PipelineSpec.of(
            classifier,
            feature_set,
            preprocess=steps,
            imbalance=treatment,
            tune=tuned,
            categories=categories,
            strict=False,
        )
        for steps, feature_set, classifier, treatment, tuned in choices
    )
    return list(dict.fromkeys(specs))


def check_extras(specs: Iterable[PipelineSpec]) -> None:
    """Name the extra that one of these pipelines needs, if it is not installed."""
    for spec in specs:
        for booster in {"xgboost", "catboost"}.intersection(spec.members):
            check_extra(booster, "boost")
        if {"camel", "camel-lemmas"}.intersection(spec.preprocess):
            check_extra("camel_tools", "camel")


def check_bert(*choices: Names | None) -> None:
    """Name the extra that BERT needs if a choice names BERT, before any other complaint."""
    named = [one for c in choices if c for one in ([c] if isinstance(c, str) else c)]
    if any("bert" in dict(_split_features(name)) for name in named):
        from arabsent.neural import check_transformers

        check_transformers()


def _split_features(features: str) -> list[tuple[str, str]]:
    parts = (part.strip().partition(":") for part in _FEATURE.findall(features))
    return list(dict.fromkeys((name, detail) for name, _, detail in parts))


def _checked_features(features: Names) -> str:
    sets = _split_features(features if isinstance(features, str) else "+".join(features))
    for name, detail in sets:
        check_choice("features", name, names.FEATURES)
        details = names.FEATURES[name]
        if detail and details is not None:
            check_choice("features", f"{name}:{detail}", [name, *(f"{name}:{d}" for d in details)])
    return "+".join(f"{name}:{detail}" if detail else name for name, detail in sets)


def _checked_steps(preprocess: Names) -> tuple[str, ...]:
    joined = preprocess if isinstance(preprocess, str) else "+".join(preprocess)
    steps = {step.strip() for step in joined.split("+")} - {"", "none"}
    for step in sorted(steps):
        check_choice("preprocess", step, names.STEPS)
    for rivals in _RIVAL_STEPS:
        if len(steps & rivals) > 1:
            raise ArabsentError(f"Choose only one of {' and '.join(sorted(steps & rivals))}.")
    return tuple(step for step in names.STEPS if step in steps)
