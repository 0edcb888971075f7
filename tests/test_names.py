import ast
from collections import defaultdict
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "arabsent"


def test_no_two_classes_share_a_name():
    """A name means one thing, so that a reader or a search never lands on the wrong class."""
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(f"{path.relative_to(PACKAGE)}:{node.lineno}")
    assert "ArabicClassifier" in homes
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}
