"""What a single clause says about whether a dependent is an argument: its place, its kind and its company."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.clauses import Clauses
from asc.constructions.typology.word_order import is_beyond
from asc.corpus.column import Mask, Rows
from asc.corpus.words import Words
from asc.rules import Rules

Cues = dict[str, NDArray[Any]]

# Each feature in a linguist's words, for `asc explain`: {its high value|its low value}.
MEANINGS = {
    "after_verb": "it {follows|precedes} the verb",
    "distance": "it stands {far from|close to} the verb",
    "distance_before": "it {is|is not} placed well before the verb",
    "phrase_gap": "it stands {far from|close to} the verb",
    "beyond_object": "it {stands|does not stand} just beyond the object",
    "next_to_verb": "it {is|is not} next to the verb",
    "nearest": "it {is|is not} the oblique nearest to the verb",
    "first_after": "it {is|is not} the first oblique after the verb",
    "last_after": "it {closes|does not close} the clause",
    "before_subject": "it {is|is not} fronted",
    "others": "the clause has {several|few} other obliques",
    "repeated": "the clause has this slot {twice|once}",
    "has_object": "the clause has {an|no} object",
    "has_complement": "the clause has {a|no} clausal complement",
    "no_subject": "the clause {lacks|has} a subject",
    "incomplete": "the clause is {passive or attributive|active}",
}


def class_numbers(rules: Rules, *names: str) -> list[int]:
    return [number for number, name in enumerate(rules.arguments.classes, 1) if name in names]


def semantic_classes(words: Words, rows: Rows) -> NDArray[np.uint8]:
    """Return for each word the number, from 1, of the first class in the rules that it fits, or 0.

    "on Monday" is a time, though its preposition would make it a place too.
    """
    classes = np.zeros(len(rows), np.uint8)
    for number, conditions in enumerate(words.rules.arguments.classes.values(), 1):
        undecided = np.flatnonzero(classes == 0)
        fits = words.meets(conditions, rows[undecided])
        classes[undecided.compress(fits)] = number
    return classes


def given_scores(words: Words, rows: Rows) -> NDArray[np.float32]:
    """Return what each word's DEPREL subtype adds to its score, as `obl:arg` does, and what being `likely` adds."""
    deprel = words["deprel"]
    marks = words.rules.arguments.marks
    of_tags = np.array([marks.get(tag, 0) for tag in deprel.values], np.float32)
    is_likely = words.meets(words.rules.arguments.likely, rows)
    return np.asarray(of_tags[deprel.codes[rows]] + is_likely * words.rules.judging.likely_bonus, np.float32)


def clause_cues(words: Words, clauses: Clauses, scored: Mask, no_subject: Mask, incomplete: Mask) -> Cues:
    """Return the cues of the `scored` dependents. The last two masks have an item for each clause."""
    at = np.flatnonzero(scored)
    clause = clauses.clause[at]
    oblique = clauses.having("obl")
    other_obliques = clauses.count(oblique)[clause] - oblique[at]
    in_clause = clause * len(clauses.slots) + clauses.slot[at]
    cues = _place_cues(words, clauses, at)
    cues["others"] = np.log1p(other_obliques, dtype=np.float32)
    cues["repeated"] = pl.Series(in_clause).is_duplicated().to_numpy()
    cues["beyond_object"] = is_beyond(clauses, clauses.having("obj"))[at]
    cues["has_object"] = clauses.have("obj")[clause]
    cues["has_complement"] = clauses.have("ccomp", "xcomp")[clause]
    cues["no_subject"] = no_subject[clause]
    cues["incomplete"] = incomplete[clause]
    for name, conditions in words.rules.arguments.cues.items():
        cues[name] = words.meets(conditions, clauses.dependents[at])
    return cues


def _place_cues(words: Words, clauses: Clauses, at: Rows) -> Cues:
    """In "On Monday she relied on him", the argument follows the verb at once, and the adjunct is fronted."""
    rows = clauses.dependents[at]
    clause = clauses.clause[at]
    verb = clauses.rows[clause]
    after = rows > verb
    distance = np.abs(rows - verb)
    starts, ends = _phrase_edges(words)
    gap = np.where(after, starts[rows] - verb, distance)
    # This one treats both sides alike, and so serves a language with postpositions before the verb.
    from_nearer_edge = np.where(after, gap, verb - ends[rows])

    def least(values: Rows, among: Mask) -> Rows:
        found = np.full(len(clauses.rows), len(words))
        np.minimum.at(found, clause.compress(among), values.compress(among))
        return found[clause]

    def last(among: Mask) -> Rows:
        found = np.full(len(clauses.rows), -1)
        np.maximum.at(found, clauses.clause.compress(among), clauses.dependents.compress(among))
        return found[clause]

    oblique = clauses.having("obl")[at]
    return {
        "after_verb": after,
        "distance": np.log(np.maximum(gap, 1), dtype=np.float32),
        "phrase_gap": np.log(np.maximum(from_nearer_edge, 1), dtype=np.float32),
        "distance_before": np.log(distance, dtype=np.float32) * ~after,
        "next_to_verb": gap <= 1,
        "nearest": distance <= least(distance, oblique),
        "first_after": after & (rows <= least(rows, oblique & after)),
        "last_after": after & (rows == last(np.ones(len(clauses.dependents), bool))),
        "before_subject": ~after & (rows < last(clauses.having("nsubj", "csubj"))),
    }


def _phrase_edges(words: Words) -> tuple[Rows, Rows]:
    """A phrase runs from its first dependent to its last, near enough: from "on" in "depend on the old man"."""
    rows = np.arange(len(words))
    starts = np.append(rows, 0)  # The last item takes the roots, whose parent is -1.
    ends = starts.copy()
    np.minimum.at(starts, words.parent, rows)
    np.maximum.at(ends, words.parent, rows)
    return starts, ends
