"""A job reads a text once, and finds in a later visit what that reading showed it."""

import gzip
import io
import os
import zipfile
from collections import Counter

import conllu
import numpy as np
import polars as pl
import pytest
from helpers import EN, ET, saved, sentence, write
from hypothesis import given
from hypothesis import strategies as st
from test_index import FAULTY, indexed
from test_reader import GOOD, SAME
from test_vertical import LAYOUTS

import asc
from asc.corpus.engine import heaps, pieces
from asc.corpus.formats.chunks import Chunk
from asc.corpus.formats.layout import Layout
from asc.corpus.formats.rewriting import sentence_texts
from asc.corpus.identity import with_unique_ids
from asc.corpus.running_text import RunningText
from asc.corpus.summary import lemma_counts
from asc.errors import CorpusError


def describe(words, rows):
    """Return all that a step can ask about these words."""
    sentences = words.sentence[rows]
    columns = {name: words[name][rows].texts() for name in ("form", "lemma", "upos", "deprel", "Case")}
    metadata = {key: words.metadata.values(key, sentences) for key in ("genre", "doc_id", "file", "text")}
    distinct, places = np.unique(sentences, return_inverse=True)
    others = {
        "shard": np.full(len(rows), words.shard.number),
        "sentence": sentences,
        "head": np.append(words.id, 0)[words.parent[rows]],
        "running": RunningText(words, sentences).spaced("form").texts,
        "lines": sentence_texts(words, distinct).gather(places),
    }
    return words.identify(rows).with_columns(**columns, **metadata, **others)


def every_word(words):
    return describe(words, np.arange(len(words)))


def listed_words(words):
    assert set(words.sentence) == set(words.table["sentence"])
    return describe(words, words.locate(words.table["sentence"].to_numpy(), words.table["id"].to_numpy()))


def revisit(corpus, chosen):
    twin = corpus.with_tables(lambda number: chosen.filter(shard=number), only=True)
    return list(twin.map(listed_words, "Again"))


def check_revisit(corpus, monkeypatch, shares=(0.01, 1)):
    corpus = corpus.for_revisiting()
    words = pl.concat(corpus.map(every_word, "First", needs=["head"]))
    monkeypatch.setattr(pieces, "cut", None)
    for share in shares:
        chosen = words.filter(np.random.default_rng(0).random(len(words)) < share)
        assert pl.concat(revisit(corpus, chosen)).equals(chosen)
    return corpus


def zipped():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write(EN.corpus, "a.conllu")
    return "a.zip"


SOURCES = {
    "plain": lambda: ET.corpus,
    "multiword tokens": lambda: EN.corpus,
    "gzip": lambda: write("a.conllu.gz", gzip.compress(ET.corpus.read_bytes())),
    "zip": zipped,
    "stream": lambda: io.BytesIO(EN.corpus.read_bytes()),
    "faulty": lambda: write("a.conllu", FAULTY),
    "small files": lambda: [write(f"{at}.conllu", f"# newdoc id = {at}\n\n{GOOD * 3}".rstrip()) for at in range(9)],
    "index": lambda: indexed(ET.corpus, shard_bytes=9000),
    "mixed": lambda: [indexed(EN.corpus, shard_bytes=30_000), ET.corpus, indexed(ET.corpus, "b.asc")],
}


@pytest.mark.parametrize("source", SOURCES)
def test_chosen_words_are_what_they_were_and_no_text_is_read_through(source, monkeypatch):
    corpus = check_revisit(asc.Corpus(SOURCES[source](), "et", shard_bytes=20_000), monkeypatch)
    assert len(lemma_counts(corpus))
    with_unique_ids(corpus, pl.DataFrame({"sent_id": ["a"], "place": ["b"]}))


@pytest.mark.parametrize("form", SAME)
def test_so_in_a_file_of_any_form(form, monkeypatch):
    check_revisit(asc.Corpus(write("a.conllu", SAME[form])), monkeypatch)


@pytest.mark.parametrize("layout", ["plain", "Korp", "unclosed"])
def test_and_in_a_vertical_file(layout, monkeypatch):
    text, columns = LAYOUTS[layout]
    check_revisit(asc.Corpus(write("a.vrt", text), "et", columns=columns, shard_bytes=15_000), monkeypatch)


def test_and_in_a_copy_of_several_blocks(monkeypatch):
    path = write("a.conllu.gz", gzip.compress(ET.corpus.read_bytes() * 3))
    check_revisit(asc.Corpus(path), monkeypatch)


@pytest.mark.parametrize("settings", [{"where": "genre=fiction"}, {"drop_repeats": True}])
def test_and_in_a_part_of_a_corpus(settings, monkeypatch):
    path = write("a.conllu", ET.corpus.read_bytes() * 2)
    check_revisit(asc.Corpus(path, shard_bytes=30_000, **settings), monkeypatch)


@given(st.lists(st.tuples(st.integers(20, 400), st.sampled_from(["\t", "\n", "\n\n", "\n# newdoc id = x\n", "\r"]))))
def test_and_in_damaged_text(edits):
    text = GOOD * 4
    for at, insert in edits[:4]:
        text = text[:at] + insert + text[at:]
    with saved(text + GOOD) as path, pytest.MonkeyPatch.context() as monkeypatch:
        check_revisit(asc.Corpus(path), monkeypatch, [0.2])


@given(st.binary(max_size=300).map(lambda data: bytes(b"\n\nab"[octet % 4] for octet in data)))
def test_a_row_starts_after_its_line_feed(data):
    starts = [0, *(at + 1 for at, octet in enumerate(data) if octet == ord("\n"))]
    assert Chunk(data, Layout(()), ()).offsets(np.arange(len(starts))).tolist() == starts


@pytest.mark.parametrize("source", ["plain", "index"])
@pytest.mark.parametrize("prepared", [True, False])
def test_a_shard_with_an_empty_table_is_skipped_but_one_is_run(source, prepared):
    corpus = asc.Corpus(SOURCES[source](), shard_bytes=9000)
    corpus = corpus.for_revisiting() if prepared else corpus
    words = pl.concat(corpus.map(every_word, "First"))
    assert [table["shard"][0] for table in revisit(corpus, words.filter(shard=2))] == [2]
    (nothing,) = revisit(corpus, words.clear())
    assert nothing.is_empty() and nothing.schema == words.schema


@pytest.mark.parametrize("change", ["longer", "same size and time", "removed"])
def test_a_file_that_changes_during_the_job_is_an_error(change):
    path = write("a.conllu", sentence("Kass//NOUN/2/nsubj magab//VERB/0/root"))
    corpus = asc.Corpus(path).for_revisiting()
    words = pl.concat(corpus.map(every_word, "First"))
    before = path.stat()
    path.write_text(path.read_text().replace("Kass", "Karu") + "\n" * (change == "longer"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    if change == "removed":
        path.unlink()
    with pytest.raises(CorpusError, match=r"a\.conllu was changed or removed"):
        revisit(corpus, words)


def test_a_pass_that_is_stopped_leaves_nothing_half_counted():
    corpus = asc.Corpus(ET.corpus, shard_bytes=9000).for_revisiting()
    next(corpus.map(len, "Stopped"))
    assert lemma_counts(corpus)["count"].sum() == sum(corpus.map(len, "Whole"))


@pytest.mark.parametrize("as_index", [False, True])
def test_lemmas_and_repeated_ids_ride_along_with_the_first_pass(as_index, monkeypatch):
    monkeypatch.setattr(heaps, "HELD_BYTES", 100)
    parsed = [sentence(f"Kass//NOUN/2/nsubj magab{at % 3}//VERB/0/root", f"s{at % 90}") for at in range(100)]
    text = "".join(parsed) + sentence("Koer//NOUN/_/_", "s50")
    path = write("a.conllu", text)
    source = indexed(path, shard_bytes=500) if as_index else path
    corpus = asc.Corpus(source, shard_bytes=500).for_revisiting()
    list(corpus.map(len, "First"))
    corpus = asc.Corpus(source) if as_index else corpus
    monkeypatch.setattr(asc.Corpus, "map", None)
    lemmas = Counter(word["lemma"].lower() for tree in conllu.parse(text) for word in tree)
    assert dict(lemma_counts(corpus).select("lemma", "count").rows()) == lemmas
    named = with_unique_ids(corpus, pl.DataFrame({"sent_id": ["s9", "s10", "s50"], "place": "p"}))
    assert named["sent_id"].to_list() == ["s9@p", "s10", "s50@p"]
