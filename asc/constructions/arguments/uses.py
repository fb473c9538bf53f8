"""The corpus-wide counts that the argument model is built on.

A *use* is a verb, a slot and a filler: (depend, obl+on, weather). Verbs and fillers go by hashes of their lemmas, so
that shards agree on them without sharing a vocabulary. All numerals are one filler, and so are all reflexives.
"""

from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.arguments.cues import Cues
from asc.constructions.clauses import Clauses
from asc.constructions.typology.reflexives import count_reflexive_parts
from asc.constructions.typology.word_order import dependent_places
from asc.corpus.column import Hashes, Mask, Rows
from asc.corpus.engine.merging import Sums
from asc.corpus.words import Words

# No lemma has these hashes, but by a chance of one in 2 ** 63.
NUMERAL = 1
REFLEXIVE = 2
USE_SUMS = ("count", "near", "fronted", "with_object", "marked", "passive", "numbered", "name")
GOVERNMENT_SUMS = ("telling", "prepositional")
FIXABLE_SUMS = ("fixable", "plural", "bare", "indefinite")
VERB_SUMS = ("clauses", "complete", "open", "with_subject", "with_object", "with_iobj", "with_complement")
WITH_CLAUSE_SUMS = ("obj_and_clause", "iobj_and_clause")


class UseCounts(NamedTuple):
    """verbs       verb, and its clauses: all, the complete ones, those of them that are `open` to a complement,
                and those with an object, a complement clause or both
    slots       as `slot_table` gives them
    uses        verb, slot, filler, kind (a semantic class), and how often it occurs and has each property
    verb_slots  verb, slot, and how often it is `filled` in a counted clause
    fillers     filler, and how often it is `core`: a subject or an object
    places      verb, slot, place (a `Place`), count, and how many are a `clitic` or `beside_clitic`, for the
                objects and for what the model judges
    reflexives  as `count_reflexive_parts` gives them
    """

    verbs: Annotated[pl.DataFrame, Sums(*VERB_SUMS, *WITH_CLAUSE_SUMS)]
    slots: Annotated[pl.DataFrame, Sums()]
    uses: Annotated[pl.DataFrame, Sums(*USE_SUMS, *GOVERNMENT_SUMS, *FIXABLE_SUMS)]
    verb_slots: Annotated[pl.DataFrame, Sums("filled")]
    fillers: Annotated[pl.DataFrame, Sums("core")]
    places: Annotated[pl.DataFrame, Sums("count", "clitic", "beside_clitic")]
    reflexives: Annotated[pl.DataFrame, Sums("count")]

    def described_slots(self) -> pl.DataFrame:
        """Return one row of `slots` for each slot. That is its first, which has the fields that it goes by."""
        return self.slots.unique("slot", keep="first")

    def objects(self) -> pl.DataFrame:
        """Return the rows of `places` that are those of direct objects."""
        return self.places.join(self.slots.filter(relation="obj"), on="slot", how="semi")


class Dependents(NamedTuple):
    """What is known of each dependent. The `cues` cover the `scored` ones. A `fixable` one may be in an expression.

    `article` is the row of a fixable word's article, or -1.
    """

    scored: Mask
    fixable: Mask
    reflexive: Mask
    clitic: Mask
    counted: Mask
    in_passive: Mask
    article: Rows
    kind: NDArray[np.uint8]
    cues: Cues


class ShardUses(NamedTuple):
    """A shard's counts, the sorted `keys` of its uses, and each dependent's place among these, or -1."""

    counts: UseCounts
    keys: Hashes
    of_dependents: Rows


def use_keys(uses: pl.DataFrame) -> Hashes:
    """Return one number for each use. Odd multipliers keep its parts from cancelling."""
    verb = uses["verb"].to_numpy() * np.uint64(0x9E3779B97F4A7C15)
    slot = uses["slot"].to_numpy() * np.uint64(0xC2B2AE3D27D4EB4F)
    filler = uses["filler"].to_numpy() * np.uint64(0x165667B19E3779F9)
    return verb + slot + filler + uses["kind"].to_numpy()


def count_uses(
    words: Words, clauses: Clauses, slots: pl.DataFrame, complete: Mask, dependents: Dependents
) -> ShardUses:
    fillers = _fillers(words, clauses, dependents.reflexive)
    used = np.flatnonzero(dependents.scored | dependents.fixable)
    parts = pl.DataFrame(
        {
            "verb": clauses.predicate[clauses.clause[used]].hashes(),
            "slot": slots["slot"].to_numpy()[clauses.slot[used]],
            "filler": fillers[used],
            "kind": dependents.kind[used],
        }
    )
    keys, places = np.unique(use_keys(parts), return_inverse=True)
    of_dependents = np.full(len(fillers), -1)
    of_dependents[used] = places
    samples = np.zeros(len(keys), np.intp)
    samples[places] = np.arange(len(used))
    having = {"count": places} | _uses_having(words, clauses, dependents, of_dependents)
    sums = {name: np.bincount(uses, minlength=len(keys)).astype(np.uint32) for name, uses in having.items()}
    counts = UseCounts(
        verbs=_verb_counts(words, clauses, complete),
        slots=slots,
        uses=parts[samples].with_columns(**sums),
        verb_slots=_slot_counts(words, clauses, slots, dependents.counted),
        fillers=_core_counts(fillers.compress(clauses.having(*words.rules.judging.core))),
        places=_place_counts(words, clauses, slots, dependents),
        reflexives=count_reflexive_parts(words, clauses),
    )
    return ShardUses(counts, keys, of_dependents)


def _fillers(words: Words, clauses: Clauses, reflexive: Mask) -> Hashes:
    fillers = words["lower_lemma"][clauses.dependents].hashes()
    fillers[words["upos"][clauses.dependents].tagged("NUM")] = NUMERAL
    fillers[reflexive] = REFLEXIVE
    return fillers


def _uses_having(words: Words, clauses: Clauses, dependents: Dependents, use: Rows) -> dict[str, Rows]:
    """Return for each property the uses of the dependents that have it."""
    cues = dependents.cues
    scored = use.compress(dependents.scored)
    marks = [deprel for deprel in words.rules.arguments.marks if deprel.endswith(":arg")]
    scored_rows = clauses.dependents.compress(dependents.scored)
    marked = words["deprel"][scored_rows].tagged(*marks)
    fixable = use.compress(dependents.fixable)
    fixable_rows = clauses.dependents.compress(dependents.fixable)
    is_telling = dependents.counted.compress(dependents.scored)
    is_telling &= ~words.meets(words.rules.government.untelling, scored_rows)
    is_prepositional = words.meets(words.rules.government.prepositional, clauses.rows)
    return {
        "telling": scored.compress(is_telling),
        "prepositional": use.compress(dependents.scored & is_prepositional[clauses.clause]),
        "near": scored.compress(cues["next_to_verb"] | cues["first_after"]),
        "fronted": scored.compress(cues["before_subject"]),
        "with_object": scored.compress(cues["has_object"]),
        "marked": scored.compress(marked),
        "passive": use.compress(dependents.scored & dependents.in_passive),
        "numbered": scored.compress(words.meets(words.rules.adverbials.numbered, scored_rows)),
        "name": scored.compress(words["upos"][scored_rows].tagged("PROPN")),
        "fixable": fixable,
        "indefinite": fixable.compress(_is_indefinite(words, dependents.article.compress(dependents.fixable))),
        "plural": fixable.compress(words.at("Number", fixable_rows).tagged("Plur")),
        "bare": fixable.compress(~words.has_child(words.rules.expressions.modifier, fixable_rows)),
    }


def _is_indefinite(words: Words, articles: Rows) -> Mask:
    return (articles >= 0) & words.at("Definite", articles).tagged("Ind")


def _verb_counts(words: Words, clauses: Clauses, complete: Mask) -> pl.DataFrame:
    verbs = clauses.predicate
    has_clause = clauses.have("ccomp", "xcomp")

    def count(chosen: Mask) -> Rows:
        return np.bincount(verbs.codes.compress(chosen), minlength=len(verbs.values))

    columns = {
        "verb": verbs.values.hash(),
        "clauses": count(np.ones(len(verbs), bool)),
        "complete": count(complete),
        "open": count(complete & ~words.meets(words.rules.government.bare, clauses.rows)),
        "with_subject": count(clauses.have("nsubj")),
        "with_object": count(complete & clauses.have("obj")),
        "with_iobj": count(complete & clauses.have("iobj")),
        "with_complement": count(has_clause),
        "obj_and_clause": count(complete & has_clause & clauses.have("obj")),
        "iobj_and_clause": count(complete & has_clause & clauses.have("iobj")),
    }
    return pl.DataFrame(columns)


def _slot_counts(words: Words, clauses: Clauses, slots: pl.DataFrame, counted: Mask) -> pl.DataFrame:
    chosen = np.flatnonzero(clauses.having(*words.rules.expressions.relations) & counted)
    width = max(len(slots), 1)
    verb = clauses.predicate.codes[clauses.clause[chosen]]
    pairs, filled = np.unique(verb * width + clauses.slot[chosen], return_counts=True)
    columns = {
        "verb": clauses.predicate.values.hash().gather(pairs // width),
        "slot": slots["slot"].gather(pairs % width),
        "filled": filled,
    }
    return pl.DataFrame(columns)


def _place_counts(words: Words, clauses: Clauses, slots: pl.DataFrame, dependents: Dependents) -> pl.DataFrame:
    has_clitic = clauses.count(dependents.clitic & ~clauses.having("obj")) > 0
    table = pl.DataFrame(
        {
            "verb": clauses.predicate.hashes()[clauses.clause],
            "slot": slots["slot"].gather(clauses.slot),
            "place": dependent_places(words, clauses).astype(np.uint8),
            "clitic": dependents.clitic,
            "beside_clitic": has_clitic[clauses.clause],
        }
    )
    chosen = table.filter(dependents.scored | clauses.having("obj", "iobj"))
    return chosen.group_by("verb", "slot", "place").agg(pl.col("clitic", "beside_clitic").sum(), count=pl.len())


def _core_counts(fillers: Hashes) -> pl.DataFrame:
    distinct, counts = np.unique(fillers, return_counts=True)
    return pl.DataFrame({"filler": distinct, "core": counts})
