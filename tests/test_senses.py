"""Senses: which uses a verb has, proposed groups, and sorting by seeds, on the real model."""

import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import EN, sentence, write
from sklearn.kernel_ridge import KernelRidge

import asc
from asc.constructions.table.clause_table import ClauseTable
from asc.semantics.vectors import unit
from asc.senses import sorting, uses
from asc.senses.proposing import propose_groups
from asc.senses.sorting import Sorter

MANAGED = ["company", "shop", "hotel", "business", "restaurant", "school", "farm", "firm"]
REACHED = ["door", "station", "river", "car", "gate", "beach", "window", "bridge"]


def managing(noun, sent_id=None):
    words = f"She/she/PRON/2/nsubj runs/run/VERB/0/root/VerbForm=Fin a//DET/4/det {noun}//NOUN/2/obj"
    return sentence(words, sent_id or noun)


def hurrying(noun):
    verb = "He/he/PRON/2/nsubj ran/run/VERB/0/root/VerbForm=Fin"
    return sentence(f"{verb} to//ADP/5/case the//DET/5/det {noun}//NOUN/2/obl", noun)


@pytest.fixture
def corpus():
    return write("en.conllu", "".join([*map(managing, MANAGED), *map(hurrying, REACHED)]))


def seeds(*rows):
    return write("seeds.csv", "sent_id,id,sense\n" + "".join(f"{row}\n" for row in rows))


def members(table):
    return {sense: set(rows.sent_id) for sense, rows in table.groupby("sense")}


def uses_of(source, *verbs, also=None, **options):
    table = ClauseTable(asc.Corpus(source, "en", **options).for_revisiting())
    return uses.find_uses(table, verbs, also).rows


def test_a_verb_has_its_participles_and_particle_verbs_and_those_have_only_their_own():
    path = write(
        "en.conllu",
        managing("shop")
        + sentence("Time/time/NOUN/2/nsubj ran/run/VERB/0/root/VerbForm=Fin out//ADP/2/compound:prt", "particle")
        + sentence("running/run/VERB/2/amod/VerbForm=Part water//NOUN/0/root", "participle")
        + sentence("a//DET/2/det run//NOUN/0/root", "noun"),
    )
    assert uses_of(path, "run", "run out")["verb", "sent_id", "lexeme"].rows() == [
        ("run", "shop", "run"),
        ("run", "particle", "run out"),
        ("run", "participle", "run"),
        ("run out", "particle", "run out"),
    ]


def test_the_uses_of_a_verb_are_the_words_that_a_search_finds():
    hits = asc.find_hits(EN.corpus, "pattern { V [lemma=take, upos=VERB] }")
    assert uses_of(EN.corpus, "take")["sent_id", "id"].rows() == list(zip(hits.sent_id, hits["V.id"], strict=True))


def test_a_sample_is_the_same_wherever_shards_are_cut_and_takes_in_what_is_asked_for(corpus, monkeypatch):
    every = uses_of(corpus, "run")
    monkeypatch.setattr(uses, "MOST_USES", 5)
    drawn = uses_of(corpus, "run")
    assert drawn["total"].to_list() == [16] * 5
    assert uses_of(corpus, "run", shard_bytes=300)["sent_id"].equals(drawn["sent_id"])

    left_out = every.join(drawn, on="sent_id", how="anti").head(1)
    with_it = uses_of(corpus, "run", also=left_out)
    assert with_it.filter("is_drawn")["sent_id"].equals(drawn["sent_id"])
    assert with_it.remove("is_drawn")["sent_id"].equals(left_out["sent_id"])


def test_two_senses_are_proposed_and_named_by_their_patterns_types_and_words(model, corpus):
    table = asc.find_senses(corpus, verbs="run", rules="en")
    (first, managed), (second, reached) = members(table).items()
    assert (managed, reached) == (set(MANAGED), set(REACHED))
    assert first.startswith("proposal 1: [person] run ") and any(noun in first for noun in MANAGED)
    assert second.startswith("proposal 2: ") and not any(noun in second for noun in MANAGED)
    assert set(table.status) == {"proposed"} and table.confidence.isna().all()
    assert "She ⟦runs⟧ a shop" in set(table.sentence)


def test_other_uses_follow_the_seeds_and_a_seed_is_never_overruled(model, corpus):
    given = seeds("shop,2,manage", "firm,2,Manage", "door,2,hurry", "gate,2.0,hurry", "hotel,2,", "farm,2,hurry")
    table = asc.find_senses(corpus, seeds=given, rules="en").set_index("sent_id", drop=False)
    assert members(table) == {"manage": set(MANAGED) - {"farm"}, "hurry": {*REACHED, "farm"}}
    assert set(table[table.status == "seed"].sent_id) == {"shop", "firm", "door", "gate", "farm"}
    assert table.confidence["shop"] == 1 and 0.5 < table.confidence["hotel"] < 1


def test_a_table_of_senses_serves_as_seeds_with_only_what_the_editor_has_said(model, corpus):
    table = asc.find_senses(corpus, rules="en").set_index("sent_id", drop=False)
    table.loc[["shop", "firm"], "sense"] = "manage"
    table.loc[["door"], "sense"] = "hurry"
    table = asc.find_senses(corpus, seeds=table.reset_index(drop=True), rules="en")
    assert members(table) == {"manage": set(MANAGED), "hurry": set(REACHED)}
    assert set(table[table.status == "seed"].sent_id) == {"shop", "firm", "door"}


def test_in_a_sorted_table_only_the_corrected_and_the_confirmed_rows_become_seeds(model, corpus):
    table = asc.find_senses(corpus, seeds=seeds("shop,2,1", "door,2,2"), rules="en")
    table.loc[table.sent_id == "farm", "sense"] = "2"
    table.loc[table.sent_id == "gate", "status"] = "Seed"
    table.to_excel("sorted.xlsx", index=False)
    again = asc.find_senses(corpus, seeds="sorted.xlsx", rules="en")
    assert members(again[again.status == "seed"]) == {"1": {"shop"}, "2": {"door", "farm", "gate"}}


def test_a_numbered_sense_that_comes_back_with_decimals_is_no_correction(model, corpus):
    asc.find_senses(corpus, seeds=seeds("shop,2,1", "door,2,2"), rules="en").to_csv("sorted.csv", index=False)
    pd.read_csv("sorted.csv").to_csv("saved.csv", index=False)
    again = asc.find_senses(corpus, seeds="saved.csv", rules="en")
    assert members(again[again.status == "seed"]) == {"1": {"shop"}, "2": {"door"}}


def test_a_table_with_no_correction_is_all_seeds_and_a_note_says_so(model, corpus, caplog):
    table = asc.find_senses(corpus, seeds=asc.find_senses(corpus, rules="en"), rules="en")
    assert set(table.status) == {"seed"}
    assert "each of its rows is a seed" in caplog.text


def test_a_passive_subject_is_an_object_and_a_subject_after_a_dummy_is_named_once(model):
    passive = "{0}//NOUN/3/nsubj:pass was/be/AUX/3/aux:pass run//VERB/0/root/Voice=Pass"
    there = "There/there/PRON/2/expl is/be/VERB/0/root/VerbForm=Fin a//DET/4/det {0}//NOUN/2/nsubj"
    foods = ["soup", "bread", "cheese"]
    path = write("en.conllu", "".join(sentence(text.format(food)) for text in (passive, there) for food in foods))
    table = asc.find_senses(path, verbs=["be", "run"], rules="en")
    assert sorted(set(table.sense)) == [
        "proposal 1: run sth [food]: bread, cheese, soup",
        "proposal 1: there be sth [food]: bread, cheese, soup",
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["shop,2,"], "has no seed"),
        (["shop,two,a"], "row 2: give the sent_id"),
        (["shop,4,a", "nowhere,2,b"], r"No row .* row 2 \(shop, word 4\), row 3"),
        (["shop,2,a", "door,2,b", "shop,2,c"], "rows 2 and 4: one use has two senses"),
    ],
)
def test_faulty_seeds_are_named(model, corpus, rows, message):
    with pytest.raises(asc.AscError, match=message):
        asc.find_senses(corpus, seeds=seeds(*rows), rules="en")


def test_a_repeated_sentence_id_must_be_told_apart(model):
    path = write("en.conllu", managing("shop", "s") + managing("firm", "s") + hurrying("door"))
    with pytest.raises(asc.AscError, match="several sentences have the id 's'"):
        asc.find_senses(path, seeds=seeds("s,2,a", "door,2,b"), rules="en")
    table = asc.find_senses(path, verbs="run", rules="en")
    given = pd.DataFrame({"sent_id": sorted(table.sent_id)[:2], "id": 2, "sense": ["hurry", "manage"]})
    assert list(asc.find_senses(path, seeds=given, rules="en").sense) == ["hurry", "manage", "manage"]


def test_one_sense_is_too_few_to_sort_by(model, corpus, cli):
    run = cli("senses", corpus, "--seeds", seeds("shop,2,manage", "lost,2,hurry"), "--rules", "en")
    assert "row 3 (lost, word 2)" in run.err and "only one sense" in run.err
    assert run.out.count("\tproposed\t") == 16


def test_a_verb_with_one_use_and_an_absent_verb(model):
    path = write("en.conllu", managing("shop"))
    assert len(asc.find_senses(path, verbs="run", rules="en")) == 1
    assert asc.find_senses(path, rules="en").empty
    with pytest.raises(asc.AscError, match="Did you mean: run"):
        asc.find_senses(path, verbs="runn", rules="en")
    with pytest.raises(asc.AscError, match="among the patterns of 'run'"):
        asc.find_senses(path, verbs="run for", rules="en")


def test_a_file_of_vectors_is_refused_and_not_passed_over(model, corpus):
    with pytest.raises(asc.AscError, match="one vector for all"):
        asc.find_senses(corpus, vectors="words.vec")


def test_without_the_extra_senses_give_the_install_command(corpus, cli, monkeypatch):
    monkeypatch.delenv("ASC_VECTORS")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    run = cli("senses", corpus)
    assert run.status == 1 and 'pip install ".[vectors]"' in run.err


def planted(sizes, seed):
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    points = random.normal(size=(len(sizes), 60))[groups] + 0.7 * random.normal(size=(len(groups), 60))
    return unit(points - points.mean(axis=0)), groups


@pytest.mark.parametrize("seed", range(3))
def test_planted_groups_are_found_with_and_without_seeds(seed):
    points, groups = planted([40, 30, 20], seed)
    assert (propose_groups(points) == groups).all()
    probabilities = Sorter(points).probabilities(np.array([0, 1, 2, 3, 40, 70]), np.array([0, 0, 0, 0, 1, 2]))
    assert (probabilities.argmax(axis=1) == groups).all() and np.allclose(probabilities.sum(axis=1), 1)


def test_sorting_is_ridge_regression_with_each_sense_weighing_the_same(monkeypatch):
    monkeypatch.setattr(sorting, "NEIGHBOURS", 0)
    points, groups = planted([6, 6], 0)
    rows = np.array([0, 1, 2, 6])
    weights = pl.Series([2 / 3, 2 / 3, 2 / 3, 2])
    ridge = KernelRidge(alpha=sorting.PENALTY).fit(points[rows], 2 * groups[rows] - 1, weights.to_numpy())
    found = Sorter(points).probabilities(rows, groups[rows])[7:]
    assert np.allclose(np.log(found[:, 1] / found[:, 0]), sorting.SHARPNESS * ridge.predict(points[7:]), atol=1e-4)
