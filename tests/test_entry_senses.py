"""Splitting an entry by seeds: in the lexicon, in its counts and exports, and on the workbench's page."""

import html
import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from helpers import sentence, write
from web_helpers import Site, Tab, application, as_read

import asc
from asc.lexicon.editing.changes import Conflict
from asc.senses import uses

FOR = "nsubj V obl+for"
PEOPLE = "teacher nurse lawyer doctor driver engineer".split()
FIRMS = "company bank firm agency hospital government".split()
DAYS = "morning evening afternoon weekend week night".split()
JOBS = {f"job{number}" for number in range(6)}
TIMES = {f"time{number}" for number in range(6)}


def works_for(subject, other, sent_id):
    words = f"The/the/DET/2/det {subject}//NOUN/3/nsubj works/work/VERB/0/root for//ADP/6/case the//DET/6/det"
    return sentence(f"{words} {other}//NOUN/3/obl .//PUNCT/3/punct", sent_id)


def text(repeats=1):
    """Six people work for firms, and six times work for people. Ten plans work out, and one use is a participle."""
    sentences = []
    for number in range(6 * repeats):
        sentences.append(works_for(PEOPLE[number % 6], FIRMS[number % 6], f"job{number}"))
        sentences.append(works_for(DAYS[number % 6], PEOPLE[number % 6], f"time{number}"))
    for number in range(10):
        sentences.append(sentence("Plans/plan/NOUN/2/nsubj work//VERB/0/root out//ADP/2/compound:prt", f"out{number}"))
    sentences.append(sentence("working/work/VERB/2/amod/VerbForm=Ger people//NOUN/0/root", "participle"))
    return "# language = en\n" + "".join(sentences)


@pytest.fixture
def corpus():
    return asc.Corpus(write("work.conllu", text()), rules="en")


def seeded(corpus):
    lexicon = asc.Lexicon("own.sqlite", editor="Anna")
    lexicon.build(corpus)
    lexicon.add_seeds(lexicon.entry("work"), [("job0", 3), ("job1", 3)])
    lexicon.add_seeds(lexicon.entry("work"), [("time0", 3), ("time1", 3)])
    return lexicon


@pytest.fixture
def split(model, tmp_path_factory):
    """A copy of a lexicon in which "work" is split by seeds. The first test that asks for it makes it."""
    folder = tmp_path_factory.getbasetemp() / "split"
    made = folder / "made.sqlite"
    if not made.exists():
        lexicon = seeded(asc.Corpus(write(folder / "work.conllu", text()), rules="en"))
        lexicon.sort_patterns(lexicon.entry("work"))
        shutil.copy("own.sqlite", made)
    return asc.Lexicon(shutil.copy(made, "own.sqlite"), editor="Anna")


def lines_by_pattern(lexicon):
    """Return the sent_ids of each pattern's lines, having checked that they are as many as its count."""
    patterns = lexicon.entry("work").patterns
    lines = [{line.sent_id for line in lexicon.lines(one, limit=100).lines} for one in patterns]
    assert [one.count for one in patterns] == [len(own) for own in lines]
    return lines


def test_each_copy_of_a_pattern_has_its_own_figures(split):
    assert lines_by_pattern(split) == [JOBS, TIMES]
    entry = split.entry("work")
    job, time = entry.patterns
    assert [(one.construction, one.shared) for one in entry.patterns] == [(FOR, 0), (FOR, 0)]
    assert (entry.unsorted, entry.unexplained) == ([], 0)
    assert {filler.lemma for filler in time.slots[0].fillers} == set(DAYS)
    assert (job.slots[0].type, time.slots[0].type) == ("person", "time")
    assert (job.label, time.label) == ("work for sb/sth", "work for sb")
    assert job.examples and {example.sent_id for example in job.examples} <= JOBS
    split.export("all.json")
    exported = next(one for one in json.loads(Path("all.json").read_text())["entries"] if one["headword"] == "work")
    assert [sense["count"] for sense in exported["senses"]] == [6, 6]


def test_the_table_of_uses_is_that_of_the_command(split, corpus):
    table = split.uses(split.entry("work"))
    assert len(table) == 23
    assert table.equals(asc.find_senses(corpus, seeds=table[table["status"] == "seed"]))


def test_counts_follow_a_seed_its_undoing_and_a_build(split, corpus):
    first, _ = split.entry("work").senses
    split.add_seeds(first, [("time1", 3)])
    moved = lines_by_pattern(split)
    assert "time1" in moved[0] and moved[0] | moved[1] == JOBS | TIMES and not moved[0] & moved[1]
    split.build(corpus)
    assert lines_by_pattern(split) == moved
    split.undo()
    assert lines_by_pattern(split) == [JOBS, TIMES]
    split.undo()
    assert [(one.sense, one.count) for one in split.entry("work").patterns] == [(None, 12)]


def test_merged_senses_have_all_seeds_and_one_pattern(split):
    first, second = split.entry("work").senses
    split.merge(second, into=first)
    assert [seed.sense for seed in split.seeds(split.entry("work"))] == [first.id] * 4
    assert lines_by_pattern(split) == [JOBS | TIMES]
    split.undo()
    assert lines_by_pattern(split) == [JOBS, TIMES]


def test_the_seeds_of_a_deleted_sense_lie_idle(split):
    _, second = split.entry("work").senses
    split.delete(second)
    assert lines_by_pattern(split) == [JOBS | TIMES, set()]
    split.restore(second.id)
    assert lines_by_pattern(split) == [JOBS, TIMES]


def test_a_pattern_in_one_sense_keeps_its_clauses_but_not_another_senses_examples(model, corpus):
    lexicon = seeded(corpus)
    entry = lexicon.entry("work")
    lexicon.move(entry.patterns[0], entry.senses[1])
    assert lines_by_pattern(lexicon) == [JOBS | TIMES]
    offered = {example.sent_id for example in lexicon.entry("work").patterns[0].examples}
    assert offered and offered <= TIMES


def test_the_forms_of_a_slot_are_counted_for_each_copy(model):
    def goes(subject, preposition, goal, sent_id):
        return sentence(
            f"{subject}//NOUN/2/nsubj go//VERB/0/root {preposition}//ADP/4/case {goal}//NOUN/2/obl", sent_id
        )

    people = [goes(one, way, "house", f"{one}-{way}") for one in PEOPLE for way in ("to", "into", "towards")]
    money = [goes(one, way, "fund", f"{one}-{way}") for one in ("money", "tax", "fee") for way in ("to", "into")]
    lexicon = asc.Lexicon("own.sqlite")
    lexicon.build(write("go.conllu", "".join(people + money)), rules="en")
    for own in (PEOPLE, ["money", "tax", "fee"]):
        lexicon.add_seeds(lexicon.entry("go"), [(f"{one}-{way}", 2) for one in own for way in ("to", "into")])
    patterns = lexicon.sort_patterns(lexicon.entry("go")).patterns
    assert [one.slots[-1].variants for one in patterns] == ["into 6, to 6, towards 6", "into 3, to 3"]


def test_a_picked_example_goes_with_its_sense(model, corpus):
    lexicon = seeded(corpus)
    for sent_id in ("job4", "time4"):
        lexicon.add_example(lexicon.entry("work").patterns[0], sent_id=sent_id)
    patterns = lexicon.sort_patterns(lexicon.entry("work")).patterns
    assert [[example.sent_id for example in one.printed_examples] for one in patterns] == [["job4"], ["time4"]]


def test_clauses_outside_a_sample_are_divided_too(model, monkeypatch):
    monkeypatch.setattr(uses, "MOST_USES", 40)
    lexicon = seeded(asc.Corpus(write("work.conllu", text(repeats=8)), rules="en"))
    lexicon.sort_patterns(lexicon.entry("work"))
    assert 40 <= len(lexicon.uses(lexicon.entry("work"))) <= 44
    assert lines_by_pattern(lexicon) == [{f"{kind}{number}" for number in range(48)} for kind in ("job", "time")]


def test_without_the_model_copies_share_and_the_page_says_what_to_install(corpus, monkeypatch):
    monkeypatch.delenv("ASC_VECTORS")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    lexicon = seeded(corpus)
    entry = lexicon.entry("work")
    lexicon.move(entry.patterns[0], entry.senses[0])
    lexicon.copy(lexicon.entry("work").patterns[0], entry.senses[1])
    assert [(one.count, one.shared) for one in lexicon.entry("work").patterns] == [(12, 12)] * 2
    assert [sense.count for sense in lexicon.entry("work").senses] == [None, None]
    with pytest.raises(asc.AscError, match="pip install"):
        lexicon.uses(entry)
    assert "pip install" in Tab(application(corpus), "Anna", f"/senses?entry={entry.id}").text


def test_without_the_model_a_division_stays_and_a_seed_moves_its_own_line(split, corpus, monkeypatch):
    before = split.entry("work")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    colleague = asc.Lexicon("own.sqlite", editor="Ben")
    assert lines_by_pattern(colleague) == [JOBS, TIMES]
    colleague.build(corpus)
    assert colleague.entry("work") == before
    colleague.add_seeds(before.senses[0], [("time4", 3)])
    assert lines_by_pattern(colleague) == [JOBS | {"time4"}, TIMES - {"time4"}]
    colleague.undo()
    assert lines_by_pattern(colleague) == [JOBS, TIMES]
    colleague.build(asc.Corpus(write("more.conllu", text(repeats=2)), rules="en"))
    assert lines_by_pattern(colleague) == [{f"{kind}{number}" for number in range(12)} for kind in ("job", "time")]


def test_seeds_are_checked_and_never_overwritten_unseen(corpus):
    anna = seeded(corpus)
    entry = anna.entry("work")
    first, second = entry.senses
    for given, message in [([("job0", 2)], "no use of this verb"), (("job0", 3), "a list of uses"), ([], "a list")]:
        with pytest.raises(asc.AscError, match=message):
            anna.add_seeds(first, given)
    with pytest.raises(asc.AscError, match="is no seed"):
        anna.remove_seeds(entry, [("job5", 3)])
    with pytest.raises(asc.AscError, match="no use of 'unheard'"):
        anna.add_seeds(anna.add_entry("unheard"), [("job0", 3)])

    asc.Lexicon("own.sqlite", editor="Ben").add_seeds(first, [("job5", 3)])
    for change in (lambda: anna.add_seeds(second, [("job5", 3)]), lambda: anna.delete(first)):
        with pytest.raises(Conflict, match="Ben has"):
            change()
    anna.remove_seeds(entry, [("job0", 3)])
    assert [seed.sent_id for seed in anna.seeds(entry)] == ["job1", "job5", "time0", "time1"]


def counts_on(tab):
    """Return the counts that a page links to, by the argument that chooses their lines, having counted these."""
    counts = {}
    for url, name, count in re.findall(r'href="(/senses[^"]*;(\w+)=[^"]*)#lines" data-count="(\d+)"', tab.text):
        assert f"<b>{count} line" in tab.client.get(html.unescape(url)).text
        counts.setdefault(name, []).append(int(count))
    return counts


def test_the_page_counts_every_use_once(model, corpus):
    app = application(corpus)
    lexicon = asc.Lexicon("own.sqlite")
    entry = lexicon.entry("work")
    tab = Tab(app, "Anna", f"/senses?entry={entry.id}")
    counts = counts_on(tab)
    assert (sum(counts["group"]), counts["expression"]) == (13, [10]) and "Proposed" in tab.text

    assert "Tick at least one line" in tab.post("/senses/put", entry).text
    tab.post("/senses/put", entry, use=["3 job0", "3 job1", "1 participle"])
    tab.post("/senses/put", entry, use=["3 time0", "3 time1"])
    assert counts_on(tab) == {"expression": [10], "sense": [7, 6], "seeds": [3, 2]}
    confidences = [int(one) for one in re.findall(r"(\d+)% Tree", as_read(tab.text))]
    assert len(confidences) == 8 and confidences == sorted(confidences)
    for narrowing, lines in [("word=Bank", 1), ("word=works for", 12), ("pattern=work for sb/sth", 12)]:
        assert f"<b>{lines} line" in tab.client.get(f"{tab.path}&{narrowing}").text

    tab.post("/senses/put", entry, use="2 out0")
    counts = counts_on(tab)
    assert sum(counts["sense"]) == 23 and "expression" not in counts
    tab.press("Undo")

    tab.post("/senses/patterns", entry)
    tab.post("/senses/put", lexicon.entry("work").senses[0], use="3 time1")
    assert [one.count for one in lexicon.entry("work").patterns] == [6, 6]
    tab.load("/verb?name=work")
    assert "time1" in lines_by_pattern(lexicon)[0]


def test_a_seed_whose_sentence_has_changed_is_lost(model, corpus):
    lexicon = seeded(corpus)
    changed = asc.Corpus(write("changed.conllu", text().replace("company", "school")), rules="en")
    lexicon.build(changed)
    entry = lexicon.entry("work")
    assert set(lexicon.uses(entry).query("status == 'seed'")["sent_id"]) == {"job1", "time0", "time1"}
    tab = Tab(application(changed), "Anna", f"/senses?entry={entry.id}")
    assert "1 seed cannot be used" in as_read(tab.text) and "company" in tab.text
    tab.post("/senses/take", entry, use="3 job0")
    assert "cannot be used" not in tab.text


def test_digits_judge_the_lines_in_the_order_in_which_they_were_read(model, corpus, page):
    lexicon = seeded(corpus)
    entry = lexicon.entry("work")
    site = Site(application(corpus))

    def listed():
        return page.eval_on_selector_all("#list .choices [name=use]", "all => all.map(one => one.value.split(' ')[1])")

    try:
        site.visit(page, f"/senses?entry={entry.id}")
        read = listed()
        page.press("#line-1", "2")
        page.wait_for_selector("text=3 seeds")
        assert listed() == read
        page.keyboard.press("2")
        page.keyboard.press("2")
        page.wait_for_selector("text=5 seeds")
        assert listed() == read
        with page.expect_navigation():
            page.click("#onward")
        assert set(listed()) == set(read[3:])
    finally:
        site.stop()
    assert [seed[:2] for seed in lexicon.seeds(entry)[-3:]] == [(entry.senses[1].id, one) for one in read[:3]]


def test_sorting_says_that_nothing_moved_and_which_sense_has_no_clause(split, corpus, caplog):
    split.add_seeds(split.entry("work"), [("participle", 1)])
    with caplog.at_level("INFO", "asc"):
        entry = split.sort_patterns(split.entry("work"))
    assert "Nothing was changed" in caplog.text and "No clause counts for sense 3" in caplog.text
    tab = Tab(application(corpus), "Anna", f"/senses?entry={entry.id}")
    assert "Nothing was changed" not in tab.text
    sent = tab.post("/senses/patterns", entry)
    tab.load(sent.location)
    assert "Nothing was changed" in tab.text and "No clause counts for sense 3" in tab.text
    tab.load("/verb?name=work")
    assert as_read(tab.text).count("counts for this sense") == 1


def test_seeds_are_named_by_a_slice_of_the_seeds_or_of_the_table_of_uses(split):
    entry = split.entry("work")
    split.remove_seeds(entry, split.seeds(entry)[:1])
    split.remove_seeds(entry, split.uses(entry).query("sent_id == 'time0'"))
    assert [seed.sent_id for seed in split.seeds(entry)] == ["job1", "time1"]
