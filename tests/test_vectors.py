"""Vector files against gensim, and corpus vectors against counting by hand."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from helpers import EN, sentence, write
from scipy import sparse

from asc.corpus.corpus import Corpus
from asc.corpus.index.building import build_index
from asc.errors import AscError
from asc.semantics import contexts
from asc.semantics.resources import Resources
from asc.semantics.vectors import unit

WORDS = ["tea", "õun", "Paris", "paris", "20"]


def vectors_of(source, words):
    return Resources(source).vectors(words).of(words)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz", "glove.txt"])
def test_word2vec_files_read_as_gensim_wrote_them(name):
    keyed = pytest.importorskip("gensim.models").KeyedVectors(50)
    keyed.add_vectors(WORDS, matrix := np.random.default_rng(0).normal(size=(5, 50)).astype("f4"))
    keyed.save_word2vec_format(name, binary="bin" in name, write_header="glove" not in name)
    found = vectors_of(name, [*WORDS, "absent"])
    assert np.allclose(found[:-1], unit(matrix), atol=1e-6) and not found[-1].any()


def test_a_fasttext_model_gives_unseen_words_the_vectors_that_gensim_does():
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText([WORDS] * 5, vector_size=8, min_count=1, bucket=9000, epochs=1, workers=1)
    fasttext.save_facebook_model(model, "model.bin")
    words = ["tea", "õun", "õunad", "чай"]
    assert np.allclose(vectors_of("model.bin", words), unit(np.array([model.wv[word] for word in words])), atol=1e-5)


def test_a_word_is_found_despite_case_tag_spaces_and_decomposed_accents():
    path = write("v.vec", "\ufeff4 2\r\ntea_NOUN 1 0 \r\nNew_York 0 1\r\no\u0303un -1 0\r\n. . . 0 -1\r\n\r\n")
    assert vectors_of(path, ["Tea", "new york", "õun"]).tolist() == [[1, 0], [0, 1], [-1, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it is empty"),
        (b"just some words\n", "line 1 is not a word and 2 numbers"),
        (b"2 2\na 1 0\ntea 1\n", "line 3"),
        (b"2 2\na 1 0\ntea 1.0 2.0 3.0\n", "line 3"),
        (b"3 2\ntea 1 0\n", "cut off after 1 of 3"),
        (b"1 2\ntea nan 0\n", "no number"),
        (b"2 2\ntea \0\0\x80?\0\0\0\0\nb \0", "cut off"),
        (gzip.compress(b"1 2\ntea 1 0\n", mtime=0)[:-9], "Cannot read"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(content, message):
    with pytest.raises(AscError, match=message):
        Resources(write("vectors", content)).vectors(["tea"])


def test_positive_pmi_agrees_with_the_formula():
    counts = np.array([[4.0, 0, 1], [1, 3, 1], [0, 2, 9]])
    context = counts.sum(0) ** 0.75 / (counts.sum(0) ** 0.75).sum()
    expected = np.log2((counts / counts.sum(1, keepdims=True) / context).clip(1))
    assert np.allclose(contexts.context_weights(sparse.csr_array(counts)).toarray(), expected)


def test_words_in_the_same_contexts_get_like_vectors():
    pairs = [("drink", "tea"), ("drink", "milk"), ("pour", "tea"), ("pour", "milk"), ("drive", "car"), ("drive", "bus")]
    text = "".join(sentence(f"{verb}//VERB/0/root {noun}//NOUN/1/obj") for verb, noun in pairs)
    tea, milk, car = Resources().vectors([], Corpus(write("c.conllu", text))).of(["Tea", "milk", "car"])
    assert tea @ milk > 0.99 and tea @ car < 0.7


@pytest.mark.parametrize("budget", [10**6, 600])
def test_corpus_vectors_depend_on_neither_shard_cuts_nor_an_index(budget, monkeypatch):
    monkeypatch.setattr(contexts, "MAX_TOKENS", budget)
    build_index(Corpus(EN.corpus), Path("en.asc"))
    corpora = [Corpus(EN.corpus), Corpus(EN.corpus, shard_bytes=9000), Corpus("en.asc"), Corpus("en.asc")]
    first, *others = map(contexts.learn_vectors, corpora)
    assert all(one.words.equals(first.words) and np.array_equal(one.matrix, first.matrix) for one in others)


def test_sampling_spends_the_budget_on_rare_words_first(monkeypatch):
    monkeypatch.setattr(contexts, "MAX_TOKENS", 100)
    counts = np.array([1000, 50, 15, 5])
    assert np.allclose(contexts._sampling_rates(counts) * counts, [40, 40, 15, 5])


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.txt.gz"])
def test_saved_vectors_are_read_back_by_asc_and_gensim(name, cli):
    assert cli("vectors", EN.corpus, "-o", name, "--dimensions", 20).status == 0
    learnt = contexts.learn_vectors(Corpus(EN.corpus), 20)
    assert np.allclose(vectors_of(name, learnt.words), learnt.matrix, atol=1e-5)
    keyed = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(name, binary="bin" in name)
    assert np.allclose(keyed.vectors, learnt.matrix, atol=1e-5)


def test_vectors_of_one_word_and_a_wrong_ending(cli):
    path = write("c.conllu", sentence("Go/go/VERB/0/root"))
    assert cli("vectors", path, "-o", "v.vec").status == 0
    assert "End its name with" in cli("vectors", path, "-o", "v.csv").err
