"""Narrowing a label to what it can mean with one verb. German "etw" alone has twenty meanings."""

from dataclasses import replace

from asc.constructions.matching import covers
from asc.constructions.notation import Choice, Construction, Slot
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.labels import is_dummy

OBJECT = Slot("obj")
# From this share of clauses with an object, a label that could be the subject or the object is the object.
TRANSITIVE = 0.1


def with_object(construction: Construction, verb: str, table: ClauseTable) -> Construction:
    """The "co" of "mieć co" is no subject, which every clause would have. That of "podobać się komu co" is."""
    choices = list(construction.choices)
    either = [at for at, choice in enumerate(choices) if _is_subject_or_object(choice)]
    if not either or any(map(is_dummy, choices)):
        return construction
    last = choices[either[-1]]
    if _takes_as_object(verb, last, table):
        choices[either[-1]] = replace(last, variants=tuple(slot for slot in last.variants if not slot.is_subject))
    return Construction(tuple(choices))


def as_shown(choice: Choice, verb: str, table: ClauseTable) -> Choice:
    """A case's label serves every relation. Keep those that the verb has, or else those that the corpus has."""
    if not table.rules.labels.cases or len(choice.variants) < 2:
        return choice
    for seen in (_slots_of(verb, table), table.inventory.slots.values()):
        kept = [typed for typed in choice.variants if any(covers(typed, one, table.rules.matching) for one in seen)]
        if kept:
            return replace(choice, variants=tuple(kept))
    return choice


def _is_subject_or_object(choice: Choice) -> bool:
    return OBJECT in choice.variants and any(slot.is_subject for slot in choice.variants)


def _takes_as_object(verb: str, choice: Choice, table: ClauseTable) -> bool:
    """A Polish treebank calls an accusative `iobj` if its verb has no passive."""
    objects = 0
    for slot, clauses in _slots_of(verb, table).items():
        if slot.relation in ("obj", "iobj") and any(covers(one, slot, table.rules.matching) for one in choice.variants):
            objects += clauses
    total = int(table.lexemes.counts.filter(verb=verb)["clauses"].sum())
    return objects > 0 and objects >= TRANSITIVE * total


def _slots_of(verb: str, table: ClauseTable) -> dict[Slot, int]:
    """Return the slots of a verb's arguments, each with its clauses."""
    slots: dict[Slot, int] = {}
    for member, pooled, clauses in table.lexemes.pools.filter(verb=verb).select("member", "slot", "clauses").rows():
        slots |= dict.fromkeys(table.inventory.choices[member].variants, clauses)
        for slot in table.inventory.choices[pooled].variants:
            slots.setdefault(slot, 0)
    return slots
