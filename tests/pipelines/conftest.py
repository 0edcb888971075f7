import numpy as np
import pytest

import arabsent

CUES = {
    "سيء": ["زفت", "سيئة", "مقرف", "بطيء", "😡"],
    "good": ["ممتاز", "رائع", "بتجنن", "7elo", "😍"],
    "None": ["العنوان", "الدوام", "الفرع", "السؤال"],
}
FILLERS = ["الخدمة", "الاكل", "المطعم", "اليوم", "كتير", "في", "والله", "الموظفين", "ktir"]


@pytest.fixture(scope="session")
def reviews():
    """Easy texts of three unequal classes, and their labels."""
    rng = np.random.default_rng(0)
    labels = rng.choice(list(CUES), 120, p=[0.5, 0.35, 0.15]).tolist()
    texts = [" ".join([*rng.choice(FILLERS, 3), *rng.choice(CUES[y], 2)]) for y in labels]
    return texts, labels


@pytest.fixture
def reloaded(tmp_path):
    def save_and_load(model):
        arabsent.save(model, tmp_path / "model.arabsent", allow_training_rows=True)
        return arabsent.load(tmp_path / "model.arabsent")

    return save_and_load
