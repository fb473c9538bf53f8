"""Putting conditions in the place of their names.

    [conditions]
    imperative = { Mood = "Imp" }

    [verbs]
    skip = ["imperative", { child = "imperative" }]

Names are spelt out after the files have been merged. So a language that changes a named condition changes it in every
rule that uses it, inherited ones too, and the code that applies rules never meets a name.
"""

from collections.abc import Sequence
from typing import Any

from asc.errors import RulesError
from asc.rules.findings import Finding, Findings, did_you_mean
from asc.rules.reading import MAX_DEPTH, is_bundled
from asc.rules.schema import Rules
from asc.rules.sections import Condition
from asc.rules.shapes import is_list, member_shape, shape_under
from asc.rules.written import Written

# Names that each use the next one twice would otherwise fill the memory.
MAX_USES = 10_000


class NamedConditions:
    """The names that some merged rules define. `spelt_out` is those rules with no name left in a list."""

    def __init__(self, rules: Written) -> None:
        self._definitions = rules.table_at(("conditions",))
        self._uses: list[str] = []
        # The names that are being spelt out, from the outermost in.
        self._trail: list[str] = []
        self.spelt_out = self._part(rules, Rules, depth=0)

    def unused(self, others: Sequence["NamedConditions"] = ()) -> Findings:
        """Yield each name that nothing uses: `pasive = ...` leaves the inherited `passive` as it was.

        The `others` are those of the other parts of speech, whose uses count too.
        """
        used = {name for names in (self, *others) for name in names._uses}
        for name in self._definitions:
            if name not in used:
                hint = did_you_mean(name, set(self._uses))
                yield Finding(("conditions", name), f"no rule uses '{name}', so it has no effect.{hint}")

    def _part(self, part: Written, shape: Any, depth: int) -> Written:
        """Return any part of the rules with its names spelt out. What does not fit its shape is left for the schema."""
        if shape is None or not isinstance(part.value, str | list | dict):
            return part
        if is_list(shape) and member_shape(shape) is Condition:
            return part.holding(self._conditions(part, depth))
        if is_list(shape) and isinstance(part.value, list):
            return part.holding([self._part(one, member_shape(shape), depth + 1) for one in part.value])
        if not isinstance(part.value, dict):
            return part
        entries = {}
        for key, entry in part.value.items():
            entries[key] = self._part(entry, shape_under(shape, key), depth + 1)
        return part.holding(entries)

    def _conditions(self, listed: Written, depth: int) -> list[Written]:
        conditions = []
        for member in listed.members():
            if isinstance(member.value, str):
                conditions += self._named(member, depth)
            else:
                conditions.append(self._part(member, Condition, depth))
        return conditions

    def _named(self, use: Written, depth: int) -> list[Written]:
        """Return the conditions that one use of a name stands for."""
        name = use.value
        if name not in self._definitions:
            hint = did_you_mean(name, self._definitions) or " Define it in [conditions], or write { key = value }."
            raise use.mistake(f"no condition is named '{name}'.{hint}")
        if name in self._trail:
            raise self._circle(name)
        if depth > MAX_DEPTH or len(self._uses) >= MAX_USES:
            raise use.mistake(f"names are nested over {MAX_DEPTH} deep or used over {MAX_USES:,} times. Use fewer.")
        self._uses.append(name)
        self._trail.append(name)
        conditions = self._conditions(self._definitions[name], depth + 1)
        self._trail.pop()
        return conditions

    def _circle(self, name: str) -> RulesError:
        circle = self._trail[self._trail.index(name) :]
        definitions = [self._definitions[one] for one in circle]
        # The bundled rules have no circle, so it is closed in a file of the user's.
        blamed = min(definitions, key=lambda definition: is_bundled(definition.path))
        steps = " > ".join([*circle, name])
        advice = f"To extend an inherited condition, write {blamed.key[-1]}.add = [...]."
        return blamed.mistake(f"these conditions name each other in a circle: {steps}. {advice}")
