"""One test for each thing that the method learns of a language from its corpus. It fails without its rule."""

import numpy as np
import polars as pl
import pytest
from helpers import write
from rule_helpers import OTHERS, constructions, corpus, each, frames, times

import asc
from asc.constructions.arguments.features import UseFeatures
from asc.constructions.table.clause_table import ClauseTable

ACCUSATIVES = times(40, "on/nsubj widzi*/root dom/obj/Case=Acc")
NOT = "nie/advmod/PART/Polarity=Neg"


def feature(name, text, **settings):
    """Return a feature's mean for each slot."""
    table = ClauseTable(corpus(text, **settings))
    features = UseFeatures(table.counts, table.rules)
    uses = features.uses.select(table.inventory.text("slot"), value=pl.Series(dict(features)[name]))
    return dict(uses.group_by("slot").agg(pl.col("value").mean()).rows())


# The case of subjects and objects


def test_an_object_shows_an_unusual_case_that_its_verb_keeps_to():
    text = times(8, "on/nsubj szuka/root domu*/obj/Case=Gen") + times(1, "on/nsubj szuka/root dom/obj/Case=Acc")
    assert constructions(ACCUSATIVES + text, "szuka") == {"nsubj szuka obj+gen": 9}
    assert constructions(ACCUSATIVES + text, "widzi0") == {"nsubj widzi0 obj": 1}


def test_a_case_that_only_alternates_is_not_shown():
    text = each("on/nsubj pije/root wody/obj/Case=Gen", "on/nsubj pije/root wodę/obj/Case=Acc", count=30)
    assert constructions(ACCUSATIVES * 20 + text, "pije") == {"nsubj pije obj": 60}


def test_one_object_shows_no_habit():
    assert constructions(ACCUSATIVES + times(1, "on/nsubj pije/root wody/obj/Case=Gen"), "pije") == {
        "nsubj pije obj": 1
    }


def test_the_genitive_of_negation_is_not_the_verbs():
    text = times(8, f"on/nsubj {NOT} mieć/root domu*/obj/Case=Gen") + times(2, "on/nsubj mieć/root dom/obj/Case=Acc")
    assert constructions(ACCUSATIVES + text, "mieć") == {"nsubj mieć obj": 10}


def test_nor_is_it_in_a_slot_that_shows_every_case():
    text = times(8, f"on/nsubj {NOT} mieć/root domu/iobj/Case=Gen") + times(8, "on/nsubj mieć/root dom/iobj/Case=Acc")
    assert constructions(text) == {"nsubj mieć iobj+acc": 16}


def test_but_a_case_that_negation_does_not_favour_stays():
    datives = times(20, "on/nsubj daje/root jej/iobj/Case=Dat") + times(
        2, f"on/nsubj {NOT} mówi/root jej/iobj/Case=Dat"
    )
    others = times(6, "on/nsubj mówi/root to*/iobj/Case=Acc") + times(6, f"on/nsubj {NOT} zna/root go/iobj/Case=Gen")
    assert constructions(datives + others, "mówi") == {"nsubj mówi iobj+acc": 6, "nsubj mówi iobj+dat": 2}


def test_the_case_that_a_numeral_gives_is_not_the_verbs():
    text = times(8, "on/nsubj liczy/root pięć/nummod>domów*/NUM domów*/obj/Case=Gen")
    assert constructions(ACCUSATIVES + text, "liczy") == {"nsubj liczy obj": 8}


def test_a_verb_that_is_always_negated_shows_the_case_of_its_subject():
    others = times(60, "дом/nsubj/Case=Nom стоит*/root")
    text = times(6, "денег/nsubj/Case=Gen нет/root/Polarity=Neg")
    assert constructions(others + text, "нет") == {"nsubj+gen нет": 6}


def test_a_structural_case_is_never_shown():
    others = times(60, "etxea/nsubj/Case=Abs dago*/root")
    assert constructions(others + times(6, "amak/nsubj/Case=Erg du/root"), "du") == {"nsubj du": 6}


FINNISH = each(
    "hän/nsubj osti*/root kirjan/obj/Case=Gen",
    "hän/nsubj osti*/root maitoa/obj/Case=Par",
    "hän/nsubj ei/aux/Polarity=Neg osti*/root kirjaa/obj/Case=Par",
    count=40,
)


def test_the_partitive_is_shown_though_half_of_all_objects_have_it():
    def loves(count):
        return constructions(FINNISH + times(count, "hän/nsubj rakastaa/root sitä*/obj/Case=Par"), "rakastaa")

    assert loves(5) == {"nsubj rakastaa obj+par": 5}
    assert loves(2) == {"nsubj rakastaa obj": 2}


def test_a_case_that_nearly_all_objects_have_is_not_shown():
    others = times(80, "o/nsubj v*/root x/obj/Case=Dat") + times(20, "o/nsubj w*/root x/obj/Case=Acc")
    assert constructions(others + times(60, "o/nsubj u/root x*/obj/Case=Dat"), "u") == {"nsubj u obj": 60}


def test_a_case_that_negation_takes_away_is_not_the_verbs():
    text = times(8, "hän/nsubj tappoi/root karhun*/obj/Case=Gen")
    assert constructions(FINNISH + text, "tappoi") == {"nsubj tappoi obj": 8}


def test_an_objects_adposition_is_shown_only_where_it_is_rare():
    helps = times(6, "él/nsubj ayuda/root a/case>Ana* Ana*/obj")
    plain = times(60, "él/nsubj come*/root pan/obj")
    marked = times(30, "él/nsubj ve*/root a/case>Ana* Ana*/obj")
    assert constructions(plain + helps, "ayuda") == {"nsubj ayuda obj+a": 6}
    assert constructions(plain + marked + helps, "ayuda") == {"nsubj ayuda obj": 6}


@pytest.mark.parametrize("typed", ["nsubj V obj+gen", "nsubj V obj"])
def test_a_governed_case_is_found_with_or_without_being_typed(typed):
    text = times(8, "on/nsubj szuka/root domu*/obj/Case=Gen") + times(1, "on/nsubj szuka/root Kim/obj/PROPN")
    source = corpus(ACCUSATIVES + text)
    assert asc.count_hits(source, construction=typed, verbs="szuka") == 9
    patterns = write("patterns.tsv", f"verb\tpattern\nszuka\t{typed}\n")
    assert list(asc.attest(source, patterns)["count"]) == [9]


# Slots that are one


def test_a_slot_is_one_however_it_is_tagged():
    text = times(6, "o/nsubj ona/obl:arg/Case=Dat benzer/root") + times(4, "o/nsubj ona/iobj/Case=Dat benzer/root")
    assert constructions(text) == {"nsubj benzer obl+dat": 10}


def test_case_is_idle_beside_an_adposition_where_only_pronouns_have_it():
    text = times(6, "they/nsubj rely/root on/case>luck luck/obl:arg")
    text += times(9, "they/nsubj rely/root on/case>us us/obl:arg/Case=Acc")
    assert constructions(text) == {"nsubj rely obl+on": 15}


def test_a_word_that_does_not_decline_has_its_adpositions_usual_case():
    text = times(6, "is/nsubj manet/root in/case>urbe urbe/obl:arg/Case=Abl")
    text += times(4, "is/nsubj manet/root in/case>Israel Israel/obl:arg")
    assert constructions(text) == {"nsubj manet obl+abl+in": 10}


def test_so_has_one_whose_case_is_a_slip_but_not_one_that_makes_a_difference():
    text = times(40, "er/nsubj sitzt/root in/case>Haus Haus/obl:arg/Case=Dat")
    text += times(1, "er/nsubj sitzt/root in/case>Haus Haus/obl:arg/Case=Nom")
    text += times(4, "er/nsubj geht/root in/case>Haus Haus/obl:arg/Case=Acc")
    assert constructions(text) == {"nsubj sitzt obl+dat+in": 41, "nsubj geht obl+acc+in": 4}


def test_a_case_is_not_taken_for_the_postposition_of_the_same_name():
    under = times(1, "ta/nsubj on/root WC/obl:arg all/case>WC") + times(
        3, "ta/nsubj on/root laua/obl:arg/Case=Gen all/case>laua"
    )
    assert constructions(under + times(5, "ta/nsubj annab/root emale/obl:arg/Case=All"), "annab") == {
        "nsubj annab obl+all": 5
    }


LE = "le/obl:arg/PRON/Case=Dat|PronType=Prs"
A_JUAN = "a/case>Juan* Juan*/obl:arg"


def test_a_doubled_clitic_counts_once():
    text = times(5, "él/nsubj lo/obj/PRON/PrepCase=Npr ve/root Juan/obj")
    assert constructions(text) == {"nsubj ve obj": 5}
    assert frames(text)[0] == "nsubj V obj"


def test_a_clitic_stands_for_the_phrase_that_it_doubles():
    others = times(60, "él/nsubj vive*/root en/case>casa casa/obl")
    text = each(
        f"él/nsubj {LE} habla/root {A_JUAN}", f"él/nsubj {LE} habla/root", f"él/nsubj habla/root {A_JUAN}", count=8
    )
    assert constructions(others + text, "habla") == {"nsubj habla obl+a": 24}


def test_a_dative_that_nouns_have_too_stays_itself():
    others = times(60, "er/nsubj lebt*/root in/case>Haus Haus/obl") + times(9, "er/nsubj hilft/root Kind/obl/Case=Dat")
    text = times(8, f"er/nsubj {LE} blickt/root {A_JUAN}")
    assert constructions(others + text, "blickt") == {"nsubj blickt obl+a obl+dat": 8}


# Reflexives, dummies and word order


def test_a_reflexive_that_is_tagged_plain_expl_is_part_of_the_verb():
    assert constructions(times(3, "on/nsubj se/expl/PRON/Reflex=Yes boji/root")) == {"nsubj boji se": 3}
    assert constructions(times(3, "lui/nsubj si/expl/PRON/Clitic=Yes trova/root")) == {"nsubj trova si": 3}


def test_but_not_one_that_makes_a_passive():
    text = times(3, "hiša/nsubj:pass se/expl:pass/PRON/Reflex=Yes gradi/root")
    assert constructions(text) == {"nsubj gradi obj": 3}


def test_a_reflexive_goes_by_its_commonest_form():
    text = times(4, "Ana/nsubj se=él/expl:pv/PRON queja/root") + times(2, "yo/nsubj me=yo/expl:pv/PRON queja/root")
    assert constructions(text) == {"nsubj queja se": 6}
    assert asc.count_hits(corpus(text), construction="nsubj V", verbs="queja se") == 6


def test_a_dative_reflexive_keeps_its_own_form():
    text = times(4, "on/nsubj se/expl:pv/PRON/Case=Acc bojí/root") + times(
        2, "on/nsubj si=se/expl:pv/PRON/Case=Dat myslí/root"
    )
    assert constructions(text) == {"nsubj bojí se": 4, "nsubj myslí si": 2}


def test_a_reflexive_object_needs_three_clauses_and_a_reflexive_oblique_five():
    assert constructions(times(3, "han/nsubj gifte/root sig/obj/PRON")) == {"nsubj gifte sig": 3}
    assert constructions(times(2, "han/nsubj gifte/root sig/obj/PRON")) == {"nsubj gifte obj": 2}
    assert constructions(times(3, "id/nsubj placet/root sibi/obl:arg/PRON/Reflex=Yes")) == {"nsubj placet obl": 3}


ES_GIBT = "es/nsubj/PRON/Gender=Neut|Number=Sing|Person=3|PronType=Prs gibt=geben/root Brot*/obj"
IL_Y_A = "il/expl:subj/PRON y/expl:comp/PRON a=avoir/root pain*/obj"


def test_a_verb_with_a_dummy_subject_and_an_object_is_an_expression():
    german = times(12, ES_GIBT) + times(8, "er/nsubj gibt=geben/root Geld*/obj")
    assert constructions(OTHERS + german, "geben") == {"nsubj geben obj": 8, "es gibt obj": 12}
    french = times(6, IL_Y_A) + times(40, "elle/nsubj a=avoir/root faim*/obj")
    assert constructions(OTHERS + french, "avoir") == {"nsubj avoir obj": 40, "il y a obj": 6}


def test_its_slots_follow_it_even_where_labels_precede_a_verb():
    text = OTHERS + times(12, ES_GIBT) + times(8, "er/nsubj gibt=geben/root Geld*/obj")
    assert asc.profile(corpus(text, extends="de"), "es gibt")["text"][0] == "es gibt jdn/etw"


def test_a_verb_that_is_its_own_compound_is_no_expression():
    assert constructions(times(5, "o/nsubj olup=ol/compound/VERB oldu=ol/root")) == {"nsubj ol": 5}


def test_a_pronoun_that_is_only_a_common_subject_is_no_dummy():
    text = times(12, ES_GIBT) + times(40, "er/nsubj gibt=geben/root Geld*/obj")
    assert constructions(OTHERS * 5 + text, "geben") == {"nsubj geben obj": 52}


def test_a_verb_that_always_has_a_dummy_stays_itself():
    assert constructions(times(8, "il/expl:subj/PRON faut/root pain*/obj")) == {"expl+subj faut obj": 8}


def test_an_expressions_word_stands_where_objects_do():
    liked = times(12, "彼/nsubj 気/obl に/case>気 入る/root")
    final = times(8, "彼/nsubj 本/obj 見る*/root") * 30
    assert constructions(final + liked, "入る") == {"nsubj 気 に 入る": 12}
    assert constructions(OTHERS + liked, "入る") == {"nsubj 入る に 気": 12}


def test_an_oblique_is_like_an_object_on_whichever_side_objects_are():
    obliques = each("x/nsubj pre/case>a* a*/obl v*/root", "x/nsubj v*/root post/case>b* b*/obl", count=30)
    after = feature("verb_slot_like_object", times(60, "x/nsubj w*/root y/obj") + obliques)
    before = feature("verb_slot_like_object", times(60, "x/nsubj y/obj w*/root") + obliques)
    assert after["obl+post"] > 0 > after["obl+pre"]
    assert before["obl+pre"] > 0 > before["obl+post"]


def test_an_oblique_is_beyond_the_object_on_either_side():
    orders = ["v/root o/obj to/case>x x/obl", "to/case>x x/obl o/obj v/root", "v/root to/case>x x/obl o/obj"]
    marked = frames(each(*orders, "v/root"), features={"beyond_object": 6})
    assert marked[:3] == ["V obj obl+to", "V obj obl+to", "V obj"]


def test_the_gap_before_the_verb_is_measured_from_the_end_of_the_phrase():
    orders = ["x/obl に/case>x v/root", "x/obl に/case>x o/obj v/root"]
    assert frames(each(*orders), bias=1, features={"phrase_gap": -6}) == ["V obl+に", "V obj"]


def test_an_oblique_before_the_verb_needs_no_rules_to_be_an_argument():
    text = times(8, "彼/nsubj 本/obj を/case>本 見る*/root") * 5 + times(
        40, "家*/obl で/case>家* 彼/nsubj 本/obj 見る*/root"
    )
    text += times(6, "彼/nsubj 人*/obl に/case>人* 成る/root") + times(3, "彼/nsubj 成る/root")
    found = asc.extract(write("a.conllu", text), rules="universal", min_clauses=0)
    assert set(found[found["construction"].str.contains("obl")]["verb"]) == {"成る"}


# Time and place

THINGS = "".join(
    each(f"they/nsubj use{at}/root with/case>tool{at} tool{at}/obl", f"they/nsubj buy/root tool{at}/obj", count=5)
    for at in range(12)
)


def test_a_noun_of_time_and_its_adposition_are_found_without_a_list():
    years = times(12, "during/case>year two/nummod>year/NUM year/obl they/nsubj see*/root")
    assert feature("found_time", THINGS + years) == {"obl+during": 1, "obl+with": 0}
    # The noun is a time with any adposition, and the adposition makes one of any noun.
    others = each("they/nsubj see/root for/case>year year/obl", "they/nsubj see/root during/case>war war/obl")
    others += times(3, "they/nsubj see/root for/case>tool0 tool0/obl")
    assert feature("found_time", THINGS + years + others) == {"obl+during": 1, "obl+with": 0, "obl+for": 0.5}


def test_having_a_number_is_one_sign_of_a_time():
    def is_time(number):
        miles = times(12, f"they/nsubj go*/root for/case>mile {number} mile/obl")
        return feature("found_time", THINGS + miles, more="adverbials.time_noun = 1.7")["obl+for"]

    assert is_time("two/nummod>mile/NUM") == 1
    assert is_time("") == 0


def test_a_noun_that_is_found_to_be_a_time_makes_no_expression():
    years = times(12, "at/case>night two/nummod>night/NUM night/obl they/nsubj see*/root")
    text = OTHERS * 9 + THINGS + years + times(30, "at/case>night night/obl they/nsubj sleep/root")
    assert constructions(text, "sleep") == {"nsubj sleep obl+at": 30}


def test_an_adposition_of_place_is_found_by_names_that_are_never_subjects():
    places = times(12, "they/nsubj see*/root in/case>Tartu Tartu/obl/PROPN")
    people = times(12, "Ann/nsubj/PROPN see*/root for/case>Ann Ann/obl/PROPN")
    assert feature("found_place", THINGS + places + people) == {"obl+in": 1, "obl+for": 0, "obl+with": 0}


def test_an_oblique_with_nothing_to_govern_is_told_apart_unless_all_are_so():
    bare = times(10, "they/nsubj wait/root year/obl")
    assert feature("unmarked_slot", bare + times(10, "they/nsubj wait/root for/case>it it/obl")) == {
        "obl": 0.5,
        "obl+for": -0.5,
    }
    assert feature("unmarked_slot", bare) == {"obl": 0}


def test_the_second_round_has_the_firsts_judgements_of_other_uses():
    text = times(9, "they/nsubj rely/root on/case>it it/obl") + times(
        9, "they/nsubj sleep/root throughout/case>it it/obl"
    )
    first = '[[weights]]\nrelation = "first_round"\nbias = 2\n[weights.features]\nmarker_length = -1'
    chances = 1 / (1 + np.exp(np.log1p([2, 8]) - 2))
    excess = (chances[0] - chances.mean()) * 8 / 9
    assert feature("verb_slot_judged", text, more=first) == pytest.approx({"obl+on": excess, "obl+throughout": -excess})


# Leanings


def test_doubtful_uses_of_one_slot_bear_each_other_out():
    def thinks(count, general=True):
        text = times(count, "they/nsubj think/root of/case>it* it*/obl") + times(7, "they/nsubj think/root")
        return constructions(OTHERS + text, "think", bias=-0.3, general=general)

    assert thinks(3) == {"nsubj think": 7, "nsubj think obl+of": 3}
    assert thinks(2) == {"nsubj think": 9}
    assert thinks(3, general=False) == {"nsubj think": 10}


def test_an_intransitive_verbs_usual_place_is_an_argument():
    places = times(6, "ta/nsubj elab/root koht*/obl/Case=Ine") + times(6, "ta/nsubj elab/root")
    assert constructions(OTHERS + places, "elab", general=True) == {"nsubj elab obl+ine": 6, "nsubj elab": 6}
    assert constructions(OTHERS + places, "elab") == {"nsubj elab": 12}
    objects = times(6, "ta/nsubj sööb/root it/obj koht*/obl/Case=Ine") + times(6, "ta/nsubj sööb/root it/obj")
    assert constructions(OTHERS + objects, "sööb", general=True) == {"nsubj sööb obj": 12}


def test_but_not_where_all_verbs_have_places_as_often():
    others = times(120, "ta/nsubj v*/root koht*/obl/Case=Ine") + times(100, "ta/nsubj v*/root")
    places = times(6, "ta/nsubj elab/root koht*/obl/Case=Ine") + times(6, "ta/nsubj elab/root")
    assert constructions(others + places, "elab", general=True) == {"nsubj elab": 12}


def test_a_place_that_a_verb_needs_in_some_form_is_an_argument():
    text = each(*(f"ta/nsubj paneb/root it/obj koht*/obl/Case={case}" for case in ("Ill", "Ine")), count=4)
    found = constructions(OTHERS + text, "paneb", more="judging.places_are_arguments = true")
    assert found == {"nsubj paneb obj obl+ill": 4, "nsubj paneb obj obl+ine": 4}


def test_a_role_is_a_likely_argument_in_english():
    text = times(4, "they/nsubj work/root as/case>cook* cook*/obl") + times(4, "they/nsubj work/root")
    assert constructions(text, extends="en", bias=-1) == {"nsubj work obl+as": 4, "nsubj work": 4}


def test_a_lesser_construction_needs_firm_obliques():
    text = times(200, "they/nsubj look/root") + times(8, "they/nsubj look/root around/case>it* it*/obl")
    assert constructions(text, bias=1.2) == {"nsubj look": 200, "nsubj look obl+around": 8}
    assert constructions(text, bias=0.3) == {"nsubj look": 208}


def test_a_form_that_holds_persons_is_no_place():
    forms = ("Ela", "Del", "Abl")
    places = each(*(f"ta/nsubj sai/root koht*/obl:arg/Case={case}" for case in forms), count=5)
    assert len(constructions(places)) == 1
    giver = times(3, "ta/nsubj sai/root temalt/obl:arg/PRON/Case=Abl|PronType=Prs")
    assert constructions(places + giver)["nsubj sai obl+abl"] == 8


# Subjects that are merely dropped

THIRD = "Number=Sing|Person=3|VerbForm=Fin"


def dropping(kept, dropped):
    return times(60, f"ea/nsubj v*/root/{THIRD}") * kept + times(60, f"v*/root/{THIRD}") * dropped


def test_where_subjects_are_often_dropped_a_few_in_a_row_are_chance():
    assert constructions(dropping(2, 1) + times(3, f"dă/root/{THIRD}"), "dă") == {"nsubj dă": 3}
    assert constructions(dropping(2, 1) + times(12, f"plouă/root/{THIRD}"), "plouă") == {"plouă": 12}


def test_where_most_are_dropped_the_lack_of_one_tells_nothing():
    assert constructions(dropping(1, 2) + times(60, f"보다/root/{THIRD}"), "보다") == {"nsubj 보다": 60}


def test_an_agent_is_never_a_fixed_word():
    text = times(12, "id/nsubj:pass scitur/root/Voice=Pass a/case>deo deo/obl:agent")
    assert constructions(OTHERS + text, "scitur") == {"nsubj scitur obj": 12}


def test_a_slot_that_is_all_but_one_verbs_own_is_an_argument():
    def belongs(others, bare=12):
        text = times(12, "ta/nsubj kuulub/root liik*/obl hulka/case>liik*") + times(bare, "ta/nsubj kuulub/root")
        return constructions(others + text, "kuulub")

    assert belongs(OTHERS * 9, bare=138) == {"nsubj kuulub": 150}
    assert belongs(OTHERS * 2) == {"nsubj kuulub obl+hulka": 12, "nsubj kuulub": 12}
    assert belongs(OTHERS * 2 + times(12, "ta/nsubj v*/root liik*/obl hulka/case>liik*")) == {"nsubj kuulub": 24}
