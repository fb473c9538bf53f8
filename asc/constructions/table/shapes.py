"""Counting a shard's judged clauses by their shapes.

A *shape* is a predicate with its fixed word, its frame and its kind of subject. "They took part in it" has that of
"take", "part" and `obl+in`. The frame lacks the subject as yet, since whether a verb takes one is known only when all
frames have been counted.
"""

from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.frames import frame_members, frame_numbers
from asc.constructions.inventory import FIELDS
from asc.constructions.refined.ellipsis import Subject
from asc.constructions.refined.expressions import DUMMIES
from asc.constructions.table.judging import Judge, Verdicts
from asc.corpus.column import Column, Hashes, Mask, mixed
from asc.corpus.engine.merging import Sums

COUNT = pl.len().cast(pl.Int64)
FLAGS = ("clear", "firm", "passive")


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

    shapes: Annotated[pl.DataFrame, Sums("clauses", *FLAGS)]
    members: Annotated[pl.DataFrame, Sums()]
    fields: Annotated[pl.DataFrame, Sums()]
    kinds: Annotated[pl.DataFrame, Sums("count")]
    markings: Annotated[pl.DataFrame, Sums("count")]
    persons: Annotated[pl.DataFrame, Sums("count")]
    forms: Annotated[pl.DataFrame, Sums("count")]
    participles: Annotated[pl.DataFrame, Sums("count")]


class Shapes:
    """`members` has clause and slot for each argument but nsubj, and `clauses` a row for each clause with its shape."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.reading = judge.reading
        self.numbers: Hashes = judge.reading.members["member"].to_numpy()
        self.members = self._members()
        self.clauses = self._clauses()

    def verdicts(self) -> Verdicts:
        judge = self.judge
        columns = {"score": judge.score, "member": judge.member, "argument": judge.argument, "fixed": judge.fixed}
        return Verdicts(self.clauses.select("shape", "clear", "firm"), pl.DataFrame(columns), judge.supplied)

    def counts(self) -> ShapeCounts:
        by_shape = self.clauses.filter(self.reading.clauses["counted"]).group_by("shape")
        sums = pl.col(FLAGS).sum().cast(pl.Int64)
        in_frames = frame_members(self.clauses["frame"].to_numpy(), self.members)
        return ShapeCounts(
            shapes=by_shape.agg(pl.exclude(FLAGS).first(), sums, clauses=COUNT),
            members=in_frames.group_by("frame", member="slot").agg(times=COUNT),
            fields=self.reading.members.select(FIELDS),
            kinds=self._kinds(),
            markings=self._markings(),
            persons=self._persons(),
            forms=self._forms(),
            participles=self._participles(),
        )

    def _members(self) -> pl.DataFrame:
        judge = self.judge
        shown = judge.argument & ~judge.having("nsubj")
        clause = np.concatenate([judge.clause.compress(shown), judge.supplied["clause"].to_numpy()])
        member = np.concatenate([judge.member.compress(shown), judge.supplied["member"].to_numpy()])
        return pl.DataFrame({"clause": clause, "slot": self.numbers[member]})

    def _clauses(self) -> pl.DataFrame:
        judge = self.judge
        clauses = self.reading.clauses
        lemmas = Column(clauses["lemma"].to_numpy(), self.reading.texts["text"]).compact()
        parts: dict[str, NDArray[np.integer]] = {
            "expression": self._expressions(),
            "frame": frame_numbers(len(clauses), self.members),
            "subject": self._subjects(),
            "subject_member": self._subject_members(),
        }
        is_doubtful = judge.argument & (judge.score < judge.rules.judging.firm)
        return clauses.select("passive").with_columns(
            **parts,
            predicate=judge.predicate.categories(),
            lemma=lemmas.categories(),
            shape=mixed(judge.predicate.hashes(), *parts.values()),
            clear=~judge.has_near_miss(),
            firm=~judge.clauses_with(is_doubtful),
        )

    def _expressions(self) -> Hashes:
        judge = self.judge
        expressions = np.zeros(len(self.reading.clauses), np.uint64)
        uses = self.reading.dependents["use"].filter(judge.fixed)
        expressions[judge.clause.compress(judge.fixed)] = judge.grounds.uses["key"].gather(uses)
        return expressions

    def _subjects(self) -> NDArray[np.int8]:
        """The "es" of "es gibt" is part of the expression, which so has no subject."""
        judge = self.judge
        subjects = np.where(judge.recast, Subject.DEMOTED.value, self.reading.clauses["subject"].to_numpy())
        subjects[judge.clauses_with(judge.fixed & judge.having(*DUMMIES))] = Subject.DUMMY.value
        return subjects.astype(np.int8)

    def _subject_members(self) -> Hashes:
        judge = self.judge
        subjects = np.flatnonzero(judge.having("nsubj") & ~judge.fixed)[::-1]
        members = np.zeros(len(self.reading.clauses), np.uint64)
        members[judge.clause[subjects]] = self.numbers[judge.member[subjects]]
        return members

    def _kinds(self) -> pl.DataFrame:
        kinds = {"member": self.numbers[self.judge.member], "kind": self.reading.dependents["kind"]}
        return _tally(pl.DataFrame(kinds).filter(np.isfinite(self.judge.score)))

    def _markings(self) -> pl.DataFrame:
        has_marking = self.reading.dependents["marking"].is_not_null().to_numpy()
        marked = self.reading.dependents.select("clause", "marking").filter(self.judge.argument & has_marking)
        markings = {
            "shape": self.clauses["shape"].gather(marked["clause"]),
            "member": self.reading.members["member"].gather(marked["marking"]),
            "negated": self.reading.clauses["negated"].gather(marked["clause"]),
        }
        return _tally(pl.DataFrame(markings))

    def _persons(self) -> pl.DataFrame:
        judge = self.judge
        is_person: Mask = judge.argument & np.isfinite(judge.score) & self.reading.dependents["person"].to_numpy()
        persons = {
            "shape": self.clauses["shape"].gather(judge.clause[is_person]),
            "member": self.numbers[judge.member[is_person]],
        }
        return _tally(pl.DataFrame(persons))

    def _forms(self) -> pl.DataFrame:
        judge = self.judge
        fixed = self.reading.dependents.filter(judge.fixed)
        owners = self.clauses[fixed["clause"]]
        forms = fixed.select("reflexive").with_columns(
            expression=owners["expression"],
            verb=owners["predicate"].cast(pl.String),
            member=self.reading.members["member"].gather(fixed["member"]),
            dummy=judge.having(*DUMMIES).compress(judge.fixed),
            adposition=self._text(fixed["adposition"]),
            article=self._text(fixed["article"]),
            form=self._text(fixed["form"]),
        )
        return _tally(forms)

    def _participles(self) -> pl.DataFrame:
        forms = self._text(self.reading.clauses["participle"].filter(self.judge.recast))
        return _tally(self.clauses.filter(self.judge.recast).select("lemma", form=forms).drop_nulls())

    def _text(self, rows: pl.Series) -> pl.Series:
        return self.reading.texts["text"].gather(rows).str.normalize("NFC").str.to_lowercase()


def _tally(table: pl.DataFrame) -> pl.DataFrame:
    return table.group_by(pl.all()).agg(count=COUNT)
