import numpy as np
import pytest


class Keywords:
    """A sentiment model that knows a few words, so that no test rests on the ready one."""

    classes_ = np.array(["negative", "neutral", "positive"])
    BLAME = ("تخلص", "يرد", "غالي", "وسخ", "سيء", "يعلق", "يتأخر", "فاسد", "late")
    PRAISE = ("ممتاز", "لذيذ", "رائع", "مريح")

    def predict_proba(self, texts):
        blame, praise = (
            np.array([any(word in text for word in words) for text in texts], float)
            for words in (self.BLAME, self.PRAISE)
        )
        shares = np.column_stack([blame, 1 - np.maximum(blame, praise), praise]) + 0.03
        return shares / shares.sum(axis=1, keepdims=True)


@pytest.fixture(scope="session")
def keywords():
    return Keywords()
