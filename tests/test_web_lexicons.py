"""The workbench and its lexicon as a whole: which file it is, building it again, and review sheets."""

import io
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from helpers import write
from lexicon_helpers import GIVE, GIVE_TO, pattern
from rule_helpers import times
from web_helpers import Tab, application, as_read, finished

import asc
from asc.web.editing import sheets
from asc.web.server import default_lexicon

TEA = times(12, "we/nsubj drink/root tea*/obj")
MILK = times(14, "they/nsubj drink/root milk*/obj") + times(11, "we/nsubj sing/root")


def test_corpora_with_one_file_name_have_a_lexicon_each_which_follows_a_move():
    corpora = {}
    for folder, text in {"a": TEA, "b": MILK}.items():
        Path(folder).mkdir()
        corpora[folder] = asc.Corpus(write(f"{folder}/train.conllu", text))
        asc.Lexicon(default_lexicon(corpora[folder])).build(corpora[folder])
    assert [default_lexicon(one).name for one in corpora.values()] == ["train.lexicon.sqlite", "train-2.lexicon.sqlite"]
    Path("train.lexicon.sqlite").unlink()
    shutil.move("b", "c")
    assert default_lexicon(asc.Corpus("c/train.conllu")).name == "train-2.lexicon.sqlite"


def test_on_another_corpus_no_figures_are_mixed_until_it_is_built_again():
    asc.Lexicon("own.sqlite").build(write("one.conllu", TEA))
    tab = Tab(application(write("two.conllu", MILK)), "Anna", "/verb?name=drink")
    lexicon = asc.Lexicon("own.sqlite")
    drink = lexicon.entry("drink")
    tab.post("/edit", drink.patterns[0], decision="accept")
    tab.post("/add/pattern", drink, slots="nsubj V obj obl+from")
    assert "12 clauses" in tab.text and "Not counted yet" in tab.text
    for path in ("/verb?name=drink", f"/lines?of={drink.id}", "/verbs"):
        text = tab.load(path).partition("<main")[2]
        assert "come from one.conllu" in as_read(text) and 'action="/rebuild"' in text
        assert not re.search("milk|data-count|/tree|/collocates|/verb/why", text)

    report = as_read(tab.load(tab.post("/rebuild", entry=drink.id).location))
    assert "1 pattern came, 0 went and 1 changed" in report and "Back to drink" in report
    assert "drink nsubj V obj 12 14 ✓ accepted sing nsubj V new 11" in report
    assert "milk" in tab.load("/verb?name=drink") and "come from" not in tab.text and "Not counted" not in tab.text


def test_doubtful_proposals_are_listed_and_settled():
    text = times(3, "on/nsubj szuka/root do/case>tego* tego*/obl:arg/Case=Gen")
    lexicon = asc.Lexicon("own.sqlite")
    lexicon.build(write("c.conllu", text.replace("Gen", "Dat")), rules="universal", min_clauses=1)
    (old,) = lexicon.entry("szuka").patterns
    lexicon.edit(old, decision="reject", note="Mine")
    tab = Tab(application(write("c.conllu", text), rules="pl"), "Anna", "/verbs")
    assert "To settle These verbs have doubtful proposals : szuka" in as_read(tab.load(tab.post("/rebuild").location))
    assert "1 to settle" in tab.load("/verbs?show=doubtful")
    (new,) = (one for one in lexicon.entry("szuka").patterns if one.may_be)
    assert "may be the same as" in tab.load("/verb?name=szuka")
    tab.post("/settle", new, patterns=old.id)
    assert len(lexicon.entry("szuka").patterns) == 2 and "may be the same" not in tab.text
    tab.press("Undo")
    tab.post("/settle", new, patterns=old.id, same=1)
    assert [(one.construction, one.note) for one in lexicon.entry("szuka").patterns] == [(new.construction, "Mine")]


def filled_in(client, decisions):
    """Return a downloaded sheet, with decisions on the patterns that have these ids."""
    book = openpyxl.load_workbook(io.BytesIO(client.get("/export/review").data))
    header, *rows = book.worksheets[0].iter_rows()
    for cells in rows:
        row = dict(zip((cell.value for cell in header), cells, strict=True))
        row["decision"].value = decisions.get(row["id"].value, row["decision"].value)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(("choice", "outcome"), [("keep", "reject"), ("overwrite", "accept")])
def test_a_sheet_that_clashes_waits_for_a_choice(client, choice, outcome):
    tab = Tab(client.application, "Anna")
    lexicon = asc.Lexicon(client.application.bench.lexicon)
    both, to = (pattern(lexicon, "give", one) for one in (GIVE, GIVE_TO))
    sheet = filled_in(client, {both.id: "accept", to.id: "accept"})
    tab.post("/edit", both, decision="reject")
    tab.load(tab.post("/sheets", sheet=(sheet, "../Ben's.xlsx")).location)
    assert "Nothing is applied yet" in tab.text and lexicon.item(to.id).decision == ""
    (action,) = re.findall(r'action="(/sheets/\w+)"', tab.text)
    assert "The sheet is applied" in tab.load(tab.post(action, conflicts=choice).location)
    assert [lexicon.item(one.id).decision for one in (both, to)] == [outcome, "accept"]
    assert re.search("Undo Applied .*Ben's.xlsx", as_read(tab.text))
    assert tab.post(action, conflicts=choice).status_code == 409


def test_a_file_that_is_no_sheet_or_too_large_is_named(client, monkeypatch):
    def sent(content, name):
        return client.post("/sheets", data={"sheet": (io.BytesIO(content), name)})

    assert sent(b"x", "notes.txt").status_code == 400
    # This is above the limit of other requests.
    failed = as_read(finished(client, sent(b"x" * (3 << 20), "broken.xlsx").location))
    assert "broken.xlsx" in failed.partition("Applying broken.xlsx")[2] and "sheet.xlsx" not in failed
    monkeypatch.setattr(sheets, "MAX_SHEET_BYTES", 1 << 20)
    assert "up to 1 MB" in sent(b"x" * (2 << 20), "large.csv").text
