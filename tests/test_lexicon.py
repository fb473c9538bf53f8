"""The lexicon as a file: what a build puts in it, what it refuses, and how one of format version 1 opens."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
from helpers import EN, ET, ROOT, write
from lexicon_helpers import GIVE, GIVE_TO, counts, pattern, query

import asc
from asc.lexicon import storage
from asc.lexicon.editing.marks import marked_searches
from asc.lexicon.origin import is_built_from


def test_a_lexicon_has_what_extract_finds_with_sound_keys_and_spans(anna):
    listed = {(row.verb, row.construction): row.count for row in asc.extract(EN.corpus).itertuples()}
    for verb, folded in [("give", GIVE), ("send", "nsubj V obj (obl+to)")]:
        whole = folded.replace("(", "").replace(")", "")
        listed[verb, folded] = listed.pop((verb, whole)) + listed.pop((verb, "nsubj V obj"))
    listed["put", "nsubj V obj goal"] = listed.pop(("put", "nsubj V obj obl+in/obl+on/obl+into"))
    assert {(entry.verb, one.construction): one.count for entry in anna.entries() for one in entry.patterns} == listed
    assert query("PRAGMA foreign_key_check") == []
    assert query("SELECT rules, language, corpus FROM builds") == [("en", "en", '["en_sample.conllu"]')]

    example = pattern(anna, "give", GIVE_TO).examples[0]
    spans = {span["role"]: example.text[span["start"] : span["end"]] for span in example.spans}
    assert set(spans) == set(GIVE_TO.split()) and spans["obl+to"].startswith("to ")
    assert spans["V"][:3] in {"giv", "gav"}
    assert next(asc.sentences(EN.corpus, example.sent_id)).metadata["text"] == example.text


def test_an_entry_has_the_tiers_passives_and_unexplained_clauses_of_its_profile(anna):
    rows = asc.extract(EN.corpus, verbs="put").iloc[0]
    entry = anna.entry("PUT ")
    (own,) = entry.patterns
    assert (own.tier, own.passive, own.share, own.low) == (rows.tier, rows.passive, rows.share, rows.low)
    assert (entry.pos, entry.clauses, entry.unexplained) == ("verb", 26, 1)
    assert (own.label, own.slots[2].variants) == ("put sb/sth somewhere", rows.variants)


KILLED = """
import os, signal, sys, asc
from asc.lexicon import migration
from asc.lexicon.evidence import writing

def die(database, *others):
    database.execute("PRAGMA cache_size = 1")
    database.execute("CREATE TABLE filler AS SELECT zeroblob(5000000)")
    os.kill(os.getpid(), signal.SIGKILL)

if sys.argv[1] == "migration":
    run = migration._run
    migration._run = lambda database, script: (run(database, script), "version_1" in script and die(database))
else:
    writing.store_offers = die
asc.Lexicon("en.sqlite").build(sys.argv[2], threshold=0.3)
"""


def killed_in(step):
    assert subprocess.run([sys.executable, "-c", KILLED, step, EN.corpus]).returncode == -signal.SIGKILL
    assert Path("en.sqlite-journal").exists()


def test_a_kill_in_mid_build_loses_nothing(anna):
    anna.edit(pattern(anna, "give", GIVE_TO), decision="accept", note="Mine")
    before = anna.entries()
    killed_in("build")
    assert anna.entries() == before
    assert asc.Lexicon("en.sqlite").build(EN.corpus).empty


def test_a_writer_waits_for_its_turn(anna):
    own = pattern(anna, "give", GIVE_TO)
    with closing(sqlite3.connect("en.sqlite", isolation_level=None, check_same_thread=False)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        threading.Timer(0.2, holder.commit).start()
        anna.edit(own, decision="accept")
    assert anna.item(own.id).decision == "accept"


def test_other_files_and_later_versions_are_refused_and_left_alone(anna, cli):
    query("CREATE TABLE mine (x)", "other.sqlite")
    for path in (write("notes.txt", "mine" * 100), Path("other.sqlite")):
        before = path.read_bytes()
        assert "not a lexicon" in cli("lexicon", "build", EN.corpus, "-o", path).err and path.read_bytes() == before
    assert "is in English ('en')" in cli("lexicon", "build", ET.corpus, "-o", "en.sqlite").err
    query("PRAGMA user_version = 3")
    assert "format version 3" in cli("lexicon", "export", "en.sqlite", "-o", "out.csv").err
    assert "There is no lexicon" in cli("lexicon", "review", "none.sqlite", "-o", "a.xlsx").err
    assert not Path("none.sqlite").exists()


def version_1(name="version-1-edited.sql"):
    with closing(sqlite3.connect("en.sqlite")) as database:
        database.executescript((ROOT / "tests/data" / name).read_text(encoding="utf-8"))
    return asc.Lexicon("en.sqlite", editor="Anna")


def check_whole(lexicon, old):
    """Compare the entries with the tables of format 1, which are read here with plain SQL."""
    entries = lexicon.entries()
    patterns = {one.id: one for entry in entries for one in entry.patterns}
    examples = {one.id: one for own in patterns.values() for one in own.examples}
    stored = query("SELECT id, construction, label, count, share, low, high FROM constructions", old)
    assert {row[0]: row[1:] for row in stored} == {
        key: (one.construction, one.label, one.count, one.share, one.low, one.high) for key, one in patterns.items()
    }
    decided = {key: (one.decision, one.note) for key, one in (patterns | examples).items() if one.decision or one.note}
    assert decided == {row[0]: row[1:] for row in query("SELECT item_id, decision, note FROM decisions", old)}
    assert set(query("SELECT id, text, sent_id FROM examples", old)) == {
        (key, one.text, one.sent_id) for key, one in examples.items()
    }
    assert set(query("SELECT * FROM spans", old)) == {
        (key, *span.values()) for key, one in examples.items() for span in one.spans
    }
    fillers = "SELECT construction_id, slot, label, lemma, count, log_dice FROM fillers NATURAL JOIN slots"
    assert set(query(fillers, old)) == {
        (key, slot.slot, slot.label, *filler)
        for key, one in patterns.items()
        for slot in one.slots
        for filler in slot.fillers
    }
    assert [sense.definition for sense in lexicon.entry("giving").senses] == ["Someone lets R have something"]
    assert len(lexicon.history().change.unique()) == len(query("SELECT * FROM history", old)) > 8
    given = lexicon.history("give")
    assert given[["before", "after"]].to_numpy().tolist() == [["reject", "accept"], ["", "reject"]]
    with storage.lexicon(lexicon.path) as database:
        assert [row[1:] for row in marked_searches(database)] == [(1, 1)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []


def test_a_lexicon_of_version_1_opens_whole_and_a_copy_is_kept():
    lexicon = version_1()
    original = Path("en.sqlite").read_bytes()
    lexicon.entries()
    assert Path("en.version-1.sqlite").read_bytes() == original and query("PRAGMA user_version") == [(2,)]
    check_whole(lexicon, "en.version-1.sqlite")


def test_a_lexicon_whose_migration_was_killed_opens_whole():
    lexicon = version_1()
    killed_in("migration")
    check_whole(lexicon, "en.version-1.sqlite")
    assert sorted(path.name for path in Path().glob("*sqlite*")) == ["en.sqlite", "en.version-1.sqlite"]


def test_a_migration_leaves_another_file_with_the_copys_name_alone():
    write("en.version-1.sqlite", "mine")
    check_whole(version_1(), "en.version-1.2.sqlite")
    assert Path("en.version-1.sqlite").read_text() == "mine"


def test_a_lexicon_of_version_1_that_cannot_be_written_to_can_be_read(monkeypatch):
    lexicon = version_1()
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    check_whole(lexicon, "en.sqlite")
    with pytest.raises(asc.AscError, match="permission denied"):
        lexicon.edit(lexicon.entry("give"), note="Mine")


def test_a_label_that_version_1_left_in_the_notation_becomes_readable():
    lexicon = version_1()
    query("UPDATE constructions SET label = 'give iobj obj' WHERE label = 'give sb sb/sth'")
    assert pattern(lexicon, "give", "nsubj V iobj obj").label == "give sb sb/sth"


def test_looking_for_a_corpuss_lexicon_migrates_no_other():
    version_1()
    assert not is_built_from(asc.Corpus(ET.corpus), Path("en.sqlite")) and query("PRAGMA user_version") == [(1,)]


def test_a_lexicon_of_version_1_with_no_marks_opens():
    (own,) = version_1("version-1.sql").entry("viima").patterns
    assert (own.note, own.examples[0].text, own.slots[1].fillers[0].lemma) == ("Checked", "Ta x", "kott")


def test_a_migrated_lexicon_keeps_its_decisions_through_a_build_by_this_version():
    lexicon = version_1()
    assert "rain" in set(lexicon.build(EN.corpus).query("change == 'new'").verb)
    tell = {one.construction: (one.decision, one.count) for one in lexicon.entry("tell").patterns}
    assert tell["nsubj V iobj ccomp"] == ("accept", 8) and tell["nsubj V iobj xcomp+inf"] == ("reject", 6)
    assert len(tell) == 4
    assert counts(lexicon, "depend") == {"nsubj V obl+on": 19}
    assert pattern(lexicon, "put", "nsubj V obj goal").may_be == [pattern(lexicon, "put", "nsubj V obj obl+on").id]
