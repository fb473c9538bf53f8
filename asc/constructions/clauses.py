"""Clauses, and the slots that their dependents fill.

In "She gave it up for them" the predicate is `give up`, and its slots are `nsubj`, `obj` and `obl+for`.
Only the basic tree is read.
"""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from asc.constructions.inventory import fields_table, numbers
from asc.constructions.notation import Slot
from asc.constructions.predicates import predicate_names, predicate_parts
from asc.constructions.slots import Fields, form_carriers, slot_fields
from asc.corpus.column import Column, Mask, Rows
from asc.corpus.words import Words
from asc.rules import SlotRule


@dataclass(frozen=True)
class Clauses:
    """The clauses of a shard and their dependents that fill slots, both in corpus order.

    `rows` and `predicate` have an item for each clause. `dependents`, `clause` (a place in `rows`), `slot` (a place
    in `slots`) and `fields` have one for each dependent.
    """

    rows: Rows
    predicate: Column
    dependents: Rows
    clause: Rows
    slot: Rows
    slots: list[Slot]
    fields: Fields
    _having: dict[tuple[str, ...], Mask] = field(default_factory=dict)

    def having(self, *relations: str) -> Mask:
        """Return which dependents have one of these relations."""
        if relations not in self._having:
            of_slots = np.array([slot.relation in relations for slot in self.slots], bool)
            self._having[relations] = of_slots.take(self.slot)
        return self._having[relations]

    def count(self, dependents: Mask) -> Rows:
        """Return for each clause how many of these dependents it has."""
        return np.bincount(self.clause.compress(dependents), minlength=len(self.rows))

    def have(self, *relations: str) -> Mask:
        """Return which clauses have a dependent with one of these relations."""
        return self.count(self.having(*relations)) > 0

    def slot_fields(self) -> pl.DataFrame:
        """Return the FIELDS of the `slots`, row for row."""
        return fields_table(self.slots)

    def slot_numbers(self) -> pl.Series:
        """Return the number of each dependent's slot."""
        return numbers(self.slots).gather(self.slot)


def find_clauses(words: Words, predicates: Rows, rules: dict[str, SlotRule]) -> Clauses:
    """Return the clauses that these predicates head, with the slots that these rules allow."""
    clause_of = words.spread(predicates)
    relations = _relations(words, predicates, rules)
    rows = np.flatnonzero(relations.tagged(*rules))
    rows = rows.compress(clause_of[words.parent[rows]] >= 0)
    # A word that is part of the predicate's name fills no slot.
    rows = rows.compress(words.spread(predicate_parts(words, predicates))[rows] < 0)
    rows = rows.compress(_fills_slot(words, rows, relations[rows], rules))
    fields = slot_fields(words, rows, relations[rows], rules)
    slot, slots = fields.distinct()
    names = predicate_names(words, predicates)
    return Clauses(predicates, names, rows, clause_of[words.parent[rows]], slot, slots, fields)


def _relations(words: Words, predicates: Rows, rules: dict[str, SlotRule]) -> Column:
    """Treebanks have the infinitive of "easy to use" as `ccomp`, `xcomp` or `advcl`. One slot `takes` them all."""
    relations = words["relation"]
    for relation, rule in rules.items():
        if rule.takes:
            relations = relations.set(words.children(rule.takes, predicates), relation)
    return relations


def _fills_slot(words: Words, rows: Rows, relations: Column, rules: dict[str, SlotRule]) -> Mask:
    """Leave out what the rules skip, and clauses in other forms than they ask for, as in "left when it rained"."""
    fills = np.ones(len(rows), bool)
    for relation, rule in rules.items():
        if not (rule.skip or rule.only_forms or rule.only_kinds):
            continue
        own = np.flatnonzero(relations.tagged(relation))
        fills[own] = ~words.meets(rule.skip, rows[own])
        if rule.only_kinds:
            fills[own] &= words.meets([one for kind in rule.kinds.values() for one in kind], rows[own])
        if rule.only_forms:
            carriers = form_carriers(words, rows[own])
            fills[own] &= words.at("VerbForm", carriers).tagged(*rule.only_forms)
    return fills
