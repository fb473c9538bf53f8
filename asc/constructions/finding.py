"""The frames whose clauses show a construction that a user has typed.

With a verb that lists just this construction, those are the frames that its row counts. With any other verb, they are
the frames that have its slots and nothing further but obliques and adverbs.
"""

from dataclasses import dataclass

import polars as pl

from asc.constructions.frames import Frames
from asc.constructions.inventory import numbers
from asc.constructions.listing import list_constructions
from asc.constructions.matching import covers
from asc.constructions.notation import NO_SUBJECT, Choice, Construction
from asc.constructions.refined.choosing import is_judged
from asc.constructions.table.clause_table import ClauseTable


@dataclass(frozen=True)
class Found:
    """`frames` has verb, frame, and whether the construction `is_listed` for that verb.

    For each typed choice, `members` has the slots that it describes, and `pools` what it spells out in a listed row.
    """

    frames: pl.DataFrame
    members: dict[Choice, pl.Series]
    pools: dict[Choice, pl.Series]

    def fills(self, choice: Choice) -> pl.Expr:
        """Return whether an argument is in a choice, given its member and slot, and whether its row `is_listed`."""
        is_described = pl.any_horizontal(pl.col("member", "slot").is_in(self.members[choice].implode()))
        return is_described | (pl.col("is_listed") & pl.col("slot").is_in(self.pools[choice].implode()))


def find_frames(typed: Construction, table: ClauseTable, frames: Frames, threshold: float) -> Found:
    listing = list_constructions(table, frames, threshold)
    forms = typed.expansions()
    rows = {}
    pools: dict[Choice, list[Choice]] = {choice: [] for choice in typed.choices}
    for clique, shown in listing.shown.items():
        # A shorter form of "go (somewhere)" may spell out its goal otherwise than the pattern does.
        if shown in forms or (len(forms) > 1 and _is_form_of(typed, shown)):
            rows[clique] = shown
            for pool in (choice for choice in shown.choices if choice.name):
                for choice in typed.choices:
                    if _overlap(choice, pool):
                        pools[choice].append(pool.general)
    listed = listing.frames.filter(pl.col("clique").is_in(pl.Series(list(rows), dtype=pl.UInt64).implode()))
    members = {choice: _described(choice, table) for choice in typed.choices}
    others = _frames_with_slots(members, table, frames).join(listed, on="verb", how="anti")
    both = [listed.select("verb", "frame", is_listed=True), others.select("verb", "frame", is_listed=False)]
    return Found(pl.concat(both), members, {choice: numbers(own) for choice, own in pools.items()})


def _overlap(one: Choice, other: Choice) -> bool:
    return one == other or not set(one.variants).isdisjoint(other.variants)


def _is_form_of(typed: Construction, shown: Construction) -> bool:
    pools = [choice for choice in shown.choices if choice.name]
    if not pools:
        return False
    plain = Construction.of(choice for choice in shown.choices if not choice.name)
    for form in typed.expansions():
        rest = Construction.of(choice for choice in form.choices if not any(_overlap(choice, pool) for pool in pools))
        if rest == plain and len(form.choices) == len(shown.choices):
            return True
    return False


def _described(choice: Choice, table: ClauseTable) -> pl.Series:
    if choice.name:
        return numbers([choice.general])
    optional = table.rules.matching
    slots = table.inventory.slots.values()
    return numbers(slot for slot in slots if any(covers(typed, slot, optional) for typed in choice.variants))


def _frames_with_slots(members: dict[Choice, pl.Series], table: ClauseTable, frames: Frames) -> pl.DataFrame:
    """Return verb and frame wherever a frame has no object or clause but those typed. The clauses show the rest."""
    rules = table.rules
    inventory = table.inventory
    described = [inventory.slots[number] for own in members.values() for number in own if number in inventory.slots]
    may_be_left_out = [slot for slot in inventory.slots.values() if slot.relation in rules.matching.slots]
    allowed = [NO_SUBJECT, *map(inventory.pooled, [*described, *may_be_left_out])]
    allowed += [choice for choice in inventory.choices.values() if is_judged(choice, rules)]
    too_long = frames.members.remove(pl.col("slot").is_in(numbers(allowed).implode()))
    return frames.counts.join(too_long, on="frame", how="anti")
