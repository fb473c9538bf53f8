import math
import warnings
from collections import Counter
from itertools import combinations
from pathlib import Path

import conllu
import numpy as np
import polars as pl
import pytest
from helpers import DATA, EN, needs_data, rows, sentence, write
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import AffinityPropagation
from sklearn.metrics import adjusted_rand_score

import asc
from asc.collocates import methods
from asc.collocates.collocates import cluster, cluster_pairs
from asc.collocates.counting import Limits, count_pairs, default_limits, scored
from asc.collocates.maps import layout
from asc.corpus.corpus import Corpus
from asc.defaults import CLUSTER_METHODS, MIN_PPMI
from asc.evaluation.clusters import score_clusters
from asc.semantics.resources import Resources
from asc.semantics.vectors import unit

GROUPS = [["tea", "coffee", "beer", "wine"], ["wind", "storm", "gale", "breeze"], ["man", "woman", "boy", "girl"]]
NOUNS = [word for group in GROUPS for word in group]
OPTIONS = ("c.conllu", "--reverse", "--vectors", "v.vec", "--min-ppmi", "0")


@pytest.fixture
def corpus():
    """*strong* with three plain groups of nouns, and their vectors."""
    write("c.conllu", "".join(sentence(f"strong//ADJ/2/amod {noun}//NOUN/0/root") for noun in [*NOUNS, "tea"]))
    noise = np.random.default_rng(0).normal(0, 0.05, (13, 6))
    matrix = noise + np.eye(6)[[0] * 4 + [1] * 4 + [2] * 4 + [3]]
    lines = (f"{word} {' '.join(map(str, row))}\n" for word, row in zip([*NOUNS, "strong"], matrix, strict=True))
    write("v.vec", "13 6\n" + "".join(lines))
    return Corpus("c.conllu")


def strong(*nouns):
    return pl.DataFrame({"headword": "strong", "collocate": nouns})


def partition(table, level="cluster"):
    return sorted(sorted(group["collocate"]) for _, group in table.group_by(level))


def test_pairs_and_ppmi_match_a_count_with_conllu():
    pairs = Counter()
    for tokens in conllu.parse(EN.corpus.read_text(encoding="utf-8")):
        words = {word["id"]: word for word in tokens}
        for word in tokens:
            if word["deprel"] == "amod" and "PRON" not in (word["upos"], words[word["head"]]["upos"]):
                pairs[words[word["head"]]["lemma"].lower(), word["lemma"].lower()] += 1
    heads, fillers = (Counter(pair[side] for pair in pairs.elements()) for side in (0, 1))
    found = scored(count_pairs(Corpus(EN.corpus, shard_bytes=20_000), "amod"))
    assert pairs and {(head, word): count for head, word, count, _ in found.rows()} == pairs
    for head, word, count, ppmi in found.rows():
        assert ppmi == pytest.approx(max(math.log2(count * pairs.total() / heads[head] / fillers[word]), 0))


def test_a_slot_pairs_a_particle_verb_with_its_arguments_and_a_bare_relation_with_adjuncts_too():
    text = sentence("give//VERB/0/root up//ADP/1/compound:prt it//PRON/1/obj for//ADP/5/case love//NOUN/1/obl:arg")
    text += sentence("go//VERB/0/root to//ADP/3/case town//NOUN/1/obl:arg for//ADP/5/case days/day/NOUN/1/obl:tmod")
    corpus = Corpus(write("c.conllu", text), "en")

    def pairs(*options):
        return sorted(scored(count_pairs(corpus, *options)).select("headword", "collocate").rows())

    assert pairs("obl+for") == [("give up", "love")]
    assert pairs("obl+to", True) == [("town", "go")]
    assert pairs("obl+to/obl+for/obj") == [("give up", "love"), ("go", "town")]
    assert pairs("obl") == [("give up", "love"), ("go", "day"), ("go", "town")]


def test_the_limits_are_the_papers_at_its_size_and_lower_on_a_treebank():
    assert default_limits(209_000_000) == Limits(MIN_PPMI, min_count=11, min_headword=1001)
    assert default_limits(250_000) == Limits(MIN_PPMI, min_count=1, min_headword=35)


@pytest.mark.parametrize("method", CLUSTER_METHODS)
def test_every_method_finds_plain_groups_and_repeats_itself(corpus, method):
    found, again = (
        cluster(corpus, reverse=True, min_ppmi=0, resources=Resources("v.vec"), method=method) for _ in range(2)
    )
    assert partition(found) == sorted(map(sorted, GROUPS))
    assert found.equals(again)
    assert found.row(0)[:3] == ("strong", "tea", 1)
    assert all(group["exemplar"][0] in group["collocate"] for _, group in found.group_by("cluster"))


@pytest.mark.parametrize("method", CLUSTER_METHODS)
@pytest.mark.parametrize(
    "expected", [[["tea"]], [["coffee", "tea"]], [["man"], ["tea"]], [["coffee", "tea"], ["xx"], ["yy"]]]
)
def test_few_collocates_and_those_without_vectors_stay(corpus, method, expected):
    pairs = strong(*(word for group in expected for word in group))
    assert (
        partition(cluster(corpus, reverse=True, pairs=pairs, resources=Resources("v.vec"), method=method)) == expected
    )


def test_plain_affinity_propagation_is_scikit_learns():
    points = unit(np.random.default_rng(1).normal(size=(25, 8)).astype(np.float32))
    expected = AffinityPropagation(random_state=0).fit_predict(points)
    assert adjusted_rand_score(expected, methods.affinity(points, np.ones(25), 0)) == 1


@pytest.mark.parametrize("method", methods.METHODS)
def test_equal_vectors_give_labels_and_no_warning(method):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert len(methods.METHODS[method](np.full((5, 4), 0.5, np.float32), np.ones(5), 0)) == 5


def test_without_convergence_the_default_divides(corpus, cli, monkeypatch):
    monkeypatch.setattr("sklearn.cluster.affinity_propagation", lambda matrix, **_: ([], np.full(len(matrix), -1)))
    run = cli("cluster", *OPTIONS, "--method", "two-step")
    assert "No convergence for 1 headword" in run.err
    assert partition(pl.DataFrame(rows(run.out))) == sorted(map(sorted, GROUPS))


def test_nested_groups_lie_within_each_other():
    found = cluster(Corpus(EN.corpus), "obj", nested=True, min_ppmi=0)
    for inner, outer in (("subcluster", "cluster"), ("cluster", "supercluster")):
        assert found.n_unique(["headword", inner]) == found.n_unique(["headword", inner, outer])
        assert found.n_unique(["headword", inner]) > found.n_unique(["headword", outer])


def test_a_cluster_is_named_by_its_hypernym_or_else_its_exemplar(corpus):
    above = {"thing": "PRIM", "stuff": "thing", "liquid": "stuff", "drink": "liquid"}
    above |= dict.fromkeys(GROUPS[0], "drink")
    write("saldo.txt", "".join(f"{one}..1\t{up}..1\tPRIM..1\tx\t{one}\tnn\tp\n" for one, up in above.items()))
    found = cluster(corpus, reverse=True, min_ppmi=0, resources=Resources("v.vec", "saldo.txt"))
    assert sorted(found.filter(name="drink")["collocate"]) == sorted(GROUPS[0])
    assert found.remove(name="drink").select(pl.col("name") == pl.col("exemplar")).to_series().all()


def test_cluster_pairs_keeps_the_rows_that_it_is_given(corpus):
    pairs = strong("man", "Tea", "coffee", "man").with_columns(frequency=pl.Series([1, 5, 2, 1]), note=pl.lit("x"))
    found = cluster_pairs(corpus, pairs, "obl+in", resources=Resources("v.vec"))
    assert found.drop("cluster", "exemplar", "name").equals(pairs)
    assert found["cluster"].to_list() == [2, 1, 1, 2]
    assert cluster_pairs(corpus, pairs.clear(), "amod").columns == found.columns
    saldo = write("saldo.txt", "ko..1\tPRIM..1\tPRIM..1\tx\tko\tnn\tp\n")
    assert cluster_pairs(corpus, pairs, "obl+in", resources=Resources("v.vec", saldo)).equals(found)
    assert len(cluster_pairs(corpus, strong("xx", "yy"), "amod")["cluster"].unique()) == 2


def rand_index_by_counting(table):
    """Hubert and Arabie's index, from how many pairs of collocates are together in each grouping and in both."""

    def together(*columns):
        return sum(one == other for one, other in combinations(table.select(columns).rows(), 2))

    both, clustered, grouped = together("cluster", "group"), together("cluster"), together("group")
    if both == clustered == grouped:
        return 1.0
    chance = clustered * grouped / together("headword")
    return (both - chance) / ((clustered + grouped) / 2 - chance)


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=20))
def test_the_adjusted_rand_index_agrees_with_counting_pairs(labels):
    table = pl.DataFrame(labels, ["headword", "cluster", "group"], orient="row").with_row_index("collocate")
    mean, *each = score_clusters(table, table).rows(named=True)
    expected = [rand_index_by_counting(one) for one in table.sort("headword").partition_by("headword")]
    assert [row["ari"] for row in each] == pytest.approx(expected, abs=1e-4)
    assert mean["ari"] == pytest.approx(np.mean(expected), abs=1e-4)
    assert len(each) == 1 or mean["sd"] == pytest.approx(np.std(expected, ddof=1), abs=1e-4)


def test_evaluate_counts_a_missing_pair_as_a_cluster(corpus, cli):
    cli("cluster", *OPTIONS, "-o", "found.csv")
    write("gold.csv", "Headword;Collocate;Group\nstrong;Tea;a\nstrong;beer;a\nstrong;xx;b\nstrong;yy;b\n")
    mean = rows(cli("evaluate", "found.csv", "--gold", "gold.csv").out)[0]
    assert float(mean["ari"]) == pytest.approx(adjusted_rand_score([0, 0, 1, 1], [0, 0, 1, 2]), abs=1e-4)
    assert mean["missing"] == "2"
    assert cli("evaluate", "found.csv", "--gold", "gold.csv", "--tier", "main").status == 2
    write("gold.csv", "headword,collocate,group\nstrong,tea,a\nstrong,tea,b\n")
    assert "row 3" in cli("evaluate", "found.csv", "--gold", "gold.csv").err


def test_the_map_labels_every_collocate_and_is_the_same_each_time(corpus, cli):
    assert [cli("cluster", *OPTIONS, "--plot", name).status for name in ("a.svg", "b.svg")] == [0, 0]
    assert all(f">{noun}<" in Path("a.svg").read_text() for noun in NOUNS)
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize("size", [1, 2, 3, 9])
def test_no_two_words_share_a_place_on_the_map(size):
    assert len(np.unique(layout(np.zeros((size, 3), np.float32), pl.Series(range(size)), 3, 4), axis=0)) == size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--relation amodd", "Did you mean: amod"),
        ("--headword teas", "Did you mean: tea"),
        ("--method best", "two-step"),
        ("--min-count 9", "Lower one of"),
        ("--min-ppmi 0 --plot a.png", "--headword"),
        ("--plot a.doc", ".png"),
        ("--pairs v.vec", "headword, collocate"),
        ("--pairs v.vec --min-count 2", "outright"),
        ("--random-seed -1", "seed"),
    ],
)
def test_a_mistake_names_its_cause(corpus, cli, options, message):
    run = cli("cluster", "c.conllu", *options.split(), "-o", "out.csv")
    assert run.status == 1 and message in run.err and not Path("out.csv").exists()


@needs_data
def test_a_wordnet_helps_with_objects_and_names_adjectives_by_their_attribute():
    corpus, gold = Corpus(DATA / "treebanks/en_ewt.conllu.gz"), DATA / "clusters/obj.tsv"
    found = cluster(corpus, "obj", pairs=gold, resources=Resources(wordnet=DATA / "lexicons/wordnet30-lmf.xml.gz"))
    assert score_clusters(found, gold)["ari"][0] > 0.25
    assert (found["name"] != found["exemplar"]).any()
    sizes = pl.DataFrame({"headword": "room", "collocate": ["large", "small", "huge", "sunny", "french"]})
    found = cluster_pairs(corpus, sizes, "amod", resources=Resources(wordnet=DATA / "lexicons/wordnet30-lmf.xml.gz"))
    assert found["name"].to_list()[:2] == ["size", "size"]


def test_a_querys_fillers_are_their_head_words_set_against_the_corpus():
    def clause(verb, noun):
        return sentence(f"{verb}//VERB/0/root the//DET/3/det {noun}//NOUN/1/obj")

    write("c.conllu", clause("drink", "tea") * 3 + clause("drink", "milk") + clause("buy", "milk") * 4)
    found = asc.cluster("c.conllu", query='"drink" <<NP>>').set_index("collocate")
    assert found["frequency"].to_dict() == {"tea": 3, "milk": 1} and set(found["headword"]) == {"node 2"}
    # Tea is 3/4 of the fillers and 3/8 of the nouns.
    assert found["ppmi"].to_dict() == {"tea": 1, "milk": 0}
    with pytest.raises(asc.AscError, match="slots need a query"):
        asc.cluster("c.conllu", slots="2")
