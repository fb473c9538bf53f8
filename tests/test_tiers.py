"""Main, shorter and rare constructions, the one row that a clause counts for, and slots that come twice."""

import pytest
from rule_helpers import OTHERS, constructions, corpus, listed, tiers, times

import asc

GIVE = "they/nsubj give/root"
GIVE_IT = f"{GIVE} it/obj"
GIVE_HER_IT = f"{GIVE} her/iobj it/obj"
GIVE_IT_TO_HER = f"{GIVE_IT} to/case>her her/obl:arg"
GIVE_THAT = f"{GIVE} true/ccomp/ADJ"
ALL_TIERS = times(80, GIVE_HER_IT) + times(14, GIVE_IT) + times(4, GIVE_THAT) + times(2, f"{GIVE} free/xcomp/ADJ")


def test_each_row_has_its_tier_and_a_shorter_one_names_its_main_construction():
    found = listed(OTHERS + ALL_TIERS, "give")
    assert [(name, row.count, row.tier, row.shorter_than) for name, row in found.items()] == [
        ("nsubj give iobj obj", 80, "main", ""),
        ("nsubj give obj", 14, "shorter", "nsubj V iobj obj"),
        ("nsubj give ccomp", 4, "rare", ""),
    ]


def test_the_clauses_that_no_row_counts_are_unexplained_whichever_tiers_are_shown():
    source = corpus(ALL_TIERS)
    assert asc.extract(source).unexplained.tolist() == [0.02] * 3
    assert asc.extract(source, tiers="main").unexplained.tolist() == [0.02]


def test_tiers_can_be_chosen_and_a_wrong_one_is_refused():
    source = corpus(ALL_TIERS)
    assert asc.extract(source, tiers=["shorter", "rare"]).construction.tolist() == ["nsubj V obj", "nsubj V ccomp"]
    with pytest.raises(asc.AscError, match="Did you mean: shorter"):
        asc.extract(source, tiers="short")


def test_a_construction_is_shorter_than_the_main_one_that_adds_least_and_is_commonest():
    text = times(20, GIVE_HER_IT) + times(30, GIVE_IT_TO_HER) + times(5, GIVE_IT)
    text += times(40, f"{GIVE_IT} for/case>us us/obl:arg as/case>gift* gift*/obl:arg")
    assert listed(text)["nsubj give obj"].shorter_than == "nsubj V obj obl+to"


def is_listed(count, of):
    return "nsubj give obj" in constructions(times(count, GIVE_IT) + times(of - count, GIVE_HER_IT))


def test_a_lesser_construction_needs_two_clauses():
    assert is_listed(2, of=10)
    assert not is_listed(1, of=10)


def test_two_clauses_need_a_share_of_their_verbs():
    assert is_listed(2, of=57)
    assert not is_listed(2, of=58)


def test_more_clauses_need_less_of_a_share_the_commoner_their_verb():
    assert is_listed(8, of=1000)
    assert not is_listed(7, of=1000)


def test_a_clause_with_an_unlisted_oblique_counts_for_the_construction_without_it():
    text = times(30, GIVE_IT) + times(1, GIVE_IT_TO_HER)
    assert constructions(text) == {"nsubj give obj": 31}


def test_a_clause_with_an_unlisted_object_counts_for_nothing():
    text = times(30, GIVE_IT) + times(1, GIVE_HER_IT)
    assert constructions(text) == {"nsubj give obj": 30}


def test_a_clause_that_shows_two_constructions_counts_for_the_commoner():
    for_us = "for/case>us us/obl:arg"
    text = times(30, GIVE_IT_TO_HER) + times(20, f"{GIVE_IT} {for_us}") + times(1, f"{GIVE_IT_TO_HER} {for_us}")
    assert constructions(text) == {"nsubj give obj obl+to": 31, "nsubj give obj obl+for": 20}


def test_a_verb_that_often_takes_a_clause_has_the_commonest_kind_as_a_main_one():
    others = OTHERS + times(20, "they/nsubj verb*/root that/mark>true true/ccomp/ADJ")
    text = times(93, "they/nsubj see/root it/obj")
    text += times(4, "they/nsubj see/root that/mark>true true/ccomp/ADJ")
    text += times(3, "they/nsubj see/root if/mark>true true/ccomp/ADJ")
    assert tiers(others + text, "see") == {
        "nsubj see obj": ("main", 93),
        "nsubj see ccomp+that": ("main", 4),
        "nsubj see ccomp+if": ("rare", 3),
    }


TEACH_IT = "sie/nsubj lehren/root es/obj/PRON"


@pytest.mark.parametrize(("count", "tier"), [(6, "main"), (5, "rare")])
def test_a_slot_that_comes_twice_needs_a_larger_share(count, tier):
    text = times(count, f"{TEACH_IT} mich/obj") + times(40 - count, TEACH_IT)
    assert tiers(text) == {"nsubj lehren obj": ("main", 40 - count), "nsubj lehren obj obj": (tier, count)}
    assert asc.count_hits(corpus(text), construction="nsubj V obj obj", verbs="lehren") == count


def test_a_verb_has_one_complement_clause_however_many_are_tagged():
    assert constructions(times(4, f"{GIVE_THAT} false/ccomp/ADJ")) == {"nsubj give ccomp": 4}


@pytest.mark.parametrize(("typed", "hits"), [("iobj obj", 80), ("obj", 14), ("(iobj) obj", 94)])
def test_a_search_with_brackets_finds_the_longer_and_the_shorter(typed, hits):
    assert asc.count_hits(corpus(ALL_TIERS), construction=f"nsubj V {typed}", verbs="give") == hits
