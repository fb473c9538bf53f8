"""The patterns of an entry, each with its counts and its reader's label: `put sb/sth somewhere {in 49, on 26}`."""

from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import polars as pl

from asc.constructions.listing import DIGITS, SHARE, Listing, listed_variants, variant_counts
from asc.constructions.notation import Choice, Construction
from asc.constructions.refined.choosing import HIGH, LOW
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.words import respelt
from asc.entries.folding import fold
from asc.entries.labels import Labeller, WordOrder, as_passive, construction_label

COUNT = pl.col("count")
VARIANTS = 6


class Items(NamedTuple):
    """patterns  each item's construction, with its optional slots
    items     item, verb, construction, label, slots, count, clauses, share, low, high, expression_of, tier, passive,
              unexplained, and whether it is shown as a passive: `is_passive`
    forms     the rows of the listing, each with its number as a `form`, and its item
    frames    as in the listing
    """

    patterns: list[Construction]
    items: pl.DataFrame
    forms: pl.DataFrame
    frames: pl.DataFrame


def find_items(table: ClauseTable, listing: Listing) -> Items:
    folded = fold(listing, table.rules.choosing)
    pairs = [(item, clique) for item, one in enumerate(folded) for clique in one.cliques]
    owners = pl.DataFrame(pairs, {"item": pl.UInt32, "clique": pl.UInt64}, orient="row")
    forms = owners.join(listing.rows, on="clique", maintain_order="left").with_row_index("form")
    shared = pl.col("verb", "slots", "clauses", "expression_of", "tier", "unexplained")
    items = forms.group_by("item", maintain_order=True).agg(shared.first(), pl.col("count", "passive").sum())
    patterns = [one.pattern for one in folded]
    mostly_passive = (pl.col("passive") >= table.rules.voice.mostly * COUNT) & (COUNT > 1)
    items = items.with_columns(
        construction=pl.Series(map(str, patterns), dtype=pl.String),
        share=SHARE,
        low=LOW.round(DIGITS),
        high=HIGH.round(DIGITS),
        is_passive=mostly_passive & bool(table.rules.labels.passive),
    )
    frames = listing.frames.join(owners, on="clique")
    labeller = _ItemLabeller(table, variant_counts(table, frames, items, "item"))
    printed = items.with_columns(respelt(pl.col("verb", "expression_of"), table.rules.labels.headword))
    labels = [labeller(row, pattern) for row, pattern in zip(printed.iter_rows(named=True), patterns, strict=True)]
    return Items(patterns, items.with_columns(label=pl.Series(labels, dtype=pl.String)), forms, listing.frames)


class _ItemLabeller:
    def __init__(self, table: ClauseTable, variants: pl.DataFrame) -> None:
        self.label = cache(Labeller(table.rules))
        self.passive = table.rules.labels.passive
        self.plain_passive = table.rules.labels.plain_passive
        self.order = WordOrder.of(table.rules)
        self.participles = dict(table.lexemes.participles.rows())
        commonest = variants.filter(pl.int_range(pl.len()).over("item", "slot") < VARIANTS)
        self.variants: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for item, slot, text in listed_variants(commonest, table.inventory, "item").rows():
            self.variants[item][slot] = text

    def __call__(self, item: dict[str, Any], pattern: Construction) -> str:
        def label(choice: Choice) -> str:
            if not choice.name:
                return self.label(choice.required)
            return f"{self.label(choice.general)} {{{self.variants[item['item']][choice.general.number]}}}"

        rest = as_passive(pattern) if item["is_passive"] else None
        if rest is not None:
            return construction_label(rest, self._passive_verb(item["verb"]), label, order=self.order)
        plain = item["expression_of"]
        if plain and plain not in item["verb"].split() and not pattern.subjects:
            # The name of "es gibt" is a clause already, so its slots follow it in any language.
            return construction_label(pattern, item["verb"], label)
        fixed = item["verb"].removeprefix(f"{plain} ") if plain and item["verb"].startswith(f"{plain} ") else ""
        return construction_label(pattern, plain if fixed else item["verb"], label, fixed, self.order)

    def _passive_verb(self, verb: str) -> str:
        """Return "be made up" for "make up". The first of its words that has been seen as a passive is the verb.

        Where the corpus has only "basées" and not the "basé" that a dictionary cites, the headword gets a mark.
        """
        words = verb.split()
        if "{participle}" in self.passive and not self.participles.keys() & words:
            return self.plain_passive.replace("{verb}", verb)
        at = next((at for at, word in enumerate(words) if word in self.participles), 0)
        words[at] = self.participles.get(words[at], words[at])
        return self.passive.replace("{verb}", verb).replace("{participle}", " ".join(words))
