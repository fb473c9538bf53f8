"""The manual's examples run, and its links lead somewhere."""

import inspect
import re
import runpy
import shlex
import shutil

import pytest
import typer
from helpers import ROOT, write

import asc
from asc.commands.app import app
from asc.rules import load_rules

REFERENCE = runpy.run_path(str(ROOT / "docs/write_commands.py"))
PAGES = [ROOT / "README.md", ROOT / "gold/README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run_and_links_resolve(page, cli, request):
    """Blocks marked sh, python and toml are run, and one with a title is saved under it.

    What needs a download or a server is marked console.
    """
    if page.name == "senses.md":
        request.getfixturevalue("model")
    text = page.read_text(encoding="utf-8")
    shutil.copytree(ROOT / "gold", "gold")
    for language, name, code in re.findall(r'```(\w+)(?: title="(.*?)")?\n(.*?)```', text, re.DOTALL):
        if name:
            write(name, code)
        if language == "python":
            exec(code, {})
        elif language == "toml":
            load_rules(write("example.toml", code))
        elif language == "sh":
            for line in re.findall(r"^asc (.*)", code.replace("\\\n", ""), re.MULTILINE):
                run = cli(*shlex.split(line, comments=True))
                assert run.status == 0, (line, run.err)
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists()


def test_every_command_has_help_and_a_place_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "commands.md")
    for name, command in REFERENCE["commands"](typer.main.get_command(app)):
        assert command.help and name in manual


def test_the_command_reference_is_what_the_code_says():
    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == REFERENCE["page"]()


def test_each_option_is_a_keyword_of_the_python_twin():
    twins = {
        "search": "find_hits",
        "ngrams": "mine_ngrams",
        "vectors": "learn_vectors",
        "show": "sentences",
        "senses": "find_senses",
        "evaluate": "evaluate evaluate_seeds",
    }
    # These choose how a result is shown or typed.
    own = {"output", "count", "format", "draw", "misses", "query_file", "force"}
    for name, command in REFERENCE["commands"](typer.main.get_command(app)):
        if (word := name.split()[-1]) not in {"demo", "rules"}:
            home = asc.Lexicon if "lexicon" in name else asc
            functions = [
                asc.Corpus,
                asc.Lexicon if "lexicon" in name else asc.Corpus,
                *(getattr(home, twin) for twin in twins.get(word, word).split()),
            ]
            keywords = {keyword for function in functions for keyword in inspect.signature(function).parameters}
            for option in (one.opts[0][2:].replace("-", "_") for one in command.params if one.opts[0][:2] == "--"):
                assert {option, f"{option}s", f"{option[:-1]}ies"} & (keywords | own), (name, option)
