"""Maps have every word, their counts lead to that many hits, and every term has an explanation."""

import html
import re

import pytest
from helpers import EN, ET, write
from rule_helpers import OTHERS, times
from web_helpers import finished, shared_application, signed_in

import asc
from asc.constructions.notation import Slot
from asc.rules.names import UD_RELATIONS, UPOS
from asc.web.glossary import Glossary

TEXT = "".join(
    [
        times(9, "we/nsubj take/root good/amod>time time/obj"),
        times(30, "we/nsubj see/root long/amod>time time/obj"),
        times(1, "we/nsubj see/root good/amod>horse horse/obj"),
        times(1, "we/nsubj take/root horse/obj"),
        times(1, "horse/nsubj:pass was=be/aux:pass taken=take/root/Voice=Pass|VerbForm=Part"),
        times(3, "we/nsubj take/root out/compound:prt/ADP horse/obj"),
        *(times(4, f"we/nsubj put/root box*/obj {word}/case>shelf shelf/obl") for word in ("on", "in", "under")),
        OTHERS,
    ]
)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("maps") / "maps.conllu", TEXT)
    return signed_in(shared_application(tmp_path_factory, path, rules="en"))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/collocates?headword=take&relation=obj", {"time": 9, "horse": 2}),
        ("/collocates?headword=take out&relation=obj", {"horse": 3}),
        ("/collocates?headword=horse&relation=obj", {"take": 2, "take out": 3, "see": 1}),
        ("/collocates?headword=put&relation=goal", {"shelf": 12}),
        ("/collocates?headword=put&relation=obl%2Bon/obl%2Bin", {"shelf": 8}),
        ("/collocates?headword=Good", {"time": 9, "horse": 1}),
        ("/collocates?headword=horse&relation=obj/amod&side=head", {"good": 1}),
        ('/fillers?q=[pos="ADJ"] [pos="NOUN"]&slot=2', {"time": 39, "horse": 1}),
    ],
)
def test_each_count_on_a_map_is_right_and_leads_to_that_many_hits(client, path, expected):
    text = finished(client, path)
    links = re.findall(r'<a href="([^"]+)"><bdi>([^<]+)</bdi>&nbsp;<small>(\d+)', text)
    assert {word: int(count) for _, word, count in links} == expected
    assert f"met {sum(expected.values())} time" in text
    for link, _, count in links:
        assert text.count(f'href="{link}"') == 2, "the map's label and the table's both lead there"
        assert f"<b>{count} hit" in finished(client, html.unescape(link))


def test_words_that_are_not_grouped_are_still_listed_and_counted(client, monkeypatch):
    monkeypatch.setattr("asc.collocates.collocates.COMMONEST_GROUPED", 1)
    monkeypatch.setattr("asc.collocates.counting.MIN_PPMI", 99)
    grouped, _, others = finished(client, "/collocates?headword=good&side=dependent").partition("not grouped")
    assert "2 words, met 10 times" in grouped and "<bdi>time" in grouped and "<bdi>horse" in others


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/collocates?headword=take", "Try another relation"),
        ("/collocates?headword=horses", "Did you mean: horse"),
        ("/candidates?max_length=9", "“Most units”"),
        ("/search?q=[lemma=$drinks]", "when you start the workbench"),
    ],
)
def test_advice_is_in_the_pages_own_terms(client, path, advice):
    text = finished(client, path)
    assert advice in text and "the setting" not in text


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("obl+ela", ["Oblique", "elative", "out of"]),
        ("obl+gen+üle", ["genitive", "“üle”"]),
        ("obl+out_of/obl+from", ["“out of”, or with “from”"]),
        ("xcomp+ill+sup", ["supine", "illative"]),
        ("ccomp+wh", ["clause", "question word"]),
        ("obj/ccomp", ["Any one", "Direct object", "A clause"]),
        ("(goal)", ["where to", "left out"]),
        ("nsubj:pass", ["Subject", "passive"]),
        ("logDice", ["typical"]),
    ],
)
def test_an_explanation_has_each_part_of_its_term(term, words):
    assert [word for word in words if word not in Glossary().explain(term)] == []


def test_the_corpus_tells_a_preposition_from_a_case_of_the_same_name():
    assert "with “par”" in Glossary([Slot("obl", adposition="par")]).explain("obl+par")
    assert "partitive" in Glossary([Slot("obl", case="par")]).explain("obl+par")


def test_every_relation_tag_and_slot_of_the_samples_has_an_explanation():
    slots = {
        slot for sample in (EN, ET) for text in asc.extract(sample.corpus)["construction"] for slot in text.split()
    }
    assert [term for term in {*UD_RELATIONS, *UPOS, *slots} if not Glossary().explain(term)] == []
