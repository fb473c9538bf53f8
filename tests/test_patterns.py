"""An entry's patterns: their optional slots, labels, fillers and examples, in a profile and in a lexicon."""

import pandas as pd
import pytest
from rule_helpers import OTHERS, corpus, each, times
from test_entries import section

import asc

SURE = {f"obl+{word}": 6 for word in "to with on in into onto".split()} | {"obl+about": 6}
LEND_BOTH = "we/nsubj lent=lend/root friend*/iobj book*/obj"
LEND_THING = "we/nsubj lent=lend/root cash*/obj"
WAS_LENT = "bike*/nsubj:pass was=be/aux:pass lent=lend/root/Voice=Pass|VerbForm=Part"


def english(text, more=""):
    return corpus(text, extends="en", slots=SURE, more=more)


def profile(text, verb, more=""):
    return asc.profile(english(text, more), verb)


def patterns(text, verb):
    return section(profile(text, verb), "construction", "item", "text", "count")


def examples(text, verb, more=""):
    return [text for (text,) in section(profile(text, verb, more), "example", "text")]


def goals(verb, **counts):
    clause = "we/nsubj {}/root box*/obj {}/case>spot* spot*/obl"
    return "".join(times(count, clause.format(verb, word.rstrip("_"))) for word, count in counts.items())


def test_a_shorter_construction_is_folded_into_an_optional_slot():
    table = profile(times(12, LEND_BOTH) + times(4, LEND_THING), "lend")
    assert section(table, "construction", "item", "text", "group", "count") == [
        ["nsubj V (iobj) obj", "lend (sb) sb/sth", "main", 16]
    ]
    assert section(table, "form", "text", "group", "count") == [
        ["nsubj V iobj obj", "main", 12],
        ["nsubj V obj", "shorter", 4],
    ]


def test_brackets_promise_no_form_that_the_corpus_lacks():
    text = times(14, LEND_BOTH) + times(4, LEND_THING) + times(3, "we/nsubj lent=lend/root friend*/iobj")
    assert patterns(text, "lend") == [["nsubj V (iobj) obj", "lend (sb) sb/sth", 18], ["nsubj V iobj", "lend sb", 3]]
    text += times(3, "we/nsubj lent=lend/root")
    assert patterns(text, "lend") == [["nsubj V (iobj) (obj)", "lend (sb) (sb/sth)", 24]]


@pytest.mark.parametrize(("passives", "label"), [(8, "be charged with sb/sth"), (2, "charge sb/sth with sb/sth")])
def test_a_verb_that_is_mostly_passive_is_shown_so(passives, label):
    oblique = " with/case>crime* crime*/obl"
    text = times(passives, "he/nsubj:pass was=be/aux:pass charged=charge/root/Voice=Pass|VerbForm=Part" + oblique)
    text += times(10 - passives, "they/nsubj charge/root him/obj" + oblique)
    assert patterns(text, "charge") == [["nsubj V obj obl+with", label, 10]]


@pytest.mark.parametrize(
    ("verb", "clause", "label"),
    [
        ("remain", "there/expl/PRON remain/root doubt*/nsubj", "there remain sb/sth"),
        ("take", "it/expl take/root year*/obj to/mark>go*/PART go*/csubj/VerbForm=Inf", "it take sb/sth to do"),
        ("seem", "it/expl seem/root that/mark>won* we/nsubj>won* won*/csubj/VerbForm=Fin", "it seem that ..."),
        ("ask", "we/nsubj ask/root whether/mark>won* they/nsubj>won* won*/ccomp/VerbForm=Fin", "ask if/whether ..."),
    ],
    ids=["existential", "extraposed infinitive", "extraposed clause", "question"],
)
def test_a_label_shows_dummies_and_kinds_of_clause(verb, clause, label):
    assert [text for _, text, _ in patterns(times(10, clause), verb)] == [label]


def test_a_goal_is_labelled_with_its_variants():
    ((_, label, count),) = patterns(goals("stow", in_=6, on=5, into=4), "stow")
    assert (label, count) == ("stow sb/sth somewhere {in 6, on 5, into 4}", 15)


def stored():
    entries = asc.Lexicon("a.sqlite").entries()
    return [pattern for entry in entries for pattern in entry.patterns if not entry.verb.startswith("see")]


def test_a_goal_that_is_spelt_as_one_slot_does_not_lend_that_slot_its_label():
    text = goals("stow", in_=12, on=2, into=2) + goals("immerse", in_=10)
    asc.Lexicon("a.sqlite").build(english(text))
    assert [(one.construction, one.label, one.slots[2].label, one.slots[2].variants) for one in stored()] == [
        ("nsubj V obj obl+in", "immerse sb/sth in sb/sth", "in sb/sth", ""),
        ("nsubj V obj goal", "stow sb/sth somewhere", "somewhere", "in 12, into 2, on 2"),
    ]


def test_a_sheet_serves_after_a_rebuild_that_changes_brackets_and_the_forms_of_a_goal():
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(english(goals("stow", in_=8, on=6, into=1) + times(12, LEND_BOTH)))
    lexicon.review("sheet.csv")
    sheet = pd.read_csv("sheet.csv", dtype=str).fillna("").query("example == ''").assign(decision="accept")
    lexicon.build(english(goals("stow", in_=8, on=1, into=6) + times(12, LEND_BOTH) + times(4, LEND_THING)))
    assert lexicon.apply(sheet) == 2
    # The editor has accepted what the sheet showed, and has not seen the shorter form.
    assert [(one.construction, one.decision) for one in stored()] == [
        ("nsubj V iobj obj", "accept"),
        ("nsubj V obj", ""),
        ("nsubj V obj goal", "accept"),
    ]


def test_a_profile_lists_particle_verbs_and_expressions_with_their_labels():
    text = OTHERS + times(4, "we/nsubj give/root child*/iobj toy*/obj")
    text += times(3, "we/nsubj give/root up/compound:prt/ADP habit*/obj")
    text += times(12, "we/nsubj give/root friend*/iobj chase/obj")
    assert section(profile(text, "give"), "expression", "item", "text", "group", "count") == [
        ["give chase", "nsubj V iobj", "give sb chase", 12],
        ["give up", "nsubj V obj", "give up sb/sth", 3],
    ]
    assert section(profile(text, "up give"), "construction", "text") == [["give up sb/sth"]]


def test_a_profile_says_what_share_is_unexplained():
    odd = "we/nsubj lent=lend/root that/mark>won won/ccomp"
    assert section(profile(times(19, LEND_THING) + each(odd), "lend"), "unexplained", "count", "share") == [[1, 0.05]]
    assert section(profile(times(19, LEND_THING), "lend"), "unexplained", "count") == []


def test_pronouns_names_and_numbers_are_summed_up_and_a_passives_subject_is_an_object():
    objects = ["it/obj", "them/obj", "him/obj", "Rex/obj/PROPN", "Tom/obj/PROPN", "two/obj/NUM", "bike0/obj"]
    text = each(*(f"we/nsubj lent=lend/root {one}" for one in objects), WAS_LENT)
    fillers = section(profile(text, "lend"), "filler", "item", "text", "count")
    assert {lemma: count for slot, lemma, count in fillers if slot == "obj"} == {
        "(pronoun)": 3,
        "(name)": 2,
        "bike0": 2,
        "(number)": 1,
    }


def test_a_stranded_preposition_counts_for_its_pattern_but_is_no_filler():
    text = times(6, "we/nsubj rely/root on/case>tool* tool*/obl")
    text += times(4, "map*/root/NOUN we/nsubj>rely rely/acl:relcl on/obl>rely/ADP")
    table = profile(text, "rely")
    assert section(table, "construction", "item", "count") == [["nsubj V obl+on", 10]]
    fillers = {lemma for slot, lemma in section(table, "filler", "item", "text") if slot == "obl+on"}
    assert fillers == {f"tool{number}" for number in range(6)}


def test_each_form_of_a_pattern_gets_an_example():
    shown = examples(times(12, LEND_BOTH) + times(4, LEND_THING), "lend")
    assert shown == ["⟦we⟧ ⟦lent⟧ ⟦friend0⟧ ⟦book0⟧", "⟦we⟧ ⟦lent⟧ ⟦cash0⟧"]


def test_an_example_is_in_the_voice_of_its_pattern():
    assert examples(times(3, WAS_LENT) + times(7, LEND_THING), "lend") == ["⟦we⟧ ⟦lent⟧ ⟦cash0⟧"]
    assert examples(times(3, LEND_THING) + times(7, WAS_LENT), "lend") == ["⟦bike0⟧ was ⟦lent⟧"]


def test_a_sentence_with_a_blocked_word_is_no_example_and_the_list_can_be_extended():
    text = each(*(f"we/nsubj sell/root {thing}/obj" for thing in ("Crap", "beers=beer", "milk")))
    as_whole = "[examples]\nwhole_sentence = ''"
    assert examples(text, "sell", as_whole) == ["⟦we⟧ ⟦sell⟧ ⟦beers⟧", "⟦we⟧ ⟦sell⟧ ⟦milk⟧"]
    assert examples(text, "sell", f'{as_whole}\nblocked.add = ["beer"]') == ["⟦we⟧ ⟦sell⟧ ⟦milk⟧"]


def test_a_blocked_verb_still_has_examples_of_its_own():
    assert examples(each("pumps/nsubj suck/root air/obj"), "suck") == ["⟦pumps⟧ ⟦suck⟧ ⟦air⟧"]


def test_a_few_stray_clauses_make_no_slot_optional():
    assert patterns(times(40, LEND_BOTH) + times(4, LEND_THING), "lend") == [
        ["nsubj V iobj obj", "lend sb sb/sth", 40],
        ["nsubj V obj", "lend sb/sth", 4],
    ]


def test_clauses_with_a_doubtful_oblique_make_no_slot_optional():
    based = times(10, "we/nsubj base/root it/obj on/case>fact* fact*/obl")
    assert len(patterns(based + times(5, "we/nsubj base/root it/obj"), "base")) == 1
    assert len(patterns(based + times(5, "we/nsubj base/root it/obj from/case>town* town*/obl"), "base")) == 2


def test_an_adverb_and_a_preposition_of_one_name_are_one_variant():
    text = goals("stow", in_=4, on=5, into=2) + times(2, "we/nsubj stow/root box*/obj in/advmod")
    table = asc.extract(corpus(text, extends="en", bias=3))
    assert list(table["variants"]) == ["in 6, on 5, into 2"]


def test_a_bare_verb_that_several_patterns_could_claim_stays_apart():
    rely = "we/nsubj chat/root {}/case>it it/obl"
    one = times(30, rely.format("about")) + times(6, "we/nsubj chat/root")
    assert [label for _, label, _ in patterns(one, "chat")] == ["chat (about sb/sth)"]
    two = one + times(20, rely.format("with"))
    assert [label for _, label, _ in patterns(two, "chat")] == ["chat about sb/sth", "chat with sb/sth", "chat"]


@pytest.mark.parametrize(
    ("dependent", "label"),
    [
        ("et/mark>sajab sajab/csubj", "sobima et ..."),
        ("ta/nsubj tehtuks/xcomp/Case=Tra|VerbForm=Part", "sobima kelleks/milleks"),
    ],
)
def test_an_estonian_label_has_all_its_slots_in_words_after_the_verb(dependent, label):
    table = asc.profile(corpus(times(3, f"sobib=sobima/root {dependent}"), extends="et"), "sobima")
    assert section(table, "construction", "text") == [[label]]


SAYS = "We=we/nsubj often/advmod say/root {} shops/nsubj>close close/ccomp/VerbForm=Fin early/advmod>close {}"
STOP = "./punct/PUNCT"
SELLS = "We=we/nsubj often/advmod sell/root very/advmod>fresh fresh/amod>{0} {0}/obj {1} ./punct/PUNCT"
OPEN = "“/punct/PUNCT"


@pytest.mark.parametrize(
    ("verb", "worse", "better", "shown"),
    [
        ("say", SAYS.format("", STOP), SAYS.format("that/mark>close", STOP).replace("shops", "banks"), "banks"),
        ("sell", SELLS.format("milk", OPEN), SELLS.format("bread", f"{OPEN} here/advmod ”/punct/PUNCT"), "bread"),
        ("sell", SELLS.format("milk", "at/case>noon noon/obl"), SELLS.format("bread", ""), "bread"),
        ("sell", SELLS.format("milk", "made/acl>milk"), SELLS.format("bread", ""), "bread"),
        ("sell", SELLS.format("milk", "").replace("We=we/nsubj", "Few/nsubj/ADJ"), SELLS.format("bread", ""), "bread"),
        ("sell", SELLS.format("blood", ""), SELLS.format("bread", ""), "bread"),
    ],
    ids=["unmarked clause", "open quotation", "further oblique", "object with a clause", "no noun", "grim"],
)
def test_the_first_example_shows_just_its_pattern(verb, worse, better, shown):
    assert shown in examples(each(worse, better, count=2), verb, "examples.whole_sentence = ''")[0]


def test_explain_has_no_stranded_preposition_among_its_fillers():
    text = times(3, "we/nsubj work/root with/obl/ADP") + times(1, "we/nsubj work/root with/case>clay clay/obl")
    assert asc.explain(english(text), "work").set_index("slot").fillers["obl+with"] == "clay"
