"""One shard's part of the clause table, as every query over it sees it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from asc.caching import cached_property
from asc.constructions.refined.lexemes import Lexemes
from asc.constructions.table.judging import Verdicts
from asc.constructions.table.reading import Reading
from asc.constructions.typology.same_slots import same_slot
from asc.corpus.column import places_in

# A shard's own numbers for these are replaced with their texts.
DEPENDENT_TEXTS = ("lemma", "upos", "case")


@dataclass(frozen=True)
class ShardClauses:
    """The clauses of the shard with this `number`: all of them, or those that meet a condition: `only`.

    Slots are numbers, which the table's inventory knows.
    """

    number: int
    reading: Reading
    verdicts: Verdicts
    lexemes: Lexemes
    only: pl.Expr | None = None

    @cached_property
    def clauses(self) -> pl.DataFrame:
        """A row for each occurrence of a predicate, in corpus order.

        clause            its number in the shard
        sentence, id      its place, as `Words.locate` takes it
        predicate, pos    its lemma with any particle, and its part of speech
        verb              the lexeme that it counts for: its predicate, or an expression such as "take part"
        counted, frame    only a clause that is counted for constructions has a frame
        passive, recast   a passive is recast as an active clause, and an impersonal needs no recasting
        clear             whether no dependent has narrowly failed as an argument
        firm              whether no argument has only just passed
        main, length, closed    as in a `Reading`
        """
        texts = self.reading.texts["text"]
        shapes = self.lexemes.shapes
        own = self.reading.clauses.hstack(self.verdicts.of_clauses).with_row_index("clause")
        # The predicates are the first of the texts.
        predicates = texts.head(own["predicate"].to_numpy().max(initial=-1) + 1)
        predicates = predicates.replace(*self.lexemes.renamed).cast(pl.Categorical)
        places = places_in(shapes["shape"].to_numpy(), own["shape"].to_numpy())
        of_counted = pl.Series(places).set(~own["counted"], None)
        resolved = shapes.select(pl.exclude("shape").gather(of_counted))
        table = own.hstack(resolved).with_columns(predicate=predicates.gather(own["predicate"]))
        table = table.with_columns(pl.col("verb").fill_null(pl.col("predicate")))
        if self.only is not None:
            table = table.filter(self.only)
        return table.with_columns(pos=texts.gather(table["pos"]))

    @cached_property
    def dependents(self) -> pl.DataFrame:
        """A row for each word that fills a slot, in corpus order.

        dependent         its number in the shard
        clause, predicate, verb, frame, counted, recast, sentence    its clause's
        id                its place in that sentence
        relation, variant  its relation and its slot, as the sentence has them
        plain             that slot with the variants that the rules give it, by which it is judged: obl+ill/obl+add
        member            its slot as a frame has it, in the active voice and with its kind: ccomp+if, advmod+there
        lemma, upos, case   its filler
        animate           whether that is, as "she" is and "it" is not. It is null where the rules cannot tell
        score             in log odds, and infinite where the rules leave nothing to judge
        argument, fixed   whether it is surely an argument, or else the fixed word of an expression
        """
        own = self.reading.dependents.drop("member").hstack(self.verdicts.of_dependents).with_row_index("dependent")
        rows = np.full(len(self.reading.clauses), -1)
        rows[self.clauses["clause"].to_numpy()] = np.arange(len(self.clauses))
        rows = rows[own["clause"].to_numpy()]
        if self.only is not None:
            own = own.filter(rows >= 0)
            rows = rows[rows >= 0]
        texts = self.reading.texts["text"]
        slots = self.reading.slots
        return own.with_columns(
            *self.clauses.select("clause", "predicate", "verb", "frame", "counted", "recast", "sentence")[rows],
            *slots.select("relation", "variant", plain=same_slot(slots, self.lexemes.same))[own["slot"]],
            member=self.reading.members["member"].gather(own["member"]),
            **{name: texts.gather(own[name]) for name in DEPENDENT_TEXTS},
        ).drop("slot")

    @cached_property
    def arguments(self) -> pl.DataFrame:
        """The `dependents` that constructions are made of, each with the `slot` that it is for its verb."""
        return self.with_slots(self.dependents.filter("argument", "counted"))

    @cached_property
    def supplied(self) -> pl.DataFrame:
        """A row for each argument that has no word, such as a dropped subject: clause, member and slot."""
        subjects = self.clauses.select("clause", member="lacking", slot="lacking").drop_nulls()
        others = self.verdicts.supplied.join(self.clauses.filter("counted").select("clause", "verb"), on="clause")
        others = others.with_columns(self.reading.members["member"].gather(others["member"]))
        return pl.concat([subjects, self.with_slots(others).select(subjects.columns)])

    def with_slots(self, dependents: pl.DataFrame) -> pl.DataFrame:
        """Add each member's `slot`. It is null for one that is never an argument of its verb."""
        pools = self.lexemes.pools.select("verb", "member", "slot")
        return dependents.join(pools, on=["verb", "member"], how="left", maintain_order="left")
