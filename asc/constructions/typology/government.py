"""Subjects and objects in a case that their verb chooses: "szukać" has `obj+gen`, and "täytyä" has `nsubj+gen`.

The case is shown only where a verb keeps to it, and the language at large does not. Polish "nie ma czasu" has its
genitive from the negation, so negated clauses count only for a verb that is always negated, as Russian "нет" is.
"""

import numpy as np
import polars as pl

from asc.constructions.clauses import Clauses
from asc.constructions.inventory import Inventory, fields_table, numbers, slots_in
from asc.constructions.slots import Fields, as_field, marker_names
from asc.corpus.column import Column, Mask
from asc.corpus.words import Words
from asc.rules import Rules
from asc.rules.method import Cases

COUNT = pl.col("count")
NEGATED = pl.col("negated")
WHEN_NEGATED = COUNT.filter(NEGATED).sum()
USUAL = pl.col("usual")
MARKING = ("relation", "case", "adposition")
OF_VERB = ("verb", "relation")
TAGGINGS = ("obj", "iobj", "obl")


def markings(words: Words, clauses: Clauses, active: Mask) -> tuple[Mask, Fields]:
    """Return the subjects and objects whose case may be their verb's choice, and their slots with that case.

    The Polish "pięć książek" has the genitive from its numeral, whatever the verb. `active` covers the clauses.
    """
    rules = words.rules
    telling = clauses.having(*rules.cases.relations) & active[clauses.clause]
    telling[telling] = ~words.meets(rules.cases.untelling, clauses.dependents.compress(telling))
    rows = clauses.dependents.compress(telling)
    fields = Fields(
        relation=words["relation"][rows],
        case=words.at("Case", rows).retagged(as_field),
        adposition=marker_names(words, rows, words.children(rules.cases.adposition, rows)),
        verb_form=Column.repeated("", len(rows)),
    )
    return telling, fields


def governed_slots(counts: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Return verb, a `member` that is its subject or object, and the `slot` and FIELDS that this counts as.

    `counts` has verb, the MARKING of its subjects and objects, whether the clause is `negated`, and count.
    """
    with_any_case = [relation for relation, rule in rules.slots.items() if rule.case]
    shows_any_case = pl.col("relation").is_in(with_any_case)
    chosen = _chosen_cases(counts.remove(shows_any_case), rules.cases)
    unchosen = _cases_of_negation(counts.filter(shows_any_case, adposition=""), rules.cases)
    changes = pl.concat([chosen.with_columns(own_case=pl.lit("")), unchosen])
    members = slots_in(changes.select("relation", "own_case"))
    slots = slots_in(changes.select(MARKING))
    return fields_table(slots).with_columns(changes["verb"], member=numbers(members), slot=numbers(slots))


def _chosen_cases(counts: pl.DataFrame, limits: Cases) -> pl.DataFrame:
    """Return verb and MARKING where a verb keeps to an unusual one."""
    counts = _without_idle_cases(counts, limits)
    is_always_negated = WHEN_NEGATED >= limits.keeps * COUNT.sum()
    telling = counts.filter(~NEGATED | is_always_negated.over(OF_VERB))
    own = telling.group_by("verb", *MARKING).agg(COUNT.sum())
    own = own.with_columns(total=COUNT.sum().over(OF_VERB))
    own = own.join(_usual_shares(counts), on=MARKING)
    chosen = own.filter(_is_unusual(limits), _is_kept_to(limits))
    return chosen.select("verb", *MARKING)


def _cases_of_negation(counts: pl.DataFrame, limits: Cases) -> pl.DataFrame:
    """Return verb, the MARKING that a slot counts as, and its `own_case`, where only negation gives it that.

    Polish has "ma czas" and "nie ma czasu", so "mieć" has no genitive, even in a slot that shows every case. A dative
    that one verb happens to have only under negation is no such case, since other verbs show that it is not.
    """
    cases = counts.with_columns(favoured=_rate_under_negation() >= limits.favoured)
    cases = cases.group_by("verb", *MARKING, "favoured").agg(COUNT.sum(), negated=WHEN_NEGATED)
    structural = cases.filter(_is_structural(limits)).sort("count", "case")
    commonest = structural.unique(OF_VERB, keep="last")
    is_mostly_negated = pl.col("negated") >= limits.share * COUNT
    of_negation = cases.filter("favoured", is_mostly_negated, ~_is_structural(limits))
    changes = of_negation.select(*OF_VERB, own_case="case").join(commonest, on=OF_VERB)
    return changes.select("verb", *MARKING, "own_case")


def _expected_under_negation() -> pl.Expr:
    """Return how often each marking would be in a negated clause, if negation made no difference."""
    negated_share = WHEN_NEGATED / COUNT.sum()
    return COUNT.sum().over(MARKING) * negated_share.over("relation")


def _rate_under_negation() -> pl.Expr:
    """Return how many times as often as expected each marking is in a negated clause."""
    return (WHEN_NEGATED.over(MARKING) / _expected_under_negation()).fill_nan(0)


def with_one_tagging(pools: pl.DataFrame, inventory: Inventory, rules: Rules) -> pl.DataFrame:
    """A treebank may tag the dative of Turkish "ona benzer" as `obj`, `iobj` or `obl`. The commonest stands for all.

    `pools` has verb, member, slot and clauses.
    """
    slots = [slot for slot in inventory.slots.values() if slot.relation in TAGGINGS]
    marked = fields_table(slots).with_columns(slot=numbers(slots))
    is_marked = (pl.col("adposition") != "") | ((pl.col("case") != "") & ~_is_structural(rules.cases))
    own = pools.join(marked.filter(is_marked), on="slot")
    clauses = pl.col("clauses").sum().over("verb", "slot")
    commonest = pl.col("slot").sort_by(clauses, "relation").last()
    own = own.select("verb", "member", slot=commonest.over("verb", "case", "adposition"))
    return pools.update(own, on=["verb", "member"])


def _is_structural(limits: Cases) -> pl.Expr:
    """A form that is tagged with several cases, as Romanian `acc_nom` is, counts if one of them does."""
    structural = [as_field(name) for name in limits.structural]
    return pl.col("case").str.split("_").list.eval(pl.element().is_in(structural)).list.any()


def _without_idle_cases(counts: pl.DataFrame, limits: Cases) -> pl.DataFrame:
    """Blank the cases that any subject or object may have. Leave out words with no case, such as foreign names."""
    case = pl.col("case")
    has_case = COUNT.filter(case != "").sum() > COUNT.filter(case == "").sum()
    counts = counts.remove(has_case.over("relation"), case="", adposition="")
    is_idle = _is_structural(limits) | _yields_to_negation(limits)
    return counts.with_columns(case=pl.when(is_idle).then(pl.lit("")).otherwise(case))


def _yields_to_negation(limits: Cases) -> pl.Expr:
    """The genitive of Finnish "osti kirjan" is no choice of the verb's, since "ei ostanut kirjaa" does not keep it."""
    return (_expected_under_negation() >= limits.yields_from) & (_rate_under_negation() < limits.yields)


def _usual_shares(counts: pl.DataFrame) -> pl.DataFrame:
    """Return each marking's `usual` share. A verb counts by the root of its uses, so that no one verb settles it."""
    weight = ~NEGATED / COUNT.sum().over(OF_VERB).sqrt()
    shares = counts.with_columns(count=COUNT * weight).group_by(MARKING).agg(COUNT.sum())
    # The small additions keep a share from 0 and 1, which have no logarithm.
    usual = (COUNT + 0.1) / (COUNT.sum().over("relation") + 1)
    return shares.select(*MARKING, usual=usual)


def _is_unusual(limits: Cases) -> pl.Expr:
    """Half of all Finnish objects are partitive, which still tells "rakastaa" apart. Japanese "が" tells nothing."""
    has_adposition = pl.col("adposition") != ""
    is_marked = (pl.col("case") != "") | has_adposition
    is_object_case = (pl.col("relation") == "obj") & ~has_adposition
    return is_marked & (USUAL <= pl.when(is_object_case).then(limits.usual_object).otherwise(limits.usual))


def _is_kept_to(limits: Cases) -> pl.Expr:
    """The counts are far likelier for a verb that nearly always has the case than for one that has it as usual."""
    others = pl.col("total") - COUNT
    for_each_use = (limits.keeps / USUAL).log()
    for_each_other = ((1 - limits.keeps) / (1 - USUAL)).log()
    evidence = COUNT * for_each_use + others * for_each_other
    is_mostly = COUNT >= limits.share * pl.col("total")
    return is_mostly & (COUNT >= limits.at_least) & (evidence >= np.log(limits.likelier))
