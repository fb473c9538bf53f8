"""An editor's work follows a construction that a new build only writes otherwise."""

import sqlite3
from contextlib import closing

import pytest
from helpers import write
from rule_helpers import times

import asc

REFLEXIVE = times(3, "Ana*/nsubj se=él/expl:pv/PRON encontró=encontrar/root en/case>casa casa/obl:arg")
WORK = """SELECT verb, construction, coalesce(text, ''), decision, note FROM decisions d
JOIN constructions c ON c.id = d.construction_id JOIN verbs v ON v.id = verb_id LEFT JOIN examples e ON e.id = item_id
WHERE decision != '' ORDER BY 1, 2, 3"""


def build(text, rules):
    return asc.Lexicon("a.sqlite").build(write("a.conllu", text), rules=rules, min_clauses=1)


def decide(*rows):
    lines = ["id,stamp,verb,construction,example,decision,note", *(f",,{row}" for row in rows)]
    asc.Lexicon("a.sqlite").apply(write("sheet.csv", "\n".join(lines)))


def work():
    with closing(sqlite3.connect("a.sqlite")) as database:
        return database.execute(WORK).fetchall()


def test_a_decision_a_note_and_an_example_follow_a_new_headword_and_come_back():
    ((verb, construction),) = build(REFLEXIVE, "universal")[["verb", "construction"]].to_numpy()
    assert verb != "encontrarse"
    decide(f"{verb},{construction},,accept,good", f"{verb},{construction},Se encontró allí.,accept,")
    before = work()
    assert build(REFLEXIVE, "es")[["change", "decision"]].to_numpy().tolist() == [["moved", ""], ["new", "accept"]]
    assert work() == [("encontrarse", *row[1:]) for row in before] and len(before) == 2
    build(REFLEXIVE, "universal")
    assert work() == before


def clauses(case):
    return times(3, f"on/nsubj szuka/root do/case>tego* tego*/obl:arg/{case}")


@pytest.mark.parametrize(
    ("old", "slot", "follows"), [("Number=Sing", "obl+do", True), ("Case=Dat", "obl+dat+do", False)]
)
def test_a_decision_follows_a_slot_that_gains_a_case_but_not_one_that_changes_it(old, slot, follows, caplog):
    build(clauses(old), "universal")
    decide(f"szuka,nsubj V {slot},,accept,")
    build(clauses("Case=Gen"), "pl")
    assert work() == [("szuka", f"nsubj V {'obl+gen+do' if follows else slot}", "", "accept", "")]
    assert ("does not find 1 accepted construction: szuka" in caplog.text) != follows


def test_two_that_become_one_keep_their_own_decisions_if_these_differ():
    text = times(3, "ben/nsubj inandım=inanmak/root") + times(3, "sen/nsubj inandın=inanmek/root")
    build(text, "universal")
    decide("inanmak,nsubj V,,accept,", "inanmek,nsubj V,,reject,")
    before = work()
    build(text, "tr")
    assert work() == before
