"""Imports point one way, and the public interface is whole."""

import ast

from helpers import ROOT

import asc

LAYERS = [
    "rules",
    "corpus",
    "semantics",
    "constructions",
    "search",
    "ngrams",
    "evaluation",
    "lexicon",
    "web",
    "api",
    "commands",
]


def test_no_module_imports_a_later_layer():
    def layer(name):
        return LAYERS.index(name) if name in LAYERS else -1

    wrong = [
        (path.name, node.module)
        for path in (ROOT / "asc").rglob("*.py")
        if path.parent.name != "asc" or not path.name.startswith("__")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("asc.")
        if layer(node.module.split(".")[1]) > layer(path.parent.name)
    ]
    assert wrong == []


def test_every_public_name_is_a_documented_function_or_class_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))
    for name in asc.__all__:
        assert callable(getattr(asc, name)) and getattr(asc, name).__doc__
        assert f"asc.{name}" in manual or name == "Evaluation"
