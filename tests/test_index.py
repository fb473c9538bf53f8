"""An index gives what its sources give, and is whole or absent."""

import gzip
import json
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import polars as pl
import pytest
from helpers import ASC, DATA, EN, ET, ROOT, rows, saved, sentence, started, wait_for, write
from hypothesis import given
from hypothesis import strategies as st
from test_reader import CLEAN, FAULTS, GOOD, SAME

import asc
from asc.corpus.index.building import build_index
from asc.corpus.showing import corpus_text

FAULTY = CLEAN + "".join(text for text, _ in FAULTS.values())


def text_of(corpus, **options):
    return b"".join(corpus_text(asc.Corpus(corpus, **options)))


def indexed(source, output="a.asc", **options):
    asc.index(asc.Corpus(source, **options), output)
    return Path(output)


def stored(source, output="a.asc", **options):
    """Return an index of the text alone, without the clause table that takes most of the time."""
    build_index(asc.Corpus(source, **options), Path(output))
    return Path(output)


@pytest.mark.parametrize("path", [EN.corpus, *sorted(DATA.glob("treebanks/*"))], ids=lambda path: path.name)
def test_a_treebank_comes_back_byte_for_byte(path):
    original = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    assert text_of(stored(path, shard_bytes=4 << 20)) == original


@pytest.mark.parametrize(
    "form", [form for form in SAME if not form.startswith(("no last", "marks where", "marks before"))]
)
def test_so_does_a_file_in_any_form(form):
    assert text_of(stored(write("a.conllu", SAME[form]), shard_bytes=30_000)) == SAME[form].encode()


@given(
    st.lists(
        st.tuples(
            st.integers(20, 300),
            st.integers(0, 3),
            st.sampled_from(["", "\t", "\n", "#", "\r", "0", "+", "=", "_", " "]),
        ),
        max_size=5,
    )
)
def test_and_so_does_damaged_text(edits):
    text = GOOD * 3
    for at, length, insert in edits:
        text = text[:at] + insert + text[at + length :]
    with saved(text + GOOD) as path:
        assert text_of(stored(path, path.with_suffix(".asc"), shard_bytes=100)) == (text + GOOD).encode()


COMMANDS = [
    ["extract"],
    ["extract", "--method", "bigram"],
    ["extract", "--where", "genre=news,fiction", "--min-clauses", "3"],
    ["pairs"],
    ["adjuncts"],
    ["info"],
    ["info", "--faults"],
    ["annotate"],
    ["extract", "--strict"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_commands_give_the_same_results_and_notes_without_the_sources_and_from_the_cache(cli, command):
    source = write("et_mine.conllu", FAULTY)
    expected, index = cli(*command, source), indexed(source, shard_bytes=9000)
    source.unlink()
    assert cli(*command, index) == expected
    assert cli(*command, index) == expected


@pytest.mark.parametrize(
    "command", [*COMMANDS[:2], *COMMANDS[3:8], ["show"], ["learn", "--labels", ET.labels]], ids=lambda words: words[0]
)
def test_shards_with_no_words_or_no_verbs_make_no_difference(cli, command):
    first, _, rest = CLEAN.partition("\n\n")
    source = write("et_mine.conllu", f"{first}\n\n# {'x' * 9000}\n\n{sentence('Jah//INTJ/0/root') * 500}{rest}")
    expected = cli(*command, source, "--where", "genre=fiction")
    assert (
        expected.status == 0
        and cli(*command, indexed(source, shard_bytes=6000), "--where", "genre=fiction") == expected
    )
    assert cli(*command, "a.asc") == cli(*command, source)


def test_the_cache_is_keyed_on_rules_and_subcorpus_and_survives_damage(monkeypatch):
    index, rules = indexed(ET.corpus), write("my.toml", 'extends = "et"')
    first = asc.extract(index, rules=rules)
    write("my.toml", 'extends = "et"\n[arguments]\nvariants = []')
    assert not asc.extract(index, rules=rules).equals(first)
    assert not asc.extract(asc.Corpus(index, where="genre=news")).equals(first)
    with monkeypatch.context() as patch:
        patch.delattr(asc.Corpus, "map")
        assert asc.extract(index).equals(first)
    for path in index.glob("*/cache/*"):
        path.write_bytes(path.read_bytes()[:-9] + b"different")
    assert asc.extract(index).equals(first)


def test_indexes_and_files_can_be_mixed():
    mixed = asc.Corpus([indexed(ET.corpus), indexed(ET.corpus, "b.asc"), ET.corpus])
    assert mixed.rules.name == "et" and len(mixed.file_names) == 3
    assert (
        asc.dependents(mixed, verbs="viima")["count"] == 3 * asc.dependents(ET.corpus, verbs="viima")["count"]
    ).all()


def test_an_index_of_a_subcorpus_is_that_subcorpus_and_holds_no_other_sentence():
    secret = sentence("Confidential//NOUN/0/root", "s")
    source = write(
        "a.conllu",
        f"# newdoc id = d\n# genre = news\n{secret.replace('= s', '= s' + chr(10) + '# public = no')}"
        + ("# public = yes\n" + GOOD) * 3,
    )
    index = indexed(source, where="public=yes", shard_bytes=1)
    assert (
        text_of(index)
        == text_of(source, where="public=yes")
        == f"# doc_id = d\n# genre = news\n# public = yes\n{GOOD}".encode() * 3
    )

    assert not any("Confidential" in str(pl.read_parquet(path).rows()) for path in index.glob("*/*.parquet"))


def test_where_needs_values_that_exist(cli):
    def words(*limits):
        run = cli("info", EN.corpus, *(word for limit in limits for word in ("--where", limit)))
        return run.err if run.status else int({row["property"]: row["value"] for row in rows(run.out)}["words"])

    assert words("genre=news") + words(" genre = fiction, conversation") == words() == words("file=en_sample.conllu")
    assert "Did you mean: fiction" in words("genre=news,fictoin")
    assert "keys are: doc_id, file, genre" in words("gnre=news")
    assert "all the conditions of --where" in words("genre=news", "genre=fiction")
    assert "KEY=VALUE" in words("news")


def test_show_prints_and_draws_sentences_by_id(cli):
    other = GOOD.replace("koti", "auto")
    index = indexed(write("a.conllu", GOOD + other + GOOD.replace("# sent_id = good\n", "")))
    assert cli("show", index, "good@a.conllu:6").out == other
    assert cli("show", index, "good").out == GOOD + other
    assert "╰─╼ koti NOUN obj" in cli("show", index, "a.conllu:11", "--draw").out
    assert "no sentence with the id 'bad'" in cli("show", index, "good", "bad").err
    assert [tree[2]["form"] for tree in asc.sentences(index)] == ["koti", "auto", "koti"]


def newer(index):
    manifest = index / "asc-index.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 2}))


def flipped(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "format version 2": newer,
    "asc-index.json is missing": lambda index: (index / "asc-index.json").unlink(),
    "asc-index.json cannot be read": lambda index: write(index / "asc-index.json", "{"),
    "asc-index.json has been changed": lambda index: write(
        index / "asc-index.json", (index / "asc-index.json").read_text().replace('"first_line": 1', '"first_line": 2')
    ),
    "lines.parquet is missing": lambda index: next(index.glob("*/*.lines.parquet")).unlink(),
    "words.parquet has the wrong size": lambda index: write(next(index.glob("*/*.words.parquet")), "x"),
    "words.parquet has been changed": lambda index: flipped(next(index.glob("*/*.words.parquet"))),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_or_newer_index_is_refused_by_name_and_can_be_rebuilt(cli, message):
    index = indexed(ET.corpus)
    shutil.rmtree(next(Path(index).glob("*/cache")))  # It would answer without reading any shard.
    DAMAGE[message](index)
    run = cli("extract", index)
    assert run.status == 1 and "a.asc" in run.err and message in run.err
    assert text_of(indexed(ET.corpus)) == ET.corpus.read_bytes() and len(list(index.glob("data-*"))) == 1


def test_an_index_of_format_version_1_opens_whole():
    index = shutil.copytree(ROOT / "tests/data/version-1.asc", Path("old.asc"))  # An opened index gets a cache.
    assert text_of(index) == (ROOT / "tests/data/version-1.conllu").read_bytes()


def test_only_an_index_is_ever_replaced(cli):
    kept = write("notes/mine.txt", "mine")
    assert "not an index" in cli("index", ET.corpus, "-o", "notes").err
    assert "not an index" in cli("index", ET.corpus, "-o", kept).err
    assert "also an input" in cli("index", indexed(ET.corpus), "-o", "a.asc").err
    assert kept.read_text() == "mine"


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("had_one", [True, False])
def test_a_killed_run_leaves_the_old_index_or_none_and_a_rerun_completes(cli, stop, had_one):
    with gzip.open("big.conllu.gz", "wb", compresslevel=1) as file:
        file.writelines([CLEAN.encode()] * 2500)
    if had_one:
        indexed(EN.corpus)
    with started("index", "big.conllu.gz", "-o", "a.asc") as process:
        wait_for(lambda: list(Path().glob(".a.asc.part/*/*/*.parquet")), process)
        assert "Another run is writing" in cli("index", ET.corpus, "-o", "a.asc").err
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1] and process.returncode
    assert text_of("a.asc") == EN.corpus.read_bytes() if had_one else not Path("a.asc").exists()
    assert Path(".a.asc.part").exists() == (stop == signal.SIGKILL)
    assert text_of(indexed(ET.corpus)) == ET.corpus.read_bytes() and not Path(".a.asc.part").exists()


def test_a_full_disk_leaves_the_old_index():
    """A limit on file size makes writes fail as a full disk does."""
    indexed(EN.corpus)
    command = [*ASC, "index", ET.corpus, "-o", "a.asc"]
    run = subprocess.run(
        command, capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    )
    assert run.returncode == 1 and b"Cannot write a.asc" in run.stderr and b"Traceback" not in run.stderr
    assert text_of("a.asc") == EN.corpus.read_bytes() and [path.name for path in Path().iterdir()] == ["a.asc"]


def test_an_index_can_be_moved():
    shutil.move(indexed(ET.corpus), "elsewhere")
    assert asc.extract("elsewhere").equals(asc.extract(ET.corpus))
