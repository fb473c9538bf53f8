"""The default model against sentence-transformers, its cache, and what `Resources` does with and without it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from asc import AscError
from asc.semantics import hub, vector_cache
from asc.semantics.resources import Resources
from asc.semantics.vector_cache import VectorCache
from asc.semantics.vectors import unit


class Lengths:
    """Encodes a key as its length, two at a time, and remembers what it was asked."""

    def __init__(self):
        self.encoded = []

    def of(self, keys):
        def encode(rows):
            for start in range(0, len(rows), 2):
                batch = rows[start : start + 2]
                self.encoded += [keys[row] for row in batch]
                yield batch, np.array([[len(keys[row]), 1] for row in batch])

        return VectorCache("some/model").vectors(keys, encode).tolist()


def in_context(model, *sentences, depth=0.75, **options):
    """Each sentence marks one word with a star."""
    passages = pl.Series([sentence.replace("*", "").split() for sentence in sentences])
    places = np.array([sentence.partition("*")[0].count(" ") for sentence in sentences])
    return model.in_context(passages, places, depth, **options)


def test_each_key_is_encoded_once_and_a_damaged_cache_is_made_again():
    lengths = Lengths()
    keys = ["a" * size for size in range(1, 6)]
    for end in (1, 2, 5, 5):
        assert lengths.of(keys[:end] * 2) == [[size + 1, 1] for size in range(end)] * 2
    assert lengths.encoded == keys
    VectorCache("some/model").path.write_bytes(b"damaged" * 100)
    for _ in range(2):
        assert lengths.of(keys) == [[size + 1, 1] for size in range(5)]
    assert lengths.encoded == keys * 2


def test_the_oldest_vectors_make_room(monkeypatch):
    monkeypatch.setattr(vector_cache, "MOST_VECTORS", 2)
    Lengths().of(["a", "bb", "ccc"])
    assert VectorCache("some/model").vectors(["a", "bb", "ccc"], None).tolist() == [[0, 0], [2, 1], [3, 1]]


def test_a_cache_that_cannot_be_written_only_costs_time():
    Path(".cache").write_text("a file in the folder's place")
    assert Lengths().of(["tea"]) == [[3, 1]]


def test_without_the_extra_a_job_that_needs_it_says_how_to_install_it(monkeypatch):
    monkeypatch.delenv("ASC_VECTORS")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert not Resources().has_outside_vectors
    with pytest.raises(AscError, match=r"Senses need .*pip install .*vectors"):
        Resources().needed_encoder("Senses")
    with pytest.raises(AscError, match=r"pip install .*vectors"):
        Resources("hf:some/model").vectors(["tea"])


def test_the_vectors_of_the_corpus_turn_the_model_off(model):
    assert Resources().has_outside_vectors
    resources = Resources("corpus")
    assert not resources.has_outside_vectors and resources.default_encoder is None


def test_without_a_connection_a_job_goes_on_and_says_so(model):
    code = "from asc.semantics.resources import Resources; print(Resources().encoder)"
    offline = os.environ | {"HF_HUB_CACHE": "empty", "HF_HUB_OFFLINE": "1"}
    ended = subprocess.run([sys.executable, "-c", code], env=offline, capture_output=True, text=True)
    assert ended.stdout == "None\n" and "Cannot download the model" in ended.stderr


def test_lemmas_have_the_vectors_that_sentence_transformers_gives(model):
    words = ["tea", "kohv", "закон", "a very long phrase, which the others are padded to"]
    expected = hub.sentence_model(hub.DEFAULT_MODEL).encode(words)
    assert np.allclose(Resources().vectors(words).of(words), unit(expected), atol=1e-3)


def test_a_word_in_context_is_the_mean_of_its_pieces_at_that_layer(model):
    pieces = hub.tokenizer(model.model)("They misunderestimated us", return_tensors="pt")
    layers = hub.network(model.model, 1)(**pieces, output_hidden_states=True).hidden_states
    expected = layers[9][0, 2:-2].mean(axis=0).detach().numpy()
    found = in_context(model, "They *misunderestimated us", "and *a longer sentence that it is padded to , as well")
    assert np.allclose(found[0], expected, atol=5e-3)


def test_a_verb_is_nearest_to_itself_in_the_same_sense(model):
    sentences = ["She *runs a small shop", "She *runs a mile every day", "He *ran the company"]
    shop, mile, company = unit(in_context(model, *sentences))
    assert shop @ company > mile @ company


def test_only_cached_words_are_given_without_running_the_model(model):
    in_context(model, "*Cached words")
    found = in_context(model, "*Cached words", "*Uncached words", only_cached=True)
    assert found.any(axis=1).tolist() == [True, False]


def test_torch_is_not_loaded_once_the_words_are_cached(model):
    Resources().vectors(["tea"])
    code = (
        "import sys; from asc.semantics.resources import Resources; Resources().vectors(['tea']); "
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_folder_that_is_no_model_is_a_clear_error(model, tmp_path):
    with pytest.raises(AscError, match="Cannot load the model"):
        Resources(f"hf:{tmp_path}").vectors(["tea"])
