"""The rules of the layout that import-linter cannot check."""

import ast
from collections import Counter
from pathlib import Path

import exactdice

ROOT = Path(exactdice.__file__).parent
TREES = {path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in ROOT.rglob("*.py")}


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_each_file_and_class_has_a_name_of_its_own():
    assert repeated(path.name for path in TREES if path.name != "__init__.py") == []
    nodes = (node for tree in TREES.values() for node in tree.body)
    assert repeated(node.name for node in nodes if isinstance(node, ast.ClassDef)) == []


def private_members(package):
    """The private names that the classes of a package define, as methods or on `self`."""
    nodes = [x for path, tree in TREES.items() if path.parts[0] == package for x in ast.walk(tree)]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    names = {x.name for own in classes for x in own.body if isinstance(x, ast.FunctionDef)}
    names |= {x.attr for x in nodes if isinstance(x, ast.Attribute) and type(x.ctx) is ast.Store}
    return {name for name in names if name.startswith("_") and not name.endswith("__")}


def test_no_other_package_uses_the_private_members_of_dice():
    # `_held` is the hook by which `functions` sees the faces of a die.
    of_dice = private_members("dice") - {"_held"}
    assert {"_weights", "_all_weights", "_law"} <= of_dice
    for package in {path.parts[0] for path in TREES} - {"dice"}:
        foreign = of_dice - private_members(package)
        uses = [
            f"{path}:{node.lineno} {node.attr}"
            for path, tree in TREES.items()
            if path.parts[0] == package
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and node.attr in foreign
        ]
        assert uses == []
