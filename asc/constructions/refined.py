"""The refined method's last steps: from frames of arguments to constructions.

Slots, pairs and cliques pass as in the bigram method, but on evidence and not on their share alone. A clique must
be attested whole. A shorter construction stands beside a longer one only where it is common in its own right.
"""

import polars as pl

from asc.association import wilson
from asc.constructions import cliques
from asc.constructions.analysis import NO_SUBJECT, Lexemes
from asc.constructions.frames import Frames
from asc.constructions.notation import written

COUNT, CLAUSES = pl.col("count"), pl.col("clauses")
LOW, HIGH = wilson(COUNT, CLAUSES)

# The interval's low end must reach this part of the threshold: at 5%, 2 clauses of 20 do, and 2 of 30 do not.
TRUSTED = 1 / 2
# Under the threshold, a slot needs so many clauses, and to be surely so many times as common as with other verbs.
RARE_AT_LEAST, RARE_TRUSTED, RARE_ATTRACTION = 5, 1 / 4, 5
# A construction is the usual company of its rarest slot if it has over this share of that slot's clauses.
USUAL_COMPANY = 0.5
# A construction that is part of a longer one must have nothing more in this share of its clauses.
STANDS_ALONE = 0.4
# The subject alone is part of every construction, so it needs less, and near misses count for it.
INTRANSITIVE = 0.25


def _frequent(threshold: float) -> pl.Expr:
    return (threshold <= cliques.SHARE) & (threshold * TRUSTED <= LOW) & ((COUNT > 1) | (CLAUSES <= 3))


def judged_slots(lexemes: Lexemes, threshold: float) -> pl.DataFrame:
    """Return the slot counts of all verbs, with whether each is `frequent`, or `rare` but well attested.

    A rare way to say what a frequent slot says, such as one more postposition of goal, is `covered` by it and is no
    sense of its own.
    """
    counts = cliques.slot_counts(lexemes.frames).join(lexemes.classes, on="slot", how="left")
    counts = counts.with_columns(pl.col("judged").fill_null(False))
    elsewhere = (COUNT.sum().over("slot") - COUNT) / (lexemes.counts["clauses"].sum() - CLAUSES).clip(1)
    strong = (COUNT >= RARE_AT_LEAST) & (threshold * RARE_TRUSTED <= LOW) & (RARE_ATTRACTION * elsewhere <= LOW)
    counts = counts.with_columns(frequent=_frequent(threshold))
    counts = counts.with_columns(covered=pl.col("kind").is_not_null() & pl.col("frequent").any().over("verb", "kind"))
    return counts.with_columns(rare=strong & ~pl.col("frequent") & ~pl.col("covered"))


def _passes(threshold: float, rarest: pl.Expr) -> pl.Expr:
    return _frequent(threshold) | ((USUAL_COMPANY * rarest < COUNT) & (COUNT > 1))


def constructions(frames: Frames, slots: pl.DataFrame, threshold: float) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return verb, construction and count, and which frames stand behind each: verb, construction, frame.

    A clause counts for the longest constructions that it shows.
    """
    slots = slots.filter(pl.col("frequent") | pl.col("rare")).join(frames.verbs(), on="verb", how="semi")
    own = slots.select("verb", "slot", own="count")
    pairs = (
        cliques.pair_counts(frames)
        .join(own, on=["verb", "slot"])
        .join(own.rename({"slot": "slot_2"}), on=["verb", "slot_2"])
    )
    found = cliques.all_cliques(slots, pairs.filter(_passes(threshold, pl.min_horizontal("own", "own_right"))))
    found = found.filter((pl.col("rank") < 0).any().over("clique"))

    showing = cliques.frames_showing(found, frames)
    sizes = frames.members.group_by("frame").agg(frame_size=pl.len())
    exact = pl.col("size") == pl.col("frame_size")
    described = found.join(slots.select("verb", "slot", "judged", own="count"), on=["verb", "slot"])
    support = (
        showing.join(sizes, on="frame")
        .join(frames.counts.drop("clauses"), on=["verb", "frame"])
        .group_by("clique", "verb")
        .agg(count=CLAUSES.sum(), exact=CLAUSES.filter(exact).sum(), clear=pl.col("clear").filter(exact).sum())
        .join(described.group_by("clique").agg(pl.col("own").min(), pl.col("judged").sum(), size=pl.len()), on="clique")
        .join(frames.verbs(), on="verb")
        .filter(_passes(threshold, pl.col("own")))
    )
    parts = cliques.parts_of(found.join(support, on="clique", how="semi"))
    kept = _standing(support, parts, threshold)

    showing = showing.join(kept, on="clique", how="semi")
    outdone = parts.join(showing.select("frame", whole="clique"), on="whole")
    behind = showing.join(outdone, on=["clique", "frame"], how="anti")
    named = written(
        found.join(kept, on="clique", how="semi").with_columns(
            pl.col("slot").cast(pl.String).replace(NO_SUBJECT, None)
        ),
        ["clique"],
    )
    behind = behind.join(named, on="clique")
    return behind.group_by("verb", "construction").agg(count=CLAUSES.sum()), behind.select(
        "verb", "construction", "frame"
    )


def _standing(support: pl.DataFrame, parts: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """Keep the cliques that are part of no other, or that stand alone often enough.

    Where a longer clique adds an oblique, a clause with a near miss may well show that one, so it proves nothing.
    """
    obliques = support.select("clique", "judged")
    longer = (
        parts.join(obliques.rename({"clique": "whole"}), on="whole").group_by("clique").agg(most=pl.col("judged").max())
    )
    alone = pl.when(pl.col("most") > pl.col("judged"), pl.col("size") > 1).then("clear").otherwise("exact")
    share = pl.when(pl.col("size") == 1).then(INTRANSITIVE).otherwise(STANDS_ALONE)
    enough = alone >= pl.max_horizontal(share * COUNT, threshold * CLAUSES, 2)
    return support.join(longer, on="clique", how="left").filter(pl.col("most").is_null() | enough)
