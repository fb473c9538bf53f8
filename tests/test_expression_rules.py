"""One test for each rule about fixed expressions and inherent reflexives. It fails without its rule."""

import pytest
from rule_helpers import MANY_OTHERS, OTHERS, constructions, corpus, each, times

import asc

TAKE = times(50, "they/nsubj take/root thing*/obj")
TAKE_PLACE = times(10, "it/nsubj takes=take/root place/obj")


def expressions(text, others=OTHERS, extends="en"):
    table = asc.extract(corpus(others + text, extends=extends), min_clauses=0)
    return set(table.verb[table.expression_of != ""])


def test_a_noun_a_predicative_or_an_adverb_of_direction_can_take_over_its_slot():
    text = each(
        "they/nsubj pay/root close/amod>attention attention/obj",
        "they/nsubj give/root the/det>devil devil/iobj due*/obj",
        "they/nsubj bear/root it/obj in/case>mind mind/obl",
        "they/nsubj make/root sure/xcomp/ADJ",
        "they/nsubj go/root home/advmod",
        count=12,
    )
    assert expressions(text) == {"pay attention", "give devil", "bear in mind", "make sure", "go home"}


def test_no_other_word_makes_an_expression():
    text = each(
        "they/nsubj love/root her/obj",
        "they/nsubj help/root the/det>poor poor/obj/ADJ",
        "they/nsubj agree/root too/advmod",
        "they/nsubj fly/root to/case>London London/obl/PROPN",
        "the/det>sun sun/nsubj shines=shine/root",
        count=12,
    )
    assert expressions(text) == set()


def test_a_time_or_a_manner_is_no_expression():
    text = each(
        "they/nsubj sleep/root at/case>night night/obl",
        "they/nsubj act/root without/case>delay delay/obl",
        count=12,
    )
    assert expressions(text) == set()


def test_an_expression_needs_five_complete_clauses():
    text = times(5, "they/nsubj pay/root attention/obj") + times(4, "they/nsubj ride/root horseback/obj")
    text += times(8, "people/root/NOUN riding=ride/acl/VerbForm=Part horseback/obj>riding")
    assert expressions(text) == {"pay attention"}


def test_the_commoner_a_verb_the_more_clauses_its_expression_needs():
    text = times(3700, "they/nsubj take/root it/obj")
    text += times(7, "they/nsubj take/root it/obj into/case>account account/obl")
    text += times(6, "they/nsubj take/root it/obj with/case>milk milk/obl")
    assert expressions(text, MANY_OTHERS * 3) == {"take into account"}


def test_a_word_that_takes_over_its_slot_keeps_to_the_singular():
    text = times(15, "they/nsubj ask/root question/obj") + times(5, "they/nsubj ask/root question/obj/Number=Plur")
    text += times(16, "they/nsubj pay/root heed/obj") + times(4, "they/nsubj pay/root heed/obj/Number=Plur")
    text += times(20, "they/nsubj lay/root eggs=egg/obj/Number=Plur")
    assert expressions(text) == {"pay heed"}


def test_a_light_verbs_noun_keeps_to_either_number():
    text = times(10, "they/nsubj take/root steps=step/obj/Number=Plur")
    text += each("they/nsubj take/root pill/obj", "they/nsubj take/root pills=pill/obj/Number=Plur", count=5)
    assert expressions(TAKE + text) == {"take steps"}


def test_but_a_bare_plural_object_only_with_the_very_lightest_verbs():
    lighter = "".join(times(60, f"they/nsubj v{verb}/root thing*/obj") for verb in range(15))
    assert expressions(lighter + TAKE + times(10, "they/nsubj take/root steps=step/obj/Number=Plur")) == set()


def test_a_word_that_keeps_to_its_verb_needs_less_of_the_slot():
    turn = times(30, "they/nsubj turn/root the/det>thing* thing*/obj")
    attention = "close/amod>attention attention/obj"
    text = turn + times(22, f"they/nsubj turn/root {attention}")
    assert expressions(text, MANY_OTHERS) == {"turn attention"}
    assert expressions(text + times(70, f"they/nsubj need*/root {attention}"), MANY_OTHERS) == set()


def test_so_does_a_bare_oblique_where_nouns_are_seldom_bare():
    text = times(6, "it/nsubj come/root to/case>mind mind/obl") + times(
        10, "it/nsubj come/root to/case>end* the/det>end* end*/obl"
    )
    assert expressions(text, MANY_OTHERS + times(30, "we/nsubj eat*/root the/det>pie pie/obj")) == {"come to mind"}
    assert expressions(text, MANY_OTHERS + times(30, "we/nsubj eat*/root pie/obj")) == set()


def test_a_fixed_word_is_no_object_that_would_speak_against_an_oblique():
    text = times(12, "they/nsubj take/root care/obj of/case>cat* cat*/obl") + times(4, "they/nsubj take/root care/obj")
    found = constructions(OTHERS + text, "take", bias=2, features={"has_object": -6})
    assert found == {"nsubj take care obl+of": 12, "nsubj take care": 4}


def test_a_tiny_corpus_cannot_show_that_a_word_is_tied_to_its_verb():
    assert expressions(times(5, "they/nsubj drink/root tea/obj"), times(5, "they/nsubj see/root it/obj")) == set()


def test_a_word_that_is_common_with_other_verbs_is_not_tied():
    text = times(40, "they/nsubj do/root the/det>thing thing/obj")
    text += times(80, "they/nsubj verb*/root the/det>thing thing/obj")
    assert expressions(text) == set()


def test_a_light_verbs_noun_is_fixed_if_it_is_bare():
    assert expressions(TAKE + TAKE_PLACE) == {"take place"}


def test_a_light_verb_has_twenty_different_fillers():
    assert expressions(times(19, "they/nsubj take/root thing*/obj") + TAKE_PLACE) == {"take place"}
    assert expressions(times(18, "they/nsubj take/root thing*/obj") + TAKE_PLACE) == set()


def lighter_verbs(count):
    """Return so many verbs that have more different objects than "take" has."""
    return "".join(times(55, f"they/nsubj verb{number}/root thing*/obj") for number in range(count))


def test_only_the_verbs_with_the_most_different_fillers_are_light():
    text = TAKE + TAKE_PLACE + times(20, "the/det>place place/obj they/nsubj see*/root")
    assert expressions(text, lighter_verbs(119)) == {"take place"}
    assert expressions(text, lighter_verbs(120)) == set()


def test_a_noun_with_any_modifier_is_not_frozen():
    phrases = {
        "bus": "the/det>bus",
        "advice": "good/amod>advice",
        "care": "of/case>dogs dogs/nmod>care",
        "pills": "two/nummod>pills/NUM",
        "steps": "needed/acl>steps",
        "lessons": "piano/compound>lessons",
        "milk": "sugar/conj>milk",
        "aspirin": "painkiller/appos>aspirin",
        "route": "66/flat>route/NUM",
    }
    text = each(*(f"they/nsubj take/root {noun}/obj {modifier}" for noun, modifier in phrases.items()), count=10)
    assert expressions(TAKE + text + TAKE_PLACE, MANY_OTHERS) == {"take place"}


@pytest.mark.parametrize(("bare", "expected"), [(10, {"take medicine"}), (9, set())])
def test_a_frozen_noun_is_bare_at_least_half_the_time(bare, expected):
    text = times(bare, "they/nsubj take/root medicine/obj")
    text += times(20 - bare, "they/nsubj take/root the/det>medicine medicine/obj")
    assert expressions(TAKE + text) == expected


@pytest.mark.parametrize(("elsewhere", "expected"), [(85, {"take water"}), (95, set())])
def test_a_noun_that_is_bare_with_many_verbs_is_not_frozen(elsewhere, expected):
    text = times(10, "they/nsubj take/root water/obj") + times(elsewhere, "they/nsubj verb*/root water/obj")
    assert expressions(TAKE + text, MANY_OTHERS * 2) == expected


def test_a_frozen_oblique_is_barer_with_its_verb_than_elsewhere():
    text = times(30, "they/nsubj play/root with/case>toy* toy*/obl")
    text += each(*(f"they/nsubj play/root with/case>{noun} {noun}/obl" for noun in ("fire", "sand")), count=10)
    text += each("they/nsubj verb*/root the/det>fire fire/obj", "they/nsubj verb*/root sand/obj", count=20)
    assert expressions(text) == {"play with fire"}


@pytest.mark.parametrize(
    ("preposition", "bare", "is_fixed"),
    [("with", 8, True), ("to", 8, False), ("from", 8, False), ("in", 8, False), ("to", 9, True)],
)
def test_a_noun_of_goal_source_or_place_must_be_bare_more_often_than_others(preposition, bare, is_fixed):
    go = f"they/nsubj go/root {preposition}/case>school"
    text = times(bare, f"{go} school/obl") + times(10 - bare, f"{go} the/det>school school/obl")
    text += times(30, f"{go} school=town*/obl") + times(20, "they/nsubj verb*/root the/det>school school/obj")
    assert expressions(text) == ({f"go {preposition} school"} if is_fixed else set())


A = "a/det>{0}/Definite=Ind|PronType=Art good/amod>{0} {0}/obj"
THE = "the/det>{0}/Definite=Def|PronType=Art {0}/obj"
LOOK = times(10, "they/nsubj look/root")
TAKE_A_LOOK = f"they/nsubj take/root {A.format('look')}"


def test_a_light_verbs_noun_may_have_modifiers_if_it_is_also_a_verb():
    text = each(TAKE_A_LOOK, f"they/nsubj take/root {A.format('taxi')}", count=10)
    assert expressions(TAKE + LOOK + text) == {"take a look"}


@pytest.mark.parametrize(("indefinite", "expected"), [(6, {"take a look"}), (5, set())])
def test_such_a_noun_is_mostly_indefinite(indefinite, expected):
    text = times(indefinite, TAKE_A_LOOK) + times(10 - indefinite, f"they/nsubj take/root {THE.format('look')}")
    assert expressions(TAKE + LOOK + text) == expected


def test_and_its_verb_is_one_of_the_very_lightest():
    text = TAKE + LOOK + times(10, TAKE_A_LOOK)
    assert expressions(text, lighter_verbs(14)) == {"take a look"}
    assert expressions(text, lighter_verbs(15)) == set()


def test_the_fixed_nouns_preposition_is_the_expressions():
    text = TAKE + LOOK + times(10, f"{TAKE_A_LOOK} at/case>it it/nmod>look")
    assert constructions(OTHERS + text, "take a look", extends="en") == {"nsubj take a look obl+at": 10}


MANAGES = "ta/nsubj saab=saama/root hakkama/xcomp/VerbForm=Sup"


@pytest.mark.parametrize(("elsewhere", "expected"), [(20, {"hakkama saama"}), (30, set())])
def test_a_verb_is_fixed_if_few_other_verbs_take_it(elsewhere, expected):
    text = times(12, MANAGES) + times(elsewhere, "ta/nsubj verb*/root hakkama/xcomp/VerbForm=Sup")
    assert expressions(text, extends="et") == expected


@pytest.mark.parametrize(("elsewhere", "expected"), [(12, {"look forward"}), (13, set())])
def test_an_adverb_is_fixed_if_half_its_uses_are_with_one_verb(elsewhere, expected):
    text = times(12, "they/nsubj look/root forward/advmod") + times(elsewhere, "they/nsubj verb*/root forward/advmod")
    assert expressions(text) == expected


def test_a_word_that_the_treebank_tags_as_part_of_the_verb_always_is_and_is_listed_from_three_clauses():
    text = times(3, "u/nsubj kār/compound:lvc kard/root") + times(2, "u/nsubj bāzi/compound:lvc kard/root")
    text += times(5, "u/nsubj ān/obj kard/root")
    assert constructions(text) == {"nsubj kard obj": 5, "nsubj kār kard": 3, "nsubj bāzi kard": 2}
    assert list(asc.extract(corpus(text))["verb"]) == ["kard", "kār kard"]


def test_an_expression_is_one_however_its_word_is_tagged():
    understands = "ta/nsubj saab=saama/root aru/{}/NOUN et/mark>sajab sajab/ccomp"
    text = times(8, understands.format("obj")) + times(4, understands.format("compound"))
    text += times(2, understands.format("compound:prt"))
    assert constructions(OTHERS + text, "aru saama", extends="et") == {"nsubj aru saama ccomp+et": 14}


@pytest.mark.parametrize("typed", ["hakkama saama", "saama hakkama", "Saama  Hakkama"])
def test_an_expression_can_be_typed_in_either_order(typed):
    source = corpus(OTHERS + times(12, MANAGES), extends="et")
    assert asc.extract(source, verbs=typed).verb.tolist() == ["hakkama saama"]
    assert asc.count_hits(source, construction="nsubj V", verbs=typed) == 12
    profile = asc.profile(source, typed)
    assert profile[profile.section == "construction"]["count"].tolist() == [12]


@pytest.mark.parametrize("method", ["refined", "bigram"])
@pytest.mark.parametrize("typed", ["give up", "up give"])
def test_and_so_can_a_particle_verb(typed, method):
    source = corpus(times(3, "they/nsubj give/root it/obj up/compound:prt/ADP"))
    assert asc.extract(source, verbs=typed, method=method).verb.tolist() == ["give up"]


def test_a_predicative_needs_a_share_of_its_slot_as_well():
    text = times(10, "they/nsubj make/root sure/xcomp/ADJ") + times(20, "they/nsubj make/root other*/xcomp/ADJ")
    text += times(10, "they/nsubj seem/root happy/xcomp/ADJ") + times(90, "they/nsubj seem/root other*/xcomp/ADJ")
    assert expressions(text, MANY_OTHERS) == {"make sure"}


MAKE_SURE_THAT = times(12, "they/nsubj make/root sure/xcomp/ADJ that/mark>works it/nsubj>works works/ccomp>sure")


def test_the_fixed_words_clause_is_the_expressions():
    assert constructions(OTHERS + MAKE_SURE_THAT, "make") == {"nsubj make sure ccomp+that": 12}


def test_a_free_words_clause_is_not_the_verbs():
    text = times(12, "they/nsubj seem/root glad*/xcomp/ADJ that/mark>works it/nsubj>works works/ccomp>glad*")
    assert constructions(OTHERS + text, "seem") == {"nsubj seem xcomp": 12}


def test_no_clause_is_supplied_under_rules_that_have_no_such_slot():
    assert constructions(OTHERS + MAKE_SURE_THAT, "make", more="slots.ccomp = false") == {"nsubj make sure": 12}


def test_only_the_first_fixed_word_of_a_clause_joins_the_verb():
    text = times(12, "they/nsubj add/root fuel/obj to/case>fire fire/obl:arg")
    assert constructions(OTHERS + text, "add") == {"nsubj add fuel obl+to": 12}


def test_the_commonest_form_names_an_expression():
    text = times(4, "ta/nsubj heitis=heitma/root pilku=pilk/obj") + times(
        8, "ta/nsubj heitis=heitma/root pilgu=pilk/obj"
    )
    assert expressions(text, extends="et") == {"pilgu heitma"}


def test_a_case_is_not_named_as_the_postposition_that_is_spelt_like_it():
    goes_to_work = times(12, "ta/nsubj läheb=minema/root tööle=töö/obl/Case=All")
    stands_under = times(12, "ta/nsubj seisab=seisma/root puu/obl all/case>puu")
    for text in (stands_under + goes_to_work, goes_to_work + stands_under):
        assert expressions(text, extends="et") == {"tööle minema", "puu all seisma"}


def reflexive_verbs(text):
    table = asc.extract(corpus(text), min_clauses=0)
    return set(table.expression_of) - {""}


def test_a_reflexive_that_is_always_there_belongs_to_the_verb():
    text = each(
        "she/nsubj prides=pride/root herself/obj/PRON/Reflex=Yes",
        "er/nsubj merkt=merken/root sich/iobj/PRON/Reflex=Yes es/obj/PRON",
        "she/nsubj keeps=keep/root to/case>herself herself/obl/PRON/Reflex=Yes",
        "she/nsubj takes=take/root hers/obj/DET/Reflex=Yes",
        "she/nsubj is=be/root herself/xcomp/PRON/Reflex=Yes",
        count=6,
    )
    assert reflexive_verbs(text) == {"pride", "merken", "keep"}


def test_a_pronoun_of_the_first_or_second_person_is_reflexive_if_it_agrees_with_the_subject_or_the_verb():
    me = "mich/obj/Number=Sing|Person=1"
    text = each(
        f"ich/nsubj/Number=Sing|Person=1 freute=freuen/root {me}",
        "du/nsubj/PRON/Number=Sing|Person=2 irrst=irren/root dich/obj/PRON/Number=Sing|Person=2",
        f"beeile=beeilen/root/Number=Sing|Person=1 {me}",
        f"ich/nsubj schäme=schämen/root/Number=Sing|Person=1 {me}",
        f"du/nsubj/PRON/Number=Sing|Person=2 kennst=kennen/root {me}",
        "ich/nsubj/Number=Sing|Person=1 sehe=sehen/root uns/obj/Number=Plur|Person=1",
        "liebt=lieben/root/Number=Sing|Person=3 ihn/obj/PRON/Number=Sing|Person=3",
        count=6,
    )
    assert reflexive_verbs(text) == {"freuen", "irren", "beeilen", "schämen"}


@pytest.mark.parametrize(
    "others",
    [times(8, "she/nsubj washes=wash/root car*/obj"), times(30, "she/nsubj washes=wash/root")],
    ids=["of its slot", "of the verb's clauses"],
)
def test_a_reflexive_is_an_ordinary_object_unless_it_has_a_good_share(others):
    assert reflexive_verbs(times(6, "she/nsubj washes=wash/root herself/obj/PRON/Reflex=Yes") + others) == set()


def test_a_plain_reflexive_is_named_as_the_language_names_it():
    text = each(
        "ich/nsubj/Number=Sing|Person=1 freue=freuen/root mich/obj/Number=Sing|Person=1",
        "er/nsubj bringt=bringen/root es/obj/PRON mit/case>sich sich/obl/PRON/Reflex=Yes",
        count=6,
    )
    assert expressions(text, extends="de") == {"sich freuen", "mit sich bringen"}
