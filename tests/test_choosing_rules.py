"""One test for each rule that chooses a verb's constructions and its typical adjuncts. It fails without its rule."""

import pytest
from rule_helpers import MANY_OTHERS, OTHERS, constructions, corpus, each, tiers, times

import asc

KNOW_IT = "they/nsubj know/root it/obj"
KNOW_THAT = "they/nsubj know/root that/mark>true true/ccomp/ADJ"
GIVE_IT = "they/nsubj give/root it/obj"
GIVE_HER_IT = "they/nsubj give/root her/iobj it/obj"


def main(text, *verbs, **settings):
    """Return the count of each main construction."""
    return {name: count for name, (tier, count) in tiers(text, *verbs, **settings).items() if tier == "main"}


def has_clause(with_clause, of, others=OTHERS):
    """Return whether "know that" is a main construction if so many of the verb's clauses show it."""
    text = times(with_clause, KNOW_THAT) + times(of - with_clause, KNOW_IT)
    return "nsubj know ccomp+that" in main(others + text, "know")


def test_a_share_over_the_threshold_must_not_be_chance():
    assert has_clause(2, of=20)
    assert not has_clause(2, of=30)


def test_one_clause_is_enough_only_for_a_verb_that_has_very_few():
    assert has_clause(1, of=3)
    assert not has_clause(1, of=4)


def test_a_slot_under_the_threshold_is_rare_however_unlike_other_verbs_it_is():
    text = times(10, KNOW_THAT) + times(290, KNOW_IT)
    assert tiers(OTHERS + text, "know")["nsubj know ccomp+that"] == ("rare", 10)


def test_a_construction_whose_clauses_a_longer_one_has_taken_is_no_main_one():
    text = times(90, KNOW_IT) + times(4, "they/nsubj know/root of/case>it it/obl:arg")
    text += times(3, "they/nsubj know/root us/obj of/case>it it/obl:arg")
    text += times(3, f"{KNOW_THAT} of/case>it it/obl:arg")
    assert tiers(text)["nsubj know obl+of"] == ("rare", 4)


def test_a_slot_that_is_scattered_over_frames_is_still_listed():
    to_her = "they/nsubj reply/root to/case>her her/obl:arg"
    scattered = [to_her, f"{to_her} it/obj", f"{to_her} that/mark>true true/ccomp/ADJ"]
    plain = times(20, "they/nsubj reply/root")
    assert constructions(plain + each(*scattered)) == {"nsubj reply": 20, "nsubj reply obl+to": 1}
    assert constructions(plain + each(*scattered[:2])) == {"nsubj reply": 21}


def test_a_main_construction_has_no_two_slots_that_seldom_go_together():
    text = each(KNOW_IT, KNOW_THAT, count=200)
    text += times(30, "they/nsubj know/root from/case>her her/obl:arg that/mark>true true/ccomp/ADJ")
    text += times(7, "they/nsubj know/root from/case>her her/obl:arg that/mark>true true/ccomp/ADJ it/obj")
    found = tiers(OTHERS + text, "know")
    assert found["nsubj know obl+from ccomp+that"] == ("main", 30)
    assert found["nsubj know obj obl+from ccomp+that"] == ("rare", 7)


def test_slots_that_go_together_only_in_pairs_make_no_longer_construction():
    to = "to/case>her her/obl:arg"
    about = "about/case>us us/obl:arg"
    text = each(*(f"they/nsubj write/root {rest}" for rest in (f"it/obj {to}", f"it/obj {about}", f"{to} {about}")))
    assert [len(construction.split()) for construction in constructions(text * 10)] == [4, 4, 4]


def test_a_construction_says_what_subject_it_has():
    text = times(4, "they/nsubj help/root") + each("they/nsubj help/root us/obj", "walking/csubj help/root us/obj")
    assert constructions(text, "help") == {"nsubj help": 4}


def test_to_be_a_main_one_a_shorter_construction_must_often_stand_alone():
    longer = times(20, GIVE_HER_IT)
    expected = {"nsubj give iobj obj": ("main", 20)}
    assert tiers(longer + times(8, GIVE_IT)) == expected | {"nsubj give obj": ("shorter", 8)}
    assert tiers(longer + times(15, GIVE_IT)) == expected | {"nsubj give obj": ("main", 15)}


def test_an_intransitive_use_needs_less():
    longer = times(20, "they/nsubj eat/root it/obj")
    expected = {"nsubj eat obj": ("main", 20)}
    assert tiers(longer + times(8, "they/nsubj eat/root")) == expected | {"nsubj eat": ("main", 8)}
    assert tiers(longer + times(3, "they/nsubj eat/root")) == expected | {"nsubj eat": ("shorter", 3)}


def test_a_shorter_construction_must_reach_the_threshold_by_itself():
    text = times(90, "they/nsubj give/root to/case>us us/obl:arg") + times(6, GIVE_HER_IT) + times(4, GIVE_IT)
    assert tiers(text) == {
        "nsubj give obl+to": ("main", 90),
        "nsubj give iobj obj": ("main", 6),
        "nsubj give obj": ("shorter", 4),
    }


def test_a_shorter_construction_must_stand_alone_twice():
    assert constructions(each(GIVE_HER_IT, GIVE_IT)) == {"nsubj give iobj obj": 1}


# With these scores "to" is an argument, "towards" just fails, and any other oblique is clearly an adjunct.
SCORES = {"obl+to": 6, "obl+towards": 2.5}
SEND_TO = times(12, "they/nsubj send/root it/obj to/case>her her/obl")


@pytest.mark.parametrize(
    "doubtful",
    ["towards/case>town* town*/obl", "linna*/obl/Case=Ill", "linnast*/obl/Case=Ela"],
    ids=["near miss", "goal", "source"],
)
def test_a_clause_with_a_doubtful_oblique_is_no_evidence_for_the_construction_without_one(doubtful):
    text = SEND_TO + times(12, f"they/nsubj send/root it/obj {doubtful}")
    assert tiers(text, slots=SCORES) == {"nsubj send obj obl+to": ("main", 12), "nsubj send obj": ("shorter", 12)}


def test_a_clause_with_a_clear_adjunct_is():
    text = SEND_TO + times(12, "they/nsubj send/root it/obj on/case>day* day*/obl")
    assert main(text, slots=SCORES) == {"nsubj send obj obl+to": 12, "nsubj send obj": 12}


def test_a_near_miss_casts_no_doubt_on_a_missing_object_or_on_an_intransitive_use():
    text = each(
        "they/nsubj throw/root her/iobj it/obj",
        "they/nsubj throw/root it/obj towards/case>us us/obl",
        "they/nsubj walk/root to/case>us us/obl",
        "they/nsubj walk/root towards/case>us us/obl",
        count=12,
    )
    expected = {"nsubj throw iobj obj", "nsubj throw obj", "nsubj walk obl+to", "nsubj walk"}
    assert set(main(text, slots=SCORES)) == expected


def test_a_fixed_word_is_no_near_miss():
    recall = "ta/nsubj tuletab=tuletama/root asi*/obj meelde/obl/Case=Add"
    text = each(recall, f"{recall} mulle/obl:arg/PRON/Case=All", count=12)
    expected = {"nsubj tuletama meelde obj": 12, "nsubj tuletama meelde obj obl+all": 12}
    assert main(OTHERS + text, "tuletama") == expected


# Typical adjuncts

SLEEP = "they/nsubj sleep/root"


def adjuncts(text, others=MANY_OTHERS):
    table = asc.adjuncts(corpus(others + text), verbs="sleep")
    return {row.word or row.slot: row.count for row in table.itertuples()}


def test_an_adverb_goes_by_its_lemma_and_an_oblique_by_its_slot_and_each_counts_once_in_a_clause():
    text = each(f"Soundly/advmod {SLEEP}", f"{SLEEP} soundly/advmod", count=3)
    text += times(4, f"{SLEEP} in/case>bed* bed*/obl in/case>town* town*/obl")
    assert adjuncts(text) == {"soundly": 6, "obl+in": 4}


def test_a_typical_adjunct_has_three_clauses():
    assert adjuncts(times(3, f"{SLEEP} soundly/advmod") + times(2, f"{SLEEP} fitfully/advmod")) == {"soundly": 3}


def test_a_typical_adjunct_has_a_share_of_its_verbs_clauses():
    text = times(600, SLEEP) + times(8, f"{SLEEP} soundly/advmod") + times(5, f"{SLEEP} fitfully/advmod")
    assert adjuncts(text) == {"soundly": 8}


def test_an_adjunct_that_is_only_twice_as_common_as_with_other_verbs_is_not_typical():
    text = each(SLEEP, f"{SLEEP} now/advmod", count=100) + times(80, "they/nsubj verb*/root now/advmod")
    assert adjuncts(text, OTHERS) == {}


def test_an_adjunct_that_may_be_common_by_chance_is_not_typical():
    others = times(10, "they/nsubj see/root it/obj")
    assert adjuncts(times(9, SLEEP) + times(3, f"{SLEEP} soundly/advmod"), others) == {}


def test_a_slot_that_is_mostly_the_verbs_argument_is_no_typical_adjunct():
    text = times(12, f"{SLEEP} with/case>her her/obl:arg") + times(6, f"{SLEEP} with/case>it it/obl")
    assert adjuncts(text) == {}


def test_question_words_negation_fixed_words_and_passives_give_no_typical_adjunct():
    text = each(
        f"how/advmod/PronType=Int {SLEEP}",
        f"where/advmod/PronType=Rel {SLEEP}",
        f"{SLEEP} not/advmod/Polarity=Neg",
        f"{SLEEP} like/case>log log/obl",
        "it/nsubj:pass was/aux:pass rarely/advmod slept=sleep/root",
        count=8,
    )
    assert adjuncts(text) == {}
