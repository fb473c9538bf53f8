"""Imports point one way, folders stay small, and the public interface is whole."""

import ast
import tomllib
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import pytest
from helpers import ROOT

import asc

LAYERS = [
    "rules",
    "acquire.treebanks",  # A corpus can be named as a treebank to fetch.
    "acquire.fetching",
    "corpus",
    "acquire",
    "semantics",
    "constructions",
    "entries.fillers",  # Clusters group the same fillers that entries show.
    "slot_types",
    "collocates",
    "entries",
    "comparing",
    "senses",
    "search",
    "ngrams",
    "evaluation",
    "lexicon",
    "web",
    "api",
    "commands",
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "asc").rglob("*.py")
}


def imported_by(module, walk=ast.walk):
    """Return the modules of asc that one imports, at its top or inside a function."""
    tree = ast.parse(MODULES[module].read_text(encoding="utf-8"))
    found = set()
    for node in walk(tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names} & MODULES.keys()
        if isinstance(node, ast.ImportFrom) and node.module in MODULES:
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {member if member in MODULES else node.module for member in members}
    return found


def running_nodes(node):
    """Yield the nodes of a syntax tree, but for those under `if TYPE_CHECKING`."""
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from running_nodes(child)


def layer(module):
    matching = (at for at, name in enumerate(LAYERS) if f"{module}.".startswith(f"asc.{name}."))
    return next(matching, -1)


def test_no_module_imports_a_later_layer():
    inner = MODULES.keys() - {"asc", "asc.__main__"}
    assert [(one, other) for one in inner for other in imported_by(one) if layer(other) > layer(one)] == []


def test_no_files_import_each_other_in_a_circle():
    imports = {module: imported_by(module, running_nodes) for module in MODULES}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as circle:
        pytest.fail(" imports ".join(reversed(circle.args[1])))


def test_no_folder_is_crowded():
    sizes = Counter(path.parent.name for path in MODULES.values() if path.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 17} == {}


def test_every_public_name_is_a_documented_function_or_class_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))
    for name in asc.__all__:
        assert callable(getattr(asc, name)) and getattr(asc, name).__doc__
        assert f"asc.{name}" in manual or name == "Evaluation"


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("asc/**/__init__.py")}
    assert folders <= set(listed)
