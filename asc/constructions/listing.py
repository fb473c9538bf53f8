"""A verb's constructions as they are listed: with their text, their shares, and the forms of their pooled slots.

A construction's `goal` is written as the forms that it commonly has: `nsubj V obj obl+in/obl+on`. The column `variants`
counts them all: "in 45, on 24, into 5, there 3".
"""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from asc.constructions import cliques
from asc.constructions.frames import Frames
from asc.constructions.inventory import Inventory, numbers
from asc.constructions.notation import Choice, Construction, Slot
from asc.constructions.refined.choosing import HIGH, LOW, Chooser
from asc.constructions.table.clause_table import ClauseTable
from asc.defaults import TIERS

DIGITS = 4
COUNT = pl.col("count")
CLAUSES = pl.col("clauses")
SHARE = cliques.SHARE.round(DIGITS)


@dataclass(frozen=True)
class Listing:
    """rows      as `asc extract` gives them, with clique, slots, and the clique that each is shorter than: `whole`
    frames    clique, verb, frame: the frames whose clauses a row counts
    shown     each clique's construction
    """

    rows: pl.DataFrame
    frames: pl.DataFrame
    shown: dict[int, Construction]


def list_constructions(table: ClauseTable, frames: Frames, threshold: float) -> Listing:
    """Return the constructions of the verbs in `frames`."""
    found, behind = Chooser(table, threshold).choose(frames)
    found = found.join(frames.verbs(), on="verb").cast({"verb": pl.String})
    variants = variant_counts(table, behind, found, "clique")
    shown = _shown(table, found, variants)
    texts = {clique: str(construction) for clique, construction in shown.items()}
    origins = table.lexemes.origins.select(pl.col("verb").cast(pl.String), "expression_of")
    listed = listed_variants(variants, table.inventory, "clique").join(table.inventory.order, on="slot")
    listed = listed.sort("order").group_by("clique").agg(pl.col("variants").str.join("; "))
    rows = found.join(origins, on="verb", how="left").join(listed, on="clique", how="left")
    rows = rows.with_columns(
        construction=pl.col("clique").replace_strict(texts, return_dtype=pl.String),
        share=SHARE,
        low=LOW.round(DIGITS),
        high=HIGH.round(DIGITS),
        whole="shorter_than",
        shorter_than=pl.col("shorter_than").replace_strict(texts, default="", return_dtype=pl.String),
        unexplained=(1 - COUNT.sum().over("verb") / CLAUSES).round(DIGITS),
    )
    # An expression follows its plain verb.
    entry = pl.coalesce("expression_of", "verb").alias("entry")
    is_expression = pl.col("expression_of").is_not_null().alias("is_expression")
    rows = rows.sort(entry, is_expression, "verb", pl.col("tier").cast(pl.Enum(TIERS)), -COUNT, "construction")
    return Listing(rows.with_columns(pl.col("expression_of", "shorter_than", "variants").fill_null("")), behind, shown)


def variant_counts(table: ClauseTable, frames: pl.DataFrame, found: pl.DataFrame, by: str) -> pl.DataFrame:
    """Return `by`, slot, member and clauses for the slots that have several forms, the commonest form first.

    `frames` has the verb and frame behind each `by`, and `found` its `slots`.
    """
    several = numbers(choice for choice in table.inventory.choices.values() if choice.name or len(choice.variants) > 1)
    slots = found.select(by, slot="slots").explode("slot").filter(pl.col("slot").is_in(several.implode()))
    members = frames.join(table.lexemes.variants, on=["verb", "frame"]).join(slots, on=[by, "slot"], how="semi")
    counts = members.group_by(by, "slot", "member").agg(CLAUSES.sum())
    return counts.sort(-CLAUSES, table.inventory.text("member"))


def listed_variants(variants: pl.DataFrame, inventory: Inventory, by: str) -> pl.DataFrame:
    """Return `by`, slot, and `variants` as text."""
    names = {member: _short_name(inventory.slots[member]) for member in variants["member"].unique()}
    name = pl.col("member").replace_strict(names, return_dtype=pl.String)
    # The "in" of "put it in" and of "put it in the box" are one name.
    named = variants.group_by(by, "slot", name=name, maintain_order=True).agg(CLAUSES.sum())
    named = named.sort(-CLAUSES, maintain_order=True)
    return named.group_by(by, "slot").agg(variants=pl.format("{} {}", "name", "clauses").str.join(", "))


def _short_name(slot: Slot) -> str:
    return slot.adposition.replace("_", " ") or slot.case or slot.relation


def _shown(table: ClauseTable, found: pl.DataFrame, variants: pl.DataFrame) -> dict[int, Construction]:
    """A pool is written as its commonest form, and those others that have a fair share of it."""
    inventory = table.inventory
    limits = table.rules.pooling
    forms = {member: inventory.pooled(inventory.slots[member]) for member in variants["member"].unique()}
    numbered = {member: form.number for member, form in forms.items()}
    counts = variants.with_columns(form=pl.col("member").replace_strict(numbered, return_dtype=pl.UInt64))
    counts = counts.group_by("clique", "slot", "form", maintain_order=True).agg(count=CLAUSES.sum())
    is_first = pl.struct("clique", "slot").is_first_distinct()
    is_common = (COUNT >= limits.shown_at_least) & (COUNT >= limits.shown_share * COUNT.sum().over("clique", "slot"))
    common = counts.sort(-COUNT, maintain_order=True).filter(is_first | is_common)
    slots: defaultdict[tuple[int, int], list[Slot]] = defaultdict(list)
    for clique, pool, form in common.select("clique", "slot", "form").rows():
        slots[clique, pool] += inventory.choices[form].variants

    def spelt_out(clique: int, choice: Choice) -> Choice:
        return Choice(tuple(slots[clique, choice.number]), choice.name) if choice.name else choice

    shown = {}
    for clique, own in found.select("clique", "slots").rows():
        general = inventory.construction(own)
        has_pool = any(choice.name for choice in general.choices)
        shown[clique] = Construction.of(spelt_out(clique, one) for one in general.choices) if has_pool else general
    return shown
