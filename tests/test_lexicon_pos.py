"""Adjectives and nouns in the lexicon, its sheets and exports, and the workbench."""

import json
from pathlib import Path

import pytest
from helpers import sentence, write
from sheet_helpers import apply, new, sheet
from web_helpers import as_read, finished, opened

import asc
from asc.errors import LexiconError, TableError

TEXT = "".join(
    sentence(f"{words} .//PUNCT/2/punct", f"s{kind}-{number}")
    for kind, words in enumerate(
        [
            "We/we/PRON/2/nsubj work//VERB/0/root",
            "We/we/PRON/2/nsubj did/do/VERB/0/root work//NOUN/2/obj on//ADP/5/case it//PRON/3/nmod",
            "We/we/PRON/2/nsubj proud//ADJ/0/root of//ADP/4/case it//PRON/2/obl",
        ]
    )
    for number in range(12 - kind)
)
TEXT += sentence("Some//DET/2/det work//NOUN/0/root with//ADP/4/case us/we/PRON/2/nmod", "with")


@pytest.fixture
def corpus():
    return asc.Corpus(write("a.conllu", TEXT), "en")


@pytest.fixture
def lexicon(corpus):
    asc.Lexicon("a.sqlite").build(corpus, pos=["verb", "adj", "noun"])
    return asc.Lexicon("a.sqlite")


def patterns(entry):
    return [(one.label, one.count) for one in entry.patterns]


def test_a_noun_and_a_verb_are_two_entries(lexicon):
    assert patterns(lexicon.entry("work")) == [("work", 12)]
    assert patterns(lexicon.entry("work (noun)")) == [("work on sb/sth", 11)]
    assert lexicon.entry("proud").pos == "adj"
    with pytest.raises(LexiconError, match="same part of speech"):
        lexicon.move(lexicon.entry("work").patterns[0], lexicon.entry("work (noun)"))


def test_a_build_of_one_part_of_speech_leaves_the_others(corpus):
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(corpus)
    verbs = lexicon.entries()
    assert set(lexicon.build(corpus, pos="noun")["pos"]) == {"noun"}
    assert [entry for entry in lexicon.entries() if entry.pos == "verb"] == verbs

    twice = asc.Corpus(write("b.conllu", TEXT + TEXT.replace("sent_id = ", "sent_id = b")), "en")
    assert set(lexicon.build(twice, pos="verb")["pos"]) == {"verb"}
    # Each part of speech is counted in the corpus that it was built from.
    later = asc.Lexicon("a.sqlite")
    assert later.add_pattern(later.entry("work (noun)"), "work with sb").count == 1
    assert set(later.build(twice)["pos"]) == {"noun"}


def test_a_typed_pattern_is_read_and_counted_for_its_part_of_speech(lexicon):
    added = lexicon.add_pattern(lexicon.entry("work (noun)"), "work with sb")
    assert (added.construction, added.count) == ("V nmod+with", 1)
    assert [line.sent_id for line in lexicon.lines(added).lines] == ["with"]
    assert lexicon.add_entry("do", "noun").clauses == 0


def test_an_adjective_is_typed_as_an_attribute_or_a_predicate(lexicon):
    added = [lexicon.add_pattern(lexicon.entry("proud"), text) for text in ("proud + noun", "be proud")]
    assert [(one.construction, one.fixed, one.count) for one in added] == [("V", "", 0), ("nsubj V", "", 0)]


def test_a_sheet_tells_namesakes_apart(lexicon):
    rows = sheet(lexicon, "work (noun)")
    assert {(row["verb"], row["pos"]) for row in rows} == {("work", "noun")}
    apply(lexicon, [rows[0] | {"decision": "reject"}, new("work", "work with sb", pos="noun")])
    decided = {one.construction: one.decision for one in lexicon.entry("work (noun)").patterns}
    assert decided == {"V nmod+on": "reject", "V nmod+with": "accept"}
    assert patterns(lexicon.entry("work")) == [("work", 12)]
    with pytest.raises(TableError, match="row 2: the pos is verb, adj or noun"):
        apply(lexicon, [rows[0] | {"pos": "thing"}])


def test_exports_have_the_part_of_speech(lexicon):
    for entry in lexicon.entries():
        lexicon.edit(entry.patterns[0], decision="accept")
    for name, form in {"a.html": "html", "a.xml": "tei", "a.json": "dmlex", "gold.tsv": "gold"}.items():
        lexicon.export(name, format=form)
    printed = as_read(Path("a.html").read_text())
    assert "proud adjective, 10 uses" in printed
    assert "work verb, 12 clauses" in printed
    assert printed.endswith("proud work verb work noun")
    for name in ("a.html", "a.xml", "a.json"):
        assert "11 uses (92%)" in Path(name).read_text()
    tei = Path("a.xml").read_text()
    assert '<gram type="pos">adjective</gram>' in tei
    assert tei.count('type="valency"') == 2
    entries = json.loads(Path("a.json").read_text())["entries"]
    assert [one["partsOfSpeech"] for one in entries if one["headword"] == "work"] == [["verb"], ["noun"]]
    for pos in ("verb", "noun"):
        assert asc.evaluate(asc.extract("a.conllu", rules="en", pos=pos), gold="gold.tsv").scores["recall"][0] == 1


def test_the_workbench_adds_nouns_and_keeps_to_them(corpus):
    client = opened(corpus)
    assert "has no nouns yet" in finished(client, "/verbs?pos=noun")
    listed = finished(client, client.post("/add/pos?pos=noun").location)
    assert 'href="/verb?name=work&amp;pos=noun"' in listed

    noun = finished(client, "/verb?name=work&pos=noun")
    assert "work on sb/sth" in as_read(noun)
    assert "11 uses" in as_read(noun)
    assert '<a href="/verb?name=work">the verb</a>' in noun
    assert "the noun</a>" in finished(client, "/verb?name=work")
    pattern = asc.Lexicon("own.sqlite").entry("work (noun)").patterns[0]
    assert "11 lines" in as_read(finished(client, f"/lines?of={pattern.id}"))
    assert "seldom without it" in finished(client, "/verb/why?name=work&pos=noun")
    assert "NOUN on sb/sth" in finished(client, "/constructions?pos=noun")
    assert "pos=noun" in finished(client, "/construction", slots="V nmod+on", pos="noun").partition("Search the")[0]
    assert "11 hits" in as_read(finished(client, "/search", construction="V nmod+on", pos="noun"))
    assert client.post("/add/entry?pos=noun", data={"headword": "do"}).location == "/verb?name=do&pos=noun"
    assert "Every edit stays" in finished(client, client.post("/rebuild").location)


def test_a_word_that_is_sought_among_the_verbs_leads_to_its_own_entry(corpus, lexicon):
    page = finished(opened(corpus, "a.sqlite"), "/verbs?q=proud")
    assert 'The lexicon has the adjective <a href="/verb?name=proud&amp;pos=adj"' in page


def test_a_typed_attribute_takes_no_predicates_and_a_typed_predicate_no_attributes():
    text = sentence("former//ADJ/2/amod days/day/NOUN/0/root") * 10
    text += sentence("We/we/PRON/2/nsubj afraid//ADJ/0/root") * 10
    own = asc.Lexicon("a.sqlite")
    own.build(asc.Corpus(write("a.conllu", text), "en"), pos=["adj"])
    assert own.add_pattern(own.entry("former"), "be former").count == 0
    assert own.add_pattern(own.entry("afraid"), "afraid + noun").count == 0
    assert [own.entry(word).unexplained for word in ("former", "afraid")] == [0, 0]


def test_the_clause_of_a_typed_impersonal_is_its_subject():
    clause = "that//SCONJ/5/mark we//PRON/5/nsubj left/leave/VERB/2/{}/VerbForm=Fin"
    text = sentence("We/we/PRON/2/nsubj sad//ADJ/0/root") * 10
    text += sentence("We/we/PRON/2/nsubj sure//ADJ/0/root " + clause.format("ccomp")) * 10
    text += sentence("It/it/PRON/2/expl clear//ADJ/0/root " + clause.format("csubj")) * 10
    own = asc.Lexicon("a.sqlite")
    own.build(asc.Corpus(write("a.conllu", text), "en"), pos=["adj"])
    assert own.add_pattern(own.entry("sad"), "it is sad that ...").construction == "expl+subj csubj+that V"
    assert own.add_pattern(own.entry("sad"), "sad that ...").construction == "nsubj V ccomp+that"
