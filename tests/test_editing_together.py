"""Several editors, tabs and sheets: no edit is dropped or overwritten unseen, and each editor undoes their own."""

import random
import re
from contextlib import suppress

import pandas as pd
import pytest
from helpers import EN
from lexicon_helpers import GIVE, GIVE_TO, counts, pattern, query, sample_counter

import asc
from asc.errors import AscError
from asc.lexicon.editing.changes import Conflict
from asc.lexicon.editor import Editor
from asc.lexicon.evidence.building import build_with
from asc.lexicon.evidence.counting import EntryCounter
from asc.lexicon.sheets.applying import apply_sheet


def test_a_stale_decision_is_refused_and_other_fields_go_through(anna, ben):
    stale = pattern(ben, "give", GIVE)
    anna.edit(pattern(anna, "give", GIVE), decision="accept")
    with pytest.raises(Conflict, match=r"Anna has meanwhile done this: Accepted “give \(sb\) sb/sth”"):
        ben.edit(stale, decision="reject")
    ben.edit(stale, decision="accept", label="give sb sth")
    ben.edit(ben.item(stale.id), decision="reject")
    assert query("SELECT editor FROM changes") == [("Anna",), ("Ben",), ("Ben",)]


def test_an_editors_other_tab_counts_as_someone_else_and_both_notes_are_kept(anna):
    tab = Editor(anna.path, "Anna", sample_counter())
    own = pattern(anna, "give", GIVE)
    anna.edit(own, note="informal", label="first")
    anna.edit(own, label="second")
    tab.edit(own, note="formal")
    assert anna.item(own.id).note == "informal\nformal"
    for fields in ({"label": "third"}, {"note": ""}):
        with pytest.raises(Conflict, match="you have, elsewhere"):
            tab.edit(own, **fields)
    tab.edit(own, note="formal, dated")
    assert anna.item(own.id).note == "informal\nformal\nformal, dated"


def test_what_was_worked_on_unseen_is_not_deleted_and_what_was_deleted_is_not_edited(anna, ben):
    entry = ben.entry("give")
    first, second = entry.patterns
    anna.edit(first.examples[0], note="Keep this")
    for change in (lambda: ben.delete(first), lambda: ben.delete(entry), lambda: ben.merge(first, second, GIVE)):
        with pytest.raises(Conflict, match="Changed the note"):
            change()
    ben.delete(second)
    with pytest.raises(Conflict, match="has been deleted"):
        anna.edit(second.slots[0], role="agent")
    ben.correct(ben.item(first.id), "nsubj V obj")
    with pytest.raises(Conflict, match="Corrected"):
        anna.edit(first.slots[1], role="agent")


def test_each_editor_undoes_and_redoes_their_own(anna, ben):
    anna.edit(pattern(anna, "give", GIVE), decision="accept")
    anna.delete(pattern(anna, "give", GIVE_TO))
    ben.edit(ben.entry("give"), note="Ben's")
    assert [anna.undo().description for _ in range(2)] == [
        "Deleted “give sb/sth to sb/sth”",
        "Accepted “give (sb) sb/sth”",
    ]
    assert counts(anna, "give") == {GIVE: 20, GIVE_TO: 10} and anna.entry("give").note == "Ben's"
    with pytest.raises(AscError, match="nothing to undo"):
        anna.undo()
    with pytest.raises(AscError, match="Only Ben can"):
        anna.undo(3)
    anna.redo()
    assert pattern(anna, "give", GIVE).decision == "accept"
    anna.edit(anna.entry("put"), note="New")
    with pytest.raises(AscError, match="nothing to redo"):
        anna.redo()
    history = asc.Lexicon(anna.path).history("give")
    assert list(history.kind) == ["redo", "undo", "undo", "edit", "edit", "edit"]


def test_undo_takes_no_one_elses_work_with_it(anna, ben):
    anna.edit(anna.entry("put"), note="First")
    anna.edit(pattern(anna, "give", GIVE), decision="accept")
    ben.edit(pattern(ben, "give", GIVE), decision="reject")
    with pytest.raises(Conflict, match="Ben has"):
        anna.undo(2)
    with pytest.raises(Conflict, match=r"stays: Accepted.* undo\(1\) takes back an earlier one: Changed the note"):
        anna.undo()
    anna.undo(1)

    added = anna.add_pattern(anna.entry("give"), "nsubj V obl+to")
    ben.add_example(ben.item(added.id), "They give to charity.")
    with pytest.raises(Conflict, match="Added an example"):
        anna.undo()
    ben.undo()
    anna.undo()
    assert "nsubj V obl+to" not in counts(anna, "give")


def tokens(entries):
    return set(re.findall(r"token\d+x", repr(entries)))


def editors_view(entries):
    """Return what editors have said about each item, without what a build may change."""
    said = {}
    for item in (item for entry in entries for item in entry.items):
        own = [getattr(item, field, "") for field in ("decision", "note", "definition", "type", "sense")]
        if any(own):
            said[item.id] = (*own, getattr(item, "construction", ""), getattr(item, "text", ""))
    return said


class Colleague:
    """An editor who works on what they read some time ago. Each text that they write is a token of its own."""

    def __init__(self, name, draw, counter):
        self.lexicon = asc.Lexicon("en.sqlite", editor=name)
        self.lexicon._counter = counter
        self.draw = draw
        self.known = set()
        self.look()
        self.take_a_sheet()

    def look(self):
        self.entry = self.lexicon.entry("give")
        self.known |= tokens([self.entry])

    def take_a_sheet(self):
        self.look()
        self.lexicon.review("sheet.csv", verbs="give", force=True)
        self.sheet = pd.read_csv("sheet.csv", dtype=str, encoding="utf-8-sig").fillna("")

    def send_the_sheet(self, token):
        sheet = self.sheet.copy()
        sheet.loc[self.draw.randrange(len(sheet)), "note"] = token
        applied = apply_sheet(self.lexicon, sheet)
        if any(token in note for note in applied.notes):
            raise AscError("The cell was named, and not applied.")

    def act(self, token):
        """Do something, and return whether the token must now be in the lexicon."""
        lexicon, entry, pick = self.lexicon, self.entry, self.draw.choice
        own, other = pick(entry.patterns or [None]), pick(entry.patterns or [None])
        sense, second = pick(entry.senses or [None]), pick(entry.senses or [None])
        example = own and pick(own.examples or [None])
        writing = [
            lambda: lexicon.edit(own, note=token),
            lambda: lexicon.edit(example, note=token),
            lambda: lexicon.edit(example, text=token, decision="accept"),
            lambda: lexicon.edit(sense, definition=token),
            lambda: lexicon.edit(pick(own.slots) if own else None, type=token),
            lambda: lexicon.add_sense(entry, token, [own]),
            lambda: lexicon.add_example(own, token),
            lambda: self.send_the_sheet(token),
        ]
        others = [
            self.look,
            self.look,
            self.take_a_sheet,
            lexicon.undo,
            lexicon.undo,
            lexicon.redo,
            lambda: lexicon.edit(own, decision=pick(["accept", "reject", ""])),
            lambda: lexicon.add_pattern(entry, pick([GIVE, GIVE_TO, "nsubj V obj", "nsubj V obj obl+for"])),
            lambda: lexicon.correct(own, pick(["nsubj V obj", "nsubj V iobj obj"])),
            lambda: lexicon.split(own),
            lambda: lexicon.copy(own, sense),
            lambda: lexicon.merge(other, into=own),
            lambda: lexicon.merge(second, into=sense),
            lambda: lexicon.move(own, sense, position=1),
            lambda: lexicon.move(example, own and other),
            lambda: lexicon.delete(pick([own, sense, example])),
        ]
        action = pick(writing + others)
        self.known.add(token)
        with suppress(AscError):
            action()
            return action in writing
        return False


@pytest.mark.parametrize("seed", range(2))
def test_interleaved_edits_sheets_undo_and_builds_lose_nothing(anna, seed):
    draw = random.Random(seed)
    counters = [sample_counter(), EntryCounter(asc.Corpus(EN.corpus, "universal", where="genre=news,fiction"))]
    colleagues = [Colleague(name, draw, counters[0]) for name in ("Anna", "Ben")]
    saved = 0
    for step in range(70):
        before = anna.entries()
        if step % 12 == 11:
            counter = draw.choice(counters)
            build_with(counter, anna.path, draw.choice([0.05, 0.3]), 5, anna.path)
            for one in colleagues:
                one.lexicon._counter = counter
            assert editors_view(anna.entries()) == editors_view(before)
            continue
        colleague = draw.choice(colleagues)
        is_saved = colleague.act(f"token{step}x")
        after = tokens(anna.entries())
        assert tokens(before) - after <= colleague.known
        assert f"token{step}x" in after or not is_saved
        saved += is_saved
    assert saved > 8
    for own in anna.entry("give").patterns:
        assert colleagues[0].lexicon.lines(own, limit=0).total == own.count
