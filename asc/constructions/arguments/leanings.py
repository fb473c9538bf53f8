"""What a lexicographer holds about arguments, and the fitted weights cannot know.

The weights follow treebanks, which differ on whether the place of "live somewhere" is an argument, and for which a
wrong argument costs as much as a missed one. An editor would rather delete a pattern than add it.
"""

import numpy as np
import polars as pl

from asc.constructions.arguments.cues import class_numbers
from asc.constructions.arguments.statistics import Numbers, Statistics, total
from asc.constructions.arguments.uses import UseCounts
from asc.corpus.column import Mask
from asc.rules import Rules


def with_leanings(scores: Numbers, statistics: Statistics, counts: UseCounts, rules: Rules) -> Numbers:
    """Return the scores of the uses that the `statistics` are of, after the rules below."""
    limits = rules.judging
    has_general_weights = any(weights.general for weights in rules.weights)
    if has_general_weights:
        scores = scores + np.float32(limits.recurring_bonus) * _is_recurring(statistics, rules)
    if has_general_weights or limits.places_are_arguments:
        is_place = _is_usual_place(statistics, rules) | _is_needed_place(statistics, rules)
        scores = np.where(is_place, np.maximum(scores, limits.usual_score), scores)
    scores = np.where(_is_own_slot(statistics, rules), np.maximum(scores, limits.own_score), scores)
    obligatory = _is_obligatory(statistics, counts, rules)
    scores = np.where(obligatory, np.maximum(scores, limits.obligatory_score), scores)
    return scores + _lack_of_mark(statistics, rules)


def _is_free(statistics: Statistics, rules: Rules) -> Mask:
    """A time or a manner goes with any verb."""
    return np.isin(statistics.kind, class_numbers(rules, *rules.expressions.free_classes))


def _is_spatial(statistics: Statistics, rules: Rules) -> Mask:
    return np.isin(statistics.kind, class_numbers(rules, *rules.expressions.spatial_classes))


def _is_recurring(statistics: Statistics, rules: Rules) -> Mask:
    """Three doubtful uses of "pensar en" bear each other out, where few other verbs have "en" so often."""
    limits = rules.judging
    is_free = _is_free(statistics, rules)
    is_oblique = statistics.of_slot(pl.col("weights") == "obl")
    recurs = statistics.with_verb >= limits.recurring_at_least
    return np.asarray(is_oblique & ~is_free & recurs & (statistics.attraction > 0))


def _is_own_slot(statistics: Statistics, rules: Rules) -> Mask:
    """Most uses of the Estonian postposition "hulka" are with "kuuluma", and they are a good part of its clauses."""
    limits = rules.judging
    own = statistics.with_verb
    is_free = _is_free(statistics, rules)
    is_common = (own >= limits.own_at_least) & (own >= limits.own_share * statistics.clauses)
    return np.asarray(is_common & ~is_free & (np.exp(statistics.attraction) >= limits.own_ratio))


def _is_usual_place(statistics: Statistics, rules: Rules) -> Mask:
    """The verb "live" has a place in half of its clauses, in one form or another, and seldom an object or a clause."""
    limits = rules.judging
    with_kind = statistics.with_kind
    clauses = statistics.clauses
    _, attraction = statistics.rates(with_kind, total(statistics.count, statistics.kind))
    is_spatial = _is_spatial(statistics, rules)
    is_usual = (with_kind >= limits.usual * clauses) & (with_kind >= limits.usual_at_least)
    complements = statistics.of_verb("with_object") + statistics.of_verb("with_complement")
    is_active = 2 * statistics.of_verb("complete") > clauses
    is_intransitive = is_active & (complements <= limits.usual_complements * clauses)
    return np.asarray(is_spatial & is_usual & is_intransitive & (np.exp(attraction) >= limits.usual_ratio))


def _is_needed_place(statistics: Statistics, rules: Rules) -> Mask:
    """The verb "put" is hardly ever without a goal or a place, though none of their forms is common by itself."""
    limits = rules.judging
    is_spatial = _is_spatial(statistics, rules)
    with_any = total(statistics.count * is_spatial, statistics.verb)
    is_needed = with_any >= np.maximum(limits.obligatory * statistics.clauses, limits.usual_at_least)
    return np.asarray(is_spatial & is_needed)


def _is_obligatory(statistics: Statistics, counts: UseCounts, rules: Rules) -> Mask:
    """An oblique that a verb is hardly ever without is an argument, as in "reside in", unless it is a time or a manner.

    The weights cannot see that in a corpus with few other verbs to compare.
    """
    limits = rules.judging
    obliques = counts.verb_slots.join(counts.slots.filter(relation="obl").select("slot").unique(), on="slot")
    verb_slots = statistics.verb_slots.join(obliques, on=["verb", "slot"], how="left", maintain_order="left")
    filled = verb_slots["filled"].fill_null(0).to_numpy()[statistics.verb_slot]
    needed = limits.obligatory * statistics.clauses.astype(np.float64)
    usual = filled >= np.maximum(needed, max(limits.obligatory_at_least, 1))
    return np.asarray(usual & ~_is_free(statistics, rules))


def _lack_of_mark(statistics: Statistics, rules: Rules) -> Numbers:
    """Where a treebank marks some of a slot's fillers obl:arg, as in "think about it", the others are adjuncts.

    All the slot's uses lose the same, and the mark itself more than makes up for it.
    """
    marked = total(statistics.column("marked"), statistics.slot)
    has_marks = marked.any() & (marked >= rules.judging.marked_share * statistics.in_slot)
    return has_marks * np.float32(rules.judging.unmarked)
