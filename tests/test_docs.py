"""The manual's examples run and print what it shows, and its links lead somewhere."""

import csv
import html
import inspect
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import typer
from helpers import ROOT, write

import asc
from asc.commands.app import JOBS, app
from asc.rules import load_rules

REFERENCE = runpy.run_path(str(ROOT / "docs/write_commands.py"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "gold/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'```(\w+)(?: title="(.*?)")?\n(.*?)```', re.DOTALL)
NEEDS_MODEL = "<!-- From here on, the examples need the model. -->"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def lines_of(text):
    """Return the lines that have words, with single spaces."""
    return [" ".join(line.split()) for line in text.splitlines() if re.search(r"\w|\.\.\.", line)]


def is_shown(shown, printed):
    """Whether a page has the printed lines. A line of three dots stands for any that it leaves out."""
    lines = ("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines_of(shown))
    return re.fullmatch("".join(lines), "".join(line + "\n" for line in lines_of(printed))) is not None


def as_read(name, shown):
    """Return a file's text: of a web page as a reader sees it, and of a table the columns that are shown."""
    text = Path(name).read_text(encoding="utf-8")
    if name.endswith(".html"):
        return html.unescape(re.sub("<[^>]*>", "", text))
    if name.endswith(".csv"):
        header = shown.splitlines()[0]
        rows = csv.DictReader(text.splitlines())
        return "\n".join([header, *(" ".join(row[column] for column in header.split()) for row in rows)])
    return text


def run_examples(text, cli):
    """Run the blocks marked sh, python and toml, and save those with a title under it.

    A block marked text is what the command before it prints on a terminal, or with a title a part of that file. What
    needs a download or a server is marked console.
    """
    printed = ""
    for language, name, code in BLOCK.findall(text):
        assert language in {"sh", "python", "toml", "csv", "text", "console"}
        if language == "text" and name:
            assert is_shown(f"...\n{code}...", as_read(name, code)), as_read(name, code)
        elif language == "text":
            assert is_shown(code, printed), printed
        elif name:
            write(name, code)
        if language == "python":
            exec(code, {})
        elif language == "toml":
            load_rules(write("example.toml", code))
        elif language == "sh":
            for line in re.findall(r"^asc (.*)", code.replace("\\\n", ""), re.MULTILINE):
                run = cli(*shlex.split(line, comments=True))
                assert run.status == 0, (line, run.err)
                printed = run.out


@each_page
def test_examples_run_and_print_what_is_shown(page, cli, request, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TTY_COMPATIBLE", "0")  # No colours.
    monkeypatch.setenv("COLUMNS", "110")
    shutil.copytree(ROOT / "gold", "gold")
    plain, _, with_model = page.read_text(encoding="utf-8").partition(NEEDS_MODEL)
    run_examples(plain, cli)
    if with_model:
        request.getfixturevalue("model")
        run_examples(with_model, cli)


@pytest.mark.parametrize("shown", ["give 20", "give 21\nput 25", "put 25\n...", "...\nput 2"])
def test_output_that_differs_or_is_cut_without_dots_is_noticed(shown):
    assert is_shown("give   20\n...", "give 20\nput 25")
    assert not is_shown(shown, "give 20\nput 25")


def anchors(page):
    headings = re.findall("^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_files_and_headings(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), (name, anchor)


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name})" not in readme] == []


def test_help_lists_each_command_once_under_its_job(cli):
    listed = [name for names in JOBS.values() for name in names.split()]
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
    shown = cli("--help").out
    assert re.findall(r"^(\w.*):$", shown, re.MULTILINE) == ["Options", *JOBS]
    assert re.findall(r"^  (\w+)  +\w", shown, re.MULTILINE) == listed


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
