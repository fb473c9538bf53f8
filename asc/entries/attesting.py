"""How each clause shows a dictionary's pattern: just so, inside a longer one, in the passive, or with an adjunct.

The subject is not asked for, since dictionaries leave it out and clauses drop it.
"""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import polars as pl

from asc.constructions.arguments.cues import class_numbers
from asc.constructions.inventory import NUMBER, is_pool, numbers
from asc.constructions.matching import covers
from asc.constructions.notation import POOLS, SUBJECT, Choice, Construction, Slot
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.entries.labels import is_dummy
from asc.entries.patterns import PREDICATIVE, Reading
from asc.entries.typed_labels import FixedWord
from asc.rules import Rules

OPTION = ["item", "option", "clause"]
NOUNS = ["NOUN", "PROPN", "PRON"]


class Shown(IntEnum):
    """From the best evidence for a pattern to the weakest."""

    EXACT = 0
    WITH_OBLIQUE = 1  # "Depends on him for money" has "depend on sb".
    PASSIVE = 2
    WITH_OBJECT = 3  # "Gave it to her" is no "give to sb".
    ADJUNCT = 4


class _Need(NamedTuple):
    """A slot or a fixed word, whether it is asked of a passive, and whether its filler must be a person or a noun."""

    part: Choice | FixedWord
    passive: bool
    person: bool
    noun: bool

    @classmethod
    def of(cls, part: Choice | FixedWord, reading: Reading) -> "_Need":
        slots = part.variants if isinstance(part, Choice) else ()
        person = not reading.persons.isdisjoint(slots)
        noun = reading.as_object is not None and PREDICATIVE in slots
        return cls(part, reading.passive, person, noun)


@dataclass(frozen=True)
class Attester:
    """An `item` is a reading, an `option` one of its variants, and a `need` one slot or fixed word of that.

    needs    item, option, verb, need, and the `times` that a clause must have it. A bare verb needs need 0 no times.
             A reading that is `passive` is met only by passives, and one that says whether it `has_subject` only by
             the clauses that agree.
    members  need, member: the slots that meet it
    kinds    need, kind: the semantic classes that do
    agents   need, variant: those that a passive's agent may meet, as in "be surrounded by sth"
    words    need, word, adposition
    parts    what each need is
    persons, nouns   the needs that were typed as "sb", and those in which "sth" stands for a predicative
    """

    needs: pl.DataFrame
    members: pl.DataFrame
    kinds: pl.DataFrame
    agents: pl.DataFrame
    words: pl.DataFrame
    persons: list[int]
    nouns: list[int]
    is_time: pl.Expr
    of_persons: pl.Series
    uncounted: pl.Series
    subjects: pl.Series
    parts: dict[int, Choice | FixedWord]
    role: pl.Expr

    @classmethod
    def of(cls, readings: list[Reading], table: ClauseTable) -> "Attester":
        known: dict[_Need, int] = {}
        needs = []
        for item, reading in enumerate(readings):
            for option, variant in enumerate(options(reading.construction)):
                parts: list[Choice | FixedWord] = [*variant.choices, *reading.fixed]
                asked = Counter(known.setdefault(_Need.of(one, reading), len(known) + 1) for one in parts)
                of_reading = (item, option, reading.verb, reading.passive, reading.has_subject)
                needs += [(*of_reading, *need) for need in (asked or {0: 0}).items()]
        choices = {need: one.part for one, need in known.items() if isinstance(one.part, Choice)}
        rules = table.rules
        slots = table.inventory.slots.values()
        members = [
            (need, slot.number)
            for need, choice in choices.items()
            for slot in slots
            if any(covers(typed, slot, rules.matching) for typed in choice.variants)
        ]
        kinds = [(need, kind) for need, choice in choices.items() for kind in classes_of_pool(choice.name, rules)]
        words = [(need, *one.part) for one, need in known.items() if isinstance(one.part, FixedWord)]
        in_passives = {need for one, need in known.items() if one.passive}
        return cls(
            needs=_table(
                needs,
                item=pl.UInt32,
                option=pl.Int64,
                verb=pl.Categorical,
                passive=pl.Boolean,
                has_subject=pl.Boolean,
                need=pl.Int64,
                times=pl.Int64,
            ),
            members=_table(members, need=pl.Int64, member=NUMBER),
            kinds=_table(kinds, need=pl.Int64, kind=pl.UInt8),
            agents=_table([row for row in members if row[0] in in_passives], need=pl.Int64, variant=NUMBER),
            persons=[need for one, need in known.items() if one.person],
            nouns=[need for one, need in known.items() if one.noun],
            is_time=_is_noun_of_time(rules),
            of_persons=numbers(map(Slot.parse, rules.labels.of_persons)),
            words=_table(words, need=pl.Int64, word=pl.String, adposition=pl.String),
            uncounted=numbers(slot for slot in slots if slot.relation in ("nsubj", *rules.matching.slots)),
            subjects=numbers(slot for slot in slots if slot.relation in ("nsubj", "csubj")),
            parts={need: one.part for one, need in known.items()},
            role=table.inventory.text("plain"),
        )

    def find(self, shard: ShardClauses) -> pl.DataFrame:
        """Return item, option, clause, how it is `shown`, its `further` arguments and the `objects` among them."""
        meeting = self._meeting(shard)
        needs = shard.clauses.filter("counted").select("clause", "verb", "recast").join(self.needs, on="verb")
        needs = needs.filter(pl.col("recast") | ~pl.col("passive"))
        needs = self._of_the_right_use(shard, needs)
        have = meeting.group_by("clause", "need").agg(any=pl.len(), sure=pl.col("argument").sum())
        needs = needs.join(have, on=["clause", "need"], how="left").with_columns(pl.col("any", "sure").fill_null(0))
        enough = {name: (pl.col(name) >= pl.col("times")).all() for name in ("any", "sure")}
        found = needs.group_by(OPTION).agg(pl.col("recast").first(), **enough).filter("any")
        found = found.join(self._further(shard, found, meeting), on=OPTION, how="left")
        found = found.with_columns(pl.col("further", "objects").fill_null(0))
        shown = (
            pl.when(~pl.col("sure"))
            .then(Shown.ADJUNCT.value)
            .when(pl.col("objects") > 0)
            .then(Shown.WITH_OBJECT.value)
            .when("recast")
            .then(Shown.PASSIVE.value)
            .when(pl.col("further") > 0)
            .then(Shown.WITH_OBLIQUE.value)
            .otherwise(Shown.EXACT.value)
        )
        best = found.with_columns(shown=shown).sort("shown", "option").unique(["item", "clause"], keep="first")
        return best.select(*OPTION, "shown", "further", "objects")

    def fillers_shown(self, shard: ShardClauses, chosen: pl.DataFrame) -> pl.DataFrame:
        found = self.find(shard).join(chosen, on=["item", "clause"], how="semi")
        words = self.fillers(shard, found).join(shard.dependents.select("clause", "id", "plain"), on=["clause", "id"])
        return words.select("item", "clause", "id", role=self.role, typical="argument")

    def fillers(self, shard: ShardClauses, found: pl.DataFrame) -> pl.DataFrame:
        """Return item, clause, id, need and argument for the words that meet the needs, given rows from `find`."""
        used = self._used(found, self._meeting(shard)).drop_nulls("id").sort("need")
        return used.unique(["item", "clause", "id"], keep="first").select("item", "clause", "id", "need", "argument")

    def _of_the_right_use(self, shard: ShardClauses, needs: pl.DataFrame) -> pl.DataFrame:
        """The "afraid" of "she is afraid" does not attest "afraid + noun"."""
        if self.needs["has_subject"].is_null().all():
            return needs
        filled = pl.concat(rows.select("clause", "member") for rows in (shard.arguments, shard.supplied))
        with_subjects = filled.filter(pl.col("member").is_in(self.subjects.implode()))["clause"]
        return needs.remove(pl.col("has_subject") != pl.col("clause").is_in(with_subjects.implode()))

    def _meeting(self, shard: ShardClauses) -> pl.DataFrame:
        """Return clause, id (null if it is supplied), member, need and argument for each way to meet a need."""
        dependents = shard.dependents.remove("fixed")
        supplied = shard.supplied.with_columns(argument=True)
        columns = ("clause", "id", "member", "need", "argument")
        filled = pl.concat([shard.with_slots(dependents), supplied], how="diagonal")
        # With "szukać", any object counts as `obj+gen`, whatever its own form.
        counted_as = filled.with_columns(slot=pl.coalesce("slot", "plain")).remove(slot=pl.col("member"))
        counted_as = counted_as.join(self.members, left_on="slot", right_on="member")
        by_slot = filled.join(self.members, on="member")
        counted_as = counted_as.join(by_slot, on=["clause", "id", "need"], how="anti", nulls_equal=True)
        by_kind = self._places(shard, dependents.join(self.kinds, on="kind"))
        by_agent = dependents.filter("agent").join(self.agents, on="variant").with_columns(argument=True)
        texts = shard.reading.texts["text"]
        written = dependents.with_columns(texts.gather(dependents[name]).alias(name) for name in ("form", "adposition"))
        # Only a word of the sort that expressions have is kept with its adposition. Another has its slot's.
        of_slots = shard.reading.slots.select("variant", of_slot="adposition").unique("variant", keep="first")
        written = written.join(of_slots, on="variant").with_columns(adposition=pl.coalesce("adposition", "of_slot"))
        spelt = [written.with_columns(word=pl.col(name).str.to_lowercase()) for name in ("form", "lemma")]
        by_word = pl.concat(spelt).join(self.words, on=["word", "adposition"]).with_columns(argument=True)
        others = pl.concat([by_kind.select(columns), by_agent.select(columns), by_word.select(columns)])
        in_slots = [self._as_labelled(rows).select(columns) for rows in (by_slot, counted_as)]
        return pl.concat([*in_slots, others.unique()])

    def _as_labelled(self, meeting: pl.DataFrame) -> pl.DataFrame:
        """In "wait an hour" there is no "sb" but an adjunct, and in "make him happy" no "sth"."""
        is_no_person = (pl.col("need").is_in(self.persons) & self.is_time).fill_null(False)
        is_no_noun = pl.col("need").is_in(self.nouns) & ~pl.col("upos").is_in(NOUNS)
        return meeting.remove(is_no_noun).with_columns(pl.col("argument") & ~is_no_person)

    def _places(self, shard: ShardClauses, dependents: pl.DataFrame) -> pl.DataFrame:
        """A form that persons have too is a verb's goal, source or place only where it is pooled with others."""
        is_pooled = is_pool(pl.col("slot")).fill_null(False)
        is_person = pl.col("member").is_in(self.of_persons.implode()) & ~is_pooled
        return shard.with_slots(dependents).with_columns(pl.col("argument") & ~is_person)

    def _used(self, found: pl.DataFrame, meeting: pl.DataFrame) -> pl.DataFrame:
        return found.select(OPTION).join(self.needs, on=["item", "option"]).join(meeting, on=["clause", "need"])

    def _further(self, shard: ShardClauses, found: pl.DataFrame, meeting: pl.DataFrame) -> pl.DataFrame:
        """Count the arguments that a pattern does not ask for, and among them the `objects`, which are no obliques."""
        seen = shard.arguments.select("clause", "id", "member", is_object=pl.col("score").is_infinite())
        arguments = pl.concat([seen, shard.supplied.select("clause", "member", is_object=True)], how="diagonal")
        arguments = found.select(OPTION).join(
            arguments.remove(pl.col("member").is_in(self.uncounted.implode())), on="clause"
        )
        further = arguments.join(self._used(found, meeting), on=[*OPTION, "id", "member"], how="anti", nulls_equal=True)
        return further.group_by(OPTION).agg(further=pl.len(), objects=pl.col("is_object").sum())


def _is_noun_of_time(rules: Rules) -> pl.Expr:
    """Only obliques and adverbs have been given a semantic class, so an object is known by the rules' lemmas."""
    conditions = dict(rules.arguments.classes.items()).get("time", ())
    lemmas = [lemma for condition in conditions for lemma in condition.lemma]
    endings = [ending for condition in conditions for ending in condition.ending]
    lemma = pl.col("lemma").str.to_lowercase()
    is_listed = pl.any_horizontal(lemma.is_in(lemmas), *map(lemma.str.ends_with, endings))
    return is_listed & (pl.col("upos") == "NOUN")


def classes_of_pool(name: str, rules: Rules) -> list[int]:
    """Return the numbers of the semantic classes that a typed goal, source or place stands for."""
    classes: dict[str, tuple[str, ...]] = dict(rules.pooling.classes.items())
    return class_numbers(rules, name, *classes.get(name, ()))


def forms_of_pools(table: ClauseTable) -> dict[str, tuple[Slot, ...]]:
    """A typed "put sth somewhere" describes `obl+into` too, where the verb has too few forms for them to be pooled."""
    forms = {}
    for name in POOLS:
        slots = table.lexemes.classes.filter(pl.col("kind").is_in(classes_of_pool(name, table.rules)))["slot"]
        forms[name] = tuple(variant for slot in slots for variant in table.inventory.choices[slot].variants)
    return forms


def options(construction: Construction) -> list[Construction]:
    """Only after a dummy is a subject asked for: "there be sth"."""
    if any(map(is_dummy, construction.choices)):
        return construction.variants()
    return list(dict.fromkeys(variant.without(SUBJECT) for variant in construction.variants()))


def _table(rows: list, **schema: pl.DataType | type) -> pl.DataFrame:  # type: ignore[type-arg]
    return pl.DataFrame(rows, schema, orient="row")
