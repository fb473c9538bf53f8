"""One test for each rule that counts a passive towards its active construction. It fails without its rule."""

import pytest
from rule_helpers import constructions, corpus, each, listed, times

import asc

SELL_IT = "they/nsubj sell/root it/obj"
WAS_SOLD = "it/nsubj:pass was/aux:pass sold=sell/root"
PARTICIPLE = "Tense=Past|VerbForm=Part"
THAT_IT_WORKS = "that/mark>works he/nsubj>works works/{}/VerbForm=Fin"


def voices(text, *verbs, **settings):
    """Return each construction's clauses, and how many of them are passive."""
    return {name: (row.count, row.passive) for name, row in listed(text, *verbs, **settings).items()}


def test_the_subject_of_a_passive_is_the_object():
    assert voices(times(3, SELL_IT) + times(2, WAS_SOLD)) == {"nsubj sell obj": (5, 2)}


@pytest.mark.parametrize(
    "text",
    [
        "it/nsubj was/aux:pass sold=sell/root",
        "houses/nsubj:pass sold=sell/root",
        "se/expl:pass/PRON vende=sell/root casa/nsubj:pass",
        "raamatuid/obj müüakse=sell/root/Voice=Pass",
        "si/expl:impers/PRON vende=sell/root pane/obj",
    ],
    ids=["auxiliary", "subject", "reflexive passive", "impersonal", "reflexive impersonal"],
)
def test_any_one_sign_of_voice_makes_a_passive(text):
    assert voices(times(2, text)) == {"nsubj sell obj": (2, 2)}


def test_an_impersonal_of_an_intransitive_verb_gets_a_subject_and_no_object():
    text = times(3, "ta/nsubj magab=magama/root") + times(3, "magatakse=magama/root/Voice=Pass")
    assert voices(text, extends="et") == {"nsubj magama": (6, 3)}


def test_the_subject_of_a_passive_that_keeps_its_object_is_the_indirect_one():
    text = times(2, "she/nsubj:pass was/aux:pass given=give/root it/obj")
    assert voices(text) == {"nsubj give iobj obj": (2, 2)}


def test_but_not_if_the_verb_never_has_one_when_it_is_active():
    text = times(6, "they/nsubj call/root her/obj") + times(3, "she/nsubj:pass was/aux:pass called=call/root boss/obj")
    assert not any("iobj" in name for name in voices(text))


def test_a_promoted_subject_loses_its_nominative():
    text = times(2, "er/nsubj:pass/Case=Nom wird/aux:pass gesehen=sehen/root")
    assert voices(text, more="slots.obj.case = true\nslots.nsubj.case = true") == {"nsubj sehen obj": (2, 2)}


def test_the_clausal_subject_of_a_passive_is_the_complement_and_its_dummy_goes():
    text = times(3, f"they/nsubj say/root {THAT_IT_WORKS.format('ccomp')}")
    text += times(2, f"it/expl is/aux:pass said=say/root {THAT_IT_WORKS.format('csubj:pass')}")
    assert voices(text, "say", extends="en") == {"nsubj say ccomp+that": (5, 2)}


@pytest.mark.parametrize("relation", ["iobj", "obj"])
def test_the_subject_of_a_passive_with_an_infinitive_is_what_the_active_has_there(relation):
    to_go = "to/mark>go/PART go/xcomp/VerbForm=Inf"
    text = times(3, f"they/nsubj tell/root her/{relation} {to_go}")
    text += times(2, f"she/nsubj:pass was/aux:pass told=tell/root {to_go}")
    assert voices(text, "tell") == {f"nsubj tell {relation} xcomp+to+inf": (5, 2)}


def test_a_subject_is_not_promoted_to_a_slot_that_the_rules_lack():
    text = each(WAS_SOLD, f"is/aux:pass said=say/root {THAT_IT_WORKS.format('csubj:pass')}", count=2)
    more = "slots.obj = false\nslots.ccomp = false"
    assert constructions(text, "sell", "say", more=more) == {"nsubj sell": 2, "nsubj say": 2}


def test_a_marked_agent_is_the_subject():
    source = corpus(times(2, f"{WAS_SOLD} by/case>farmer farmer/obl:agent"))
    profile = asc.profile(source, "sell")
    assert asc.extract(source, min_clauses=0).construction.tolist() == ["nsubj V obj"]
    assert profile[(profile.section == "filler") & (profile["item"] == "nsubj")].text.tolist() == ["farmer"]


def test_in_english_by_marks_the_agent_but_only_in_a_passive():
    text = each(f"{WAS_SOLD} by/case>her her/obl", "they/nsubj stand/root by/case>her her/obl", count=2)
    assert constructions(text, extends="en", bias=3) == {"nsubj sell obj": 2, "nsubj stand obl+by": 2}


BUILT = "es/nsubj:pass wird/aux:pass gebaut=bauen/root"
VARIOUS_ACTIVES = times(30, "er/nsubj wohnt*/root in/case>Stadt Stadt/obl")


def test_the_oblique_that_many_verbs_prefer_in_the_passive_is_the_agent():
    text = VARIOUS_ACTIVES + times(30, "es/nsubj:pass wird/aux:pass getan*/root von/case>ihr ihr/obl")
    text += each(f"{BUILT} von/case>ihr ihr/obl", "er/nsubj träumt=träumen/root von/case>ihr ihr/obl", count=2)
    assert constructions(text, "bauen", "träumen", bias=3) == {"nsubj bauen obj": 2, "nsubj träumen obl+von": 2}


def test_one_verb_cannot_make_its_preposition_the_agents():
    text = times(4, "er/nsubj wohnt*/root in/case>Stadt Stadt/obl") + times(40, f"{BUILT} auf/case>Sand* Sand*/obl")
    text += times(4, "er/nsubj steht*/root auf/case>Sand Sand/obl")
    assert constructions(text, "bauen", bias=3) == {"nsubj bauen obj obl+auf": 40}


def test_an_oblique_that_is_only_somewhat_commoner_in_the_passive_is_no_agent():
    text = times(100, "er/nsubj wohnt*/root in/case>Stadt Stadt/obl")
    text += times(100, "es/nsubj:pass wird/aux:pass getan*/root mit/case>Holz Holz/obl")
    text += times(100, "er/nsubj spielt*/root mit/case>Holz Holz/obl")
    text += times(2, f"{BUILT} mit/case>Holz Holz/obl")
    assert constructions(text, "bauen", bias=3) == {"nsubj bauen obj obl+mit": 2}


def test_the_subject_of_a_passive_with_a_stranded_preposition_is_no_object():
    text = times(3, "they/nsubj deal/root with/case>it it/obl")
    text += times(2, "it/nsubj:pass was/aux:pass dealt=deal/root with/obl/ADP")
    assert voices(text, bias=3) == {"nsubj deal obl+with": (5, 2)}


def test_a_stranded_preposition_is_no_filler():
    text = times(2, "they/nsubj deal/root with/case>waste waste/obl")
    text += times(3, "what/obj/PRON they/nsubj deal/root with/obl/ADP")
    profile = asc.profile(corpus(text, bias=3), "deal")
    assert profile[(profile.section == "filler") & (profile["item"] == "obl+with")].text.tolist() == ["waste"]


def test_a_reduced_relative_has_an_object_if_its_verb_is_often_enough_transitive():
    text = times(2, "they/nsubj cook/root it/obj") + times(8, "they/nsubj cook/root")
    text += times(1, "they/nsubj return/root it/obj") + times(9, "they/nsubj return/root")
    text += each(*(f"one/root/NOUN {verb}/acl/{PARTICIPLE}" for verb in ("cooked=cook", "returned=return")), count=3)
    assert voices(text) == {"nsubj cook obj": (5, 3), "nsubj cook": (8, 0), "nsubj return": (12, 3)}


def test_a_verb_that_is_never_active_has_an_object_in_a_reduced_relative():
    text = times(3, f"film/root/NOUN based=base/acl/{PARTICIPLE} on/case>it it/obl:arg>based")
    assert voices(text) == {"nsubj base obj obl+on": (3, 3)}


@pytest.mark.parametrize(
    "text",
    [
        f"sold=sell/amod/VERB/{PARTICIPLE} house/root/NOUN",
        "müüdud=sell/acl/Voice=Pass maja/root/NOUN",
        "il/nsubj:pass fait/aux:caus vendre=sell/root",
        "ea/nsubj hortatur=sell/root/Voice=Pass",
    ],
    ids=["adjective", "before its noun", "causative", "deponent"],
)
def test_some_passive_forms_are_left_out(text):
    assert voices(times(2, SELL_IT) + times(2, text)) == {"nsubj sell obj": (2, 0)}


@pytest.mark.parametrize(("passives", "expected"), [(6, True), (5, False)])
def test_a_construction_that_is_mostly_passive_is_labelled_so(passives, expected):
    text = times(passives, WAS_SOLD) + times(10 - passives, SELL_IT)
    profile = asc.profile(corpus(text, extends="en"), "sell")
    (label,) = profile[profile.section == "construction"].text
    assert ("be sold" in label) == expected


@pytest.mark.parametrize(("auxiliary", "passives"), [("has=have/aux", 0), ("was=be/aux:pass", 1)])
def test_a_conjoined_participle_is_a_passive_only_if_the_first_is(auxiliary, passives):
    participle = "VerbForm=Part|Tense=Past"
    text = times(1, f"it/nsubj {auxiliary} seen/root/{participle} changed=change/conj/{participle}")
    text += times(2, "we/nsubj change/root it/obj")
    assert sum(row.passive for row in listed(text, "change").values()) == passives
