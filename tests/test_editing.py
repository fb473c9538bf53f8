"""What an editor can do to an entry. The counts are those of the English sample, where *give* has 30 clauses."""

from pathlib import Path

import pytest
from helpers import EN, write
from lexicon_helpers import GIVE, GIVE_TO, counts, pattern
from rule_helpers import OTHERS, corpus, each, times

import asc
from asc.errors import AscError


def outline(editor, verb="give"):
    entry = editor.entry(verb)
    senses = [(sense.definition, [one.construction for one in sense.patterns]) for sense in entry.senses]
    return [*senses, [one.construction for one in entry.unsorted]]


def test_senses_are_added_ordered_split_merged_and_deleted(anna):
    entry = anna.entry("give")
    hand = anna.add_sense(entry, "To hand over", entry.patterns)
    send = anna.split_sense(hand, [pattern(anna, "give", GIVE_TO)], "To send")
    anna.move(anna.add_sense(entry, "To yield"), position=1)
    assert outline(anna) == [("To yield", []), ("To hand over", [GIVE]), ("To send", [GIVE_TO]), []]
    anna.merge(send, into=hand)
    assert outline(anna) == [("To yield", []), ("To hand over\nTo send", [GIVE, GIVE_TO]), []]
    anna.move(pattern(anna, "give", GIVE_TO), position=1)
    anna.delete(hand)
    assert outline(anna) == [("To yield", []), [GIVE_TO, GIVE]]
    anna.restore(hand.id)
    assert outline(anna)[1] == ("To hand over\nTo send", [GIVE_TO, GIVE])


def test_a_slot_has_a_label_a_type_and_a_role(anna):
    subject, receiver, thing = pattern(anna, "give", GIVE).slots
    assert (receiver.optional, receiver.role, receiver.role_is_proposed, thing.role) == (True, "recipient", True, "")
    anna.edit(thing, label="a present", type="thing", role="Theme")
    anna.edit(receiver, role="")
    own = pattern(anna, "give", GIVE)
    assert own.label == "give (sb) a present"
    assert [(slot.type, slot.role) for slot in own.slots] == [("", ""), ("", ""), ("thing", "theme")]
    anna.edit(thing, label="")
    assert pattern(anna, "give", GIVE).label == "give (sb) sb/sth"
    with pytest.raises(AscError, match=r"'agnet' is no role\. Did you mean: agent"):
        anna.edit(subject, role="agnet")


def test_the_roles_can_be_extended_and_the_lexicon_keeps_them_when_the_rules_file_is_gone():
    rules = write("mine.toml", 'extends = "en"\n[roles]\nnames.add = ["donor"]\nproposed.obj = "theme"')
    asc.Lexicon("a.sqlite").build(EN.corpus, rules=rules)
    rules.unlink()
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.edit(pattern(lexicon, "give", GIVE).slots[0], role="donor")
    assert lexicon.build(EN.corpus).empty
    assert [slot.role for slot in pattern(lexicon, "give", GIVE).slots] == ["donor", "recipient", "theme"]


def test_a_role_is_known_as_soon_as_it_is_added_to_rules_that_the_lexicons_extend():
    write("base.toml", 'extends = "en"')
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(EN.corpus, rules=write("mine.toml", 'extends = "base.toml"'))
    subject = pattern(lexicon, "give", GIVE).slots[0]
    write("base.toml", 'extends = "en"\nroles.names.add = ["donor"]')
    lexicon.edit(subject, role="donor")
    assert lexicon.item(subject.id).role == "donor"


def test_a_pattern_is_split_and_merged_again_with_its_examples_notes_and_roles(anna):
    whole = pattern(anna, "give", GIVE)
    short = next(one for one in whole.examples if "iobj" not in {span["role"] for span in one.spans})
    anna.edit(short, decision="accept")
    anna.edit(whole.slots[2], role="theme")
    longer, shorter = anna.split(whole)
    assert counts(anna, "give") == {"nsubj V iobj obj": 16, "nsubj V obj": 4, GIVE_TO: 10}
    assert [one.text for one in shorter.printed_examples] == [short.text] and shorter.slots[1].role == "theme"

    anna.edit(shorter, note="Of charities")
    merged = anna.merge(shorter, into=longer)
    assert counts(anna, "give") == {GIVE: 20, GIVE_TO: 10}
    assert (merged.id, merged.note, merged.printed_examples[0].text) == (whole.id, "Of charities", short.text)


def test_patterns_that_differ_in_one_slot_merge_into_alternatives(anna):
    about, thing = (pattern(anna, "tell", f"nsubj V iobj {slot}") for slot in ("obl+about", "obj"))
    merged = anna.merge(about, into=thing)
    assert (merged.construction, merged.count) == ("nsubj V iobj obj/obl+about", about.count + thing.count)
    assert merged.label == "tell sb sb/sth / about sb/sth"
    assert sum(filler.count for filler in merged.slots[2].fillers) > thing.count
    with pytest.raises(AscError, match="differ too much"):
        anna.merge(pattern(anna, "put", "nsubj V obj goal"), into=merged)


def test_a_pattern_in_two_senses_says_that_its_count_is_shared(anna):
    entry = anna.entry("give")
    first = anna.add_sense(entry, "To hand over", entry.patterns[:1])
    picked = first.patterns[0].examples[0]
    anna.edit(picked, decision="accept")
    copy = anna.copy(first.patterns[0], anna.add_sense(entry, "To cause"))
    assert (copy.count, copy.shared, anna.entry("give").unexplained) == (20, 20, 0)
    assert picked.text not in {one.text for one in copy.examples}


WASHING = (
    OTHERS
    + each("we/nsubj wash/root cup*/obj", count=12)
    + times(3, "we/nsubj wash/root it/obj with/case>soap soap/obl")
)
WASHING += each("we/nsubj wash/root that/mark>go go/ccomp", "we/nsubj rinse/root cup/obj")


@pytest.fixture
def washing():
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(corpus(WASHING, extends="en"))
    assert counts(lexicon, "wash") == {"nsubj V obj": 15}
    return lexicon


def test_an_added_pattern_gets_its_count_fillers_and_examples_at_once_though_asc_saw_an_adjunct(washing):
    lexicon = asc.Lexicon("a.sqlite")  # It finds the corpus again by itself.
    added = lexicon.add_pattern(lexicon.entry("wash"), "wash sth with sth")
    assert (added.construction, added.label, added.decision) == ("nsubj V obj obl+with", "wash sth with sth", "accept")
    assert counts(lexicon, "wash") == {"nsubj V obj": 12, added.construction: 3}
    assert [slot.fillers[0][:2] for slot in added.slots] == [("(pronoun)", 3), ("(pronoun)", 3), ("soap", 3)]
    assert [span["role"] for span in added.examples[0].spans] == added.construction.split()
    lexicon.edit(added, decision="reject")
    assert counts(lexicon, "wash")["nsubj V obj"] == 15


def test_unexplained_clauses_a_rare_verb_and_fixed_words_can_be_added(washing):
    entry = washing.entry("wash")
    ((construction, count),) = washing.unexplained(entry)
    assert (construction, count, entry.unexplained) == ("nsubj V ccomp+that", 1, 1)
    assert [line.text for line in washing.lines(entry, unexplained=construction).lines] == ["we wash that go"]
    assert washing.add_pattern(entry, construction).count == 1 and washing.entry("wash").unexplained == 0

    idiom = washing.add_pattern(entry, "wash sth with soap")
    assert (idiom.construction, idiom.fixed, idiom.count) == ("nsubj V obj", "[with soap]", 3)

    assert [(one.construction, one.count) for one in washing.add_entry("Rinse").patterns] == [("nsubj V obj", 1)]
    washing.undo()
    with pytest.raises(AscError, match="no entry 'rinse'"):
        washing.entry("rinse")
    assert washing.add_pattern(washing.add_entry("scrub"), "nsubj V obj").count == 0


def test_without_its_corpus_a_pattern_is_saved_and_is_counted_by_the_next_build(washing, caplog):
    Path("a.conllu").rename("b.conllu")
    lexicon = asc.Lexicon("a.sqlite")
    assert lexicon.add_pattern(lexicon.entry("wash"), "nsubj V obj obl+with").count is None
    assert "not counted yet" in caplog.text
    other = asc.Lexicon("a.sqlite", corpus=write("c.conllu", WASHING * 2))
    assert not other.count() and "from another corpus" in caplog.text
    lexicon.build("b.conllu")
    assert counts(lexicon, "wash")["nsubj V obj obl+with"] == 3


def test_a_deleted_or_corrected_proposal_is_not_proposed_again(anna):
    anna.delete(pattern(anna, "give", GIVE_TO))
    assert counts(anna, "give") == {GIVE: 30}
    own = pattern(anna, "depend", "nsubj V obl+on")
    anna.edit(own.slots[1], role="cause", label="on what")
    corrected = anna.correct(own, "nsubj V obl+upon!")
    assert (corrected.id, corrected.label, corrected.slots[1].role) == (own.id, "depend upon sb/sth", "cause")
    asc.Lexicon("en.sqlite").build(EN.corpus)
    assert counts(anna, "give") == {GIVE: 30} and list(counts(anna, "depend")) == ["nsubj V obl+upon"]


def test_an_editors_label_outlasts_a_correction_only_if_it_still_fits(anna):
    own = pattern(anna, "tell", "nsubj V iobj ccomp+that")
    anna.edit(own, label="tell sb (that)")
    assert anna.correct(own, "nsubj V iobj ccomp").label == "tell sb (that)"
    assert anna.correct(own, "nsubj V iobj obl+of!").label == "tell sb of sb/sth"


def test_a_pattern_that_is_moved_to_another_verb_gets_its_label_and_its_clauses(anna):
    moved = pattern(anna, "give", GIVE_TO)
    anna.move(moved, anna.entry("tell"))
    assert anna.item(moved.id).label == "tell sb/sth to sb/sth" and counts(anna, "give") == {GIVE: 30}
    anna.edit(moved, label="tell sth to sb")
    anna.move(moved, anna.entry("send"))
    assert anna.item(moved.id).label == "send sth to sb"


def test_a_typed_pattern_gives_its_slots_their_labels(anna):
    added = anna.add_pattern(anna.entry("give"), "give sth to sb")
    assert (added.construction, [slot.label for slot in added.slots]) == (GIVE_TO, ["sb/sth", "sth", "to sb"])


def test_a_label_with_several_cases_is_read_as_the_corpus_has_it():
    text = times(10, "wir/nsubj geben/root Kind*/obl:arg/Case=Dat Buch*/obj/Case=Acc")
    text += each(*(f"wir/nsubj essen/root bei/case>Haus Haus/obl/Case={case}" for case in ("Nom", "Dat", "Dat")))
    text += each("Buch/obj/Case=Nom essen/root")
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(write("a.conllu", text), rules="de")
    entry = lexicon.entry("geben")
    assert lexicon.add_pattern(entry, "jdm etw geben").id == entry.patterns[0].id
    assert lexicon.add_pattern(entry, "bei etwas geben").construction == "nsubj V obl+dat+bei"


def test_alternatives_that_asc_does_not_list_share_their_fillers(anna):
    added = anna.add_pattern(anna.entry("put"), "nsubj V obj obl+on/obl+into")
    assert added.count == 14 and len(added.slots[2].fillers) == 10
    assert all("obl+on/obl+into" in {span["role"] for span in one.spans} for one in added.examples)


def test_every_count_equals_its_lines(anna):
    anna.add_pattern(anna.entry("put"), "put sth on sth")
    entry = anna.entry("put")
    assert [(one.count, one.shared) for one in entry.patterns] == [(25, 8), (8, 8)]
    for own in entry.patterns:
        found = anna.lines(own, limit=100)
        assert found.total == len(set(map(str, found.lines))) == own.count
        filler = own.slots[0].fillers[0]
        assert anna.lines(own, slot="nsubj", word=filler.lemma).total == filler.count
    assert anna.lines(entry, start=20)[0] == entry.clauses and anna.lines(entry, unexplained=True).total == 1
    assert [line.text for line in anna.lines(entry, word="Sugar").lines] == ["I never put sugar in my coffee."]


def test_any_line_can_be_picked_and_shortened_and_an_example_can_be_written(anna):
    own = pattern(anna, "put", "nsubj V obj goal")
    (line,) = anna.lines(own, word="sugar").lines
    picked = anna.add_example(own, line)
    anna.edit(picked, text="Put sugar in coffee.")
    last = anna.add_example(own, anna.lines(own).lines[-1])
    written = anna.add_example(own, "Put it  there!", source="Own")
    anna.move(written, position=1)
    first, second, third = pattern(anna, "put", own.construction).printed_examples
    assert (first.text, first.source, third.id) == ("Put it there!", "Own", last.id)
    assert [second.text[span["start"] : span["end"]] for span in second.spans] == ["Put", "sugar", "in coffee"]
    anna.edit(second, text="")
    assert anna.item(second.id).text == line.text
    anna.edit(pattern(anna, "rain", "V").examples[-1], text="It rains.")
    assert [one.text for one in pattern(anna, "rain", "V").printed_examples] == ["It rains."]
    assert anna.add_example(own, sent_id="en-106").text == "Does the price depend on the colour?"


def test_an_entry_is_renamed_deleted_and_added_again(anna):
    anna.edit(anna.entry("give up"), headword="give UP!", note="One\r\n two ")
    entry = anna.entry("give up")
    assert (entry.headword, entry.note, entry.patterns[0].label) == ("give UP!", "One\ntwo", "give UP! sb/sth")
    with pytest.raises(AscError, match="has an entry 'Give' already"):
        anna.edit(entry, headword="Give")
    anna.delete(entry)
    asc.Lexicon("en.sqlite").build(EN.corpus)
    assert "give up" not in {one.verb for one in anna.entries()}
    assert anna.add_entry("give up").note == "One\ntwo"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda anna, own: anna.edit(own, colour="red"), "no field 'colour'"),
        (lambda anna, own: anna.edit(own, note="x", decision="maybe"), "not 'maybe'"),
        (lambda anna, own: anna.edit(own, note="x" * 5001), "5,000 characters"),
        (lambda anna, own: anna.edit(own.id, note="x"), "as it was read"),
        (lambda anna, own: anna.correct(own, "nsubj V dobj"), "no relation"),
        (lambda anna, own: anna.correct(own, "give up sth"), "an entry of its own"),
        (lambda anna, own: anna.correct(own, "nsubj V obj obl+too"), "Did you mean: to"),
        (lambda anna, own: anna.correct(own, "take sth"), "read 'take' as the adposition"),
        (lambda anna, own: anna.lines("give"), "as it was read"),
        (lambda anna, own: anna.settle(own, [pattern(anna, "give", GIVE)]), "not in doubt"),
        (lambda anna, own: anna.correct(own, " "), "needs its slots"),
        (lambda anna, own: anna.split(own), "no brackets"),
        (lambda anna, own: anna.add_example(own, " "), "needs its text"),
        (lambda anna, own: anna.move(own, own.examples[0]), "into a sense or an entry"),
        (lambda anna, own: anna.merge(own, own), "Two senses"),
    ],
)
def test_a_mistake_changes_nothing(anna, change, message):
    before = anna.path.read_bytes()
    with pytest.raises(AscError, match=message):
        change(anna, pattern(anna, "give", GIVE_TO))
    assert anna.path.read_bytes() == before


REQUEST = "pattern { V [lemma=$verbs]; V -[iobj]-> R; V -[obj]-> T }"
VERBS = {"verbs": ["give", "send"]}


def saved(lexicon, labels, request=REQUEST, **options):
    hits = asc.find_hits(EN.corpus, request, lists=VERBS)
    seeds = hits.head(len(labels)).assign(label=labels) if labels else None
    lexicon.add(EN.corpus, request, name="Transfer", lists=VERBS, seeds=seeds, **options)
    (own,) = lexicon.entry("transfer").patterns
    return own, list(hits.sent_id)


def decisions(own):
    return {one.sent_id: one.decision for one in own.examples if one.decision}


def test_a_saved_search_is_its_true_hits_or_else_all_but_the_false(anna):
    lexicon = asc.Lexicon("en.sqlite")
    own, hits = saved(lexicon, ["no"], definition="To pass on")
    assert own.count == len(hits) - 1 and hits[0] not in {line.sent_id for line in lexicon.lines(own, limit=99).lines}
    own, hits = saved(lexicon, ["yes", "", "yes", "no"])
    assert decisions(own) == {hits[0]: "accept", hits[2]: "accept", hits[3]: "reject"} and len(own.examples) == 3
    assert own.count == sum(filler.count for filler in own.slots[0].fillers) == 2
    assert [line.sent_id for line in lexicon.lines(own).lines] == [hits[0], hits[2]]
    lexicon.build(EN.corpus)
    entry = lexicon.entry("Transfer")
    assert (entry.patterns[0].count, entry.clauses, entry.senses[0].definition) == (2, len(hits), "To pass on")


def test_saving_a_search_again_holds_just_what_is_marked_now(anna):
    lexicon = asc.Lexicon("en.sqlite")
    own, hits = saved(lexicon, ["yes", "yes", "yes"])
    lexicon.edit(next(one for one in own.examples if one.sent_id == hits[0]), decision="reject")
    assert decisions(saved(lexicon, ["yes", "", "yes"])[0]) == {hits[0]: "reject", hits[2]: "accept"}

    lexicon.edit(own, decision="reject")
    other = "pattern { V [lemma=$verbs]; V -[obl]-> R }"
    with pytest.raises(AscError, match="another query"):
        saved(lexicon, [], other)
    replaced, others = saved(lexicon, ["", "yes"], other, replace=True)
    assert (replaced.decision, replaced.count) == ("accept", 1)
    assert [one.sent_id for one in replaced.printed_examples] == others[1:2]
    lexicon.undo()
    (own,) = lexicon.entry("Transfer").patterns
    assert (own.query, own.count, own.printed_examples[0].sent_id) == (REQUEST, 2, hits[2])


def test_a_saved_example_shows_the_hit_that_was_marked_true():
    lexicon = asc.Lexicon("a.sqlite")
    text = write("a.conllu", "# sent_id = s\n" + each("cats/nsubj chase/root mice/obj"))
    seeds = asc.find_hits(text, '[upos="NOUN"]').assign(label=["no", "yes"])
    lexicon.add(text, '[upos="NOUN"]', name="Prey", seeds=seeds)
    (example,) = lexicon.entry("Prey").patterns[0].printed_examples
    assert [example.text[span["start"] : span["end"]] for span in example.spans] == ["mice"]


def test_a_proposal_stays_beside_its_copy(anna):
    own = pattern(anna, "give", GIVE_TO)
    copy = anna.copy(own, anna.add_sense(anna.entry("give")))
    assert (anna.item(own.id).count, copy.count, copy.shared) == (10, 10, 10)
