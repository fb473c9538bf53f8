"""No command destroys a file. The walk takes its commands from the command line itself."""

import ast
import gzip
import io
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import typer
from helpers import EN, ROOT, rows, sentence, started, wait_for, write

import asc
from asc.commands.app import app
from asc.outputs import Output
from asc.scratch import Scratch

QUERY = "pattern { V -[obj]-> N }"
COMMANDS = dict(runpy.run_path(str(ROOT / "docs/write_commands.py"))["commands"](typer.main.get_command(app)))
# The options that name a file or folder, but no output. The workbench's lexicon is added to, and never replaced.
NOT_OUTPUTS = set(
    "--frames --gold --labels --lexicon --model-dir --pairs --patterns --query-file --seeds --temp-dir --verbs "
    "--vectors --wordnet".split()
)
# For each command and each of its options that writes: the other words that it needs, and the file's ending.
WRITERS = {
    ("adjuncts", "--output"): ([EN.corpus], "csv"),
    ("agreement", "--output"): (["one.csv", "other.csv"], "csv"),
    ("alternations", "--output"): ([EN.corpus], "csv"),
    ("alternations", "--plot"): ([EN.corpus, "nsubj V iobj obj", "nsubj V obj obl+to"], "svg"),
    ("annotate", "--output"): ([EN.corpus], "conllu.gz"),
    ("attest", "--output"): ([EN.corpus, "--patterns", EN.gold], "tsv"),
    ("cluster", "--output"): ([EN.corpus], "parquet"),
    ("cluster", "--plot"): ([EN.corpus, "--relation", "obj", "--headword", "give"], "svg"),
    ("compare", "--output"): ([EN.corpus, EN.corpus], "csv"),
    ("compare", "--plot"): ([EN.corpus, EN.corpus], "svg"),
    ("contrast", "--output"): ([EN.corpus, "give", "send"], "csv"),
    ("contrast", "--plot"): ([EN.corpus, "give", "send"], "svg"),
    ("dependents", "--output"): ([EN.corpus], "json"),
    ("evaluate", "--output"): ([EN.gold, "--gold", EN.gold], "csv"),
    ("evaluate", "--plot"): (["hits.csv", "--labels", "labels.csv"], "png"),
    ("explain", "--output"): ([EN.corpus, "give"], "csv"),
    ("extract", "--output"): ([EN.corpus], "xlsx"),
    ("gold", "--output"): (["marked.conllu", "--labels"], "tsv"),
    ("index", "--output"): ([EN.corpus], "asc"),
    ("info", "--output"): ([EN.corpus], "csv"),
    ("learn", "--output"): ([EN.corpus, "--labels", EN.labels], "toml"),
    ("lexicon add", "--output"): ([EN.corpus, QUERY, "--name", "transitive"], "sqlite"),
    ("lexicon build", "--output"): ([EN.corpus], "sqlite"),
    ("lexicon export", "--output"): (["en.sqlite"], "xml"),
    ("lexicon review", "--output"): (["en.sqlite"], "xlsx"),
    ("ngrams", "--output"): ([EN.corpus], "csv"),
    ("ngrams", "--review"): ([EN.corpus], "xlsx"),
    ("pairs", "--output"): ([EN.corpus], "csv"),
    ("parse", "--output"): (["text.txt", "--lang", "en", "--model-dir", "."], "conllu"),
    ("productivity", "--output"): ([EN.corpus], "csv"),
    ("profile", "--output"): ([EN.corpus, "give"], "csv"),
    ("search", "--output"): ([EN.corpus, QUERY], "csv"),
    ("senses", "--output"): ([EN.corpus, "--verb", "give"], "csv"),
    ("show", "--output"): ([EN.corpus], "conllu"),
    ("similar", "--output"): ([EN.corpus, "give"], "csv"),
    ("types", "--output"): ([EN.corpus], "csv"),
    ("vectors", "--output"): ([EN.corpus], "vec"),
}


class OneWordParser:
    """Stands in for Stanza, whose own tests are in test_parse.py."""

    lang, checksum, split_sentences = "en", "0", True

    def __call__(self, texts):
        return [[sentence(f"{text}//INTJ/0/root")] for text in texts]


@pytest.fixture
def inputs(built, monkeypatch):
    from asc.evaluation.agreement import QUESTIONS

    header = ";".join(["pattern", *QUESTIONS])
    write("one.csv", f"{header}\na;yes;;;;3;;\n")
    write("other.csv", f"{header}\na;no;;;;2;;\n")
    write("hits.csv", "sent_id,N.id\ns1,1\ns2,1\n")
    write("labels.csv", "sent_id,N.id,label\ns1,1,no\ns2,1,yes\n")
    write("marked.conllu", sentence("rely//VERB/0/root on//ADP/3/case luck//NOUN/1/obl:arg"))
    write("text.txt", "Hello\n")
    shutil.copy(built, "en.sqlite")
    monkeypatch.setattr("asc.acquire.parsing.find_parser", lambda *details, **more: OneWordParser())


def test_the_walk_has_every_option_that_names_a_file():
    options = {
        (name.removeprefix("asc "), option.opts[0])
        for name, command in COMMANDS.items()
        for option in command.params
        if option.opts[0].startswith("--") and re.match("FILE|SHEET|TABLE|FOLDER|NAME.asc", option.metavar or "")
    }
    assert {pair for pair in options if pair[1] not in NOT_OUTPUTS} == set(WRITERS)


@pytest.mark.parametrize(("name", "option"), WRITERS)
def test_a_command_replaces_its_own_output_and_nothing_else(cli, inputs, request, name, option):
    if name in ("senses", "types"):
        request.getfixturevalue("model")
    words, ending = WRITERS[name, option]
    command = [*name.split(), *words, option]
    contents = [b"verb,construction\ngive,V obj\n", "käsitsi".encode("cp1252")]
    if ending != "sqlite":
        contents.append(Path("en.sqlite").read_bytes())
    for content in contents:
        precious = write(f"precious.{ending}", content)
        run = cli(*command, precious)
        assert run.status == 1 and "--force" in run.err and precious.read_bytes() == content
    assert cli(*command, precious, "--force").status == 0
    assert precious.is_dir() or precious.read_bytes() != content
    assert cli(*command, precious).status == 0
    if ending not in {"sqlite", "asc"}:
        edited = precious.read_bytes() + b"one more line\n"
        precious.write_bytes(edited if ending != "xlsx" else with_a_note(precious))
        edited = precious.read_bytes()
        assert "--force" in cli(*command, precious).err and precious.read_bytes() == edited
    assert not list(Path().glob(".asc-*"))


def with_a_note(path):
    book = openpyxl.load_workbook(path)
    book.active["A2"].comment = openpyxl.comments.Comment("Ask about this", "editor")
    book.save(path)
    return path.read_bytes()


def test_only_caches_are_written_past_the_guard():
    """`replacing` asks no questions, so a new user of it needs a look. A migration's copy takes a free name."""
    users = {
        path.name
        for path in (ROOT / "asc").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Name) and node.id == "replacing"
    }
    assert users == {"store.py", "storage.py", "parsing.py", "origin.py", "migration.py"}


def test_other_options_replace_an_output_but_another_command_does_not(cli):
    assert cli("extract", EN.corpus, "-o", "a.csv").status == 0
    shutil.move("a.csv", "moved.csv")
    assert cli("extract", EN.corpus, "--verb", "give", "-o", "moved.csv").status == 0
    assert "the output of asc extract" in cli("pairs", EN.corpus, "-o", "moved.csv").err


def test_plain_hits_do_not_replace_a_ranking_and_its_marks(cli):
    write("seeds.csv", "N.lemma\nletter\n")
    assert cli("search", EN.corpus, QUERY, "--seeds", "seeds.csv", "-o", "hits.csv").status == 0
    assert "--force" in cli("search", EN.corpus, QUERY, "-o", "hits.csv").err


@pytest.mark.parametrize("cache", ["new", "/dev/null/unwritable"])
def test_with_no_record_the_same_command_still_runs_twice(cli, monkeypatch, cache):
    cli("extract", EN.corpus, "-o", "a.xlsx")
    monkeypatch.setenv("ASC_CACHE", cache)
    assert "--force" in cli("pairs", EN.corpus, "-o", "a.xlsx").err
    assert cli("extract", EN.corpus, "-o", "a.xlsx").status == 0


def test_force_replaces_no_input_no_folder_and_no_lexicon(cli):
    corpus = write("mine/en.conllu", EN.corpus.read_bytes())
    words = write("words.csv", "give\n")
    assert "also an input" in cli("annotate", corpus, "-o", corpus, "--force").err
    assert "also an input" in cli("search", corpus, "[lemma=$w]", "--list", f"w={words}", "-o", words, "--force").err
    assert "no folder of yours" in cli("index", EN.corpus, "-o", "mine", "--force").err
    assert "two outputs" in cli("ngrams", corpus, "-o", "a.xlsx", "--review", "a.xlsx", "--force").err
    cli("lexicon", "add", EN.corpus, QUERY, "--name", "kept", "-o", "en.sqlite")
    cli("lexicon", "build", EN.corpus, "-o", "en.sqlite", "--force")
    cli("lexicon", "export", "en.sqlite", "-o", "all.tsv")
    assert "kept" in {row["construction"] for row in rows(Path("all.tsv").read_text(encoding="utf-8"))}


def test_a_file_that_is_saved_while_the_job_runs_stays():
    with pytest.raises(asc.AscError, match="left as it is"), Output("a.txt", "test").writing() as draft:
        draft.write_text("result")
        write("a.txt", "mine")
    assert Path("a.txt").read_text() == "mine"


def test_python_shares_the_guard_and_the_record(cli):
    cli("annotate", EN.corpus, "--where", "genre=news", "-o", "a.conllu")
    asc.annotate(EN.corpus, "a.conllu")
    calls = {
        "b.conllu": lambda path, **force: asc.annotate(EN.corpus, path, **force),
        "b.toml": lambda path, **force: asc.learn(EN.corpus, EN.labels, path, **force),
        "b.vec": lambda path, **force: asc.learn_vectors(EN.corpus, path, **force),
        "b.asc": lambda path, **force: asc.index(EN.corpus, path, **force),
        "b.xlsx": lambda path, **force: asc.mine_ngrams(EN.corpus, review=path, **force),
        "b.svg": lambda path, **force: asc.cluster(EN.corpus, "obj", headwords="give", plot=path, **force),
        "b.sqlite": lambda path, **force: asc.Lexicon(path).build(EN.corpus, **force),
        "b.csv": lambda path, **force: asc.Lexicon("b.sqlite").review(path, **force),
        "b.json": lambda path, **force: asc.Lexicon("b.sqlite").export(path, **force),
    }
    for name, call in calls.items():
        with pytest.raises(asc.AscError, match="force=True"):
            call(write(name, "mine"))
        assert Path(name).read_text() == "mine"
        call(name, force=True)


@pytest.mark.parametrize("column", ["label", "count"])
def test_an_applied_sheet_stays_if_it_has_a_change_that_was_not_taken_in(column):
    lexicon = asc.Lexicon("en.sqlite")
    lexicon.build(EN.corpus)
    lexicon.review("sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    cells = dict(zip((cell.value for cell in book.active[1]), book.active[3], strict=True))
    cells["decision"].value = "accept"
    book.save("spent.xlsx")
    cells[column].value = f"{cells[column].value or ''}?"
    book.save("sheet.xlsx")
    lexicon.apply("sheet.xlsx")
    lexicon.review("spent.xlsx")
    with pytest.raises(asc.AscError, match=f"the {column} .* is not applied"):
        lexicon.review("sheet.xlsx")


def test_what_a_killed_run_left_goes_with_the_next_run_and_a_live_runs_files_stay(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    write("asc-clone/README.md", "not ours")
    # A run keeps its copy of a pipe for as long as the pipe is open.
    with started("extract", "-", TMPDIR=str(tmp_path)) as process:
        wait_for(lambda: list(tmp_path.glob("asc-*/stdin")), process)
        theirs = set(tmp_path.glob("asc-*"))
        Scratch().remove()
        assert set(tmp_path.glob("asc-*")) == theirs and len(theirs) > 1
        os.kill(process.pid, signal.SIGKILL)
    Scratch().remove()
    assert [path.name for path in tmp_path.glob("asc-*")] == ["asc-clone"]


def test_a_killed_runs_half_written_output_goes_with_the_next_output(cli):
    code = "import os; from asc.outputs import Output\nwith Output('a.txt', 'test').writing(): os._exit(9)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9 and list(Path().glob(".asc-*"))
    cli("info", EN.corpus, "-o", "info.csv")
    assert not list(Path().glob(".asc-*")) and not Path("a.txt").exists()


def test_an_original_is_not_taken_for_the_copy_that_asc_made_of_it(cli):
    mine = write("mine.conllu", EN.corpus.read_bytes())
    assert cli("show", mine, "-o", "copy.conllu").status == 0
    assert Path("copy.conllu").read_bytes() == mine.read_bytes()
    assert cli("show", "copy.conllu", "-o", mine).status == 0
    assert "--force" in cli("show", "copy.conllu", "en-001", "-o", mine).err
    assert mine.read_bytes() == EN.corpus.read_bytes()


def test_a_copy_of_an_output_is_the_users_own(cli):
    cli("extract", EN.corpus, "-o", "found.csv")
    shutil.copy("found.csv", "gold.csv")
    os.utime("gold.csv", (0, 0))
    assert "--force" in cli("extract", EN.corpus, "--verb", "give", "-o", "gold.csv").err
    assert cli("extract", EN.corpus, "--verb", "give", "-o", "found.csv").status == 0


def test_even_force_spares_the_files_of_an_index_that_is_read(cli):
    cli("index", EN.corpus, "-o", "en.asc")
    assert "also an input" in cli("extract", "en.asc", "-o", "en.asc/asc-index.json", "--force").err


def test_a_corpus_written_into_its_own_folder_is_named(cli):
    write("corpus/a.conllu", EN.corpus.read_bytes())
    assert "part of that corpus" in cli("annotate", "corpus", "-o", "corpus/b.conllu").err


def pipe_in(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


@pytest.mark.parametrize("command", [["show", "-", "a"], ["search", "-", '"owls"']])
@pytest.mark.parametrize(
    ("name", "unpack"), [("b.conllu", bytes), ("b.conllu.gz", bytes), ("b.conllu.gz", gzip.decompress)]
)
def test_a_file_that_was_piped_in_is_an_input(cli, monkeypatch, command, name, unpack):
    text = sentence("owls//NOUN/0/root", "a") + sentence("bats//NOUN/0/root", "b")
    whole = ["show", "-"] if command[0] == "show" else ["search", "-", "[]"]
    for _ in range(2):
        pipe_in(monkeypatch, text.encode())
        assert cli(*whole, "-o", name).status == 0
    before = Path(name).read_bytes()
    pipe_in(monkeypatch, unpack(before))
    assert "also an input" in cli(*command, "-o", name).err
    assert Path(name).read_bytes() == before


def test_no_file_of_an_index_is_replaced_even_by_force(cli):
    path = write("a.conllu", sentence("owls//NOUN/0/root"))
    assert cli("index", path, "-o", "other.asc").status == 0
    for file in [Path("other.asc/asc-index.json"), *Path("other.asc").glob("*/*.parquet")]:
        before = file.read_bytes()
        assert "a part of the index" in cli("info", path, "-o", file, "--force").err
        assert file.read_bytes() == before
    for _ in range(2):
        assert cli("info", path, "-o", "other.asc/info.csv").status == 0
