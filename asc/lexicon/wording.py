"""The labels, types and roles that a lexicon shows where its editors have written none."""

from collections.abc import Mapping, Sequence
from functools import cache

from asc.constructions.matching import covers_choice
from asc.constructions.notation import Choice, Construction
from asc.entries.labels import Labeller, WordOrder, pattern_label
from asc.entries.typed_labels import FixedWord
from asc.lexicon.model import FillerType
from asc.rules import Rules
from asc.semantics.classes.nouns import NAME


class Wording:
    """`stored` has the slots' labels as the last build gave them. The rules label any other slot."""

    def __init__(self, rules: Rules, stored: Mapping[str, str]) -> None:
        self.rules = rules
        self.stored = stored
        labeller = Labeller(rules)
        self.labeller = cache(labeller)
        self.narrowed = cache(labeller.narrowed)
        self.role = cache(self._role)

    def slot(self, choice: Choice, side: str | None = None) -> str:
        """Alternatives that have no label together have each their own: "sb/sth / about sb/sth".

        Where the corpus tells the fillers' `side`, that is "sb", "sth" or "some place".
        """
        notation = str(choice.required)
        label = self.stored.get(notation) or self.labeller(choice.required)
        if label == notation and len(choice.variants) > 1:
            return " / ".join(dict.fromkeys(self.slot(Choice.of(slot), side) for slot in choice.variants))
        return self.narrowed(label, side)

    def pattern(
        self,
        construction: Construction,
        headword: str,
        expression_of: str | None,
        labels: Mapping[Choice, str],
        fixed: Sequence[FixedWord],
        passive_verb: str,
    ) -> str:
        """Return "give sb money", given the editor's label "money" for the object."""

        def label(choice: Choice) -> str:
            return labels.get(choice) or self.slot(choice)

        words = " ".join(str(word).strip("[]") for word in fixed)
        order = WordOrder.of(self.rules)
        return pattern_label(construction, headword, expression_of, passive_verb, label, order, words)

    def type(self, types: Sequence[FillerType]) -> str:
        """Return "person, group" for a slot in which these two are common. Together they must be most of it."""
        limits = self.rules.types
        frequent = (one for one in types if one.count >= limits.proposed_at_least and one.type != NAME)
        common = [one for one in frequent if one.share >= limits.proposed_share]
        return ", ".join(one.type for one in common) if sum(one.share for one in common) > 0.5 else ""

    def _role(self, choice: Choice) -> str:
        """Return the role that a slot's class gives away, as "goal" for the slot of "put it somewhere"."""
        for slot, role in self.rules.roles.proposed.items():
            if covers_choice(Choice.parse(slot), choice, self.rules.matching):
                return role
        return ""
