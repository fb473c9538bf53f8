"""An entry as editors and exporters see it, with both layers of the lexicon put together.

An entry has senses, a sense has patterns, and a pattern has slots and examples. Each of these *items* has an `id` that
never changes, and the `revision` of the lexicon at which it was read. A change to it names that revision, and is
refused if it would overwrite what someone has done since.
"""

from dataclasses import dataclass
from textwrap import shorten
from typing import Any, NamedTuple

ACCEPT = "accept"
REJECT = "reject"
# The part of speech of an entry that a search query finds.
NAMED = "construction"
PROPOSED_EXAMPLES = 3

# A stretch of a text: its `role` (V or a slot), `start` and `end`.
Span = dict[str, Any]


@dataclass(frozen=True)
class Item:
    id: str
    revision: int


class Filler(NamedTuple):
    lemma: str
    count: int  # type: ignore[assignment]
    log_dice: float | None


class FillerType(NamedTuple):
    """A semantic type of a slot's fillers, with its `share` and its typical `words`."""

    type: str
    count: int  # type: ignore[assignment]
    share: float
    words: list[str]


@dataclass(frozen=True)
class PatternSlot(Item):
    """`slot` is its notation, and `variants` counts the forms of one that has several: "in 45, on 24".

    `type` is the editor's text, or one that asc proposes from the `types` that the corpus has: "person, group".
    In a pattern that is shown as a passive, `in_passive` is "subject" for the object and "agent" for the subject.
    """

    slot: str
    optional: bool
    is_subject: bool
    in_passive: str
    label: str
    type: str
    type_is_proposed: bool
    role: str
    role_is_proposed: bool
    variants: str
    fillers: list[Filler]
    types: list[FillerType]

    def __str__(self) -> str:
        return f"the slot “{self.label}”"


@dataclass(frozen=True)
class Example(Item):
    """`original` is the corpus's sentence `sent_id`, and is empty for an example that an editor wrote."""

    text: str
    spans: list[Span]
    source: str
    original: str
    sent_id: str | None
    decision: str
    note: str

    def __str__(self) -> str:
        return f"the example “{_short(self.text)}”"


@dataclass(frozen=True)
class Pattern(Item):
    """A construction of a verb, or the `query` of a named one.

    fixed         words that it must have, as in "[into account]"
    printed_construction   its construction, less any optional slot that only its copies in other senses fill. The
                  `slots` and the `label` go by this
    written       whether an editor has added or corrected it
    count         its clauses, or None if it has not been counted. `share`, `low` and `high` are of the entry's
    shared        how many of those clauses another pattern has too, such as its copy in another sense
    is_emptied    whether it has no clause because other copies of it have them all
    may_be        the ids of editors' patterns that this proposal may be another notation of
    """

    entry: str
    sense: str | None
    construction: str
    printed_construction: str
    fixed: str
    query: str | None
    label: str
    decision: str
    note: str
    written: bool
    tier: str | None
    count: int | None
    share: float | None
    low: float | None
    high: float | None
    passive: int | None
    shared: int
    is_emptied: bool
    may_be: list[str]
    slots: list[PatternSlot]
    examples: list[Example]

    @property
    def printed_examples(self) -> list[Example]:
        """The picked examples, or if there are none the best that were not ruled out."""
        picked = [example for example in self.examples if example.decision == ACCEPT]
        proposed = [example for example in self.examples if not example.decision]
        return picked or proposed[:PROPOSED_EXAMPLES]

    def is_like(self, other: "Pattern") -> bool:
        """Return whether two patterns have the same slots, as a copy has."""
        return not self.query and (self.construction, self.fixed) == (other.construction, other.fixed)

    def __str__(self) -> str:
        return f"“{_short(self.label)}”"


@dataclass(frozen=True)
class Sense(Item):
    entry: str
    number: int
    definition: str
    note: str
    patterns: list[Pattern]

    @property
    def count(self) -> int | None:
        """The clauses of its patterns, unless one of them is not counted or shares clauses with another."""
        kept = [pattern for pattern in self.patterns if pattern.decision != REJECT]
        if not kept or any(pattern.count is None or pattern.shared for pattern in kept):
            return None
        return sum(pattern.count or 0 for pattern in kept)

    def __str__(self) -> str:
        return f"sense {self.number}"


@dataclass(frozen=True)
class Entry(Item):
    """`headword` is what a dictionary prints, and `verb` what the corpus has. `unsorted` patterns are in no sense.

    `pos` is verb, adj or noun, or NAMED for a saved search.
    `unexplained` counts the `clauses` that no pattern has. Both are None until they have been counted.
    """

    headword: str
    verb: str
    pos: str
    expression_of: str | None
    note: str
    clauses: int | None
    unexplained: int | None
    senses: list[Sense]
    unsorted: list[Pattern]

    @property
    def patterns(self) -> list[Pattern]:
        """All its patterns, sense by sense."""
        in_senses = [pattern for sense in self.senses for pattern in sense.patterns]
        return [*in_senses, *self.unsorted]

    @property
    def empty_senses(self) -> list[Sense]:
        """The senses that no clause counts for, in an entry whose other senses have some."""
        empty = [sense for sense in self.senses if all(pattern.count == 0 for pattern in sense.patterns)]
        return empty if len(empty) < len(self.senses) else []

    @property
    def items(self) -> list[Item]:
        """The entry and all its parts."""
        parts = [part for pattern in self.patterns for part in (pattern, *pattern.slots, *pattern.examples)]
        return [self, *self.senses, *parts]

    def __str__(self) -> str:
        return f"the entry “{_short(self.headword)}”"


class Line(NamedTuple):
    """A corpus sentence with one use of a verb marked."""

    text: str
    spans: list[Span]
    sent_id: str


class Seed(NamedTuple):
    """A use that an editor has put into a `sense`: word `id` of a `sentence`, which has brackets around that word."""

    sense: str
    sent_id: str
    id: int
    sentence: str


def _short(text: str) -> str:
    return shorten(text, 60, placeholder="…") if " " in text[:55] else text[:60]
