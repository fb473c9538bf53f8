"""The copies of a pattern in an entry with seeds: each clause counts for one of them, whatever an editor does."""

# ruff: noqa: F811
import random
from contextlib import suppress

import polars as pl
import pytest
from helpers import sentence, write
from test_entry_senses import JOBS, TIMES, lines_by_pattern, split  # noqa: F401

import asc
from asc.errors import LexiconError

EDITS = 10


def edit_at_random(lexicon, chance, deleted):
    """Make one edit of the entry "work", and return its name. An edit that makes no sense there is refused."""
    entry = lexicon.entry("work")
    pattern = chance.choice(entry.patterns)
    place = chance.choice([*entry.senses, *entry.senses, entry])
    seeds = [(seed.sent_id, seed.id) for seed in lexicon.seeds(entry) if seed.sense == place.id]

    def delete(item):
        lexicon.delete(item)
        deleted.append(item.id)

    edits = {
        "seed": lambda: lexicon.add_seeds(place, [(chance.choice(sorted(JOBS | TIMES)), 3)]),
        "sort": lambda: lexicon.sort_patterns(entry),
        "add a sense": lambda: lexicon.add_sense(entry),
        "copy": lambda: lexicon.copy(pattern, place),
        "move": lambda: lexicon.move(pattern, place),
        "decide": lambda: lexicon.edit(pattern, decision="" if pattern.decision else "reject"),
        "undo": lexicon.undo,
    }
    if place is not entry:
        edits["delete a sense"] = lambda: delete(place)
        edits["merge senses"] = lambda: lexicon.merge(place, into=chance.choice(entry.senses))
    if 0 < len(seeds) < len(lexicon.seeds(entry)):
        edits["remove a sense's seeds"] = lambda: lexicon.remove_seeds(entry, seeds)
    if len(entry.patterns) > 1:
        edits["delete a copy"] = lambda: delete(pattern)
    if deleted:
        edits["restore"] = lambda: lexicon.restore(deleted.pop())
    name = chance.choice(list(edits))
    with suppress(LexiconError):
        edits[name]()
    return name


def test_a_copy_in_a_sense_with_no_seeds_takes_no_clauses(split):
    third = split.add_sense(split.entry("work"))
    split.copy(split.entry("work").patterns[0], third)
    assert lines_by_pattern(split) == [JOBS, TIMES, set()]


def exported(lexicon, verb):
    """Return the construction and label of each pattern that an export has."""
    lexicon.export("all.csv", force=True)
    rows = pl.read_csv("all.csv").filter(headword=verb)
    return rows["construction", "label"].rows()


def test_an_emptied_copy_is_exported_only_with_a_picked_example(split):
    copy = split.copy(split.entry("work").patterns[0], split.add_sense(split.entry("work")))
    assert copy.is_emptied and len(exported(split, "work")) == 2
    split.add_example(copy, "The dough works for itself.")
    assert len(exported(split, "work")) == 3


def test_a_copy_shows_only_the_optional_slots_that_its_clauses_fill(model):
    def gives(words, sent_id):
        return sentence(f"They/they/PRON/2/nsubj give//VERB/0/root {words}", sent_id)

    gifts = [gives("him/he/PRON/2/iobj books/book/NOUN/2/obj", f"gift{number}") for number in range(12)]
    talks = [gives("speeches/speech/NOUN/2/obj", f"talk{number}") for number in range(8)]
    lexicon = asc.Lexicon("give.sqlite")
    lexicon.build(write("give.conllu", "".join(gifts + talks)), rules="en")
    lexicon.add_pattern(lexicon.entry("give"), "nsubj V (iobj) obj")
    for kind in ("gift", "talk"):
        lexicon.add_seeds(lexicon.entry("give"), [(f"{kind}0", 2), (f"{kind}1", 2)])
    entry = lexicon.sort_patterns(lexicon.entry("give"))
    assert exported(lexicon, "give") == [("nsubj V (iobj) obj", "give (sb) sth"), ("nsubj V obj", "give sth")]
    assert [slot.slot for slot in entry.patterns[1].slots] == ["nsubj", "obj"]
    lexicon.add_seeds(entry.senses[1], [("gift5", 2)])
    assert lexicon.entry("give").patterns[1].label == "give (sb) sth"


def test_a_copy_that_is_moved_to_another_becomes_one_with_it(split):
    job, time = split.entry("work").patterns
    split.add_example(time, sent_id="time4")
    assert split.move(split.item(time.id), split.entry("work").senses[0]) == job.id
    assert lines_by_pattern(split) == [JOBS | TIMES]
    assert [example.sent_id for example in split.item(job.id).printed_examples] == ["time4"]


def test_a_rejected_copy_gives_up_its_clauses_and_is_not_made_again(split):
    split.edit(split.entry("work").patterns[1], decision="reject")
    split.sort_patterns(split.entry("work"))
    assert lines_by_pattern(split) == [JOBS | TIMES, set()]


@pytest.mark.parametrize("seed", range(2))
def test_each_clause_counts_for_one_copy_after_any_edits(split, seed):
    chance = random.Random(seed)
    deleted = []
    done = []
    for _ in range(EDITS):
        done.append(edit_at_random(split, chance, deleted))
        lines = [sent_id for own in lines_by_pattern(split) for sent_id in own]
        assert sorted(lines) == sorted(JOBS | TIMES), done
        rejected = [one.decision == "reject" for one in split.entry("work").patterns if one.count]
        assert not any(rejected) or all(one.decision for one in split.entry("work").patterns), done
