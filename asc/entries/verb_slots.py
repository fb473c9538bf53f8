"""Narrowing a label to what it can mean with one verb. German "etw" alone has twenty meanings."""

from collections import Counter, defaultdict
from dataclasses import replace

from asc.caching import cached_property
from asc.constructions.matching import covers
from asc.constructions.notation import Choice, Construction, Slot
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.labels import is_dummy

OBJECT = Slot("obj")
# From this share of clauses with an object, a label that could be the subject or the object is the object.
TRANSITIVE = 0.1


class VerbSlots:
    """The slots that each verb of a corpus has as arguments."""

    def __init__(self, table: ClauseTable) -> None:
        self.table = table
        self.rules = table.rules

    def with_object(self, construction: Construction, verb: str) -> Construction:
        """The "co" of "mieć co" is no subject, which every clause would have. That of "podobać się komu co" is."""
        choices = list(construction.choices)
        either = [at for at, choice in enumerate(choices) if _is_subject_or_object(choice)]
        if not either or any(map(is_dummy, choices)):
            return construction
        last = choices[either[-1]]
        if self._takes_as_object(verb, last):
            choices[either[-1]] = replace(last, variants=tuple(slot for slot in last.variants if not slot.is_subject))
        return Construction(tuple(choices))

    def as_shown(self, choice: Choice, verb: str) -> Choice:
        """A case's label serves every relation. Keep those that the verb has, or else those that the corpus has."""
        if not self.rules.labels.cases or len(choice.variants) < 2:
            return choice
        for seen in (self._slots[verb], self.table.inventory.slots.values()):
            kept = [typed for typed in choice.variants if any(covers(typed, one, self.rules.matching) for one in seen)]
            if kept:
                return replace(choice, variants=tuple(kept))
        return choice

    def _takes_as_object(self, verb: str, choice: Choice) -> bool:
        """A Polish treebank calls an accusative `iobj` if its verb has no passive."""
        objects = 0
        for slot, clauses in self._slots[verb].items():
            is_object = slot.relation in ("obj", "iobj")
            if is_object and any(covers(typed, slot, self.rules.matching) for typed in choice.variants):
                objects += clauses
        return objects > 0 and objects >= TRANSITIVE * self._clauses[verb]

    @cached_property
    def _slots(self) -> defaultdict[str, Counter[Slot]]:
        """Each verb's slots with their clauses. A slot that others only count as, such as `obj+gen`, has none."""
        choices = self.table.inventory.choices
        slots: defaultdict[str, Counter[Slot]] = defaultdict(Counter)
        for verb, member, pooled, clauses in self.table.lexemes.pools["verb", "member", "slot", "clauses"].rows():
            for slot in choices[member].variants:
                slots[verb][slot] += clauses
            for slot in choices[pooled].variants:
                slots[verb][slot] += 0
        return slots

    @cached_property
    def _clauses(self) -> dict[str, int]:
        return dict(self.table.frames.verbs().rows())


def _is_subject_or_object(choice: Choice) -> bool:
    return OBJECT in choice.variants and any(slot.is_subject for slot in choice.variants)
