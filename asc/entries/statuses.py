"""What the clauses that show a dictionary's pattern say of it: that it is `attested`, or why it is not.

A corpus has almost any pattern once, by a writer's or a parser's slip. So a pattern is attested only by as many clauses
as `asc extract` asks of a rare construction.
"""

from collections import Counter
from dataclasses import dataclass

import polars as pl

from asc.constructions.notation import SUBJECT
from asc.constructions.refined.choosing import is_attested
from asc.entries.attesting import Shown
from asc.entries.patterns import Reading
from asc.rules.method import Choosing

ATTESTED = "attested"
NOT_FOUND = "not found"
UNCHECKED = "not checked"
UNREADABLE = "not understood"


@dataclass(frozen=True)
class Statuses:
    """`clauses` has the number of each verb's."""

    limits: Choosing
    threshold: float
    clauses: dict[str, int]

    def of(self, reading: Reading, shown: Counter[int]) -> str:
        as_arguments = shown.total() - shown[Shown.ADJUNCT]
        if not as_arguments:
            return "only as an adjunct" if shown else NOT_FOUND
        # "Arrived Monday" is no "arrive sth", though it passes for an argument now and then.
        if reading.has_measure and as_arguments < shown[Shown.ADJUNCT]:
            return "only as an adjunct"
        if is_bare_expression(reading):
            return ATTESTED
        has_slots = reading.construction.without(SUBJECT).choices or reading.fixed
        active = shown[Shown.EXACT] + (shown[Shown.WITH_OBLIQUE] if has_slots else 0)
        own = active + shown[Shown.PASSIVE]
        if not self._is_fair_part(own, as_arguments):
            return "only in longer patterns"
        if not reading.passive and not self._is_fair_part(active, own):
            return "only in the passive"
        # No slip makes the very words of "take sth into account".
        clauses = self.clauses[reading.verb]
        if reading.fixed or self._is_enough(own, clauses):
            return ATTESTED
        return "only in longer patterns" if self._is_enough(as_arguments, clauses) else "too rare to tell"

    def _is_fair_part(self, part: int, whole: int) -> bool:
        """Even "put" is seen alone now and then, by ellipsis or a parser's slip. That attests nothing."""
        recurs = part >= max(self.limits.lesser_at_least, self.limits.lesser_share * whole)
        return recurs or 2 * part >= whole

    def _is_enough(self, count: int, clauses: int) -> bool:
        """One "depends of" in 15 clauses is not enough. One clause of a verb that has three is."""
        is_enough = is_attested(pl.lit(count), pl.lit(clauses), self.limits, self.threshold)
        return clauses <= self.limits.few_clauses or bool(pl.select(is_enough).item())


def is_bare_expression(reading: Reading) -> bool:
    return not reading.construction.choices and (" " in reading.verb or bool(reading.fixed))
