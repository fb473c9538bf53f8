"""Reading a shard's clauses: all that the words themselves say, before the corpus-wide counts are in.

This is the only step of the refined method that looks at words. It returns a `Reading`, which is the first half of the
shard's part of the clause table, and the counts from which the argument model is built.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.caching import cached_property
from asc.constructions.arguments.cues import class_numbers, clause_cues, given_scores, semantic_classes
from asc.constructions.arguments.uses import Dependents, UseCounts, count_uses
from asc.constructions.clauses import Clauses, find_clauses
from asc.constructions.inventory import fields_table, numbers
from asc.constructions.notation import Slot
from asc.constructions.predicates import predicate_rows
from asc.constructions.refined.ellipsis import Subject, object_gaps, subject_kinds
from asc.constructions.refined.expressions import (
    DUMMIES,
    could_be_fixed,
    dummy_phrases,
    first_children,
    own_complements,
)
from asc.constructions.refined.kinds import with_adverbs, with_kinds
from asc.constructions.refined.voice import as_active, recast_clauses
from asc.constructions.slots import Fields
from asc.constructions.typology.government import markings
from asc.constructions.typology.reflexives import reflexives
from asc.constructions.typology.same_slots import slot_table
from asc.corpus.column import Column, Mask, Rows, scattered
from asc.corpus.words import Words


class Reading(NamedTuple):
    """A shard's clauses as numbers. A column marked * holds rows of `texts`.

    clauses     sentence, id, predicate*, its plain lemma*, pos*, subject (a `Subject`), gap (for an object);
                whether it is negated, passive, `recast` as an active clause, or `counted` for constructions at all;
                a passive's participle*; and for choosing examples: main, the sentence's length, and whether that is
                `closed` by punctuation
    dependents  clause, id, slot (a row of `slots`), member (a row of `members`), lemma*, upos*, case*,
                use (a row of its `Grounds`, or -1), kind (a semantic class, from 1), `given` (the score before any
                weight), and whether it is reflexive, a clitic, a person, a question_word, stranded or an agent.
                Whether it is `animate` is null unless its features or the rules tell.
                A subject or an object may have a `marking`: its slot with its case (a row of `members`).
                One that could be fixed has a form* and an adposition*, and perhaps an article* and a `complement`
                (a row of `members`).
    slots       as `slot_table` gives them
    members     the slots as frames have them, active and with their kinds: their fields and their number, `member`
    texts       text
    """

    clauses: pl.DataFrame
    dependents: pl.DataFrame
    slots: pl.DataFrame
    members: pl.DataFrame
    texts: pl.DataFrame


class Grounds(NamedTuple):
    """What a shard's dependents are judged on. Few queries need it, so it is loaded apart from the `Reading`.

    cues  a column for each cue, and a row for each dependent whose `given` is finite
    uses  key
    """

    cues: pl.DataFrame
    uses: pl.DataFrame


# Any clause may need these, so they are the first rows of every shard's `members`.
COMMON = (Slot("nsubj"), Slot("obj"), Slot("iobj"))


@dataclass(frozen=True)
class Reader:
    """Each property is one thing that the words say about a shard's clauses, or about their dependents."""

    words: Words

    @cached_property
    def clauses(self) -> Clauses:
        self.words["lemma"]  # Most lemmas will be needed, so they are best read once, whole.
        rules = self.words.rules
        clauses = find_clauses(self.words, predicate_rows(self.words), rules.slots)
        if rules.heads_are_verbs:
            return clauses
        # "Fact" governs a clause with "that" and "way" one with "to", so each kind is judged by itself.
        fields = with_kinds(self.words, clauses.dependents, clauses.fields)
        slot, slots = fields.distinct()
        return replace(clauses, slot=slot, slots=slots, fields=fields)

    @cached_property
    def slots(self) -> pl.DataFrame:
        return slot_table(self.clauses.slots, self.words.rules)

    @cached_property
    def complete(self) -> Mask:
        """The clauses that neither lack nor recast an argument, as "the falling rain" and "it was sold" do."""
        return ~self.words.meets(self.words.rules.verbs.incomplete, self.clauses.rows)

    @cached_property
    def passive(self) -> Mask:
        return self.words.meets(self.words.rules.voice.passive, self.clauses.rows)

    @cached_property
    def recast(self) -> Mask:
        return recast_clauses(self.words, self.clauses, self.passive, self.complete)

    @cached_property
    def subject(self) -> NDArray[np.int8]:
        return subject_kinds(self.words, self.clauses)

    @cached_property
    def never(self) -> Mask:
        """The dependents that cannot be arguments, such as "not"."""
        return self.words.meets(self.words.rules.arguments.never, self.clauses.dependents)

    @cached_property
    def scored(self) -> Mask:
        """The dependents that the model judges. The others are `never` arguments, or always."""
        has_weights = (self.slots["weights"] != "").to_numpy()
        return has_weights[self.clauses.slot] & ~self.never

    def read(self) -> tuple[Reading, Grounds, UseCounts]:
        words = self.words
        clauses = self.clauses
        no_subject = np.isin(self.subject, [Subject.MISSING, Subject.DUMMY])
        cues = clause_cues(words, clauses, self.scored, no_subject, ~self.complete)
        kind = scattered(self.scored, semantic_classes(words, clauses.dependents.compress(self.scored)))
        reflexive = reflexives(words, clauses)
        clitic = words.meets(words.rules.clitics.match, clauses.dependents)
        counted = (self.complete | self.recast)[clauses.clause]
        in_passive = self.passive[clauses.clause]
        fixable = could_be_fixed(words, clauses, reflexive, kind) & counted
        article = first_children(words, words.rules.expressions.article, clauses.dependents, fixable)
        dependents = Dependents(self.scored, fixable, reflexive, clitic, counted, in_passive, article, kind, cues)
        uses = count_uses(words, clauses, self.slots, self.complete, dependents)
        members = _Members()
        texts = _Texts()
        reading = Reading(
            clauses=self._clause_table(texts),
            dependents=self._dependent_table(dependents, uses.of_dependents, texts, members),
            slots=self.slots,
            members=members.table(),
            texts=texts.table(),
        )
        grounds = Grounds(pl.DataFrame(cues), pl.DataFrame({"key": uses.keys}))
        return reading, grounds, uses.counts

    def _clause_table(self, texts: "_Texts") -> pl.DataFrame:
        words = self.words
        rows = self.clauses.rows
        sentence = words.sentence[rows]
        length = words.sizes[sentence]
        last_word = rows - words.id[rows] + length
        cited = words.rules.labels.participle
        is_cited = self.recast & words.meets(cited, rows) if cited else self.recast
        columns = {
            "sentence": sentence.astype(np.int32),
            "id": words.id[rows].astype(np.int16),
            "predicate": texts.add(self.clauses.predicate),
            "lemma": texts.add(words["lower_lemma"][rows]),
            "pos": texts.add(words["upos"][rows]),
            "passive": self.passive,
            "recast": self.recast,
            "counted": self.complete | self.recast,
            "participle": _sparse(is_cited, texts.add(words.as_written("form", rows.compress(is_cited)))),
            "subject": self.subject,
            "negated": words.meets(words.rules.cases.negated, rows),
            "gap": object_gaps(words, self.clauses),
            "main": words.head[rows] == 0,
            "length": length.astype(np.int16),
            "closed": words["upos"][last_word].tagged("PUNCT"),
        }
        return pl.DataFrame(columns)

    def _dependent_table(self, dependents: Dependents, use: Rows, texts: "_Texts", members: "_Members") -> pl.DataFrame:
        words = self.words
        rules = words.rules
        rows = self.clauses.dependents
        fixable = dependents.fixable
        forms = texts.add(self._fixed_forms(fixable))
        # A slot's own fields will not do: Estonian `obl+all` is both the allative and the postposition "all".
        adpositions = texts.add(self.clauses.fields.adposition[np.flatnonzero(fixable)])
        has_article = dependents.article >= 0
        articles = texts.add(words.as_written("form", dependents.article.compress(has_article)))
        has_complement, complements = own_complements(words, rows, fixable)
        is_telling, marked = markings(words, self.clauses, self.complete)
        given = np.where(self.never, -np.inf, np.inf).astype(np.float32)
        given[self.scored] = given_scores(words, rows.compress(self.scored))
        columns = {
            "clause": self.clauses.clause.astype(np.int32),
            "id": words.id[rows].astype(np.int16),
            "slot": self.clauses.slot.astype(np.int32),
            "member": members.add(self._member_fields(dependents.kind)),
            "lemma": texts.add(words["lemma"][rows]),
            "upos": texts.add(words["upos"][rows]),
            "case": texts.add(words.at("Case", rows)),
            "form": _sparse(fixable, forms),
            "adposition": _sparse(fixable, adpositions),
            "article": _sparse(has_article, articles),
            "complement": _sparse(has_complement, members.add(complements)),
            "marking": _sparse(is_telling, members.add(marked)),
            "use": use.astype(np.int32),
            "kind": dependents.kind,
            "given": given,
            "reflexive": dependents.reflexive,
            "clitic": dependents.clitic,
            "person": words.meets(rules.pooling.person, rows),
            "animate": _animacy(words, rows),
            "question_word": words.meets(rules.adjuncts.unnamed, rows),
            "stranded": words.meets(rules.clauses.stranded, rows),
            "agent": dependents.in_passive & words.meets(rules.voice.agent, rows),
        }
        return pl.DataFrame(columns)

    def _fixed_forms(self, fixable: Mask) -> Column:
        rows = self.clauses.dependents.compress(fixable)
        is_dummy = self.clauses.having(*DUMMIES).compress(fixable)
        return self.words.as_written("form", rows).replace(is_dummy, dummy_phrases(self.words, rows[is_dummy]))

    def _member_fields(self, kind: NDArray[np.uint8]) -> Fields:
        words = self.words
        rows = self.clauses.dependents
        pooled_classes = [name for classes in words.rules.pooling.classes.values() for name in classes]
        is_spatial = np.isin(kind, class_numbers(words.rules, *pooled_classes))
        fields = with_kinds(words, rows, self.clauses.fields)
        fields = with_adverbs(words, rows, fields, is_spatial)
        return as_active(words, self.clauses, fields, self.recast)


def _animacy(words: Words, rows: Rows) -> pl.Series:
    """Return true for "she", false for "it", and null for "they"."""
    animate = words.meets(words.rules.types.animate, rows)
    inanimate = words.meets(words.rules.types.inanimate, rows)
    return pl.Series(animate).set(pl.Series(~animate & ~inanimate), None)


def _sparse(chosen: Mask, values: NDArray[np.int32]) -> pl.Series:
    return pl.Series(scattered(chosen, values)).set(pl.Series(~chosen), None)


class _Members:
    """Collects the slots of several columns in one list."""

    def __init__(self) -> None:
        self.rows = {slot: row for row, slot in enumerate(COMMON)}

    def add(self, fields: Fields) -> NDArray[np.int32]:
        places, slots = fields.distinct()
        rows = [self.rows.setdefault(slot, len(self.rows)) for slot in slots]
        return np.array(rows, np.int32)[places]

    def table(self) -> pl.DataFrame:
        return fields_table(list(self.rows)).with_columns(member=numbers(self.rows))


class _Texts:
    """Collects the texts of several columns in one list, so that the tables hold nothing but numbers."""

    def __init__(self) -> None:
        self.lists: list[pl.Series] = []

    def add(self, column: Column) -> NDArray[np.int32]:
        used = np.zeros(len(column.values), bool)
        used[column.codes] = True
        start = sum(map(len, self.lists))
        self.lists.append(column.values.filter(used))
        places = np.cumsum(used, dtype=np.int32) + (start - 1)
        return places.take(column.codes)

    def table(self) -> pl.DataFrame:
        return pl.concat(self.lists, rechunk=True).to_frame("text")
