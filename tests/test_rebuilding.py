"""A build never undoes an editor: their work follows a pattern or a headword that is only written otherwise."""

import pytest
from helpers import EN, ET, rows, write
from lexicon_helpers import GIVE, GIVE_TO, counts, pattern, query, sample_counter
from rule_helpers import OTHERS, corpus, each, times

import asc
from asc.lexicon.evidence import building
from asc.lexicon.origin import is_built_from

REFLEXIVE = times(3, "Ana*/nsubj se=él/expl:pv/PRON encontró=encontrar/root en/case>casa casa/obl:arg")
LEND_BOTH = "we/nsubj lend/root friend*/iobj book*/obj"
LEND_THING = "we/nsubj lend/root car*/obj"


@pytest.fixture
def lexicon():
    return asc.Lexicon("a.sqlite")


def build(lexicon, text, rules):
    lexicon.build(write("a.conllu", text), rules=rules, min_clauses=1)


def state(lexicon):
    """Return each pattern's decision, count, and whether it is doubtful."""
    return {
        one.construction.replace("V", entry.headword): (one.decision, one.count, bool(one.may_be))
        for entry in lexicon.entries()
        for one in entry.patterns
        if not entry.verb.startswith(("see", "tuleb"))
    }


def test_a_rebuild_keeps_every_edit_and_reports_what_changed(anna, cli):
    own = pattern(anna, "give", GIVE_TO)
    anna.edit(own, decision="accept", note="Mine")
    anna.edit(own.examples[3], decision="accept")
    anna.edit(pattern(anna, "rain", "V"), decision="reject")
    before = anna.entry("give")
    other = write("en_other.conllu", times(11, "It/expl/PRON rains=rain/root") + times(10, "I/nsubj sing/root"))
    run = cli("lexicon", "build", other, "-o", "en.sqlite")
    changes = {(row["verb"], row["construction"]): (row["change"], row["decision"]) for row in rows(run.out)}
    assert changes["give", GIVE_TO] == ("gone", "accept") and changes["sing", "nsubj V"] == ("new", "")
    assert changes["rain", "V"] == ("changed", "reject") and "no clause for 1 accepted construction: give" in run.err
    (kept,) = anna.entry("give").patterns
    assert (kept.count, kept.note, [one.text for one in kept.examples]) == (0, "Mine", [own.examples[3].text])
    asc.Lexicon("en.sqlite").build(EN.corpus)
    assert anna.entry("give") == before


def test_work_follows_a_new_headword_and_comes_back(lexicon):
    build(lexicon, REFLEXIVE, "universal")
    (entry,) = lexicon.entries()
    lexicon.add_sense(entry, "To be", entry.patterns)
    lexicon.edit(entry.patterns[0], decision="accept")
    before = state(lexicon)
    build(lexicon, REFLEXIVE, "es")
    assert entry.headword != "encontrarse" and state(lexicon) == {"nsubj encontrarse obl+en": ("accept", 3, False)}
    (sense,) = lexicon.entry("encontrarse").senses
    assert (sense.definition, sense.patterns[0].label.split()[0]) == ("To be", "encontrarse")
    build(lexicon, REFLEXIVE, "universal")
    assert state(lexicon) == before


def test_two_headwords_that_become_one_are_shown_to_be_settled(lexicon):
    text = times(3, "ben/nsubj inandım=inanmak/root") + times(3, "sen/nsubj inandın=inanmek/root")
    build(lexicon, text, "universal")
    for entry, decision in zip(lexicon.entries(), ["accept", "reject"], strict=True):
        lexicon.edit(entry.patterns[0], decision=decision)
    build(lexicon, text, "tr")
    assert sorted(state(lexicon).values()) == [("accept", 6, False), ("reject", 0, False)]


GOING = times(6, "ma/nsubj lähen=minema/root kooli*/obl:arg/Case=Ill") + times(
    2, "ma/nsubj lähen=minema/root koju*/obl:arg/Case=Add"
)
APART = 'extends = "et"\n[arguments]\nvariants = []\n[pooling]\nforms_at_least = 9'


@pytest.mark.parametrize("decision", ["accept", "reject"])
def test_a_decision_follows_a_slot_that_gains_variants(lexicon, decision):
    only_one = times(6, "ma/nsubj lähen=minema/root kooli*/obl:arg/Case=Ill")
    build(lexicon, only_one, write("apart.toml", APART))
    lexicon.edit(lexicon.entry("minema").patterns[0], decision=decision)
    build(lexicon, GOING, "et")
    assert state(lexicon) == {"nsubj minema obl+ill": (decision, 8, False)}
    assert len(lexicon.entry("minema").patterns[0].slots[1].fillers) == 8


def test_a_deleted_proposal_stays_away_in_a_new_notation(lexicon):
    build(lexicon, GOING.split("koju")[0].rpartition("\n\n")[0] + "\n\n", write("apart.toml", APART))
    lexicon.delete(lexicon.entry("minema").patterns[0])
    build(lexicon, GOING, "et")
    assert state(lexicon) == {}


def test_a_pattern_that_was_proposed_beside_a_rejected_one_does_not_inherit_its_fate(lexicon):
    whole = times(9, "we/nsubj need/root help*/obj")
    build(lexicon, whole + times(9, "it/expl need/root help*/obj"), "en")
    lexicon.edit(pattern(lexicon, "need", "V obj"), decision="reject")
    build(lexicon, whole, "en")
    assert state(lexicon)["nsubj need obj"] == ("", 9, False)


def test_a_decided_clause_keeps_the_kinds_that_other_rules_tell_apart(lexicon):
    text = times(6, "ta/nsubj ütles=ütlema/root et/mark>tuleb tuleb/ccomp") + times(
        6, "ta/nsubj ütles=ütlema/root tuleb/ccomp"
    )
    build(lexicon, text, write("plain.toml", 'extends = "et"\n[slots.ccomp]\nmarker = []\n[labels.slots]\nccomp = "X"'))
    lexicon.edit(lexicon.entry("ütlema").patterns[0], decision="accept")
    for _ in range(2):
        build(lexicon, text, "et")
        assert state(lexicon) == {"nsubj ütlema ccomp": ("accept", 12, False)}
    assert "X" not in lexicon.entry("ütlema").patterns[0].label


def searching(case):
    return times(3, f"on/nsubj szuka/root do/case>tego* tego*/obl:arg/{case}")


@pytest.mark.parametrize("is_same", [True, False])
def test_a_doubtful_match_waits_until_it_is_settled(lexicon, is_same, caplog):
    build(lexicon, searching("Case=Dat"), "universal")
    lexicon.edit(lexicon.entry("szuka").patterns[0], decision="reject", note="No")
    for _ in range(2):
        build(lexicon, searching("Case=Gen"), "pl")
        assert state(lexicon) == {
            "nsubj szuka obl+gen+do": ("", 3, True),
            "nsubj szuka obl+dat+do": ("reject", 0, False),
        }
    assert "1 proposal may be" in caplog.text
    new, old = lexicon.entry("szuka").patterns
    lexicon.settle(new, same_as=[old] if is_same else [])
    build(lexicon, searching("Case=Gen"), "pl")
    assert state(lexicon)["nsubj szuka obl+gen+do"] == ("reject" if is_same else "", 3, False)
    assert len(state(lexicon)) == (1 if is_same else 2) and lexicon.item(old.id).note == "No"


def test_brackets_are_the_editors_once_they_have_decided(lexicon):
    both = OTHERS + times(12, LEND_BOTH)
    lexicon.build(corpus(both, extends="en"))
    lexicon.edit(lexicon.entry("lend").patterns[0], decision="accept")
    lexicon.build(corpus(both + times(4, LEND_THING), extends="en"))
    assert state(lexicon) == {"nsubj lend iobj obj": ("accept", 12, False), "nsubj lend obj": ("", 4, False)}
    longer, shorter = lexicon.entry("lend").patterns
    lexicon.merge(shorter, into=longer)
    lexicon.build(corpus(both + times(12, LEND_THING), extends="en"))
    assert state(lexicon) == {"nsubj lend (iobj) obj": ("accept", 24, False)}


def test_an_entry_that_is_edited_while_a_build_reads_the_corpus_is_counted_again(anna, monkeypatch):
    def search_meanwhile(*arguments):
        anna.split(pattern(anna, "give", GIVE))
        return {}

    monkeypatch.setattr(building, "count_searches", search_meanwhile)
    building.build_with(sample_counter(), anna.path, 0.05, 10, anna.path)
    assert counts(anna, "give") == {"nsubj V iobj obj": 16, GIVE_TO: 10, "nsubj V obj": 4}


def test_a_lexicon_keeps_its_rules_until_others_are_named(lexicon):
    lexicon.build(EN.corpus, rules=write("mine.toml", 'extends = "en"\n[labels.slots]\nobj = "IT"'))
    assert lexicon.build(write("other.conllu", EN.corpus.read_bytes())).empty
    assert pattern(lexicon, "give", GIVE).label == "give (sb) IT"
    lexicon.build(EN.corpus, rules="en")
    assert query("SELECT rules FROM builds", "a.sqlite") == [("mine.toml",), ("mine.toml",), ("en",)]


def test_lost_rules_of_a_version_1_lexicon_are_asked_for(anna):
    query("UPDATE builds SET rules = 'mine.toml', origin = '{}'")
    with pytest.raises(asc.AscError, match=r"built with the rules 'mine\.toml'"):
        asc.Lexicon("en.sqlite").build(EN.corpus)
    assert pattern(anna, "give", GIVE).slots[1].role == "recipient"


def test_a_lexicon_knows_its_corpus_by_its_place_or_by_its_sentences(anna):
    moved = write("a/en_sample.conllu", EN.corpus.read_text(encoding="utf-8") + each(LEND_BOTH))
    namesake = write("b/en_sample.conllu", ET.corpus.read_bytes())
    assert [is_built_from(asc.Corpus(one), anna.path) for one in (EN.corpus, moved, namesake)] == [True, True, False]
