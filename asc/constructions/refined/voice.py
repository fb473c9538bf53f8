"""Counting a passive towards its active construction.

"He was charged with fraud by the police" counts for `nsubj V obj obl+with`: its subject is the object, and its agent
the subject. An impersonal, such as Estonian "raamatut loetakse", keeps its object and needs no change.
"""

import numpy as np
import polars as pl

from asc.association import SIGNIFICANT, log_likelihood, log_ratio
from asc.constructions.arguments.uses import UseCounts
from asc.constructions.clauses import Clauses
from asc.constructions.slots import Fields
from asc.corpus.column import Hashes, Mask
from asc.corpus.engine.merging import summed
from asc.corpus.words import Words
from asc.rules import Rules

# So that "based on" alone cannot make "on" the agent's preposition, no verb counts for more than this.
PER_VERB = 3


def recast_clauses(words: Words, clauses: Clauses, passive: Mask, complete: Mask) -> Mask:
    """Return the passives that can be turned into complete clauses."""
    at = np.flatnonzero(passive & ~complete)
    recast = np.zeros(len(passive), bool)
    recast[at] = ~words.meets(words.rules.voice.left_out, clauses.rows[at])
    return recast


def as_active(words: Words, clauses: Clauses, fields: Fields, recast: Mask) -> Fields:
    """Return the dependents' fields as the active clause would have them, but for the agent's.

    The subject of "it was sold" is an object, and that of "it is said that it works" a `ccomp`.
    """
    at = np.flatnonzero(recast[clauses.clause])
    promoted = at[words.meets(words.rules.voice.promoted, clauses.dependents[at])]
    is_clause = clauses.having("csubj")[promoted]
    relation = fields.relation.set(promoted, "obj")
    relation = relation.set(promoted[is_clause], "ccomp")
    return fields._replace(relation=relation, case=fields.case.set(promoted, ""))


def agent_slots(counts: UseCounts, rules: Rules) -> Hashes:
    """Return the oblique, if any, that verbs in general prefer in the passive, as English ones do "by"."""
    obliques = counts.slots.filter(relation="obl").select("slot").unique()
    sums = summed([counts.uses.select("verb", "slot", "count", "passive")], "count", "passive")
    of_verbs = sums.join(obliques, on="slot")
    weight = PER_VERB / pl.col("count").clip(PER_VERB)
    slots = of_verbs.group_by("slot").agg((pl.col("count", "passive") * weight).sum())
    cells = (pl.col("passive"), pl.col("passive").sum(), pl.col("count"), pl.col("count").sum())
    slots = slots.with_columns(g2=log_likelihood(*cells), log_ratio=log_ratio(*cells))
    preferred = slots.filter(pl.col("g2") >= SIGNIFICANT, pl.col("log_ratio") >= rules.voice.agent_log_ratio)
    return preferred.top_k(1, by="g2")["slot"].to_numpy()


def verbs_with_object(verbs: pl.DataFrame, rules: Rules) -> pl.Series:
    """Return the verbs whose passives lack an object where they have no subject, as "a film based on it" does."""
    return verbs.filter(pl.col("with_object") >= rules.voice.transitive_share * pl.col("complete"))["verb"]


def ditransitive_verbs(verbs: pl.DataFrame) -> pl.Series:
    """Return the verbs that may have `iobj`. "She was given a book" has one, and "she was called a genius" not."""
    return verbs.filter((pl.col("with_iobj") > 0) | (pl.col("complete") == 0))["verb"]


def verbs_with_addressee(verbs: pl.DataFrame) -> pl.Series:
    """Return the verbs that have `iobj`, and not `obj`, beside a clause. "She was told to go" then has `iobj` too."""
    return verbs.filter(pl.col("iobj_and_clause") > pl.col("obj_and_clause"))["verb"]
