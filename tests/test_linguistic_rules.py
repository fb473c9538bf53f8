"""One test for each rule about predicates, slots, and which dependents are arguments. It fails without its rule."""

from helpers import EN, sentence, write
from rule_helpers import constructions, corpus, each, frames, parsed, rules, times

import asc
from asc.entries import sampling

# Predicates


def test_a_predicate_is_a_verb_with_a_lemma_in_lower_case():
    text = each("they/nsubj Sleep/root", "it/nsubj is/cop fine/root/ADJ", "they/nsubj blorf=_/root")
    assert constructions(text) == {"nsubj sleep": 1}


def test_a_particle_or_an_inherent_reflexive_makes_a_verb_of_its_own():
    text = each("they/nsubj give/root it/obj up/compound:prt/ADP", "hon/nsubj beter=bete/root sig/expl:pv/PRON")
    assert constructions(text) == {"nsubj give up obj": 1, "nsubj bete sig": 1}


def test_a_part_of_the_verbs_name_fills_no_slot():
    particles = 'verbs.parts.particle.match = [{ deprel = "advmod", lemma = "away" }]'
    text = parsed("they/nsubj run/root away/advmod")
    assert constructions(text, more=particles, bias=3) == {"nsubj run away": 1}


# Clauses that count

VOICES = (
    "raamatuid/obj müüakse=müüma/root/Voice=Pass",
    "it/nsubj was/aux:pass sold=sell/root",
    "prices/nsubj:pass cut/root again/advmod",
    "leaving/csubj:pass/NOUN forbidden=forbid/root again/advmod",
    "se/expl:pass/PRON vende=vender/root casa/nsubj",
    "si/expl:impers/PRON mangia=mangiare/root pane/obj",
    "written=write/root by/case>her her/obl:agent",
    "il/nsubj fait/aux:caus bouillir/root eau/obj",
)


def counted(*texts, method="refined"):
    """Return the verbs whose clauses count for a construction. The verb "say" is there to embed others."""
    text = each("they/nsubj say/root it/obj", *texts)
    count = asc.dependents if method == "bigram" else asc.extract
    return set(count(corpus(text, bias=3), min_clauses=0).verb) - {"say"}


def test_any_one_sign_of_voice_leaves_a_clause_out_of_the_bigram_method():
    assert counted(*VOICES, "they/nsubj have/aux bought=buy/root it/obj", method="bigram") == {"buy"}


def test_the_refined_method_counts_passives_but_no_causative_and_none_whose_subject_may_be_active():
    assert counted(*VOICES) == {"müüma", "sell", "cut", "forbid", "mangiare", "write"}


def test_the_bigram_method_leaves_out_imperatives_and_verbs_that_serve_as_auxiliaries():
    texts = ("take/root/Mood=Imp it/obj", "they/nsubj just/advmod>keep keep/aux/VERB trying=try/root")
    assert counted(*texts, method="bigram") == {"try"}


def test_the_bigram_method_takes_a_nonfinite_form_only_in_a_full_clause():
    bare = (
        "read/root/VerbForm=Inf books/obj",
        "sööma/root/VerbForm=Sup suppi/obj",
        "juues/root/VerbForm=Conv teed/obj",
        "selling/root/VerbForm=Ger books/obj",
        "petendam/root/VerbForm=Gdv pacem/obj",
        "holding/root/VerbForm=Part hands/obj",
        "okumak/root/VerbForm=Vnoun kitap/obj",
    )
    full = (
        "will/aux buy/root/VerbForm=Inf it/obj",
        "joob=jooma/root/VerbForm=Fin teed/obj",
        "she/nsubj singing=sing/root/VerbForm=Part songs/obj",
        "walking/csubj/NOUN helping=help/root/VerbForm=Part us/obj",
    )
    assert counted(*bare, *full, method="bigram") == {"buy", "jooma", "sing", "help"}


def test_a_verb_that_does_the_work_of_another_part_of_speech_heads_no_clause():
    texts = (
        "they/nsubj keep/aux/VERB saying=say/root",
        "broken/amod/VERB cup/root/NOUN",
        "including/case/VERB us/root",
        "provided/mark/VERB they/nsubj say/root",
        "that/advmod is/fixed>that/VERB fine/root/ADJ",
        "swimming/compound/VERB pool/root/NOUN",
        "way/root/NOUN of/case>living living/nmod/VERB",
        "smoking/nsubj/VERB is/cop bad/root/ADJ",
        "they/nsubj say/root sleep/obj/VERB",
        "tired/root/ADJ of/case>waiting waiting/obl/VERB",
        "look/discourse/VERB it/nsubj is/cop late/root/ADJ",
        "they/nsubj tell/reparandum/VERB say/root",
    )
    assert counted(*texts) == set()


def test_a_nonfinite_verb_that_modifies_a_noun_lacks_that_argument():
    modifiers = (
        "book/root/NOUN to/mark>read/PART read/acl/VerbForm=Inf",
        "soov/root/NOUN sööma/acl/VerbForm=Sup",
        "rain/root/NOUN falling/acl/VerbForm=Ger",
        "liber/root/NOUN legendus/acl/VerbForm=Gdv",
        "dog/root/NOUN barking/acl/VerbForm=Part",
    )
    clauses = (
        "fact/root/NOUN that/mark>works works=work/acl/VerbForm=Fin",
        "they/nsubj say/root to/mark>wait/PART wait/xcomp/VerbForm=Inf",
        "plan/root/NOUN for/mark>go us/nsubj>go go/acl/VerbForm=Inf",
        "teade/root/NOUN et/mark>tulnud on/aux>tulnud tulnud=tulema/acl/VerbForm=Part",
    )
    assert counted(*modifiers, *clauses) == {"work", "wait", "go", "tulema"}


def test_a_past_participle_on_its_own_is_passive():
    texts = (
        "problem/nsubj solved=solve/root/Tense=Past|VerbForm=Part",
        "they/nsubj have/aux left=leave/root/Tense=Past|VerbForm=Part",
        "seen=see/root/Tense=Past|VerbForm=Part it/obj",
        "ta/nsubj tulnud=tulema/root/Tense=Past|VerbForm=Part|Voice=Act",
        "they/nsubj slept=sleep/root/Tense=Past|VerbForm=Fin",
        "prices/nsubj rising=rise/root/Tense=Pres|VerbForm=Part",
    )
    assert counted(*texts) == {"leave", "see", "tulema", "sleep", "rise"}


def test_an_infinitive_whose_object_is_elsewhere_is_passive():
    passive = (
        "es/nsubj ist/aux zu/mark/PART empfehlen/root/VerbForm=Inf",
        "they/nsubj say/root es/nsubj>meiden sei/aux>meiden zu/mark>meiden/PART meiden/ccomp/VerbForm=Inf",
        "es/nsubj ist/cop gut/root/ADJ und/cc>loben zu/mark>loben/PART loben/conj/VerbForm=Inf",
    )
    active = (
        "to/mark/PART buy/root/VerbForm=Inf it/obj",
        "to/mark/PART think/root/VerbForm=Inf it/nsubj>true is/cop>true true/ccomp/ADJ",
        "to/mark/PART seem/root/VerbForm=Inf happy/xcomp/ADJ",
        "to/mark/PART rely/root/VerbForm=Inf on/case>it it/obl",
        "ready/root/ADJ to/mark>go/PART go/xcomp/VerbForm=Inf",
        "if/mark they/nsubj can/aux come/root/VerbForm=Inf",
        "they/nsubj do/aux not/advmod/PART sleep/root/VerbForm=Inf",
        "да/mark/PART дойде/root/VerbForm=Fin",
    )
    assert counted(*passive, *active) == {"buy", "think", "seem", "rely", "go", "come", "sleep", "дойде"}


def test_a_quotation_tag_lacks_its_quotation():
    texts = (
        "fine/root/ADJ she/nsubj>added added=add/parataxis",
        "fine/root/ADJ she/nsubj>likes likes=like/parataxis it/obj>likes",
        "fine/root/ADJ come/parataxis",
        "they/nsubj sleep/root",
    )
    assert counted(*texts) == {"like", "come", "sleep"}


# Slots


def check_frames(expected, **settings):
    assert dict(zip(expected, frames(each(*expected), **settings), strict=True)) == expected


def test_core_arguments_are_slots_and_only_an_indirect_object_shows_its_case():
    check_frames(
        {
            "er/nsubj/Case=Nom gibt/root ihr/iobj/Case=Dat Geld/obj/Case=Acc": "nsubj V iobj+dat obj",
            "walking/csubj shows/root that/mark>works it/nsubj>works works/ccomp/VerbForm=Fin": "csubj V ccomp",
        }
    )


def test_an_outer_subject_is_not_the_verbs():
    check_frames(
        {
            "plan/nsubj:outer is/cop to/mark/PART sell/root it/obj": "V obj",
            "waiting/csubj:outer is/cop to/mark/PART lose/root time/obj": "V obj",
        }
    )


def test_an_oblique_is_known_by_its_case_and_the_lemma_of_its_adposition():
    check_frames(
        {
            "ta/nsubj sõltub/root ilmast/obl/Case=Ela": "nsubj V obl+ela",
            "er/nsubj träumt/root vom=von/case>Meer Meer/obl/Case=Dat": "nsubj V obl+dat+von",
            "they/nsubj rely/root on=_/case>it it/obl": "nsubj V obl+on",
            "they/nsubj look/root at/case>dog the/det>dog dog/obl": "nsubj V obl+at",
        },
        bias=3,
    )


def test_an_adposition_keeps_its_fixed_parts():
    check_frames({"they/nsubj run/root out/case>milk of/fixed>out milk/obl": "nsubj V obl+out_of"}, bias=3)


def test_a_verb_that_serves_as_an_adposition_goes_by_its_form():
    text = "they/nsubj write/root concerning=concern/case>it/VERB it/obl"
    check_frames({text: "nsubj V obl+concerning"}, bias=3)


def test_a_stranded_preposition_names_its_slot():
    check_frames(
        {
            "what/obj do/aux they/nsubj use/root for/obl/ADP": "nsubj V obj obl+for",
            "it/nsubj comes/root from/case>within within/obl/ADP": "nsubj V obl+from",
            "they/nsubj walk/root about/advmod/ADP": "nsubj V advmod",
            "it/nsubj lasts/root hours/obl": "nsubj V obl",
        },
        bias=3,
    )


def test_an_open_complement_shows_its_case_marker_and_form_but_no_infinitive_particle():
    check_frames(
        {
            "ta/nsubj saab/root arstiks/xcomp/NOUN/Case=Tra": "nsubj V xcomp+tra",
            "they/nsubj serve/root as/case>guides guides/xcomp/NOUN": "nsubj V xcomp+as",
            "il/nsubj essaie/root de/mark>lire/ADP lire/xcomp/VerbForm=Inf": "nsubj V xcomp+de+inf",
            "it/nsubj counts/root as/mark>lying/SCONJ lying/xcomp/VerbForm=Ger": "nsubj V xcomp+as+ger",
            "they/nsubj want/root to/mark>go/PART go/xcomp/VerbForm=Inf": "nsubj V xcomp+inf",
            "they/nsubj keep/root giving/xcomp/VerbForm=Ger up/compound:prt>giving/ADP": "nsubj V xcomp+ger",
        }
    )


def test_an_auxiliary_or_a_copula_shows_the_form_of_its_clause():
    check_frames(
        {
            "they/nsubj seem/root have/aux>left/VerbForm=Inf left/xcomp/VerbForm=Part": "nsubj V xcomp+inf",
            "they/nsubj want/root be/cop>happy/VerbForm=Inf happy/xcomp/ADJ": "nsubj V xcomp+inf",
            "он/nsubj хотел/root бы/aux>спать спать/xcomp/VerbForm=Inf": "nsubj V xcomp+inf",
        }
    )


def test_a_finite_auxiliary_shows_the_form_even_if_it_comes_last():
    clause = "weil/mark>gerufen gerufen/advcl/VerbForm=Part worden/aux>gerufen/VerbForm=Part"
    check_frames({f"er/nsubj kam/root {clause} ist/aux>gerufen/VerbForm=Fin": "nsubj V"}, bias=3)


def test_an_adverbial_clause_can_be_an_argument_only_if_it_is_nonfinite_and_has_a_marker():
    check_frames(
        {
            "they/nsubj refrain/root from/mark>going/SCONJ going/advcl/VerbForm=Ger": "nsubj V advcl+from+ger",
            "they/nsubj insist/root on/mark>paying/ADP paying/advcl/VerbForm=Part": "nsubj V advcl+on+part",
            "il/nsubj finit/root par/mark>rire/ADP rire/advcl/VerbForm=Inf": "nsubj V advcl+par+inf",
            "ta/nsubj jäi/root ilma/mark>söömata söömata/advcl/Case=Abe|VerbForm=Sup": "nsubj V advcl+abe+ilma+sup",
            "ta/nsubj käitus/root nagu/mark>teades teades/advcl/VerbForm=Conv": "nsubj V advcl+nagu+conv",
            "they/nsubj left/root when/mark>rained rained/advcl/VerbForm=Fin": "nsubj V",
            "they/nsubj left/root smiling/advcl/VerbForm=Ger": "nsubj V",
            "they/nsubj left/root to/mark>eat/PART eat/advcl/VerbForm=Inf": "nsubj V",
            "they/nsubj left/root running/advcl/VerbForm=Ger off/compound:prt>running/ADP": "nsubj V",
            "they/nsubj aim/root at/mark>try/ADP to/mark>try/PART try/advcl/VerbForm=Inf": "nsubj V advcl+at+inf",
            "we/nsubj end/root by/mark>sum sum/advcl/VerbForm=Ger up/compound:prt>sum/ADP": "nsubj V advcl+by+ger",
        },
        bias=3,
    )


# Arguments and adjuncts


def test_obliques_adverbs_and_adverbial_clauses_are_judged():
    text = "they/nsubj sleep/root well/advmod at/case>home home/obl after/mark>eating eating/advcl/VerbForm=Ger"
    check_frames({text: "nsubj V"}, bias=-3)


def test_negation_and_particles_are_never_arguments():
    check_frames(
        {
            "they/nsubj never/advmod/Polarity=Neg behave/root": "nsubj V",
            "он/nsubj же/advmod/PART спит/root": "nsubj V",
            "they/nsubj behave/root well/advmod": "nsubj V advmod",
            "they/nsubj say/root no/obj/PART/Polarity=Neg": "nsubj V obj",
        },
        bias=3,
    )


def test_a_treebanks_subtype_can_make_an_argument():
    check_frames(
        {
            "they/nsubj rely/root on/case>it it/obl:arg": "nsubj V obl+on",
            "it/nsubj:pass was/aux:pass sold/root by/case>her her/obl:agent": "nsubj V obl+by",
            "they/nsubj bear/root it/obj in/case>mind mind/obl:idiom": "nsubj V obj obl+in",
        },
        bias=-3,
    )


def test_a_treebanks_subtype_can_make_an_adjunct():
    dependents = (
        "indoors/obl:mod",
        "Monday/obl:tmod",
        "way/obl:mode",
        "strangers/obl:depict",
        "all/obl:float",
        "now/advmod:tmod",
        "quickly/advmod:mode",
        "even/advmod:emph",
    )
    check_frames({f"they/nsubj left/root {dependent}": "nsubj V" for dependent in dependents}, bias=0.5)


THINK_ABOUT = parsed("they/nsubj think/root about/case>it it/obl:arg")
WALK_ABOUT = "they/nsubj walk/root about/case>town* town*/obl"


def test_where_a_treebank_marks_a_slots_arguments_the_unmarked_are_adjuncts():
    text = THINK_ABOUT + each(WALK_ABOUT, "they/nsubj rely/root on/case>it it/obl")
    assert frames(text, bias=1) == ["nsubj V obl+about", "nsubj V", "nsubj V obl+on"]


def test_a_stray_mark_or_one_for_adjuncts_says_nothing_of_the_unmarked():
    text = THINK_ABOUT + times(30, WALK_ABOUT) + times(9, "they/nsubj come/root about/case>noon noon/obl:tmod")
    assert frames(text, bias=1)[1] == "nsubj V obl+about"


def test_under_a_higher_limit_a_doubtful_argument_is_annotated_but_makes_no_construction():
    text = times(10, "they/nsubj wait/root for/case>it it/obl") + times(5, "they/nsubj wait/root")
    assert frames(text, bias=0.2) == ["nsubj V obl+for"] * 10 + ["nsubj V"] * 5
    assert constructions(text, bias=0.2, more="judging.sure = 0.9") == {"nsubj wait": 15}
    assert constructions(text, bias=0.2) == {"nsubj wait obl+for": 10, "nsubj wait": 5}


RESIDE_IN = "they/nsubj reside/root in/case>town* town*/obl"


def test_an_oblique_that_a_verb_is_hardly_ever_without_is_an_argument():
    without = parsed("they/nsubj reside/root")
    assert constructions(times(9, RESIDE_IN) + without, bias=-3) == {"nsubj reside obl+in": 9}
    assert constructions(times(8, RESIDE_IN) + without, bias=-3) == {"nsubj reside": 9}


def test_but_not_in_two_clauses_nor_if_it_is_a_time():
    assert constructions(times(3, RESIDE_IN), bias=-3) == {"nsubj reside obl+in": 3}
    assert constructions(times(2, RESIDE_IN), bias=-3) == {"nsubj reside": 2}
    at_night = times(4, "they/nsubj sleep/root at/case>night night/obl")
    assert constructions(at_night, extends="en", bias=-3) == {"nsubj sleep": 4}


def test_a_slot_that_is_filled_twice_in_a_clause_is_in_the_construction_twice_only_if_that_recurs():
    twice = "they/nsubj talk/root about/case>him him/obl:arg about/case>her her/obl:arg"
    once = times(10, "they/nsubj talk/root about/case>her her/obl:arg")
    assert constructions(once + times(1, twice)) == {"nsubj talk obl+about": 11}
    assert constructions(once + times(10, twice)) == {"nsubj talk obl+about": 10, "nsubj talk obl+about obl+about": 10}


def test_a_filler_that_is_a_subject_or_an_object_elsewhere_is_likelier_an_argument():
    nouns = ("teacher", "book", "child", "length")
    text = each(*(f"they/nsubj talk/root about/case>{noun} {noun}/obl" for noun in nouns))
    text += times(30, "teacher/nsubj gives*/root child/iobj book/obj") + parsed("they/nsubj talk/root")
    found = frames(text, bias=-3, features={"filler_core": 4})
    assert found[:4] == ["nsubj V obl+about"] * 3 + ["nsubj V"]


# A treebank's own labels


def labels(text):
    table = asc.gold(write("a.conllu", text), labels=True)
    return dict(zip(table.word, table.label, strict=True))


def test_obl_arg_labels_the_other_obliques_adjuncts_but_not_an_agent():
    text = parsed("it/nsubj:pass sent/root to/case>him him/obl:arg by/case>her her/obl:agent Monday/obl")
    assert labels(text) == {"him": "argument", "Monday": "adjunct"}


def test_misc_labels_the_dependents_of_a_labelled_verb():
    labelled = "annab/andma/VERB/0/root/_/Verb=andma_1 emale//NOUN/1/obl/_/Arg=andma_Arg_2 täna//ADV/1/advmod"
    unlabelled = "magab/magama/VERB/0/root kodus//NOUN/1/obl"
    assert labels(sentence(labelled) + sentence(unlabelled)) == {"emale": "argument", "täna": "adjunct"}


def test_examples_are_chosen_from_a_sample_of_a_constructions_clauses(monkeypatch):
    monkeypatch.setattr(sampling, "LARGE_FROM", 1)  # A small corpus would get a larger sample.

    def examples(more):
        profile = asc.profile(EN.corpus, "depend", rules=rules(more, extends="en", bias=3))
        return profile[profile.section == "example"]["item"].value_counts().max()

    assert examples("") == 2
    assert examples("examples.sample = 1") == 1
