"""Each change that an entry's page can ask for, and two tabs or editors at once."""

import html
import json
import re
from itertools import product

import pytest
from lexicon_helpers import GIVE, GIVE_TO, counts, pattern
from web_helpers import Tab, as_read, finished, signed_in, values

from asc.defaults import STRATEGIES
from asc.lexicon.editing.searches import Named, save_search
from asc.lexicon.editor import Editor
from asc.lexicon.evidence.named import Search

OBJECTS = 'pattern { V [lemma="give"]; V -[obj]-> O }'


@pytest.fixture
def tab(client):
    return Tab(client.application, "Anna")


@pytest.fixture
def other(client):
    return Tab(client.application, "Ben")


@pytest.fixture
def stored(client):
    """The lexicon's file, as a program reads it."""
    bench = client.application.bench
    return Editor(bench.lexicon, "Test", bench.counter)


def outline(stored, verb="give"):
    entry = stored.entry(verb)
    senses = {sense.definition: [one.construction for one in sense.patterns] for sense in entry.senses}
    return senses | ({None: [one.construction for one in entry.unsorted]} if entry.unsorted else {})


def picked(stored, construction=GIVE):
    return [one for one in pattern(stored, "give", construction).examples if one.decision == "accept"]


def test_senses_are_added_split_reordered_merged_and_deleted(tab, stored):
    give = stored.entry("give")
    response = tab.post("/add/sense", give, definition="Hand over", patterns=[one.id for one in give.patterns])
    (first,) = stored.entry("give").senses
    assert response.location == f"/verb?name=give#{first.id}" and f'id="{first.id}"' in tab.text
    tab.post("/split/sense", first, definition="Pass on", patterns=give.patterns[1].id)
    second = stored.entry("give").senses[1]
    tab.post("/reorder", second, position=1)
    assert list(outline(stored).items()) == [("Pass on", [GIVE_TO]), ("Hand over", [GIVE])]
    tab.post("/merge", second, into=first.id)
    assert outline(stored) == {"Hand over\nPass on": [GIVE, GIVE_TO]}
    tab.post("/delete", first)
    assert outline(stored) == {None: [GIVE, GIVE_TO]}


def test_patterns_are_moved_copied_split_merged_corrected_and_deleted(tab, stored):
    both, to = stored.entry("give").patterns
    tab.post("/move", both, to="new")
    (sense,) = stored.entry("give").senses
    tab.post("/copy", to, to=sense.id)
    assert outline(stored) == {"": [GIVE, GIVE_TO], None: [GIVE_TO]} and "10 shared" in as_read(tab.text)
    tab.post("/delete", stored.entry("give").senses[0].patterns[1])
    tab.post("/split/pattern", both)
    assert counts(stored, "give").keys() == {"nsubj V iobj obj", "nsubj V obj", GIVE_TO}
    tab.post("/merge", pattern(stored, "give", "nsubj V obj"), into=both.id, slots="")
    tab.post("/correct", to, slots="nsubj V obj obl+for")
    assert counts(stored, "give")["nsubj V obj obl+for"] == 0 and "No clause has just these slots" in tab.text
    assert "See the entry's lines and its unexplained clauses" in as_read(tab.text)
    tab.post("/move", to, headword="send")
    assert outline(stored) == {"": [GIVE]} and "nsubj V obj obl+for" in counts(stored, "send")


def test_a_pattern_is_typed_as_a_dictionary_prints_it_with_the_verbs_slots_as_help(tab, stored):
    assert "sb/sth obj somewhere goal" in as_read(tab.load("/verb?name=put"))
    tab.post("/add/pattern", stored.entry("put"), slots="put sth on sth")
    assert counts(stored, "put")["nsubj V obj obl+on"] == 8 and "8 clauses" in tab.text
    refused = tab.post("/add/pattern", stored.entry("put"), slots="nsubj V ojb")
    assert refused.status_code == 400 and "obj" in as_read(refused.text)
    tree = next(link for link in re.findall(r'href="(/tree[^"]*)"', tab.text) if link.count("mark=") > 1)
    assert tab.load(tree.replace("&amp;", "&")).count("data-centre") == 1
    assert f"give (sb) sb/sth {GIVE}" in as_read(tab.load("/verbs?q=give"))
    assert "VERB sb/sth nsubj V obj" in as_read(tab.load("/constructions"))
    assert "Nothing needs settling" in tab.load("/verbs?show=doubtful")


def test_every_field_is_edited(tab, stored):
    tab.post("/add/sense", stored.entry("give"))
    give = stored.entry("give")
    own = give.patterns[0]
    fields = [(give, "headword", "to give"), (give, "note", "One\nTwo"), (give.senses[0], "definition", "Hand over")]
    fields += [(own, "label", "give it"), (own, "decision", "accept"), (own.examples[0], "source", "A letter")]
    fields += [(own.slots[2], "label", "money"), (own.slots[2], "type", "thing"), (own.slots[2], "role", "theme")]
    assert "recipient (proposed)" in tab.text
    for item, field, value in fields:
        assert f'id="{item.id}"' in tab.text
        tab.post("/edit", item, **{field: value.replace("\n", "\r\n")})
        assert getattr(stored.item(item.id), field) == value
    assert ">to give</h1>" in tab.text and tab.client.get("/verb?name=to give").location == "/verb?name=give"
    assert "to give" in as_read(tab.load("/verbs?q=to gi").partition("<table>")[2])
    assert "Hand over" in as_read(tab.load(f"/printed?entry={give.id}")) and "<style" not in tab.text


def test_examples_are_picked_written_reworded_reordered_moved_and_deleted(tab, stored):
    both, to = stored.entry("give").patterns
    lines = values(tab.load(f"/lines?of={both.id}"), "line")
    offered = {one.text for one in both.examples}
    line = next(line for line in lines if json.loads(line)[0] not in offered)
    tab.post("/pick", both, line=line, row="line-7")
    (example,) = picked(stored)
    assert [example.text, example.spans, example.sent_id] == json.loads(line) and "✓ Picked" in tab.text
    tab.load("/help")
    assert tab.press("Undo").location.endswith(f"/lines?of={both.id}#line-7")
    tab.press("Redo")

    tab.load("/verb?name=give")
    tab.post("/edit", example, text="He gave.")
    assert picked(stored)[0].text == "He gave." and "Bring back the original" in tab.text
    tab.post("/edit", example, text="")
    tab.post("/add/example", both, text="Give me that.", source="Heard")
    tab.post("/reorder", picked(stored)[1], position=1)
    assert [(one.text, one.source) for one in picked(stored)] == [
        ("Give me that.", "Heard"),
        (example.text, example.sent_id),
    ]
    tab.post("/delete", picked(stored)[0])
    tab.post("/move", example, to=to.id)
    assert (picked(stored), [one.id for one in picked(stored, GIVE_TO)]) == ([], [example.id])


def test_a_search_hit_becomes_an_example_with_its_verb_marked(tab, stored):
    link = re.search(r'href="(/example[^"]*)"', finished(tab.client, "/search", q=OBJECTS))[1]
    tab.load(html.unescape(link))
    tab.post("/pick", pattern(stored, "give", GIVE), line=values(tab.text, "line")[0])
    (example,) = picked(stored)
    (span,) = example.spans
    assert span["role"] == "V" and example.text[span["start"] : span["end"]].lower()[:3] in ("giv", "gav")


def test_lines_are_paged_and_each_count_opens_as_many(tab, stored):
    give = stored.entry("give")
    pages = [values(tab.load(f"/lines?of={give.id}&page={number}"), "line") for number in (1, 2, 9)]
    assert [len(page) for page in pages] == [25, 5, 5] and len({*pages[0], *pages[1]}) == give.clauses
    links = re.findall(r'href="([^"]*)" data-count="(\d+)"', tab.load("/verb?name=rain") + tab.load("/verb?name=put"))
    assert any("(pronoun)" in link for link, _ in links)
    for link, count in links[:8] + links[-3:]:
        assert f"<b>{count} line" in tab.load(html.unescape(link)), link


def test_unexplained_clauses_become_a_pattern(tab, stored):
    put = stored.entry("put")
    (slots,) = values(tab.load(f"/lines?of={put.id}&unexplained=all"), "slots")
    assert "<b>1 line" in tab.text
    tab.post("/add/pattern", put, slots=slots)
    assert counts(stored, "put")[slots] == 1 and "<b>0 lines" in tab.text


def test_an_entry_is_added_deleted_and_restored_by_someone_else(tab, other, stored):
    assert "The corpus has no verb “ blorp ”" in as_read(tab.load("/verbs?q=Blorp"))
    assert tab.post("/add/entry", headword="blorp").location == "/verb?name=blorp"
    tab.load("/verb?name=blorp")
    tab.post("/add/pattern", stored.entry("blorp"), slots="blorp sth")
    blorp = stored.entry("blorp")
    tab.post("/delete", blorp)
    assert "has been deleted" in tab.text and "blorp" not in other.load("/verbs").partition("<footer")[0]
    assert re.search(r"\d\d:\d\d Anna blorp Deleted the entry “blorp” Restore", as_read(other.load("/history")))
    other.post("/restore", blorp)
    assert counts(stored, "blorp") == {"nsubj V obj": 0} and ">Restore<" not in other.text


def test_a_stale_tab_is_refused_keeps_its_text_and_can_choose(tab, other, stored):
    own = pattern(stored, "give", GIVE)
    tab.post("/edit", own, label="theirs")
    refused = other.post("/edit", own, label="mine <b>")
    assert refused.status_code == 409 and stored.item(own.id).label == "theirs"
    assert all(text in refused.text for text in ("Anna has", "“theirs”", ">mine &lt;b&gt;</textarea>"))
    # The choice is to overwrite what was shown, and nothing later.
    tab.post("/edit", own, label="newer")
    again = other.post("/edit", own, label="mine", over=values(refused.text, "over"))
    assert again.status_code == 409 and "“newer”" in again.text
    other.post("/edit", own, label="mine", over=values(again.text, "over"))
    assert stored.item(own.id).label == "mine"


def test_two_tabs_of_one_editor_lose_no_decision_or_note(tab, stored):
    second = Tab(tab.client.application, "Anna")
    third = Tab(tab.client.application, "Anna")
    own = pattern(stored, "give", GIVE)
    tab.post("/edit", own, decision="accept")
    tab.post("/edit", own, note="informal")
    assert second.post("/edit", own, decision="reject").status_code == 409
    assert second.post("/delete", own).status_code == 409
    second.post("/edit", own, note="formal")
    assert (stored.item(own.id).decision, stored.item(own.id).note) == ("accept", "informal\nformal")
    second.post("/delete", own)
    refused = third.post("/edit", own, note="late")
    assert refused.status_code == 409 and ">late<" in refused.text and not values(refused.text, "over")


def test_undo_takes_back_what_its_tab_shows_and_only_its_editors_work(tab, other, stored):
    both, to = stored.entry("give").patterns
    tab.post("/edit", both, decision="accept")
    Tab(tab.client.application, "Anna").post("/edit", to, note="Later")
    assert "Undo Accepted “give (sb) sb/sth” · give" in as_read(tab.text)
    assert not values(other.load(), "change")
    assert other.post("/undo", change=values(tab.text, "change")[0]).status_code == 400
    stale = tab.text
    assert tab.press("Undo").location == f"/verb?name=give#{both.id}"
    assert (stored.item(both.id).decision, stored.item(to.id).note) == ("", "Later")
    assert tab.post("/undo", change=values(stale, "change")[0]).status_code == 409
    tab.press("Redo")
    assert stored.item(both.id).decision == "accept"

    older = values(tab.load(f"/history?entry={both.entry}").partition("<footer")[0], "change")[-1]
    assert tab.post("/undo", change=older, stay=1).location.endswith(tab.path)
    assert (stored.item(both.id).decision, stored.item(to.id).note) == ("accept", "")


def test_a_marked_search_is_saved_as_its_true_hits_and_all_of_it_can_be_undone(tab, other, stored):
    def mark(own, place, label):
        hit = {name: values(own.text, name)[place] for name in ("sent_id", "words", "sentence")}
        return own.post("/search/mark", q=OBJECTS, label=label, **hit)

    for own in (tab, other):
        own.load(f"/search?q={OBJECTS}")
    for place, label in enumerate(["true", "true", "false"]):
        mark(tab, place, label)
    assert mark(other, 0, "false").status_code == 409
    job = tab.post("/search/save", q=OBJECTS, name="Giving", definition="Two of them").location
    tab.load(job)
    (own,) = stored.entry("Giving").patterns
    assert own.count == len(own.printed_examples) == 2 and "Two of them</textarea>" in tab.text
    assert "counts all hits" not in tab.text
    assert tab.client.get(f"/named/{own.id}").location == f"/named/{own.entry}"
    for link, count in re.findall(r'href="([^"]*)" data-count="(\d+)"', tab.text):
        assert f"<b>{count} line" in other.load(html.unescape(link)), link

    assert "was undone" in tab.load(tab.press("Undo").location)
    # After a restart, the page on which a mark was made is no longer known.
    tab.client.application.bench.places.clear()
    assert "False <small>0" in tab.load(tab.press("Undo").location)

    # As in format version 1, this is saved without the marks that its query has.
    everything = Search(OBJECTS, STRATEGIES[0], {})
    bench = tab.client.application.bench
    entry = save_search(bench.corpus, bench.lexicon, stored.author, Named("All", "", everything), None)
    assert "counts all hits, though 2 are marked true" in as_read(tab.load(f"/named/{entry}"))


def test_a_browser_keeps_its_editors_name_and_any_other_gets_the_workbenchs(tab, stored):
    tab.post("/editor", editor=" Õie; Mägi ")
    assert values(tab.text, "editor") == ["Õie; Mägi"]
    usual = [tab.client.application.bench.editor]
    tab.post("/editor", editor="")
    assert values(tab.text, "editor") == values(signed_in(tab.client.application).get("/help").text, "editor") == usual


def test_no_field_breaks_a_change(client, stored):
    give = stored.entry("give")
    own = give.patterns[0]
    fields = "to into slots text headword position patterns line change same conflicts editor role".split()
    rules = client.application.url_map.iter_rules()
    actions = [one.rule for one in rules if one.endpoint.startswith(("changes", "lines.pick", "history.undo"))]
    forms = [dict.fromkeys(fields, value) | {"item": own.id} for value in ("", "\0", "9" * 30)]
    for item in (give, own, own.slots[0], own.examples[0]):
        forms.append(dict.fromkeys(("item", "to", "into"), item.id) | {"position": 1, "slots": "V", "text": "a"})
    for action, form in product(actions, forms):
        client.application.bench.lexicon.write_bytes(client.application.as_built)
        assert client.post(action, data=form | {"revision": "9" * 30}).status_code < 500, (action, form)
