"""Whether what a user has typed describes a slot or a construction that was found.

A typed slot may leave out the details that the rules make optional. So `nsubj V obj ccomp` describes
`nsubj V obj+par ccomp+et`, and a gold set that was written without kinds of clause still serves.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from asc.constructions.notation import Choice, Construction, Slot
from asc.rules.method import Matching

Typed = TypeVar("Typed")
Found = TypeVar("Found")


def covers(typed: Slot, found: Slot, optional: Matching) -> bool:
    if typed.relation != found.relation:
        return False
    if not typed.case and found.relation in optional.case:
        found = replace(found, case="", adposition=found.adposition if typed.adposition else "")
    kind_is_optional = found.relation in optional.kind
    if not typed.adposition and (kind_is_optional or found.verb_form == "inf"):
        found = replace(found, adposition="")
    if not typed.verb_form and kind_is_optional:
        found = replace(found, verb_form="")
    return typed == found


def covers_choice(typed: Choice, found: Choice, optional: Matching) -> bool:
    """A typed choice describes one that shares a variant with it, or that is the pool which it names."""
    if typed.name and typed.name == found.name:
        return True
    return any(covers(one, other, optional) for one in typed.variants for other in found.variants)


def describes(typed: Construction, found: Construction, optional: Matching) -> bool:
    """Return whether the two have the same choices, with or without those in brackets."""
    typed_relations = {slot.relation for slot in typed.slots}
    may_lack = set(optional.slots) - typed_relations
    needed = [choice for choice in found.choices if not any(slot.relation in may_lack for slot in choice.variants)]
    return any(
        can_pair(expansion.choices, needed, lambda one, other: covers_choice(one, other, optional))
        for expansion in typed.expansions()
        if len(expansion.choices) == len(needed)
    )


def can_pair(typed: Sequence[Typed], found: Sequence[Found], fits: Callable[[Typed, Found], bool]) -> bool:
    return pairing(typed, found, fits) is not None


def pairing(typed: Sequence[Typed], found: Sequence[Found], fits: Callable[[Typed, Found], bool]) -> list[int] | None:
    """Give each typed item a found one of its own, and return their places, or None if that cannot be done.

    This is Kuhn's algorithm: an item that finds its partner taken asks the other to look further.
    """
    partners: dict[int, int] = {}

    def place(item: int, tried: set[int]) -> bool:
        for at, other in enumerate(found):
            if at not in tried and fits(typed[item], other):
                tried.add(at)
                if at not in partners or place(partners[at], tried):
                    partners[at] = item
                    return True
        return False

    if not all(place(item, set()) for item in range(len(typed))):
        return None
    return sorted(partners, key=partners.__getitem__)
