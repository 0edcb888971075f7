import pytest

from arabsent.classifiers.rules import RuleBasedClassifier


@pytest.fixture(scope="session")
def lexicon():
    return RuleBasedClassifier().get_lexicon()
