"""Judging a shard's clauses once the model is built: their arguments, their fixed words, and so their frames.

"They took part in it on Monday" has the fixed word "part" and the argument `obl+in`. Its frame lacks the subject as
yet, since whether a verb takes one is known only when all frames have been counted.
"""

from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.arguments.cues import class_numbers
from asc.constructions.arguments.model import Model, dependent_scores
from asc.constructions.arguments.statistics import Numbers
from asc.constructions.frames import frame_members, frame_numbers
from asc.constructions.inventory import FIELDS
from asc.constructions.refined.ellipsis import Subject
from asc.constructions.refined.expressions import DUMMIES
from asc.constructions.table.reading import COMMON, Grounds, Reading
from asc.constructions.typology.same_slots import same_slot
from asc.corpus.column import VALUE, Column, Hashes, Mask, Rows, mixed
from asc.corpus.engine.merging import Sums
from asc.rules import Rules

SUBJECT, OBJECT, INDIRECT_OBJECT = range(len(COMMON))
NONE = -1
COUNT = pl.len().cast(pl.Int64)


class Verdicts(NamedTuple):
    """The second half of a shard's part of the clause table. A `member` is a row of its `Reading`'s members.

    of_clauses     `shape` (one number for its predicate, expression, frame and subject), and whether it is `clear`
    of_dependents  score, member, and whether it is an `argument` or the `fixed` word
    supplied       clause and member for each argument, other than a subject, that has no word of its own
    """

    of_clauses: pl.DataFrame
    of_dependents: pl.DataFrame
    supplied: pl.DataFrame


class ShapeCounts(NamedTuple):
    """What the counted clauses of a shard come to. A `member` is a slot's number.

    shapes       shape, predicate, lemma, expression (its use, or 0), frame, subject, subject_member (or 0);
                 its `clauses`, and those that are `clear`, `firm` or `passive`
    members      frame, member, and the `times` that the frame has it
    fields       the fields of each member
    kinds        member, kind (a semantic class), count
    markings     shape, the `member` that is a subject or an object with its case, whether it is `negated`, count
    persons      shape, member, count: the obliques that are personal pronouns
    forms        expression, verb, member, adposition, reflexive, dummy, article, form, count: fixed words as written
    participles  lemma, form, count: how passives are written
    """

    shapes: Annotated[pl.DataFrame, Sums("clauses", "clear", "firm", "passive")]
    members: Annotated[pl.DataFrame, Sums()]
    fields: Annotated[pl.DataFrame, Sums()]
    kinds: Annotated[pl.DataFrame, Sums("count")]
    markings: Annotated[pl.DataFrame, Sums("count")]
    persons: Annotated[pl.DataFrame, Sums("count")]
    forms: Annotated[pl.DataFrame, Sums("count")]
    participles: Annotated[pl.DataFrame, Sums("count")]


class Judge:
    """Judges one shard. `score`, `fixed`, `member` and `argument` have an item for each of its dependents."""

    def __init__(self, reading: Reading, grounds: Grounds, model: Model, rules: Rules) -> None:
        self.reading = reading
        self.grounds = grounds
        self.model = model
        self.rules = rules
        self.clause: Rows = reading.dependents["clause"].to_numpy().astype(np.intp)
        self.recast: Mask = reading.clauses["recast"].to_numpy()
        self.predicate = Column(reading.clauses["predicate"].to_numpy(), reading.texts["text"]).compact()
        self.numbers: Hashes = reading.members["member"].to_numpy()
        self.slot: Hashes = same_slot(reading.slots, model.same).to_numpy()[reading.dependents["slot"].to_numpy()]
        agents = self._agents()
        self.fixed = self._fixed_words() & ~agents
        self.member: Rows = reading.dependents["member"].to_numpy().copy()
        self.score: Numbers = dependent_scores(reading, self._grounds_without_fixed_words(), model, rules)
        self.member[agents] = SUBJECT
        self.member[self._promoted_addressees()] = INDIRECT_OBJECT
        is_sure = (self.score > rules.judging.sure) | agents
        self.argument: Mask = self._once_if_doubled(is_sure & ~self.fixed & ~self._lost_in_active())

    def verdicts(self) -> tuple[Verdicts, ShapeCounts]:
        clauses = self.reading.clauses
        supplied = self._supplied()
        members = self._members(supplied)
        frames = frame_numbers(len(clauses), members)
        described = clauses.select("passive").with_columns(
            predicate=self.predicate.categories(),
            lemma=Column(clauses["lemma"].to_numpy(), self.reading.texts["text"]).compact().categories(),
            expression=self._expressions(),
            frame=frames,
            subject=self._subjects(),
            subject_member=self._subject_members(),
            clear=~self._has_near_miss(),
            firm=~self._clauses_with(self.argument & (self.score < self.rules.judging.firm)),
        )
        parts = described.select("expression", "frame", "subject", "subject_member")
        described = described.with_columns(shape=mixed(self.predicate.hashes(), *(part.to_numpy() for part in parts)))
        sums = pl.col("clear", "firm", "passive").sum().cast(pl.Int64)
        by_shape = described.filter(clauses["counted"]).group_by("shape")
        in_frames = frame_members(frames, members).rename({"slot": "member"})
        counts = ShapeCounts(
            shapes=by_shape.agg(pl.exclude("clear", "firm", "passive").first(), sums, clauses=COUNT),
            members=in_frames.group_by("frame", "member").agg(times=COUNT),
            fields=self.reading.members.select(FIELDS),
            kinds=self._kinds(),
            markings=self._markings(described),
            persons=self._persons(described),
            forms=self._forms(described),
            participles=self._participles(described),
        )
        columns = {"score": self.score, "member": self.member, "argument": self.argument, "fixed": self.fixed}
        return Verdicts(described.select("shape", "clear"), pl.DataFrame(columns), supplied), counts

    def _having(self, *relations: str) -> Mask:
        return Column(self.member, self.reading.members["relation"]).tagged(*relations)

    def _clauses_with(self, dependents: Mask) -> Mask:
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
            is_fixed = self._clauses_with(self.fixed & self._having(relation))
            cues = cues.with_columns(pl.col(cue) & ~pl.Series(is_fixed[clause]))
        return self.grounds._replace(cues=cues)

    def _once_if_doubled(self, argument: Mask) -> Mask:
        """In "le dio el libro a Juan", "le" and "a Juan" are one argument. The phrase stands for it."""
        clitic = self.reading.dependents["clitic"].to_numpy()
        at = np.flatnonzero(self._clauses_with(clitic)[self.clause])
        # An indirect object's case may be tagged in one way on the clitic, and in another on the noun.
        slot = np.where(self._having("iobj")[at], 0, self.slot[at])
        function = mixed(self.clause[at], slot)
        is_doubled = clitic[at] & np.isin(function, function[~clitic[at]])
        is_double = ~clitic[at] & np.isin(function, function[is_doubled & argument[at]])
        argument[at] = (argument[at] & ~is_doubled) | (is_double & ~self.fixed[at])
        return argument

    def _subjects(self) -> NDArray[np.int8]:
        subjects = np.where(self.recast, Subject.DEMOTED.value, self.reading.clauses["subject"].to_numpy())
        subjects[self._clauses_with(self.fixed & self._having(*DUMMIES))] = Subject.DUMMY.value
        return subjects.astype(np.int8)

    def _expressions(self) -> Hashes:
        expressions = np.zeros(len(self.reading.clauses), np.uint64)
        uses = self.reading.dependents["use"].filter(self.fixed)
        expressions[self.clause.compress(self.fixed)] = self.grounds.uses["key"].gather(uses)
        return expressions

    def _agents(self) -> Mask:
        """The "by her" of "it was sold by her" is the active clause's subject, whatever its score."""
        dependents = self.reading.dependents
        unmarked = np.isin(self.slot, self.model.agent_slots) & self.recast[self.clause]
        return dependents["agent"].to_numpy() | unmarked

    def _promotes_addressee(self) -> Mask:
        """Return the passives whose subject is the indirect object: "she was told to go", "she was given it"."""
        beside_clause = self._clauses_with(self._having("ccomp", "xcomp")) & self._verb_is_in(self.model.with_addressee)
        beside_object = self._clauses_with(self._written_as("obj")) & self._verb_is_in(self.model.ditransitive)
        return self.recast & (beside_clause | beside_object) & ("iobj" in self.rules.slots)

    def _promoted_addressees(self) -> Mask:
        return self._written_as("nsubj") & self._promotes_addressee()[self.clause]

    def _written_as(self, relation: str) -> Mask:
        return Column(self.reading.dependents["slot"].to_numpy(), self.reading.slots["relation"]).tagged(relation)

    def _strands(self) -> Mask:
        return self._clauses_with(self.reading.dependents["stranded"].to_numpy())

    def _lost_in_active(self) -> Mask:
        """The "it" of "it is said that" has no place in the active, and that of "it was looked at" is no object.

        Nor has a subject whose active relation is no slot under the rules.
        """
        is_dummy = self._written_as("expl")
        fills_oblique = self._written_as("nsubj") & self._strands()[self.clause]
        has_no_slot = ~self._having(*self.rules.slots)
        return (is_dummy | fills_oblique | has_no_slot) & self.recast[self.clause]

    def _has_near_miss(self) -> Mask:
        """In "she sent it to London", a "to London" that just failed leaves it open which construction this is."""
        judging = self.rules.judging
        kind = self.reading.dependents["kind"].to_numpy()
        is_direction = np.isin(kind, class_numbers(self.rules, *judging.directions))
        failed = ~self.argument & ~self.fixed & np.isfinite(self.score)
        return self._clauses_with(failed & ((self.score > judging.near_miss) | is_direction))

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
        has_complement = self._clauses_with(self._having("obj", "ccomp", "xcomp"))
        return gap & ~has_complement & self._verb_is_in(self.model.transitive)

    def _lacks_promoted_subject(self) -> Mask:
        """In "a film based on it", the subject that would be the object is understood."""
        understood = np.isin(self.reading.clauses["subject"].to_numpy(), [Subject.UNDERSTOOD, Subject.PERSONAL])
        if "iobj" not in self.rules.slots:
            understood &= ~self._clauses_with(self._having("obj"))
        return self.recast & understood & ~self._strands() & self._verb_is_in(self.model.with_object)

    def _members(self, supplied: pl.DataFrame) -> pl.DataFrame:
        """Return clause and slot for each argument but nsubj, supplied ones included."""
        shown = self.argument & ~self._having("nsubj")
        clause = np.concatenate([self.clause.compress(shown), supplied["clause"].to_numpy()])
        member = np.concatenate([self.member.compress(shown), supplied["member"].to_numpy()])
        return pl.DataFrame({"clause": clause, "slot": self.numbers[member]})

    def _subject_members(self) -> Hashes:
        subjects = np.flatnonzero(self._having("nsubj") & ~self.fixed)[::-1]
        members = np.zeros(len(self.reading.clauses), np.uint64)
        members[self.clause[subjects]] = self.numbers[self.member[subjects]]
        return members

    def _kinds(self) -> pl.DataFrame:
        dependents = pl.DataFrame({"member": self.numbers[self.member], "kind": self.reading.dependents["kind"]})
        return dependents.filter(np.isfinite(self.score)).group_by("member", "kind").agg(count=COUNT)

    def _markings(self, clauses: pl.DataFrame) -> pl.DataFrame:
        marked = self.reading.dependents.select("clause", "marking").filter(self.argument).drop_nulls()
        columns = {
            "shape": clauses["shape"].gather(marked["clause"]),
            "member": self.reading.members["member"].gather(marked["marking"]),
            "negated": self.reading.clauses["negated"].gather(marked["clause"]),
        }
        return pl.DataFrame(columns).group_by(pl.all()).agg(count=COUNT)

    def _persons(self, clauses: pl.DataFrame) -> pl.DataFrame:
        is_person = self.argument & np.isfinite(self.score) & self.reading.dependents["person"].to_numpy()
        persons = {
            "shape": clauses["shape"].gather(self.clause[is_person]),
            "member": self.numbers[self.member[is_person]],
        }
        return pl.DataFrame(persons).group_by(pl.all()).agg(count=COUNT)

    def _text(self, rows: pl.Series) -> pl.Series:
        return self.reading.texts["text"].gather(rows).str.normalize("NFC").str.to_lowercase()

    def _forms(self, clauses: pl.DataFrame) -> pl.DataFrame:
        fixed = self.reading.dependents.filter(self.fixed)
        owners = clauses[fixed["clause"]]
        forms = fixed.select("reflexive").with_columns(
            expression=owners["expression"],
            verb=owners["predicate"].cast(pl.String),
            member=self.reading.members["member"].gather(fixed["member"]),
            dummy=self._having(*DUMMIES).compress(self.fixed),
            adposition=self._text(fixed["adposition"]),
            article=self._text(fixed["article"]),
            form=self._text(fixed["form"]),
        )
        return forms.group_by(pl.all()).agg(count=COUNT)

    def _participles(self, clauses: pl.DataFrame) -> pl.DataFrame:
        forms = self._text(self.reading.clauses["participle"].filter(self.recast))
        passives = clauses.filter(self.recast).select("lemma", form=forms)
        return passives.group_by(pl.all()).agg(count=COUNT)
