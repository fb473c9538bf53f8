"""Judging a shard's clauses once the model is built: their arguments, their fixed words, and what they leave unsaid.

"They took part in it on Monday" has the fixed word "part" and the argument `obl+in`. `shapes.py` counts the result.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from asc.constructions.arguments.cues import class_numbers
from asc.constructions.arguments.model import Model, dependent_scores
from asc.constructions.arguments.statistics import Numbers
from asc.constructions.refined.ellipsis import Subject
from asc.constructions.table.reading import COMMON, Grounds, Reading
from asc.constructions.typology.same_slots import same_slot
from asc.corpus.column import VALUE, Column, Hashes, Mask, Rows, mixed
from asc.rules import Rules

SUBJECT, OBJECT, INDIRECT_OBJECT = range(len(COMMON))
NONE = -1


class Verdicts(NamedTuple):
    """The second half of a shard's part of the clause table. A `member` is a row of its `Reading`'s members.

    of_clauses     `shape` (one number for its predicate, expression, frame and subject), clear and firm
    of_dependents  score, member, and whether it is an `argument` or the `fixed` word
    supplied       clause and member for each argument, other than a subject, that has no word of its own
    """

    of_clauses: pl.DataFrame
    of_dependents: pl.DataFrame
    supplied: pl.DataFrame


class Judge:
    """Judges one shard. `score`, `fixed`, `member` and `argument` have an item for each of its dependents.

    `supplied` is as in `Verdicts`.
    """

    def __init__(self, reading: Reading, grounds: Grounds, model: Model, rules: Rules) -> None:
        self.reading = reading
        self.grounds = grounds
        self.model = model
        self.rules = rules
        self.clause: Rows = reading.dependents["clause"].to_numpy().astype(np.intp)
        self.recast: Mask = reading.clauses["recast"].to_numpy()
        self.predicate = Column(reading.clauses["predicate"].to_numpy(), reading.texts["text"]).compact()
        self.slot: Hashes = same_slot(reading.slots, model.same).to_numpy()[reading.dependents["slot"].to_numpy()]
        agents = self._agents()
        self.fixed = self._fixed_words() & ~agents
        self.member: Rows = reading.dependents["member"].to_numpy().copy()
        self.score = self._once_if_doubled(dependent_scores(reading, self._grounds_without_fixed_words(), model, rules))
        self.member[agents] = SUBJECT
        self.member[self._promoted_addressees()] = INDIRECT_OBJECT
        is_sure = (self.score > rules.judging.sure) | agents
        self.argument: Mask = is_sure & ~self.fixed & ~self._lost_in_active()
        self.supplied = self._supplied()

    def having(self, *relations: str) -> Mask:
        return Column(self.member, self.reading.members["relation"]).tagged(*relations)

    def clauses_with(self, dependents: Mask) -> Mask:
        found = np.zeros(len(self.reading.clauses), bool)
        found[self.clause.compress(dependents)] = True
        return found

    def _verb_is_in(self, verbs: pl.Series) -> Mask:
        return self.predicate.test(VALUE.hash().is_in(verbs.implode()))

    def _fixed_words(self) -> Mask:
        """A clause has at most one fixed word: that of the commoner expression, as in "cast a glance over the room"."""
        dependents = self.reading.dependents
        ranks = self.grounds.uses["key"].replace_strict(self.model.fixed, np.arange(len(self.model.fixed)), default=-1)
        fixable = np.flatnonzero(dependents["form"].is_not_null().to_numpy())
        rank = ranks.to_numpy()[dependents["use"].to_numpy()[fixable]]
        candidates = fixable[rank >= 0][np.argsort(rank[rank >= 0], kind="stable")]
        _, first = np.unique(self.clause[candidates], return_index=True)
        fixed = np.zeros(len(dependents), bool)
        fixed[candidates[first]] = True
        return fixed

    def _grounds_without_fixed_words(self) -> Grounds:
        """The "care" of "take care of it" is no object, and so says nothing against "of it" as an argument."""
        clause = self.clause.compress(self.reading.dependents["given"].is_finite().to_numpy())
        cues = self.grounds.cues
        for cue, relation in (("has_object", "obj"), ("has_complement", "xcomp")):
            is_fixed = self.clauses_with(self.fixed & self.having(relation))
            cues = cues.with_columns(pl.col(cue) & ~pl.Series(is_fixed[clause]))
        return self.grounds._replace(cues=cues)

    def _once_if_doubled(self, score: Numbers) -> Numbers:
        """In "le dio el libro a Juan", "le" and "a Juan" are one argument. The phrase gets the better score."""
        has_clitic = self.reading.dependents["clitic"].to_numpy()
        at = np.flatnonzero(self.clauses_with(has_clitic)[self.clause])
        is_clitic = has_clitic[at]
        # An indirect object's case may be tagged in one way on the clitic, and in another on the noun.
        slot = np.where(self.having("iobj")[at], 0, self.slot[at])
        function = mixed(self.clause[at], slot)
        is_pair = np.isin(function, function[is_clitic]) & np.isin(function, function[~is_clitic])
        pairs = pl.DataFrame({"function": function[is_pair], "score": score[at[is_pair]]})
        best = pairs.select(pl.col("score").max().over("function")).to_series().to_numpy()
        score[at[is_pair]] = np.where(is_clitic[is_pair], -np.inf, best)
        return score

    def _agents(self) -> Mask:
        """The "by her" of "it was sold by her" is the active clause's subject, whatever its score."""
        dependents = self.reading.dependents
        unmarked = np.isin(self.slot, self.model.agent_slots) & self.recast[self.clause]
        return dependents["agent"].to_numpy() | unmarked

    def _promotes_addressee(self) -> Mask:
        """Return the passives whose subject is the indirect object: "she was told to go", "she was given it"."""
        beside_clause = self.clauses_with(self.having("ccomp", "xcomp")) & self._verb_is_in(self.model.with_addressee)
        beside_object = self.clauses_with(self._written_as("obj")) & self._verb_is_in(self.model.ditransitive)
        return self.recast & (beside_clause | beside_object) & ("iobj" in self.rules.slots)

    def _promoted_addressees(self) -> Mask:
        return self._written_as("nsubj") & self._promotes_addressee()[self.clause]

    def _written_as(self, relation: str) -> Mask:
        return Column(self.reading.dependents["slot"].to_numpy(), self.reading.slots["relation"]).tagged(relation)

    def _strands(self) -> Mask:
        return self.clauses_with(self.reading.dependents["stranded"].to_numpy())

    def _lost_in_active(self) -> Mask:
        """The "it" of "it is said that" has no place in the active, and that of "it was looked at" is no object.

        Nor has a subject whose active relation is no slot under the rules.
        """
        is_dummy = self._written_as("expl")
        fills_oblique = self._written_as("nsubj") & self._strands()[self.clause]
        has_no_slot = ~self.having(*self.rules.slots)
        return (is_dummy | fills_oblique | has_no_slot) & self.recast[self.clause]

    def has_near_miss(self) -> Mask:
        """In "she sent it to London", a "to London" that just failed leaves it open which construction this is."""
        judging = self.rules.judging
        kind = self.reading.dependents["kind"].to_numpy()
        is_direction = np.isin(kind, class_numbers(self.rules, *judging.directions))
        failed = ~self.argument & ~self.fixed & np.isfinite(self.score)
        return self.clauses_with(failed & ((self.score > judging.near_miss) | is_direction))

    def _supplied(self) -> pl.DataFrame:
        member = np.full(len(self.reading.clauses), NONE, np.int32)
        if "obj" in self.rules.slots:
            member[self._lacks_object()] = OBJECT
            lacking = self._lacks_promoted_subject()
            member[lacking] = OBJECT
            member[lacking & self._promotes_addressee()] = INDIRECT_OBJECT
        objects = pl.DataFrame({"member": member}).with_row_index("clause").remove(member=NONE)
        # In "make sure that it works", the fixed word's clause is the expression's.
        inherited = self.reading.dependents.filter(self.fixed).select("clause", member="complement").drop_nulls()
        return pl.concat([objects, inherited.cast(objects.schema)])

    def _lacks_object(self) -> Mask:
        """The gap of "the book I read" is an object, since "read" usually has one and here has no complement."""
        gap = self.reading.clauses["gap"].to_numpy() & ~self.recast
        has_complement = self.clauses_with(self.having("obj", "ccomp", "xcomp"))
        return gap & ~has_complement & self._verb_is_in(self.model.transitive)

    def _lacks_promoted_subject(self) -> Mask:
        """In "a film based on it", the subject that would be the object is understood."""
        understood = np.isin(self.reading.clauses["subject"].to_numpy(), [Subject.UNDERSTOOD, Subject.PERSONAL])
        if "iobj" not in self.rules.slots:
            understood &= ~self.clauses_with(self.having("obj"))
        return self.recast & understood & ~self._strands() & self._verb_is_in(self.model.with_object)
