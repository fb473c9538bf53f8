"""The method of Saul, Kallas and Muischnek: constructions as cliques of frequent pairs of dependents.

Every allowed dependent is a slot, argument or not, and forms that change valency are left out.
"""

import numpy as np
import polars as pl

from asc.constructions import cliques
from asc.constructions.clauses import Clauses, find_clauses, verb_rows
from asc.constructions.frames import Frames, count_frames, first_fillers
from asc.constructions.notation import written
from asc.corpus.words import Words


def shard_clauses(words: Words) -> Clauses:
    verbs = verb_rows(words)
    slots = {relation: rule for relation, rule in words.rules.slots.items() if rule.in_bigram}
    return find_clauses(words, verbs[~words.meets(words.rules.verbs.skip, verbs)], slots)


def shard_frames(words: Words, ordered: bool = False) -> Frames:
    """Count a shard's frames. With `ordered`, each member has a `place`: -1 is just before the verb, 0 just after."""
    clauses = shard_clauses(words)
    first = first_fillers(clauses.clause, clauses.slot.codes)
    clause, member, inventory = clauses.clause[first], clauses.slot.codes[first], clauses.slots.select("slot", "rank")
    if ordered:
        before = clauses.dependents[first] < clauses.rows[clause]
        place = pl.int_range(pl.len(), dtype=pl.Int32) - pl.col("before").sum().cast(pl.Int32)
        places = pl.DataFrame({"clause": clause, "before": before}).select(place=place.over("clause"))
        member, inventory = np.arange(len(member)), inventory[member].hstack(places)
    return count_frames(clauses.verb.categories().to_frame("verb"), clause, member, inventory)


def constructions(frames: Frames, threshold: float) -> pl.DataFrame:
    """Return verb, construction, and the `count` of clauses that show all of it, which can be none."""
    passes = threshold <= cliques.SHARE
    found = cliques.maximal_cliques(
        cliques.slot_counts(frames).filter(passes), cliques.pair_counts(frames).filter(passes)
    )
    found = cliques.longest_for_each_slot(found)
    counts = cliques.frames_showing(found, frames).group_by("clique").agg(count=pl.col("clauses").sum())
    named = written(found, ["clique", "verb"]).join(counts, on="clique", how="left")
    return named.select("verb", "construction", pl.col("count").fill_null(0))
