"""Clusters with the default model, with a wordnet's fields, and with neither."""

import sys
import tomllib
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import rows, sentence, write
from scipy import sparse
from web_helpers import finished, shared_application, signed_in

import asc
from asc.collocates.fields import Fields
from asc.collocates.names import named
from asc.collocates.space import ALIKE, DEVIATIONS, Space
from asc.collocates.vocabulary import Vocabulary
from asc.collocates.word_classes import CLASSES, in_corpus
from asc.semantics.classes.adjectives import ADJECTIVE_CLASSES, adjective_probabilities
from asc.semantics.classes.probe import bundled
from asc.semantics.vectors import unit

ANCHORS = Path(__file__).parents[1] / "benchmarks/adjective_anchors.toml"
OBJECTS = {"food": "pizza salad soup", "person": "nurse teacher lawyer", "time": "week month year"}


def objects(*groups):
    nouns = " ".join(groups).split()
    return write(
        "c.conllu", "".join(sentence(f"we//PRON/2/nsubj see//VERB/0/root {noun}//NOUN/2/obj") for noun in nouns)
    )


def by_class(table):
    """Return the words of each cluster, under the part of its name before the colon."""
    clusters = table.groupby("cluster")
    found = {own["name"].iloc[0].partition(":")[0]: set(own["collocate"]) for _, own in clusters}
    assert len(found) == len(clusters)
    return found


def as_sets(groups):
    return {name: set(words.split()) for name, words in groups.items()}


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.delenv("ASC_VECTORS")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)


@pytest.mark.parametrize("groups", [OBJECTS, {"food": "Suppe Brot Käse", "person": "Lehrer Arzt Ingenieur"}])
def test_nouns_are_grouped_and_named_by_their_types(model, groups):
    found = asc.cluster(objects(*groups.values()), "obj", min_ppmi=0)
    assert by_class(found) == as_sets({name: words.lower() for name, words in groups.items()})
    assert found.equals(asc.cluster("c.conllu", "obj", min_ppmi=0)), "the cache changes nothing"


def test_adjectives_of_a_language_without_anchors_are_grouped_by_class(model):
    groups = {"colour": "rouge bleu vert", "size": "énorme petit immense", "origin": "italien japonais russe"}
    adjectives = " ".join(groups.values()).split()
    write("c.conllu", "".join(sentence(f"maison//NOUN/0/root {word}//ADJ/1/amod") for word in adjectives))
    assert by_class(asc.cluster("c.conllu", min_ppmi=0)) == as_sets(groups)


def test_verbs_are_grouped_by_their_vectors_and_named_by_an_exemplar(model):
    verbs = ["buy", "purchase", "cook", "bake"]
    write("c.conllu", "".join(sentence(f"{verb}//VERB/0/root bread//NOUN/1/obj") for verb in verbs))
    found = asc.cluster("c.conllu", "obj", reverse=True, min_ppmi=0)
    assert sorted(map(sorted, by_class(found).values())) == [["bake", "cook"], ["buy", "purchase"]]
    assert found["name"].equals(found["exemplar"])


def test_a_name_has_the_commonest_words_in_the_table_the_plot_and_the_profile(model, cli):
    objects(*OBJECTS.values(), "pizza " * 9, "salad")
    run = cli("cluster", "c.conllu", "--relation", "obj", "--min-ppmi", 0, "--plot", "map.svg")
    assert rows(run.out)[0]["name"] == "food: pizza, salad"
    assert "food: pizza, salad" in Path("map.svg").read_text()
    assert "food: pizza, salad" in cli("profile", "c.conllu", "see", "--cluster").out


@pytest.mark.parametrize(
    ("being_food", "name"),
    [
        ({"hunger": 0.3, "soup": 0.9, "bread": 0.7}, "food: soup, bread"),
        ({"hunger": 0.3, "soup": 0.9}, "food: soup"),
        ({"hunger": 0.3, "soup": 0.7}, "hunger"),
        ({"plate": 0.5, "menu": 0.5}, "plate"),
        ({"car": 0.0, "bus": 0.0, "soup": 0.9}, "car"),
        ({"plate": 0.7}, "plate"),
        ({"soup": 0.9}, "food: soup"),
    ],
)
def test_a_name_cites_only_words_that_are_surely_of_its_class(being_food, name):
    """The first word is the exemplar, and by far the commonest."""
    words = list(being_food)
    classes = np.zeros((len(words), len(CLASSES)), np.float32)
    classes[:, CLASSES.index("food")] = list(being_food.values())
    members = pl.DataFrame({"collocate": words, "frequency": [50, 1, 1][: len(words)], "word": range(len(words))})
    clusters = members.with_columns(headword=pl.lit("have"), cluster=1, exemplar=pl.lit(words[0]))
    assert set(named(clusters, pl.DataFrame(), classes, None)["name"]) == {name}


def test_pairs_that_the_corpus_lacks_are_grouped_too(model):
    pairs = pl.DataFrame({"headword": "eat", "collocate": ["pizza", "salad", "week"]})
    found = asc.cluster(objects("dog"), "amod", pairs=pairs)
    assert len(found) == 3, "without the relation there is no part of speech and no class, but no word is lost"
    found = asc.cluster("c.conllu", "obj", pairs=pairs, nested=True)
    assert by_class(found) == {"food": {"pizza", "salad"}, "time": {"week"}}


def test_the_bundled_probe_fits_its_anchors(model):
    anchors = tomllib.loads(ANCHORS.read_text(encoding="utf-8"))
    assert tuple(anchors) == ADJECTIVE_CLASSES == bundled("adjectives").classes
    firsts = pl.Series([languages["en"].split()[0] for languages in anchors.values()])
    assert adjective_probabilities(model, firsts).argmax(axis=1).tolist() == list(range(len(anchors)))


@pytest.mark.parametrize("command", ["cluster c.conllu --relation obj --min-ppmi 0", "profile c.conllu see --cluster"])
def test_without_the_extra_a_small_corpus_gives_the_install_command(no_extra, cli, monkeypatch, command):
    objects(*OBJECTS.values())
    run = cli(*command.split())
    assert run.status == 1 and "27 words" in run.err and 'pip install ".[vectors]"' in run.err
    assert cli(*command.split(), "--vectors", "corpus").status == 0
    write("saldo.txt", "soup..1\tPRIM..1\tPRIM..1\tx\tsoup\tnn\tp\n")
    assert cli(*command.split(), "--wordnet", "saldo.txt").status == 0
    monkeypatch.setattr("asc.collocates.collocates.FEWEST_WORDS_FOR_VECTORS", 27)
    assert cli(*command.split()).status == 0


def test_without_the_extra_a_maps_page_lists_the_words_and_says_what_to_install(no_extra, tmp_path_factory):
    client = signed_in(shared_application(tmp_path_factory, Path(objects(*OBJECTS.values())).resolve()))
    text = finished(client, "/collocates?headword=see&relation=obj")
    assert "needs a language model" in text and "pip install" in text
    assert "9 words" in text and "<bdi>pizza" in text and 'class="map"' not in text


def vocabulary(size, contexts):
    """Return so many words of a background, given pairs of a word and a headword's number."""
    pairs = pl.DataFrame(contexts, ["word", "context"], orient="row")
    return Vocabulary(pl.DataFrame({"background": [True] * size}), pl.DataFrame(), pairs.with_columns(count=1))


@pytest.mark.parametrize("headword", [0, 1])
def test_a_doubtful_word_takes_the_class_of_its_headwords_other_collocates(headword):
    alone = np.array([[0.5, 0.5, 0]] + [[1, 0, 0]] * 3 + [[0, 1, 0]] * 3 + [[0, 0, 0]], np.float32)
    found = in_corpus(alone, vocabulary(8, list(enumerate([headword, 0, 0, 0, 1, 1, 1, 1]))))
    assert found[0, headword] > 0.6
    assert found[1:] == pytest.approx(alone[1:])


def test_a_words_field_follows_its_neighbours_and_its_company():
    # The fields are act and food. Word 0 has both, words 1 to 3 are acts, and words 4 to 6 are foods.
    listed = np.array([[1, 1]] + [[1, 0]] * 3 + [[0, 1]] * 3, np.float32)
    words = vocabulary(7, [(word, word) for word in range(7)])
    alone = Fields.chosen(listed, sparse.csr_array((7, 7)), words)
    assert alone.in_company(np.array([0, 1, 2, 3]))[0].argmax() == 0
    assert alone.in_company(np.array([0, 4, 5, 6]))[0].argmax() == 1
    near_a_food = sparse.csr_array(([1.0], ([0], [4])), shape=(7, 7))
    assert Fields.chosen(listed, near_a_food, words).shares[0, 1] > 0.9


def test_the_least_similarity_follows_the_scale_of_the_space():
    # Between random directions in d dimensions, the cosine has the mean 0 and the variance 1/d.
    for dimensions in (25, 400):
        points = unit(np.random.default_rng(0).normal(size=(300, dimensions)).astype(np.float32))
        least = Space(points, np.ones(300, bool)).least_similarity()
        assert least == pytest.approx(DEVIATIONS / dimensions**0.5, abs=0.01)
    assert Space(points[:4], np.ones(4, bool)).least_similarity() == ALIKE
