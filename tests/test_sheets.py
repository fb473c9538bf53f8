"""Review sheets: every changed cell is applied or named, and nothing is overwritten unseen."""

import hashlib
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from helpers import EN, ROOT, sentence, started, write
from lexicon_helpers import GIVE, GIVE_TO, counts, pattern, query
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from sheet_helpers import apply, edited, new, row_of, save, sheet, shown

import asc
from asc.lexicon.editor import Editor
from asc.lexicon.sheets.applying import Clashes, apply_sheet
from asc.lexicon.sheets.cells import is_mangled, is_same_figure
from asc.lexicon.sheets.review import write_review

TO = ("give", GIVE_TO)
DOUBLE = ("give", GIVE)
RELEASED = ["verb", "construction", "label", "example", "decision", "note", "count", "share", "source", "id", "stamp"]


def senses(editor, verb="give"):
    return [(one.definition, [own.construction for own in one.patterns]) for one in editor.entry(verb).senses]


def other_corpus():
    return write("en_other.conllu", sentence("I//PRON/2/nsubj sing//VERB/0/root") * 10)


def worked_on(rows):
    rows = edited(rows, *TO, decision="Accept", note='check "this"\nand that', label="give sth to sb", sense="1")
    rows = edited(rows, *TO, 2, decision="yes", example="She gave it to me.", source="adapted")
    rows = edited(rows, *DOUBLE, sense="2", definition="let have", construction="nsubj V iobj obj")
    rows = edited(rows, "rain", "V", decision="no")
    return [
        *rows,
        new("Lend", "OBJ nsubj v", label="lend sth"),
        new("lend", "nsubj V obj", example="I do.", source="me"),
    ]


def check_work(editor):
    to = pattern(editor, *TO)
    assert (to.decision, to.note, to.label) == ("accept", 'check "this"\nand that', "give sth to sb")
    assert [(one.text, one.source) for one in to.printed_examples] == [("She gave it to me.", "adapted")]
    assert senses(editor) == [("", [GIVE_TO]), ("let have", ["nsubj V iobj obj"])]
    assert pattern(editor, "rain", "V").decision == "reject"
    lend = pattern(editor, "lend", "nsubj V obj")
    assert (lend.decision, lend.label, lend.count) == ("accept", "lend sth", 0)
    assert [(one.text, one.source, one.decision) for one in lend.examples] == [("I do.", "me", "accept")]


def test_a_sheet_has_the_released_columns_and_changes_nothing_by_itself(anna):
    rows = sheet(anna, "give")
    assert [column for column in rows[0] if column not in ("sense", "definition")] == RELEASED
    assert [row["id"] for row in rows] == [
        one.id for own in anna.entry("give").patterns for one in (own, *own.examples)
    ]
    write_review(anna.path, Path("all.xlsx"))
    assert apply_sheet(anna, "all.xlsx") == (0, [])
    assert query("SELECT * FROM changes") == []
    with pytest.raises(asc.AscError, match="Did you mean: give"):
        sheet(anna, "gvie")


@pytest.mark.parametrize("name", ["saved.xlsx", "saved.csv"])
def test_a_sheet_that_was_sorted_and_filtered_is_one_change_that_loses_nothing(anna, name):
    before = shown(anna)
    rows = [row for row in worked_on(sheet(anna)) if row["verb"] != "put"]
    random.Random(0).shuffle(rows)
    rows = [{column.title(): row[column] for column in reversed(row)} for row in rows]
    assert apply(anna, rows, name=name).changes == 8
    check_work(anna)
    assert apply(anna, rows, name=name) == (0, [])
    anna.undo()
    assert shown(anna) == before
    anna.redo()
    check_work(anna)
    write_review(anna.path, Path(name))
    assert apply_sheet(anna, name) == (0, [])


def test_the_command_names_the_editor_and_counts_in_a_corpus_that_has_moved(cli):
    asc.Lexicon("en.sqlite").build(shutil.copy(EN.corpus, "en_here.conllu"))
    Path("en_here.conllu").rename("en_there.conllu")
    assert cli("lexicon", "review", "en.sqlite", "-o", "sheet.csv", "--verb", "give").status == 0
    with open("sheet.csv", "a", encoding="utf-8") as file:
        file.write("give,give sb sth\n")
    assert "name it with --corpus" in cli("lexicon", "apply", "en.sqlite", "sheet.csv").err
    run = cli("lexicon", "apply", "en.sqlite", "sheet.csv", "--corpus", "en_there.conllu", "--editor", "Ben")
    assert "Applied 1 change" in run.err
    assert query("SELECT editor, sheet FROM changes") == [("Ben", "sheet.csv")]
    added = pattern(Editor(Path("en.sqlite")), "give", "nsubj V iobj obj")
    listed = asc.extract(EN.corpus).set_index(["verb", "construction"])["count"]
    assert (added.label, added.count) == ("give sb sth", listed["give", "nsubj V iobj obj"])


def test_python_applies_a_data_frame_and_returns_the_number_of_changes(anna):
    table = pd.DataFrame(edited(sheet(anna), *TO, decision="accept", note="mine"))
    assert asc.Lexicon(anna.path).apply(table) == 1


@pytest.mark.parametrize(
    ("example", "cells", "named"),
    [
        (0, {"count": "3"}, "the count '3'"),
        (0, {"share": "0.9"}, "the share '0.9'"),
        (0, {"verb": "donate"}, "the verb 'donate'"),
        (0, {"source": "Longman"}, "the source 'Longman'"),
        (0, {"example": "Give it to me."}, "the example 'Give it to me.'"),
        (0, {"construction": ""}, "the emptied construction"),
        (0, {"sense": "first"}, "the sense 'first'"),
        (0, {"definition": "hand over"}, "the definition 'hand over'"),
        (0, {"mine": "a thought"}, "'a thought' under 'mine'"),
        (0, {"row": "a thought"}, "'a thought' under 'row'"),
        (1, {"label": "give it"}, "the label 'give it'"),
        (1, {"sense": "1"}, "the sense '1'"),
        (1, {"example": ""}, "the emptied example"),
        (1, {"construction": "nsubj V"}, "the construction 'nsubj V'"),
        (1, {"decision": "#NAME?"}, "the decision '#NAME?'"),
    ],
)
def test_a_cell_that_cannot_be_applied_is_named_and_keeps_its_sheet(anna, example, cells, named):
    rows = sheet(anna, "give")
    number = rows.index(row_of(rows, *TO, example)) + 2
    changes, (note,) = apply(anna, edited(rows, *TO, example, **cells))
    assert changes == 0 and note.startswith(f"row {number}") and named in note
    with pytest.raises(asc.AscError, match="left as it is"):
        write_review(anna.path, Path("sheet.csv"))


def test_comments_colours_titles_and_other_worksheets_are_named(anna):
    book = openpyxl.load_workbook(save(sheet(anna, "give"), "sheet.xlsx"))
    table = book.active
    table.insert_rows(1)
    table.insert_cols(1)
    table["B1"] = "Batch one"
    table["C3"].comment = Comment("Ask Ben", "Anna")
    table["D4"].fill = PatternFill("solid", fgColor="FFFF00")
    table["E5"].font = Font(strike=True)
    book.create_sheet("empty", 0)
    book.create_sheet("ideas")["A1"] = "Look up hand"
    book.save("sheet.xlsx")
    expected = [
        "row 3: the comment 'Ask Ben' on 'construction'",
        "row 4: colour or striking out (label)",
        "row 5: colour or striking out (example)",
        "row 1: 'Batch one'",
        "worksheet 3, which starts with 'Look up hand'",
    ]
    notes = apply_sheet(anna, "sheet.xlsx").notes
    assert [note[: len(start)] for note, start in zip(notes, expected, strict=True)] == expected
    with pytest.raises(asc.AscError, match="left as it is"):
        write_review(anna.path, Path("sheet.xlsx"))


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
@pytest.mark.parametrize("cell", ["#NAME?", "=-ing form", "'-ing form"])
def test_a_note_that_was_run_as_a_formula_is_no_edit(anna, name, cell):
    anna.edit(pattern(anna, *TO), note="-ing form")
    assert apply(anna, edited(sheet(anna, "give"), *TO, note=cell), name=name) == (0, [])


def test_a_formulas_error_never_erases_a_note(anna):
    anna.edit(pattern(anna, *TO), note="keep me")
    changes, (note,) = apply(anna, edited(sheet(anna, "give"), *TO, note="=-ing form"), name="sheet.xlsx")
    assert changes == 0 and "'=-ing form' is a formula's error" in note


def test_an_opendocument_sheet_has_its_comments_and_errors_named(anna):
    anna.edit(pattern(anna, *TO), note="keep me")
    row = row_of(sheet(anna, "give"), *TO)

    def cells(texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, texts))}</table:table-row>"

    error = 'table:formula="of:=-ing" calcext:value-type="error"><office:annotation><text:p>Why?</text:p>'
    body = cells(row.values()).replace("><text:p>keep me", f" {error}</office:annotation><text:p>#NAME?")
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    with zipfile.ZipFile("sheet.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        table = f'<table:table table:name="a">{cells(row)}{body}</table:table>'
        book.writestr("content.xml", f"<office:document-content {spaces}>{table}</office:document-content>")
    changes, (error, comment) = apply_sheet(anna, "sheet.ods")
    assert changes == 0 and "'=-ing' is a formula's error" in error and "'Why?' on 'note'" in comment


def test_quotes_spaces_and_number_formats_are_no_edits(anna):
    example = pattern(anna, *TO).examples[0]
    anna.edit(example, text='"Give it to Zoë," he\'d said...', source="0012", note="1-2")
    rows = edited(sheet(anna, "give"), *TO, 1, example=" “Give  it to Zoë,” he’d said… ", source="12", note="02-Jan")
    share = float(row_of(rows, *TO)["share"])
    assert apply(anna, edited(rows, *TO, share=f"{share:.0%}", verb="Give")) == (0, [])


@pytest.mark.parametrize(
    ("typed", "written", "expected"),
    [
        ("3,1", "3.10", True),
        ("1.23E+11", "123456789012", True),
        ("2027-01-02", "1/2", True),
        ("Mar-04", "march 4", True),
        ("TRUE", "true", True),
        ("cafÃ©", "café", True),
        ("#NIMI?", "+ inf", True),
        ("#NAME?", "a note", False),
        ("13", "12", False),
        ("1, 2, 3", "1, 2", False),
        ("2026-02-01", "2026-01-02", False),
        ("2-1", "1-2", False),
    ],
)
def test_what_a_spreadsheet_makes_of_a_text(typed, written, expected):
    assert is_mangled(typed, written) == expected


def test_what_a_spreadsheet_makes_of_a_figure():
    assert all(is_same_figure(typed, "0.5357") for typed in ("0,5357", "0.54", "53.6 %", "5357", "0.53569999999"))
    assert all(is_same_figure(typed, "1200") for typed in ("1,200", "1 200", "1200.00"))
    assert not any(is_same_figure(typed, "19") for typed in ("190", "20", "", "many"))


@pytest.mark.parametrize(
    "columns", [["verb"], ["construction"], ["label"], ["example"], ["source"], ["id"], ["stamp"], ["id", "stamp"]]
)
def test_a_sheet_with_only_some_columns_sorted_is_refused(anna, columns):
    rows = sheet(anna)
    moved = sorted(rows, key=lambda row: row[columns[0]], reverse=True)
    rows = [row | {column: other[column] for column in columns} for row, other in zip(rows, moved, strict=True)]
    with pytest.raises(asc.AscError, match=r"row \d+: .*not that of its id"):
        apply(anna, rows)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"decision": "maybe"}, "'maybe' is no decision"),
        ({"id": "c-0"}, "no id 'c-0'"),
        ({"construction": "V dobj"}, "no relation"),
        ({"verb": "say", "construction": "V obj"}, "not that of its id"),
        ({"note": "long " * 2000}, "can have 5,000 characters"),
    ],
)
def test_a_sheet_with_a_mistake_changes_nothing(anna, cells, message):
    rows = edited(worked_on(sheet(anna)), "tell", "nsubj V iobj ccomp+that", **cells)
    before = anna.path.read_bytes()
    with pytest.raises(asc.AscError, match=rf"row \d+: .*{message}"):
        apply(anna, rows)
    assert anna.path.read_bytes() == before


def test_a_row_that_was_copied_with_its_id_is_no_correction(anna):
    rows = sheet(anna, "give")
    with pytest.raises(asc.AscError, match="leave id and stamp empty"):
        apply(anna, [*rows, row_of(rows, *TO) | {"construction": "nsubj V"}])
    with pytest.raises(asc.AscError, match="another decision than row"):
        apply(anna, [*edited(rows, *TO, decision="yes"), row_of(rows, *TO) | {"decision": "no"}])


def test_a_correction_may_be_repeated_in_the_examples_rows_and_keeps_an_editors_label(anna):
    anna.edit(pattern(anna, *DOUBLE), label="give (sb) sth")
    rows = sheet(anna, "give")
    rows = [row | {"construction": "nsubj V obj"} if row["construction"] == GIVE else row for row in rows]
    assert apply(anna, rows) == (1, [])
    assert pattern(anna, "give", "nsubj V obj").label == "give (sb) sth"


@pytest.mark.parametrize(
    ("example", "column", "theirs", "mine"),
    [
        (0, "decision", "accept", "reject"),
        (0, "note", "Ben's", "Anna's"),
        (0, "label", "give to", "give sth to"),
        (0, "construction", "nsubj V obl+to", "nsubj V obj obl+on"),
        (1, "example", "Give it.", "Give that."),
        (1, "source", "BNC", "COCA"),
    ],
)
def test_a_stale_sheet_never_overwrites_newer_work_unseen(anna, ben, example, column, theirs, mine):
    rows = sheet(anna, "give")
    key = row_of(rows, *TO, example)["id"]

    def stored():
        return next(row[column] for row in shown(anna, "give") if row["id"] == key)

    apply(ben, edited(rows, *TO, example, **{column: theirs}), name="ben.csv")
    stale = edited(edited(rows, *TO, example, **{column: mine}), *DOUBLE, decision="accept")
    with pytest.raises(Clashes, match=f"(?s)Nothing was applied.*{column} is now '") as stopped:
        apply(anna, stale)
    assert len(stopped.value.clashes) == 1 and pattern(anna, *DOUBLE).decision == ""
    assert apply(anna, stale, "keep").changes == 1 and stored() == theirs
    assert theirs in apply(anna, stale, "overwrite").notes[0] and stored() == mine


def test_work_on_what_was_corrected_moved_merged_or_deleted_is_never_dropped_unseen(anna, ben):
    rows = sheet(anna, "give", "rain")
    rows = edited(edited(rows, *TO, decision="accept"), *DOUBLE, 1, decision="accept")
    rows = edited(rows, "rain", "V", note="weather")
    ben.move(pattern(ben, *DOUBLE).examples[0], pattern(ben, *TO))
    ben.edit(pattern(ben, *TO).printed_examples[0], decision="", note="Ben's")
    ben.correct(pattern(ben, *TO), "nsubj V obl+to")
    ben.delete(pattern(ben, "rain", "V"))
    changes, (moved, corrected, deleted) = apply(anna, rows, "keep")
    assert changes == 0 and "moved to 'give nsubj V obl+to'" in moved
    assert "changed to 'nsubj V obl+to'" in corrected and "'weather' is not applied. This has been deleted" in deleted


def test_a_sheet_serves_after_a_build_that_no_longer_lists_its_rows(anna):
    rows = edited(edited(sheet(anna), *TO, label="give to"), *DOUBLE, 1, decision="accept")
    lexicon = asc.Lexicon(anna.path)
    lexicon.build(other_corpus())
    assert apply(lexicon, rows) == (2, [])
    assert pattern(lexicon, *TO).label == "give to"
    assert [one.text for one in pattern(lexicon, *DOUBLE).examples] == [row_of(rows, *DOUBLE, 1)["example"]]
    assert row_of(sheet(lexicon), *TO)["source"] == "not found in the corpus"


def test_a_label_that_only_a_build_has_changed_is_neither_an_edit_nor_a_clash(anna):
    rows = sheet(anna, "give")
    query("UPDATE proposals SET label = 'as rebuilt'")
    assert apply(anna, edited(rows, *TO, label="mine")) == (1, [])
    assert [one.label for one in anna.entry("give").patterns] == ["as rebuilt", "mine"]


def test_a_decision_settles_a_doubtful_proposal(anna):
    anna.edit(pattern(anna, *DOUBLE), decision="reject")
    query(f"INSERT INTO doubts VALUES ('{pattern(anna, *TO).id}', '{pattern(anna, *DOUBLE).id}')")
    rows = sheet(anna, "give")
    assert row_of(rows, *TO)["source"].startswith(f"may be the same as {pattern(anna, *DOUBLE)}")
    assert apply(anna, edited(rows, *TO, decision="accept")) == (1, [])
    assert (pattern(anna, *TO).may_be, pattern(anna, *TO).written) == ([], True)


@pytest.mark.parametrize(
    ("who", "name", "kept", "has_new_work", "outcome"),
    [
        ("anna", "first.csv", 2, True, "cleared"),
        ("anna", "first.csv", 0, False, "cleared"),
        ("anna", "first.csv", 1, True, "clash"),
        ("ben", "first.csv", 2, True, "clash"),
        ("anna", "second.csv", 2, False, "clash"),
        ("anna", "second.csv", 2, True, "left"),
    ],
)
def test_a_cell_that_is_empty_again(anna, request, who, name, kept, has_new_work, outcome):
    def filled(examples):
        rows = blank
        for example in range(1, examples + 1):
            rows = edited(rows, *TO, example, decision="accept")
        return rows

    def picked():
        return sum(one.decision == "accept" for one in pattern(anna, *TO).examples)

    blank = sheet(anna, "give")
    apply(anna, filled(3), name="first.csv")
    editor = request.getfixturevalue(who)
    rows = edited(filled(kept), *DOUBLE, note="new" if has_new_work else "")
    if outcome == "clash":
        with pytest.raises(Clashes, match=r"now 'accept' from first\.csv, which Anna applied, and here it is empty"):
            apply(editor, rows, name=name)
    notes = apply(editor, rows, "overwrite" if outcome == "clash" else "stop", name).notes
    assert picked() == (3 if outcome == "left" else kept)
    assert len(notes) == (1 if outcome == "left" else 3 - kept)


def test_an_empty_cell_clears_nothing_that_came_from_elsewhere(anna):
    old = sheet(anna, "give")
    anna.edit(pattern(anna, *DOUBLE), note="from the workbench")
    apply(anna, edited(sheet(anna, "give"), *TO, decision="accept"))
    assert apply(anna, old) == (0, [])
    assert apply(anna, edited(sheet(anna, "give"), *DOUBLE, note="")) == (1, [])


def test_all_kinds_of_cells_can_be_taken_back(anna):
    blank = sheet(anna)
    before = [(row["label"], row["example"], row["source"], row["sense"], row["note"]) for row in blank]
    apply(anna, edited(worked_on(blank)[:-2], "give", "nsubj V iobj obj", construction=GIVE))
    with pytest.raises(Clashes, match="in 9 cells"):
        apply(anna, blank)
    assert "'let have' stays in the entry" in apply(anna, blank, "overwrite").notes[-1]
    assert [(row["label"], row["example"], row["source"], row["sense"], row["note"]) for row in sheet(anna)] == before


@pytest.mark.parametrize("lost", [["id"], ["id", "stamp"], ["id", "stamp", "count", "share"], ["stamp"]])
def test_rows_that_have_lost_their_ids_accept_nothing_by_themselves(anna, lost):
    rows = [row | dict.fromkeys(lost, "") for row in sheet(anna, "give")]
    assert apply(anna, rows).changes == 0
    assert apply(anna, edited(rows, *TO, 1, decision="reject")).changes == 1


def test_a_changed_row_with_a_stamp_and_no_id_is_named(anna):
    rows = sheet(anna, "give")
    changes, (note,) = apply(anna, edited(rows, *TO, id="", construction="nsubj V"))
    assert changes == 0 and "lost its id" in note


def test_a_slip_of_the_keyboard_stops_a_sheet_unless_the_editor_insists(anna):
    rows = sheet(anna, "rain")
    with pytest.raises(Clashes) as stopped:
        apply(anna, [*rows, new("gvie", "nsubj V obj"), new("give", "nsubj V obj obl+too")])
    verb, slot = stopped.value.clashes
    assert "Did you mean: give?" in verb and "Did you mean: to?" in slot
    assert apply(anna, [*rows, new("gvie", "nsubj V obj")], "keep").changes == 0
    assert apply(anna, [*rows, new("gvie!", "nsubj V obj"), new("give", "nsubj V obj obl+too !")]) == (2, [])
    assert counts(anna, "gvie") == {"nsubj V obj": 0}
    changes, (note,) = apply(anna, [*rows, new("lend", "nsubj V obj")])
    assert changes == 1 and "It is added. Did you mean: send" in note


def test_one_row_can_add_a_pattern_with_its_label_sense_and_example(anna):
    row = new("nap", "nsubj V", example="Cats nap.", label="to nap", sense="1", definition="sleep")
    rows = [*sheet(anna, "rain"), row]
    assert apply(anna, rows).changes == 3 and apply(anna, rows) == (0, [])
    nap = pattern(anna, "nap", "nsubj V")
    assert (nap.decision, nap.label, [one.text for one in nap.examples]) == ("accept", "to nap", ["Cats nap."])
    assert senses(anna, "nap") == [("sleep", ["nsubj V"])]


@pytest.mark.parametrize("what", ["pattern", "correction", "example", "entry"])
def test_applying_again_does_not_bring_back_what_was_removed(anna, ben, what):
    rows = [*sheet(anna, "rain"), new("nap", "nsubj V", example="Cats nap.")]
    apply(anna, rows)
    anna.undo()
    assert apply(anna, rows).changes == 2
    nap = pattern(ben, "nap", "nsubj V")
    if what == "correction":
        apply(ben, edited(sheet(ben, "nap"), "nap", "nsubj V", construction="nsubj V obj"), name="ben.csv")
    else:
        ben.delete({"pattern": nap, "example": nap.examples[0], "entry": ben.entry("nap")}[what])
    with pytest.raises(Clashes):
        apply(anna, rows)


@pytest.fixture
def two_senses(anna):
    anna.add_sense(anna.entry("give"), "let have", [pattern(anna, *DOUBLE)])
    anna.add_sense(anna.entry("give"), "hand over", [pattern(anna, *TO)])
    return sheet(anna, "give")


def test_senses_that_change_numbers_keep_their_definitions(anna, two_senses):
    rows = edited(edited(two_senses, *TO, sense="1"), *DOUBLE, sense="2")
    apply(anna, rows)
    assert senses(anna) == [("hand over", [GIVE_TO]), ("let have", [GIVE])]
    assert apply(anna, rows) == (0, [])


def test_a_pattern_that_changes_its_sense_leaves_its_definition_behind(anna, two_senses):
    (note,) = apply(anna, edited(two_senses, *TO, sense="1")).notes
    assert senses(anna) == [("let have", [GIVE, GIVE_TO]), ("hand over", [])]
    assert "'hand over' stays in the entry" in note


def test_a_new_sense_has_the_definition_that_its_rows_show(anna, two_senses):
    rows = edited(two_senses, *TO, sense="3")
    apply(anna, rows)
    assert senses(anna)[2] == ("hand over", [GIVE_TO]) and apply(anna, rows) == (0, [])


def test_a_number_means_the_sense_that_had_it_in_the_sheet(anna, ben, two_senses):
    ben.move(ben.entry("give").senses[1], position=1)
    apply(anna, [*edited(two_senses, *TO, definition="pass"), new("give", "nsubj V", sense="1")])
    assert senses(anna) == [("pass", [GIVE_TO]), ("let have", [GIVE, "nsubj V"])]


def test_a_definition_or_a_sense_that_has_changed_meanwhile_clashes(anna, ben, two_senses):
    first, second = ben.entry("give").senses
    ben.edit(first, definition="Ben's")
    ben.delete(second)
    with pytest.raises(Clashes, match="definition is now 'Ben's', and here 'mine'"):
        apply(anna, edited(two_senses, *DOUBLE, definition="mine"))
    with pytest.raises(Clashes, match="sense 2 has been deleted"):
        apply(anna, edited(two_senses, *DOUBLE, sense="2"))


def test_two_colleagues_new_senses_stay_apart(anna, ben):
    rows = sheet(anna, "give")
    apply(ben, edited(rows, *TO, sense="1", definition="hand over"), name="ben.csv")
    mine = edited(rows, *DOUBLE, sense="1", definition="let have")
    assert "the new sense 1 has become sense 2" in apply(anna, mine).notes[0]
    assert apply(anna, mine, "keep").changes == 0
    assert senses(anna) == [("hand over", [GIVE_TO]), ("let have", [GIVE])]


@pytest.mark.parametrize("typed", ["1.", "1)", "(1)", "1.0"])
def test_a_sense_is_numbered_as_in_a_dictionary(anna, typed):
    rows = edited(sheet(anna, "give"), *TO, sense=typed, definition="hand over")
    assert not apply(anna, rows).notes
    assert senses(anna) == [("hand over", [GIVE_TO])]


def test_a_sense_whose_number_is_mended_later_still_comes_first(anna):
    rows = edited(sheet(anna, "give"), *TO, sense="2", definition="hand over")
    apply(anna, edited(rows, *DOUBLE, sense="1a", definition="let have"))
    mended = edited(rows, *DOUBLE, sense="1", definition="let have")
    assert not apply(anna, mended).notes
    assert senses(anna) == [("let have", [GIVE]), ("hand over", [GIVE_TO])]
    assert apply(anna, mended) == (0, [])


def test_a_verb_with_no_entry_may_be_too_rare(anna):
    with pytest.raises(asc.AscError, match=r"no entry 'rinse'.* lower .*min_clauses"):
        sheet(anna, "give", "rinse")


def test_a_new_row_puts_a_pattern_in_a_second_sense(anna, two_senses):
    rows = [*two_senses, new(*TO, sense="3", definition="donate")]
    apply(anna, rows)
    assert apply(anna, rows) == (0, [])
    assert senses(anna) == [("let have", [GIVE]), ("hand over", [GIVE_TO]), ("donate", [GIVE_TO])]


def test_a_named_construction_is_reviewed_like_the_rest(anna):
    lexicon = asc.Lexicon(anna.path)
    lexicon.add(EN.corpus, "pattern { V -[iobj]-> R; V -[obj]-> T }", name="Ditransitive", definition="Transfer")
    rows = edited(sheet(lexicon, "ditransitive"), "", "Ditransitive", note="See Goldberg", definition="Caused having")
    assert apply(lexicon, [*rows, new("", "Ditransitive", example="Bake me a cake.")]) == (3, [])
    (sense,) = lexicon.entry("Ditransitive").senses
    (named,) = sense.patterns
    assert (sense.definition, named.note) == ("Caused having", "See Goldberg")
    assert named.printed_examples[0].text == "Bake me a cake."


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_awkward_text_comes_back_as_it_was(name):
    awkward = "=A1<b>&\"'\x01😀"
    lexicon = asc.Lexicon("odd.sqlite")
    words = f"{awkward}//NOUN/2/nsubj {awkward}//VERB/0/root x//NOUN/2/obj"
    lexicon.build(write("a.conllu", sentence(words, awkward)), min_clauses=0)
    lexicon.edit(lexicon.entries()[0].patterns[0], note=f"{awkward}\n\n'+\t1")
    lexicon.review(name)
    assert apply_sheet(lexicon, name) == (0, [])


def released_sheet(builds=1):
    """Return a lexicon of version 1, and the rows that it wrote before its one pattern and example were decided."""
    with closing(sqlite3.connect("old.sqlite")) as database, database:
        database.executescript((ROOT / "tests/data/version-1.sql").read_text(encoding="utf-8"))
        if builds > 1:
            database.execute("INSERT INTO builds SELECT 2, asc_version, corpus, rules, language, settings FROM builds")
            database.execute("UPDATE constructions SET build_id = 2, label = 'viima mida'")
    ((own,),), ((example,),) = (
        query(f"SELECT id FROM {table}", "old.sqlite") for table in ("constructions", "examples")
    )
    stamp = "r-" + hashlib.sha256(b"accept\0Checked").hexdigest()[:8]
    rows = [
        ["viima", "nsubj V obj", "viima keda/mida", "", "accept", "Checked", "1", "1.0", "", own, stamp],
        ["viima", "nsubj V obj", "", "Ta x", "accept", "Checked", "", "", "s1", example, stamp],
    ]
    return asc.Lexicon("old.sqlite"), [dict(zip(RELEASED, row, strict=True)) for row in rows]


def test_a_released_sheet_applies_after_a_migration_and_a_build():
    lexicon, (own, example) = released_sheet()
    lexicon.build(asc.sample("et").corpus)
    query("UPDATE proposals SET label = 'as rebuilt'", "old.sqlite")
    assert apply(lexicon, [own, example]) == (0, [])
    rows = [own | {"label": "viima mida", "note": ""}, example | {"example": "Ta viis.", "decision": "reject"}]
    assert apply(lexicon, rows) == (2, [])
    now = lexicon.item(own["id"])
    assert (now.label, now.decision, now.note) == ("viima mida", "accept", "")
    assert (lexicon.item(example["id"]).text, lexicon.item(example["id"]).decision) == ("Ta viis.", "reject")


def test_a_released_sheet_clashes_with_newer_work():
    lexicon, (own, example) = released_sheet()
    lexicon.correct(lexicon.item(own["id"]), "nsubj V obj obl+ill")
    lexicon.edit(lexicon.item(example["id"]), note="Newer")
    assert apply(lexicon, [own, example]) == (0, [])
    with pytest.raises(Clashes) as stopped:
        apply(lexicon, [own | {"decision": "reject"}, example | {"note": "Mine"}])
    assert len(stopped.value.clashes) == 2


def test_a_released_label_that_may_be_an_earlier_builds_is_only_named():
    lexicon, rows = released_sheet(builds=2)
    changes, (note,) = apply(lexicon, rows)
    assert changes == 0 and "the label 'viima keda/mida' is not applied" in note


def test_a_sheet_with_work_in_it_is_replaced_only_once_that_is_applied(anna):
    save(edited(sheet(anna), *TO, decision="accept"), "sheet.xlsx")
    with pytest.raises(asc.AscError, match="has work that is not in the lexicon"):
        write_review(anna.path, Path("sheet.xlsx"))
    assert query("SELECT * FROM edits") == []
    apply_sheet(anna, "sheet.xlsx")
    write_review(anna.path, Path("sheet.xlsx"))
    assert list(pd.read_excel("sheet.xlsx").decision).count("accept") == 1


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv", "judge.xlsx"])
def test_no_other_command_writes_over_a_review_sheet(anna, cli, name):
    if "judge" in name:
        asc.mine_ngrams(EN.corpus, review=name)
    else:
        write_review(anna.path, Path(name))
    before = Path(name).read_bytes()
    for words in (["lexicon", "export", "en.sqlite"], ["extract", EN.corpus], ["search", EN.corpus, "[]"]):
        assert "review sheet" in cli(*words, "-o", name).err
    assert Path(name).read_bytes() == before


def test_sheets_that_are_applied_at_once_lose_nothing(anna):
    rows = sheet(anna, "give", "send")
    for verb in ("give", "send"):
        save([row | {"decision": "accept"} if row["verb"] == verb else row for row in rows], f"{verb}.csv")
    processes = [started("lexicon", "apply", "en.sqlite", f"{verb}.csv") for verb in ("give", "send")]
    for process in processes:
        assert b"Applied" in process.communicate()[1]
    assert query("SELECT count(*) FROM edits WHERE after = 'accept'") == [(len(rows),)]


@pytest.mark.parametrize("seed", range(6))
def test_any_sorting_into_senses_is_stored_as_the_sheet_shows_it(anna, seed):
    choose = random.Random(seed).choice
    anna.add_pattern(anna.entry("give"), "nsubj V")
    for turn in range(3):
        rows = sheet(anna, "give")
        own = [row for row in rows if row["label"]]
        for row in own:
            row["sense"] = choose(["", "1", "2", "3"])
            row["definition"] = row["sense"] and f"meaning {row['sense']} of turn {turn}"
        before = shown(anna, "give")
        # A number may be that of a sense with no row, whose definition the sheet has not shown.
        changes = apply(anna, rows, "overwrite").changes
        stored = {one: definition for definition, patterns in senses(anna) for one in patterns}
        assert stored == {row["construction"]: row["definition"] for row in own if row["sense"]}
        assert apply(anna, rows).changes == 0
        if changes:
            anna.undo()
            assert shown(anna, "give") == before
            anna.redo()
