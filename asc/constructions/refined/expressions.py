"""Phraseological verbs: a verb with a fixed word, as in "take place", "take a look" and "hakkama saama".

Such a use is a verb of its own, and its clauses leave the plain verb's. A word form here is a lemma in one
number, since an object's case may alternate ("heitis pilgu", "ei heitnud pilku"). The limits are in the rules, and
a share of a slot must hold at the low end of its interval.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.association import log_likelihood, log_ratio, wilson
from asc.constructions.arguments.cues import class_numbers
from asc.constructions.arguments.uses import REFLEXIVE, UseCounts
from asc.constructions.clauses import Clauses
from asc.constructions.predicates import as_headword, filled_template, joined
from asc.constructions.refined.kinds import with_kinds
from asc.constructions.slots import Fields, slot_fields
from asc.corpus.column import Column, Mask, Rows
from asc.corpus.engine.merging import summed
from asc.corpus.words import Words
from asc.rules import Condition, Rules
from asc.rules.method import Expressions

# So many imagined uses at the usual rate are added to a rare noun's.
PRIOR = 3
DUMMIES = ("nsubj", "expl")
FIXABLE = pl.col("fixable")
BARE = pl.col("bare")
RELATION = pl.col("relation")
CLAUSES = pl.col("clauses")
SHARE_OF_SLOT = wilson(FIXABLE, pl.col("filled"))[0]
SHARE_OF_NOUN = wilson(FIXABLE, pl.col("noun_uses"))[0]


def could_be_fixed(words: Words, clauses: Clauses, reflexive: Mask, kind: NDArray[np.uint8]) -> Mask:
    """Return the dependents of the sort that expressions have: "take place", "make sure", "go home", "sich freuen"."""
    rules = words.rules
    word = words.meets(rules.expressions.word, clauses.dependents)
    is_direction = np.isin(kind, class_numbers(rules, *rules.judging.directions))
    adverb = words["upos"][clauses.dependents].tagged("ADV") & is_direction
    dummy = clauses.having(*DUMMIES)
    dummy[dummy] = words.meets(rules.expressions.dummy, clauses.dependents.compress(dummy))
    return dummy | ((word | adverb | reflexive) & clauses.having(*rules.expressions.relations))


def first_children(words: Words, conditions: Sequence[Condition], rows: Rows, chosen: Mask) -> Rows:
    """Return for each of the sorted rows its first dependent that meets a condition if it is chosen, or else -1."""
    children = words.children(conditions, rows.compress(chosen))[::-1]
    first = np.full(len(rows), -1)
    first[np.searchsorted(rows, words.parent[children])] = children
    return first


def own_complements(words: Words, rows: Rows, fixable: Mask) -> tuple[Mask, Fields]:
    """Return which fixable words have a complement, and its slot. In "take a look at it", that is `obl+at`."""
    rules = words.rules
    complements = first_children(words, rules.expressions.own_complement, rows, fixable)
    relations = words["relation"].retagged(lambda relation: "obl" if relation == "nmod" else relation)
    has_one = (complements >= 0) & relations[complements].tagged(*rules.slots)
    in_order, places = np.unique(complements.compress(has_one), return_inverse=True)
    fields = with_kinds(words, in_order, slot_fields(words, in_order, relations[in_order], rules.slots))
    return has_one, Fields(*(column[places] for column in fields))


def dummy_phrases(words: Words, dummies: Rows) -> Column:
    """Return what each dummy subject makes with its verb, as it is written: "es gibt", "il y a"."""
    verbs = np.unique(words.parent[dummies])
    expletives = np.union1d(dummies, words.children(words.rules.expressions.dummy_part, verbs))
    rows = np.concatenate([expletives, verbs])
    owners = np.concatenate([words.parent[expletives], verbs])
    phrases = joined(verbs, owners, np.arange(len(rows)), words.as_written("form", rows), " ")
    return phrases[np.searchsorted(verbs, words.parent[dummies])]


def fixed_uses(counts: UseCounts, time_nouns: pl.Series, rules: Rules) -> pl.DataFrame:
    """Return the uses that are fixed expressions. None has one of the `time_nouns` as an oblique."""
    limits = rules.expressions
    all_clauses = int(counts.verbs["clauses"].sum())
    is_tied = _is_tied("count", "total", all_clauses, limits)
    is_fixed = (
        pl.when(RELATION.is_in(limits.tagged))
        .then(pl.col("filler") != pl.col("verb"))
        .when(pl.col("filler") == REFLEXIVE)
        .then(_is_inherent(limits))
        .when(RELATION.is_in(DUMMIES))
        .then(_is_impersonal_sense(limits, is_tied))
        .when(RELATION == "xcomp")
        .then(_is_own_predicate(limits) & is_tied)
        .when(RELATION == "advmod")
        .then(_is_own_adverb(limits) & is_tied)
        .otherwise(((_is_dominant(limits) | _is_light_verb_noun(limits)) & is_tied) | _is_frozen(all_clauses, rules))
    )
    is_time = (RELATION == "obl") & pl.col("filler").is_in(time_nouns.implode())
    return _candidates(counts, rules).filter(is_fixed, ~is_time)


def _candidates(counts: UseCounts, rules: Rules) -> pl.DataFrame:
    """Return the uses that recur and are no time or manner, as "sleep at night" is, with their counts."""
    limits = rules.expressions
    adverbial = pl.col("kind").is_in(class_numbers(rules, *limits.free_classes))
    relations = counts.described_slots().select("slot", "relation")
    is_tagged = pl.col("slot").is_in(relations.filter(RELATION.is_in(limits.tagged))["slot"].implode())
    is_enough = (FIXABLE >= min(limits.at_least, limits.reflexive_at_least)) | (is_tagged & (FIXABLE > 0))
    uses = counts.uses.filter(is_enough, ~adverbial)
    sums = ("count", "bare", "fixable")
    with_any_verb = summed([counts.uses.select("slot", "filler", *sums)], *sums).cast({pl.UInt32: pl.Int64})
    in_any_slot = with_any_verb.group_by("filler").agg(noun_bare=BARE.sum(), noun_uses=FIXABLE.sum())
    usual_bareness = int(counts.uses["bare"].sum()) / max(int(counts.uses["fixable"].sum()), 1)
    verbs = counts.verbs.select("verb", "clauses", "with_subject")
    return (
        uses.join(with_any_verb.select("slot", "filler", total="count", all_bare=BARE), on=["slot", "filler"])
        .join(in_any_slot.with_columns(usual_bareness=usual_bareness), on="filler")
        .join(verbs.join(_lightness(counts, limits), on="verb", how="left"), on="verb")
        .join(verbs.select(filler="verb", as_verb="clauses"), on="filler", how="left")
        .join(relations, on="slot")
        .join(counts.verb_slots, on=["verb", "slot"], how="left")
    )


def _lightness(counts: UseCounts, limits: Expressions) -> pl.DataFrame:
    """Return the `rank` of each verb that has many different fillers. Those like "take" and "make" come first."""
    pairs = summed([counts.uses.select("verb", "filler", FIXABLE).filter(FIXABLE > 0).drop("fixable")])
    fillers = pairs.group_by("verb").agg(fillers=pl.len())
    varied = fillers.filter(pl.col("fillers") >= limits.light_fillers)
    return varied.select("verb", rank=pl.col("fillers").rank("min", descending=True))


def _recurs(count: pl.Expr, limits: Expressions) -> pl.Expr:
    return count >= pl.max_horizontal(limits.at_least, limits.root * CLAUSES.sqrt())


def _keeps_number(limits: Expressions, plural: pl.Expr | bool) -> pl.Expr:
    """A "take place" is never "take places". With `plural`, it may be the plural that is kept, as in "take steps"."""
    singular = FIXABLE - pl.col("plural")
    commoner = pl.when(plural).then(pl.max_horizontal(singular, "plural")).otherwise(singular)
    return commoner >= limits.one_number * FIXABLE


def _is_tied(joint: str, total: str, all_clauses: int, limits: Expressions) -> pl.Expr:
    """The word is surely, and many times, commoner in this verb's slot than in that of others."""
    table = (pl.col(joint), CLAUSES, pl.col(total), pl.lit(all_clauses))
    return (log_likelihood(*table) >= limits.g2) & (log_ratio(*table) >= limits.log_ratio)


def _is_dominant(limits: Expressions) -> pl.Expr:
    """One singular fills most of its slot, as in "silma torkama". "Lay eggs" only has a typical filler."""
    takes_over = (SHARE_OF_SLOT >= limits.dominant) | _is_mutual(limits) | _is_bare_oblique(limits)
    return _recurs(FIXABLE, limits) & _keeps_number(limits, plural=False) & takes_over


def _is_mutual(limits: Expressions) -> pl.Expr:
    """A light verb and a noun each have a good part of the other's uses, as in "tähelepanu pöörama"."""
    is_light = (pl.col("rank") <= limits.light_verbs).fill_null(False)
    return is_light & (SHARE_OF_SLOT >= limits.mutual) & (SHARE_OF_NOUN >= limits.mutual)


def _is_bare_oblique(limits: Expressions) -> pl.Expr:
    """The noun of "気に入る" keeps to its verb and has no modifier, in a language whose nouns mostly have one."""
    is_bare = (BARE >= limits.spatial_bare * FIXABLE) & (pl.col("usual_bareness") <= limits.seldom_bare)
    return (RELATION == "obl") & is_bare & (SHARE_OF_SLOT >= limits.predicative) & (SHARE_OF_NOUN >= limits.mutual)


def _is_frozen(all_clauses: int, rules: Rules) -> pl.Expr:
    """A light verb's slot has many fillers, but "take place" has no determiner or modifier, and few other verbs."""
    limits = rules.expressions
    is_light = pl.col("rank") <= limits.light_verbs
    is_spatial = pl.col("kind").is_in(class_numbers(rules, *limits.spatial_classes))
    needed = pl.when(is_spatial).then(limits.spatial_bare).otherwise(limits.bare)
    # A bare plural object is ordinary with most verbs: "move curtains".
    may_be_plural = (RELATION != "obj") | _is_lightest_object(limits)
    is_bare = _recurs(BARE, limits) & (BARE >= needed * FIXABLE) & _keeps_number(limits, may_be_plural)
    is_own = BARE >= limits.own * pl.col("all_bare")
    is_tied = _is_tied("bare", "all_bare", all_clauses, limits)
    return is_light & is_bare & is_own & is_tied & (_is_barer_than_elsewhere(limits) | _is_lightest_object(limits))


def _is_barer_than_elsewhere(limits: Expressions) -> pl.Expr:
    """A "pocket" is often bare in any company, so "pistis taskusse" is free. "Life" is not, so "viis ellu" is fixed."""
    bare = pl.col("noun_bare") - BARE + PRIOR * pl.col("usual_bareness")
    elsewhere = bare / (pl.col("noun_uses") - FIXABLE + PRIOR)
    return BARE / FIXABLE - elsewhere >= limits.barer


def _is_lightest_object(limits: Expressions) -> pl.Expr:
    return (RELATION == "obj") & (pl.col("rank") <= limits.lightest_verbs)


def _is_light_verb_noun(limits: Expressions) -> pl.Expr:
    """The noun of "take a good look" has modifiers. But it is indefinite, and names what its own verb does."""
    is_indefinite = pl.col("indefinite") >= limits.indefinite * FIXABLE
    is_also_verb = pl.col("as_verb") >= FIXABLE
    return _recurs(FIXABLE, limits) & _is_lightest_object(limits) & is_indefinite & is_also_verb


def _is_own_predicate(limits: Expressions) -> pl.Expr:
    """Both "make sure" and "hakkama saama" have much of their slot and their word's uses. "Want to go" has not."""
    is_own = FIXABLE >= limits.predicative_own * pl.col("total")
    return _recurs(FIXABLE, limits) & (SHARE_OF_SLOT >= limits.predicative) & is_own


def _is_own_adverb(limits: Expressions) -> pl.Expr:
    """Most uses of "forward" are in "look forward", and few of "there" in "go there"."""
    return _recurs(FIXABLE, limits) & (FIXABLE >= limits.adverb_own * pl.col("total"))


def _is_inherent(limits: Expressions) -> pl.Expr:
    """The reflexive fills most of its slot, and is in a good part of the verb's clauses, as in "sich freuen"."""
    is_dominant = FIXABLE >= limits.reflexive_dominant * pl.max_horizontal("filled", CLAUSES / 2)
    # An oblique "to oneself" more often means just that, and so needs as many clauses as any expression.
    recurs = pl.when(RELATION == "obj").then(FIXABLE >= limits.reflexive_at_least).otherwise(_recurs(FIXABLE, limits))
    return is_dominant & recurs


def _is_impersonal_sense(limits: Expressions, is_tied: pl.Expr) -> pl.Expr:
    """The verb "geben" has real subjects as well as "es gibt". "Il faut" is just what "falloir" does.

    A pronoun that is tagged as a subject is taken for a dummy only if it has many of the verb's clauses.
    """
    is_tagged = RELATION == "expl"
    real_subjects = pl.col("with_subject").cast(pl.Int64) - FIXABLE * ~is_tagged
    is_dummy = is_tagged | (is_tied & (FIXABLE >= limits.dummy_share * CLAUSES))
    return _recurs(FIXABLE, limits) & is_dummy & (real_subjects >= limits.real_subjects * CLAUSES)


def expression_names(forms: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Return expression and name, given how often each expression has each form. The commonest form names it."""
    in_order = forms.sort(-pl.col("count"), "form", "article", "adposition", "reflexive")
    commonest = in_order.unique("expression", keep="first")
    form = pl.concat_str("article", "form", separator=" ", ignore_nulls=True)
    fields = commonest.with_columns(pl.col("adposition").str.replace_all("_", " "), form=form, lemma=form)
    name = filled_template(rules.verbs.expression_name)
    if reflexive := rules.verbs.parts.get("reflexive"):
        is_plain_reflexive = pl.col("reflexive") & (pl.col("adposition") == "")
        name = pl.when(is_plain_reflexive).then(filled_template(reflexive.name)).otherwise(name)
    return fields.select("expression", name=as_headword(name, rules))
