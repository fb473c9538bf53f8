"""The reader against conllu, and against the forms in which corpora really arrive."""

import bz2
import gzip
import io
import lzma
import re
import sys
import unicodedata
from pathlib import Path

import conllu
import numpy as np
import polars as pl
import pytest
import udapi
import xopen
from helpers import DATA, EN, ET, needs_data, rows, saved, sentence, write
from hypothesis import given, settings
from hypothesis import strategies as st

import asc
from asc.corpus.shard import COLUMNS

CLEAN = ET.corpus.read_text(encoding="utf-8")
TEXT_COLUMNS = [name for name in COLUMNS if name not in {"id", "head"}]
GOOD = sentence("Ta//PRON/2/nsubj viib/viima/VERB/0/root koti/kott/NOUN/2/obj", "good")


def stored_words(words):
    columns = {name: words.shard.stored(name).texts() for name in TEXT_COLUMNS}
    ids = words.metadata.sent_ids(words.sentence)
    return pl.DataFrame({"sent_id": ids, "id": words.id, "head": words.head, **columns})


def read(source, **options):
    return pl.concat(asc.Corpus(source, **options).map(stored_words, "Reading"))


def result(source, **options):
    return asc.pairs(asc.Corpus(source, "et", **options), min_clauses=0).to_dict("records")


@pytest.fixture(scope="module")
def expected():
    return result(ET.corpus)


def each_word(change, text=CLEAN):
    lines = text.split("\n")
    return "\n".join("\t".join(change(line.split("\t"))) if line[:1].isdigit() else line for line in lines)


def plus(*names):
    places = [COLUMNS.index(name.lower()) if name.lower() in COLUMNS else None for name in names]
    body = each_word(lambda cells: ["*" if at is None else cells[at] for at in places])
    return f"# global.columns = {' '.join(names)}\n{body}"


public_files = sorted([*DATA.glob("treebanks/*"), *DATA.glob("format-tests/valid/*")])


@pytest.mark.parametrize("path", [EN.corpus, *(p for p in public_files if p.stat().st_size)], ids=lambda p: p.name)
def test_every_word_is_as_conllu_reads_it(path):
    as_text = dict.fromkeys(TEXT_COLUMNS, lambda cells, at: cells[at])
    with xopen.xopen(path) as file:
        theirs = [
            (tree.metadata["sent_id"], word["id"], word["head"], *(word[name] for name in TEXT_COLUMNS))
            for tree in conllu.parse_incr(file, field_parsers=as_text)
            for word in tree
            if isinstance(word["id"], int)
        ]
    assert read(path, shard_bytes=1 << 20, strict=True).rows() == theirs


@needs_data
def test_the_public_files_are_all_compared():
    assert len(public_files) >= 16


SAME = {
    "byte-order mark": "\ufeff" + CLEAN,
    "marks where files were joined": CLEAN.replace("\n\n#", "\n\n\ufeff#"),
    "marks before words": re.sub(r"(?m)^#.*\n", "", CLEAN).replace("\n\n1", "\n\n\ufeff1"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no last blank line": CLEAN[:-1],
    "no last newline": CLEAN.rstrip("\n"),
    "joined without blank lines": CLEAN.replace("\n\n# newdoc", "\n# newdoc"),
    "several blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n"),
    "spaces on the separator": CLEAN.replace("\n\n", "\n  \n"),
    "tabs on the separator": CLEAN.replace("\n\n", "\n" + "\t" * 9 + "\n"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "ranges": CLEAN.replace("\n2\t", "\n2-3\tx" + "\t_" * 8 + "\n2\t").replace(
        "\n3\t", "\n3-3\tx" + "\t_" * 8 + "\n3\t"
    ),
    "empty nodes": re.sub(r"\n([13])\t", lambda m: f"\n{int(m[1]) - 1}.1\tx\tviima\tVERB" + "\t_" * 6 + m[0], CLEAN),
    "tab in a comment": CLEAN.replace("# text = ", "# text = \t" * 12),
    "no comments": re.sub(r"(?m)^#.*\n", "", CLEAN),
    "repeated ids": re.sub(r"sent_id = .*", "sent_id = 1", CLEAN),
    "extra columns": each_word(lambda cells: [*cells, "x", "y"]),
    "empty last cell": each_word(lambda cells: [*cells[:9], ""]),
    "items without =": each_word(lambda cells: [*cells[:5], "odd|" + cells[5], *cells[6:9], "odd"]),
    "ROOT in capitals": CLEAN.replace("\troot\t", "\tROOT\t"),
    "several roots": each_word(lambda cells: [*cells[:6], "0", "root", *cells[8:]] if cells[7] == "punct" else cells),
    "columns added": plus(*(name.upper() for name in COLUMNS), "PARSEME:MWE"),
    "columns dropped and reordered": plus("FORM", "DEPREL", "HEAD", "ID", "FEATS", "UPOS", "LEMMA"),
    "no ID column": plus("LEMMA", "UPOS", "FEATS", "HEAD", "DEPREL"),
    **{
        f"form {form!r}": each_word(lambda cells, form=form: [cells[0], form, *cells[2:]])
        for form in ["#", '"', "_", "NA", "null", " ", "20 000"]
    },
}


@pytest.mark.parametrize("form", SAME)
@pytest.mark.parametrize("shard_bytes", [15_000, 10**7])
def test_a_file_as_users_save_it_gives_the_clean_result(form, shard_bytes, expected):
    assert result(write("a.conllu", SAME[form]), strict=True, shard_bytes=shard_bytes) == expected


def test_a_form_that_is_a_hash_is_a_word_when_it_comes_first():
    text = "# global.columns = FORM ID LEMMA HEAD DEPREL\n# sent_id = a\n#\t1\t#\t0\troot\n"
    assert read(write("a.conllu", text)).select("sent_id", "form").rows() == [("a", "#")]


@pytest.mark.parametrize("ending", ["gz", "xz", "bz2", "zst"])
def test_compressed_files(ending, expected):
    with xopen.xopen(f"a.conllu.{ending}", "wb", threads=0) as file:
        file.write(CLEAN.encode())
    assert result(f"a.conllu.{ending}") == expected


def test_files_folders_and_globs_are_read_once_each(expected):
    blocks = CLEAN.split("\n\n")
    write("tõu [1]/a b.conllu", "\n\n".join(blocks[:70]))
    write("tõu [1]/deeper/b.conllu.gz", gzip.compress("\n\n".join(blocks[70:]).encode()))
    write("tõu [1]/README.txt", "Not a corpus")
    write("tõu [1]/._a.conllu", b"\xff\x00")
    assert result("tõu [1]") == expected
    assert result(["tõu [1]/a b.conllu", "tõu*/**/*.gz", "tõu [1]"]) == expected


def test_standard_input_may_be_compressed(monkeypatch, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    assert result("-") == expected


def test_conllu_sentences_and_udapi_documents(expected):
    assert result(conllu.parse(CLEAN)) == expected
    assert result(conllu.parse_incr(io.StringIO(CLEAN))) == expected
    assert result(conllu.parse(SAME["columns added"])) == expected
    document = udapi.Document()
    document.from_conllu_string(CLEAN)
    assert result(document) == expected


FAULTS = {
    "too few columns": (GOOD.replace("viib\t", "viib "), 3),
    "ids out of order": (GOOD.replace("3\tkoti", "4\tkoti"), 4),
    "a head out of range": (GOOD.replace("2\tobj", "9\tobj"), 4),
    "a cycle": (GOOD.replace("0\troot", "3\troot"), 2),
    "a line is neither a word nor a comment": (GOOD.replace("3\tkoti", "x\tkoti"), 4),
    "HEAD is _": (each_word(lambda cells: [*cells[:6], "_", *cells[7:]], GOOD), 1),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_sentence_is_left_out_and_reported(cause, cli, expected):
    text, line = FAULTS[cause]
    path = write("a.conllu", CLEAN + text.replace("good", "bad"))
    line += CLEAN.count("\n")
    assert result(path, shard_bytes=9000) == expected
    report = f"a.conllu, line {line} (sent_id bad): {cause}"
    lenient, strict = cli("extract", path), cli("extract", path, "--strict", "-o", "out.tsv")
    assert (lenient.status, strict.status) == (0, 1)
    assert report in lenient.err and "Left out 1 of 151 sentences" in lenient.err and report in strict.err
    assert not Path("out.tsv").exists()
    assert rows(cli("info", path, "--faults").out) == [
        {"file": "a.conllu", "line": str(line), "sent_id": "bad", "cause": cause}
    ]


def test_faults_in_packed_files_have_their_own_file_and_line():
    write("c/a.conllu", GOOD.rstrip())
    write("c/b.conllu", GOOD + FAULTS["a cycle"][0].replace("# sent_id = good\n", ""))
    assert asc.info("c", faults=True).values.tolist() == [["b.conllu", 6, "b.conllu:6", "a cycle"]]


REFUSED = {
    "is empty": b"",
    "has no sentences": b"# only a comment\n\n",
    "not UTF-8": CLEAN.encode("latin-1", "replace"),
    "line 1: the text is not UTF-8": CLEAN.encode("utf-16"),
    "line 5003: the text is not UTF-8": (GOOD * 1001).encode()[:-50].rpartition(b"viib")[0] + b"\xe4\n",
    "cut off": gzip.compress(CLEAN.encode())[:2000],
    "ends early": lzma.compress(CLEAN.encode())[:2000],
    "Cannot read": bz2.compress(CLEAN.encode())[:10] + b"x" * 5000,
    "Cannot read a.conllu": gzip.compress(CLEAN.encode())[:500] + b"x" * 5000,
    "asc parse": "It rained all day.\nWe stayed in.\n",
    "carriage return alone": CLEAN.replace("\n", "\r"),
    "need tabs": CLEAN.replace("\t", " "),
    "11 of the 161 sentences in a.conllu are faulty": CLEAN + FAULTS["a cycle"][0] * 11,
    "no sound sentence": "a\tb\tc\n",
    "HEAD is _ throughout": each_word(lambda cells: [*cells[:6], "_", "_", *cells[8:]]),
    "LEMMA is _ throughout": each_word(lambda cells: [*cells[:2], "_", *cells[3:]]),
    "Try --rules et-estnltk": each_word(lambda cells: [*cells[:3], cells[4], *cells[4:]]),
    "has the tags x.": each_word(lambda cells: [*cells[:3], "x", *cells[4:]]),
    "of the words: dobj": CLEAN.replace("\tobj\t", "\tdobj\t"),
    "of the words: _": each_word(lambda cells: [*cells[:7], "_", *cells[8:]]),
    "limit of 10,000 words": sentence("a//VERB/0/root " * 10_001),
    "over 1 MB": GOOD + "# " + "x" * 1_000_001 + "\n" + GOOD,
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_unfit_file_is_an_error_that_names_the_cause(message, cli):
    run = cli("extract", write("a.conllu", REFUSED[message]), "-o", "out.tsv")
    assert run.status == 1 and message in run.err
    assert [path.name for path in Path().iterdir()] == ["a.conllu"]


def test_an_endless_sentence_is_refused_before_it_is_read():
    path = write("a.conllu", "1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n" * 200_000 + "x" * 2_000_000)
    with pytest.raises(asc.AscError, match="limit of 10,000 words"):
        read(path, shard_bytes=1000)


def test_the_longest_and_deepest_allowed_sentence_is_no_cycle():
    chain = " ".join(f"a//VERB/{head}/conj" for head in range(10_000))
    assert len(read(write("a.conllu", sentence(chain)), strict=True)) == 10_000


@pytest.mark.parametrize("name", ["missing.conllu", "*.conllu", ""])
def test_a_path_that_matches_nothing_is_an_error(name):
    with pytest.raises(asc.AscError, match="Nothing matches"):
        asc.Corpus([ET.corpus, name])


@pytest.mark.parametrize("shard_bytes", [1, 200, 10**6])
def test_sentences_inherit_their_documents_metadata(shard_bytes):
    write("c/a.conllu", f"{GOOD}# newdoc id = d1\n# genre = news\n{GOOD}{GOOD}# genre = ad\n{GOOD}# newdoc\n\n{GOOD}")
    write("c/b.conllu", "# newdoc id = d2\n" + GOOD.replace("\n", "\n# meta::genre = poem\n# speaker = A\n", 1) + GOOD)
    write("c/c.conllu", GOOD)

    def metadata(words):
        every = np.arange(len(words.sizes))
        return pl.DataFrame([words.metadata.values(key, every) for key in ("doc_id", "genre", "speaker")])

    assert pl.concat(asc.Corpus("c", shard_bytes=shard_bytes).map(metadata, "Reading")).rows() == [
        (None, None, None),
        ("d1", "news", None),
        ("d1", "news", None),
        ("d1", "ad", None),
        (None, None, None),
        ("d2", "poem", "A"),
        ("d2", "poem", None),
        (None, None, None),
    ]


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 400),
            st.integers(0, 9),
            st.sampled_from(["", "\t", "\n", "\n\n", "#", "\r", "0", "9999999999", "-", "\0", "\ufeff", '"']),
        ),
        max_size=6,
    ),
    st.sampled_from([1, 10**6]),
)
def test_damaged_text_gives_a_result_or_our_own_error(edits, shard_bytes):
    text = GOOD * 3
    for at, length, insert in edits:
        text = text[:at] + insert + text[at + length :]
    with saved(text) as path:
        try:
            words = read(path, shard_bytes=shard_bytes)
            asc.extract(path, min_clauses=0)
        except asc.AscError:
            return
    sizes = words.select(pl.col("id").max().over((pl.col("id") == 1).cum_sum())).to_series()
    assert ((words["head"] >= 0) & (words["head"] <= sizes)).all()
