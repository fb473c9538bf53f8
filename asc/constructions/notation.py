"""Slots and constructions, and the one way to write and to read them: `nsubj V obj obl+ill/obl+add`.

A *slot* is a kind of dependent: `relation[+case][+adposition][+verb form]`. A *choice* is one place in a construction,
with the slots that can take it, as in `obl+ill/obl+add`. A *construction* is its choices. They are written around `V`,
subject first, but their order carries no meaning, and one may repeat.

A choice in brackets may be absent: `nsubj V (iobj) obj`. One that stands for all of a verb's goals, sources or places
has that word as its `name`, and can be typed so: `nsubj V obj goal`.

Text is for showing. Tables know a slot, a choice or a construction by its `number`, and `inventory.py` leads back.
"""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from math import prod

from asc.caching import cached_property
from asc.errors import TableError, setting, suggestion
from asc.files import clean
from asc.rules.names import ud_features

VERB = "V"
SUBJECTS = ("nsubj", "csubj")
OF_NOUNS = ("nmod", "acl")
OBLIQUES = ("obl", "nmod")
CLAUSAL = ("csubj", "ccomp", "xcomp", "advcl", "acl")
POOLS = ("goal", "source", "place")
MAX_VARIANTS = 1000
WELL_FORMED = re.compile(r"[a-z]+(\+[^+/,()]+)*")


def _is_value(part: str, feature: str) -> bool:
    return part.capitalize() in ud_features()[feature]


@lru_cache(maxsize=50_000)
def _number(*slots: tuple[str, ...]) -> int:
    """Return 64 bits that depend on the slots' parts alone, and so are the same in every shard and on every machine."""
    return int.from_bytes(hashlib.blake2b(repr(slots).encode(), digest_size=8).digest())


@dataclass(frozen=True, eq=False)
class Slot:
    """A kind of dependent. The "to school" of "She went to school" fills `Slot("obl", adposition="to")`.

    A typed `obl+par` may be the Estonian partitive or the French preposition. So slots are equal if they have the same
    parts in the same order, whichever fields these are in.
    """

    relation: str
    case: str = ""
    adposition: str = ""
    verb_form: str = ""

    @classmethod
    def parse(cls, text: str) -> "Slot":
        """Read `obl+gen+üle`. A part that UD lists as a case or a verb form is taken for one."""
        relation, *parts = text.split("+")
        has_form = relation in CLAUSAL and parts and _is_value(parts[-1], "VerbForm")
        verb_form = parts.pop() if has_form else ""
        case = parts.pop(0) if parts and _is_value(parts[0], "Case") else ""
        return cls(relation, case, "+".join(parts), verb_form)

    @cached_property
    def parts(self) -> tuple[str, ...]:
        fields = (self.relation, self.case, *self.adposition.split("+"), self.verb_form)
        return tuple(field for field in fields if field)

    @cached_property
    def number(self) -> int:
        return _number(self.parts)

    @property
    def is_subject(self) -> bool:
        """The "it" of "it seems that" stands where a subject does, and that of "make it clear that" does not."""
        return self.relation in SUBJECTS or (self.relation == "expl" and self.adposition != "obj")

    def __str__(self) -> str:
        return "+".join(self.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Slot) and self.parts == other.parts

    def __hash__(self) -> int:
        return self.number


@dataclass(frozen=True, eq=False)
class Choice:
    """One place in a construction, and the slots that can take it. Most have one slot, and share its number."""

    variants: tuple[Slot, ...]
    name: str = ""
    optional: bool = False
    # In a frame that has a slot twice, the second is a member of its own.
    again: bool = False

    @classmethod
    def of(cls, *variants: Slot) -> "Choice":
        return cls(tuple(dict.fromkeys(variants)))

    @classmethod
    def parse(cls, text: str) -> "Choice":
        if text.startswith("(") and text.endswith(")"):
            return replace(cls.parse(text[1:-1]), optional=True)
        if text in POOLS:
            return cls((), text)
        return cls.of(*map(Slot.parse, text.split("/")))

    @cached_property
    def number(self) -> int:
        slots = sorted(slot.parts for slot in self.variants)
        slots = slots or [("", self.name)]
        return _number(*slots, ("again",)) if self.again else _number(*slots)

    @cached_property
    def general(self) -> "Choice":
        """The choice as it is for any verb: a pool goes by its name alone."""
        return Choice((), self.name, self.optional) if self.name else self

    @property
    def required(self) -> "Choice":
        return replace(self, optional=False) if self.optional else self

    @cached_property
    def is_subject(self) -> bool:
        return not self.name and all(slot.is_subject for slot in self.variants)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        text = "/".join(map(str, self.variants)) or self.name
        return f"({text})" if self.optional else text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choice) and self.number == other.number

    def __hash__(self) -> int:
        return self.number


SUBJECT = Choice.of(Slot("nsubj"))
OBJECT = Choice.of(Slot("obj"))
COMPLEMENT_CLAUSE = Choice.of(Slot("ccomp"))
# In a frame, the lack of a subject is a member too, so that "V obj" is no part of "nsubj V obj". It is not written.
NO_SUBJECT = Choice(())


@dataclass(frozen=True, eq=False)
class Construction:
    """The choices of a construction, in the order in which they are shown."""

    choices: tuple[Choice, ...]

    @classmethod
    def of(cls, choices: Iterable[Choice]) -> "Construction":
        written = [choice for choice in choices if choice.number != NO_SUBJECT.number]
        return cls(tuple(replace(choice, again=False) if choice.again else choice for choice in written))

    @classmethod
    def parse(cls, text: str, where: str = "") -> "Construction":
        """Read a construction as users type it, in any letter case. `where` begins any error message."""
        tight = re.sub(r" ?([+/]) ?", r"\1", clean(text).lower())
        tight = tight.replace("( ", "(").replace(" )", ")")
        items = [item for item in tight.split() if item != VERB.lower()]
        for item in items:
            is_bracketed = item.startswith("(") and item.endswith(")")
            for slot in (item[1:-1] if is_bracketed else item).split("/"):
                if not WELL_FORMED.fullmatch(slot):
                    raise TableError(
                        f"{where}'{slot}' in '{text}' is no slot. Write a construction as: nsubj V obj obl+to"
                    )
        choices = tuple(map(Choice.parse, items))
        if prod(max(len(choice.variants), 1) + choice.optional for choice in choices) > MAX_VARIANTS:
            raise TableError(
                f"{where}the alternatives in '{text[:80]}' allow over {MAX_VARIANTS:,} variants. Split the row."
            )
        return cls(choices)

    @cached_property
    def subjects(self) -> tuple[Choice, ...]:
        return tuple(choice for choice in self.choices if choice.is_subject)

    @cached_property
    def complements(self) -> tuple[Choice, ...]:
        return tuple(choice for choice in self.choices if not choice.is_subject)

    @property
    def slots(self) -> list[Slot]:
        """Every variant of every choice."""
        return [slot for choice in self.choices for slot in choice.variants]

    @cached_property
    def general(self) -> "Construction":
        return Construction.of(choice.general for choice in self.choices)

    def expansions(self) -> list["Construction"]:
        """Return the construction with and without each optional choice, the longest first."""
        ways = ([choice.required, NO_SUBJECT] if choice.optional else [choice] for choice in self.choices)
        return list(dict.fromkeys(map(Construction.of, product(*ways))))

    def variants(self) -> list["Construction"]:
        """Return each way to pick one slot of each choice: `V obj/ccomp` is `V obj` or `V ccomp`."""
        found: list[Construction] = []
        for expansion in self.expansions():
            ways = ([*map(Choice.of, choice.variants)] or [choice] for choice in expansion.choices)
            found += map(Construction.of, product(*ways))
        return list(dict.fromkeys(found))

    def without(self, unwanted: Choice) -> "Construction":
        return Construction.of(choice for choice in self.choices if choice != unwanted)

    def check_relations(self, known: Collection[str], where: str = "") -> None:
        """Refuse a typed construction with a slot that cannot occur."""
        for relation in sorted({slot.relation for slot in self.slots} - set(known)):
            hint = suggestion(relation, known) or " Write slots, as in nsubj V obj obl+to."
            if (relation in OF_NOUNS) != ("nsubj" not in known):
                hint += f" Nouns, and only they, have {' and '.join(OF_NOUNS)}: see {setting('pos')}."
            raise TableError(f"{where}'{relation}' is no relation that can be a slot.{hint}")

    @cached_property
    def number(self) -> int:
        """The sum of the choices' numbers, so that their order makes no difference."""
        return sum(choice.number for choice in self.choices) % 2**64

    def __str__(self) -> str:
        return " ".join(map(str, [*self.subjects, VERB, *self.complements]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Construction) and self.number == other.number

    def __hash__(self) -> int:
        return self.number
