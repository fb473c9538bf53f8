"""Which slots are one for a verb.

"Put" takes its goal with "in", "on", "into" and "there", and none of these is a construction of its own. They are
pooled as the verb's `goal`. The "on" of "depend on" and the "at" of "look at" are governed, and stay themselves.
"""

import polars as pl

from asc.constructions.arguments.cues import class_numbers
from asc.constructions.inventory import NUMBER, Inventory, numbers
from asc.constructions.notation import POOLS, Choice
from asc.rules import Rules

CLAUSES = pl.col("clauses")
POOL = ("verb", "name")


def find_pools(
    in_frames: pl.DataFrame, kinds: pl.DataFrame, persons: pl.DataFrame, inventory: Inventory, rules: Rules
) -> pl.DataFrame:
    """Return verb, member, clauses, and the `slot` that the member counts as.

    `in_frames` has verb, frame, member and clauses. `kinds` has how often each member is of each semantic class,
    and `persons` how often a verb has a personal pronoun in it.
    """
    slots = list(inventory.slots.values())
    described = pl.DataFrame(
        {
            "member": numbers(slots),
            "slot": numbers(map(inventory.pooled, slots)),
            "relation": [slot.relation for slot in slots],
            "lacks_case": [_lacks_case(slot.parts, rules) for slot in slots],
        }
    )
    members = in_frames.group_by("verb", "member").agg(CLAUSES.sum())
    members = _with_usual_case(members.join(described, on="member"))
    forms = described.join(_spatial_members(kinds, rules), on="member")
    is_adverb = pl.col("relation") == "advmod"
    form = pl.when(is_adverb).then("member").otherwise("slot")
    forms = forms.with_columns(form=form, is_adverb=is_adverb).with_columns(
        usual=pl.col("count").sum().over("name", "form") / pl.col("count").sum().over("name")
    )
    of_persons = members.join(persons, on=["verb", "member"]).filter(_is_for_persons(rules))
    spatial = in_frames.join(forms, on="member").join(of_persons, on=["verb", "member"], how="anti")
    pools = _pooled_forms(spatial, rules).select("verb", "member", "name").unique()
    pool = pl.col("name").replace_strict({name: Choice((), name).number for name in POOLS}, return_dtype=NUMBER)
    members = members.join(pools, on=["verb", "member"], how="left")
    return members.select("verb", "member", "clauses", slot=pl.coalesce(pool, "slot"))


def _lacks_case(parts: tuple[str, ...], rules: Rules) -> bool:
    relation, *details = parts
    return not details and relation in rules.matching.case and relation in rules.slots and rules.slots[relation].case


def _with_usual_case(members: pl.DataFrame) -> pl.DataFrame:
    """A subject or an object that shows no case, such as a name or one that is supplied, has the verb's usual one."""
    with_case = members.remove("lacks_case").sort(CLAUSES, "slot", descending=True)
    usual = with_case.unique(["verb", "relation"], keep="first").select("verb", "relation", usual="slot")
    members = members.join(usual, on=["verb", "relation"], how="left")
    return members.with_columns(slot=pl.when("lacks_case").then("usual").fill_null(pl.col("slot")))


def _spatial_members(kinds: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Return member, the name of its pool, and its count.

    "In" is a place though it is often a time, since most of its fillers are places.
    """
    count = pl.col("count")
    main = kinds.filter(2 * count > count.sum().over("member"))
    names = {kind: name for name, classes in rules.pooling.classes.items() for kind in class_numbers(rules, *classes)}
    name = pl.col("kind").replace_strict(names, default=None, return_dtype=pl.String)
    return main.select("member", "count", name=name).drop_nulls()


def _pooled_forms(members: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Keep the members that are in a pool. A *form* is an adverb, or a slot with its variants by the rules."""
    limits = rules.pooling
    is_oblique = ~pl.col("is_adverb")
    has_company = is_oblique & (pl.col("form").filter(is_oblique).n_unique().over(*POOL, "frame") > 1)
    members = members.with_columns(in_company=CLAUSES * has_company)
    forms = members.group_by(*POOL, "form", "is_adverb", "usual").agg(pl.col("clauses", "in_company").sum())
    forms = forms.remove(_is_second_slot(rules))
    # Once "look at" is set aside, "look into" stands out among the rest.
    for _ in range(2):
        forms = forms.remove(_is_governed(rules))
    is_varied = (pl.len() >= limits.forms_at_least) & (CLAUSES.max() <= limits.commonest_at_most * CLAUSES.sum())
    is_common = CLAUSES.sum() >= limits.clauses_at_least
    forms = forms.filter((is_varied & is_common).over(POOL))
    return members.join(forms, on=["verb", "form"], how="semi")


def _is_for_persons(rules: Rules) -> pl.Expr:
    """The "temalt" of "sai temalt kirja" is a giver, and no form of the "poest" of "sai poest leiba"."""
    limits = rules.pooling
    return pl.col("persons") >= pl.max_horizontal(limits.persons_at_least, limits.persons * CLAUSES)


def _is_second_slot(rules: Rules) -> pl.Expr:
    """Forms that often come together are no variants. "Pistis mulle taskusse" has a person as well as a goal."""
    limits = rules.pooling
    share = pl.col("in_company") / CLAUSES
    is_often = (share >= limits.together) & (pl.col("in_company") >= limits.clauses_at_least)
    # Of the two, the one that can least do without the other leaves the pool.
    return is_often & (share == share.filter(is_often).max().over(POOL))


def _is_governed(rules: Rules) -> pl.Expr:
    """The verb "look" has "at" for most of its goals and places, and the corpus for few."""
    limits = rules.pooling
    share = CLAUSES / CLAUSES.sum().over(POOL)
    usual = pl.col("usual")
    stands_out = (share >= limits.governed_share) & (share >= limits.governed_ratio * usual)
    return stands_out & (CLAUSES >= limits.forms_at_least) & ~pl.col("is_adverb")
