"""The slots that a corpus has, and the way from their numbers in a table back to slots and constructions.

Shards describe the slots that they meet in a table of FIELDS. Each is a `variant` of some `slot`: of itself, or of the
choice into which the rules pool it, as Estonian's pool `obl+ill` and `obl+add`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import polars as pl

from asc.constructions.notation import (
    COMPLEMENT_CLAUSE,
    NO_SUBJECT,
    OBJECT,
    POOLS,
    SUBJECT,
    Choice,
    Construction,
    Slot,
)
from asc.rules import Rules

FIELDS = ("relation", "case", "adposition", "verb_form")
NUMBER = pl.UInt64

# Shards meet the same few hundred slots again and again.
slot_of = lru_cache(maxsize=50_000)(Slot)


def number_of(choice: Choice) -> pl.Expr:
    return pl.lit(choice.number, NUMBER)


def numbers(items: Iterable[Slot | Choice | Construction]) -> pl.Series:
    return pl.Series([item.number for item in items], dtype=NUMBER)


def is_pool(number: pl.Expr) -> pl.Expr:
    """Test whether a slot's number is that of a goal, a source or a place."""
    return number.is_in(numbers(Choice((), name) for name in POOLS).implode())


def fields_table(slots: Sequence[Slot]) -> pl.DataFrame:
    columns = {name: [getattr(slot, name) for slot in slots] for name in FIELDS}
    return pl.DataFrame(columns, dict.fromkeys(FIELDS, pl.String))


def slots_in(fields: pl.DataFrame) -> list[Slot]:
    """Return the slot in each row of a table that has the FIELDS, or the first of them, and nothing else."""
    return [slot_of(*row) for row in fields.rows()]


def pooled(slot: Slot, rules: Rules) -> Choice:
    """Return the choice that a slot counts as with any verb. "There" is an `advmod` like any other."""
    return _pooled(slot, rules.arguments.variants)


@lru_cache(maxsize=50_000)
def _pooled(slot: Slot, groups: tuple[tuple[str, ...], ...]) -> Choice:
    if slot.relation == "advmod":
        slot = replace(slot, adposition="")
    return _pools(groups).get(slot, Choice.of(slot))


@lru_cache
def _pools(groups: tuple[tuple[str, ...], ...]) -> dict[Slot, Choice]:
    pools = [Choice.of(*map(Slot.parse, group)) for group in groups]
    return {slot: pool for pool in pools for slot in pool.variants}


class Inventory:
    """`slots` has each slot of the corpus, and `choices` those and their pools, by their numbers.

    `order` has a row for each choice: slot (its number) and its `order` in a construction, negative before the verb.
    `same` has each variant with the slot that the corpus has shown it to count as.
    """

    def __init__(self, fields: pl.DataFrame, rules: Rules, same: pl.DataFrame | None = None) -> None:
        self._rules = rules
        self._same: dict[int, int] = {} if same is None else dict(same.rows())
        found = slots_in(fields.select(FIELDS).sort(FIELDS))
        self.slots = {slot.number: slot for slot in found}
        choices = [SUBJECT, NO_SUBJECT, OBJECT, COMPLEMENT_CLAUSE]
        choices += [Choice.of(slot) for slot in self.slots.values()]
        choices += [pooled(slot, rules) for slot in self.slots.values()]
        choices += [Choice((), name) for name in POOLS]
        choices += [replace(choice, again=True) for choice in choices]
        self.choices = {choice.number: choice for choice in choices}
        self._constructions: dict[tuple[int, ...], Construction] = {}
        self.order = _order(list(self.choices.values()), list(rules.slots))

    def pooled(self, slot: Slot) -> Choice:
        """Return the choice that a slot counts as with any verb, by the rules or by the corpus."""
        if slot.number in self._same:
            return self.choices[self._same[slot.number]]
        return pooled(slot, self._rules)

    def text(self, column: str) -> pl.Expr:
        """Return a column of slots' or choices' numbers as text."""
        texts = pl.Series([str(choice) for choice in self.choices.values()])
        return pl.col(column).replace_strict(self.order["slot"], texts, return_dtype=pl.String)

    def construction(self, slots: Sequence[int]) -> Construction:
        """Return the construction that has these choices, given by their numbers and in order."""
        key = tuple(slots)
        if key not in self._constructions:
            self._constructions[key] = Construction.of(self.choices[number] for number in slots)
        return self._constructions[key]

    def written(self, slots: pl.Series) -> pl.Series:
        """Return the text of constructions, each given as a list of its choices' numbers."""
        lists = [tuple(own) for own in slots.to_list()]
        texts = {own: str(self.construction(own)) for own in set(lists)}
        return pl.Series("construction", [texts[own] for own in lists], dtype=pl.String)


def gathered(members: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Return a row for each `by` with the list of its `slots`, given a row for each of them with slot and order."""
    return members.group_by(by).agg(slots=pl.col("slot").sort_by("order").drop_nulls())


def _order(choices: list[Choice], relations: list[str]) -> pl.DataFrame:
    """Subjects come first. Relations then follow each other as in the rules, and a relation's slots alphabetically."""
    ranks = {relation: rank for rank, relation in enumerate(relations)}

    def position(choice: Choice) -> tuple[bool, int, str, bool]:
        relation = "obl" if choice.name else next((slot.relation for slot in choice.variants), "nsubj")
        return not choice.is_subject, ranks.get(relation, 0), str(choice), choice.again

    positions = sorted(map(position, choices))
    before_verb = sum(not is_complement for is_complement, *_ in positions)
    orders = {one: order for order, one in enumerate(positions, -before_verb)}
    order = pl.Series([orders[position(choice)] for choice in choices], dtype=pl.Int32)
    return pl.DataFrame({"slot": numbers(choices), "order": order})
