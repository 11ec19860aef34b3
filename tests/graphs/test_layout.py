"""What keeps the graph's package readable. import-linter checks its layers."""

import ast
from collections import Counter
from pathlib import Path

import kefu_graphs


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_text("utf-8")) for path in Path(kefu_graphs.__file__).parent.rglob("*.py")]
    names = Counter(node.name for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []
