"""Checking a dictionary: how its patterns are read, and what the corpus says of each."""

import pandas as pd
import pytest
from helpers import EN, ET, rows, write
from rule_helpers import OTHERS, corpus, times

import asc
from asc.constructions.notation import Choice
from asc.entries.typed_labels import LabelReader
from asc.rules import load_rules

TO = " to/case>town* town*/obl"
ENGLISH = "".join(
    [
        times(5, "we/nsubj send/root box*/obj"),
        times(4, "we/nsubj send/root box*/obj" + TO),
        times(3, "we/nsubj send/root friend*/iobj box*/obj"),
        times(2, "box*/nsubj:pass was=be/aux:pass sent=send/root/Voice=Pass|VerbForm=Part"),
        times(1, "we/nsubj send/root box*/obj with/case>care care/obl"),
        times(3, "we/nsubj send/root off/compound:prt/ADP form*/obj"),
        times(2, "we/nsubj take/root risk*/obj into/case>account account/obl"),
        times(9, "we/nsubj take/root pill*/obj"),
        times(40, "match*/nsubj take/root place/obj"),
        times(3, "we/nsubj ask/root if/mark>won* they/nsubj>won* won*/ccomp/VerbForm=Fin"),
        OTHERS,
    ]
)
ESTONIAN = "".join(
    [
        times(4, "ta/nsubj kolis=kolima/root linn*/obl/Case=Ill"),
        times(1, "ta/nsubj kolis=kolima/root sild*/obl/Case=Gen alla/case>sild*"),
        times(3, "ta/nsubj kolis=kolima/root küla*/obl/Case=Ela"),
        times(2, "ta/nsubj kolis=kolima/root"),
        times(6, "ta/nsubj elas=elama/root linn*/obl/Case=Ine"),
        times(3, "ta/nsubj viis=viima/root läbi/compound:prt/ADV katse*/obj/Case=Gen"),
    ]
)
COUNTS = ["exact", "longer", "passive", "adjunct"]


def in_english(*patterns):
    source = corpus(ENGLISH, extends="en", slots={"obl+to": 6, "obl+into": 6})
    return asc.attest(source, pd.DataFrame({"pattern": patterns}))


def in_estonian(*patterns):
    source = corpus(
        ESTONIAN, extends="et", slots=dict.fromkeys(["obl+ill/obl+add", "obl+gen+alla", "obl+ela", "obl+ine"], 6)
    )
    return asc.attest(source, pd.DataFrame({"pattern": patterns}))


def typed_rows(table, *columns):
    return table[table.status != "not in the dictionary"][list(columns)].values.tolist()


def test_each_clause_is_in_one_of_four_counts():
    table = in_english("send sth", "send sth to sb", "send sth with sth")
    assert typed_rows(table, *COUNTS, "count", "clauses") == [
        [6, 7, 2, 0, 15, 15],
        [4, 0, 0, 0, 4, 15],
        [0, 0, 0, 1, 0, 15],
    ]


def test_a_dictionary_is_read_as_it_is_typed():
    typed = [
        ("send¹", "1. send sth; 2. send sth to sb"),
        ("", "3 ~ sth off"),
        ("send", "4) send sth to, into sth"),
        ("take (2)", "~ sth"),
        ("send", "send sb sth, send sth somewhere"),
        ("", "ask if ..."),
    ]
    source = corpus(ENGLISH, extends="en", slots={"obl+to": 6})
    table = asc.attest(source, pd.DataFrame(typed, columns=["Headword", "Pattern"]))
    assert typed_rows(table, "verb", "pattern", "status") == [
        ["send", "send sth", "attested"],
        ["send", "send sth to sb", "attested"],
        ["send off", "~ sth off", "attested"],
        ["send", "send sth to, into sth", "attested"],
        ["take", "~ sth", "attested"],
        ["send", "send sb sth", "attested"],
        ["send", "send sth somewhere", "attested"],
        ["ask", "ask if ...", "attested"],
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "send sth\nsend sth to sb",
        "1. send sth;\r\n\r\n2. send sth to sb",
        "1 send sth 2 send sth to sb",
        "(1) send sth, (2) send sth to sb",
        "1) send sth; 2) send sth to sb",
        "① send sth ② send sth to sb",
        "send sth 2 send sth to sb",
        "send sth ➁ send sth to sb",
        "1.send sth 2.send sth to sb",
    ],
)
def test_line_breaks_and_numbers_divide_a_cell(cell):
    source = corpus(ENGLISH, extends="en", slots={"obl+to": 6})
    table = asc.attest(source, pd.DataFrame({"Headword": ["send"], "Pattern": [cell]}))
    assert typed_rows(table, "pattern", "status") == [["send sth", "attested"], ["send sth to sb", "attested"]]


def test_a_quantity_or_a_semicolon_in_brackets_divides_nothing():
    cells = ["1 take 2 days 2 take sth", "send sth (informal; dated)"]
    source = corpus(ENGLISH, extends="en", slots={"obl+to": 6})
    table = asc.attest(source, pd.DataFrame({"Headword": ["take", "send"], "Pattern": cells}))
    assert typed_rows(table, "pattern", "status") == [
        ["take 2 days", "not understood"],
        ["take sth", "attested"],
        ["send sth (informal; dated)", "attested"],
    ]


def test_each_status():
    expected = {
        "send sth to sb": "attested",
        "send to sb": "only in longer patterns",
        "send": "only in longer patterns",
        "send sth with sth": "only as an adjunct",
        "send sth about sth": "not found",
        "dispatch sth": "not found",
        "send (sth": "not understood",
    }
    assert dict(typed_rows(in_english(*expected), "pattern", "status")) == expected


def test_main_constructions_that_no_pattern_describes_are_listed():
    table = in_english("send sth (to sb)")
    assert table[["status", "pattern", "count"]].values.tolist()[1:] == [
        ["not in the dictionary", "nsubj V iobj obj", 3]
    ]


@pytest.mark.parametrize(
    "pattern", ["send (sb) sth", "send [sb] sth", "send + (sb) + sth", "Send (sb) sb/sth", "send nsubj V (iobj) obj"]
)
def test_brackets_allow_both_forms_and_a_plus_only_separates(pattern):
    assert typed_rows(in_english(pattern), "verb", *COUNTS) == [["send", 9, 4, 2, 0]]


def test_a_kind_of_clause_is_asked_for_only_if_it_is_written():
    table = in_english("ask if ...", "ask whether", "ask that ...", "ask V ccomp")
    assert typed_rows(table, "exact") == [[3], [3], [0], [3]]


def test_kus_kuhu_and_kust_stand_for_any_place_goal_and_source():
    table = in_estonian("kolima kuhu", "kolima kust", "kolima kus", "elama kus", "kolima (kuhu)")
    assert typed_rows(table, "slots", "exact") == [
        ["goal", 5],
        ["source", 3],
        ["place", 0],
        ["place", 6],
        ["(goal)", 7],
    ]


def test_a_typed_source_describes_a_construction_with_just_one_form_of_it():
    lacking = "status == 'not in the dictionary'"
    assert list(in_estonian("kolima kuhu").query(lacking).pattern) == ["nsubj V obl+ela"]
    assert list(in_estonian("kolima kust").query(lacking).pattern) == ["nsubj V obl+ill/obl+add"]


def test_a_fixed_word_must_be_that_very_word():
    table = in_english("take sth into account", "take sth into custody")
    assert typed_rows(table, "verb", "slots", "status", "count") == [
        ["take", "obj [into account]", "attested", 2],
        ["take", "obj [into custody]", "not found", 0],
    ]


def test_a_bare_expression_is_attested_by_all_its_clauses_and_lacks_nothing():
    table = in_english("take place", "send off")
    assert table[["verb", "status", "count"]].values.tolist() == [
        ["take place", "attested", 40],
        ["send off", "attested", 3],
    ]


def test_a_fixed_word_may_be_spelt_as_a_pool_is():
    source = corpus(times(2, "match*/nsubj take/root place/obj"), extends="en")
    table = asc.attest(source, pd.DataFrame({"pattern": ["take place"]}))
    assert typed_rows(table, "slots", "count") == [["[place]", 2]]


def test_patterns_that_differ_only_in_brackets_are_counted_apart():
    assert typed_rows(in_english("send sth (to sb)", "send sth to sb"), "exact") == [[10], [4]]


def test_a_particle_may_stand_on_either_side():
    estonian = in_estonian("viima läbi mida", "läbi viima mida", "mida läbi viima")
    assert typed_rows(estonian, "verb", "exact") == [["viima läbi", 3]] * 3
    assert typed_rows(in_english("send off sth", "send sth off"), "verb", "exact") == [["send off", 3]] * 2


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("viima kelelle", "is no label"), ("viima V dobj", "Did you mean: obj"), ("viima (mida", "brackets")],
)
def test_a_row_that_cannot_be_read_is_reported_and_the_rest_are_checked(cli, pattern, message):
    run = cli("attest", ET.corpus, "--patterns", write("a.csv", f"pattern\n{pattern}\nsõltuma millest\n"))
    unread, read = rows(run.out)[:2]
    assert (run.status, unread["status"], read["status"]) == (0, "not understood", "attested")
    assert "row 2" in unread["note"] and message in unread["note"] and unread["note"] in run.err


def test_a_dictionary_with_no_readable_row_still_gives_a_table():
    assert typed_rows(in_english("send (sth"), "status", "count") == [["not understood", 0]]


@pytest.mark.parametrize(
    ("rules", "text", "slots"),
    [
        ("et", "kelle kallal", ["obl+gen+kallal"]),
        ("et", "kellele / millele  Mida tegema", ["obl+all", "xcomp+ill+sup"]),
        ("et", "keda kuhu", ["obj/obl+par", "goal"]),
        ("en", "sth out of sb", ["obj", "obl+out_of"]),
        ("en", "sb to do", ["iobj/obj", "xcomp+to+inf"]),
        ("en", "on doing", ["advcl+on+ger/advcl+on+part/xcomp+on+ger/xcomp+on+part"]),
    ],
)
def test_labels_read_back_as_slots(rules, text, slots):
    read = LabelReader(load_rules(rules)).read(text, "")
    assert (read.construction.choices, read.fixed) == (tuple(map(Choice.parse, slots)), ())


def test_attest_counts_each_pattern_and_lists_what_the_dictionary_lacks(cli):
    write(
        "dictionary.csv",
        "Pattern\nsõltuma kellest/millest\nviima läbi mida\naasima kelle kallal\nandma nsubj V obj obl+ade obl+ter\n",
    )
    found = {row["pattern"]: row for row in rows(cli("attest", ET.corpus, "--patterns", "dictionary.csv").out)}
    assert [(row["verb"], row["status"], row["count"]) for row in found.values()] == [
        ("sõltuma", "attested", "18"),
        ("viima läbi", "attested", "13"),
        ("aasima", "not found", "0"),
        ("andma", "not found", "0"),
        ("andma", "not in the dictionary", str(asc.extract(ET.corpus, verbs="andma")["count"][0])),
        ("viima läbi", "not in the dictionary", "3"),
    ]
    depending = found["sõltuma kellest/millest"]
    assert "sõltu" in depending["examples"] and depending["share"] == "1.0"


def test_arguments_and_adjuncts_together_are_all_the_clauses_with_a_slot():
    patterns = pd.DataFrame({"verb": "put", "construction": ["sth in sth", "nsubj V obj obl+in", ""]})
    table = asc.attest(EN.corpus, patterns)
    query = "pattern { V [lemma=put] } with { V -[obl]-> N; N -[case]-> P; P [lemma=in] }"
    assert list(table["count"] + table.adjunct)[:3] == [asc.count_hits(EN.corpus, query)] * 2 + [table.clauses[0]]


def test_a_particle_in_the_pattern_belongs_to_the_verb_in_its_column():
    table = asc.attest(EN.corpus, pd.DataFrame({"verb": ["give"], "pattern": ["give up sth"]}))
    assert (table.verb[0], table.status[0]) == ("give up", "attested")
