"""The patterns of an entry, each with its counts and its reader's label: `put sb/sth somewhere {in 49, on 26}`."""

from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

import polars as pl

from asc.constructions.inventory import number_of
from asc.constructions.listing import DIGITS, SHARE, Listing, listed_variants, variant_counts
from asc.constructions.notation import NO_SUBJECT, SUBJECT, Choice, Construction
from asc.constructions.refined.choosing import HIGH, LOW
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.words import respelt
from asc.entries.folding import Folded, fold
from asc.entries.labels import Labeller, WordOrder, pattern_label

COUNT = pl.col("count")
VARIANTS = 6
OF_CLAUSE = ("clause", "verb", "passive", "recast", "clear", "firm")
OF_FILLER = ("clause", "id", "slot", "relation", "lemma", "upos", "animate", "stranded")


class Items(NamedTuple):
    """patterns  each item's construction, with its optional slots
    items     item, verb, construction, label, slots, count, clauses, share, low, high, expression_of, tier, passive,
              unexplained, and whether it is shown as a passive: `is_passive`, and then as which `passive_verb`
    forms     the rows of the listing, each with its number as a `form`, and its item
    frames    as in the listing
    variants  for each item and each of its slots that has several forms, the commonest: "in 49, on 26"
    """

    patterns: list[Construction]
    items: pl.DataFrame
    forms: pl.DataFrame
    frames: pl.DataFrame
    variants: dict[int, dict[int, str]]


def find_items(table: ClauseTable, listing: Listing, folded: list[Folded] | None = None) -> Items:
    """Return a listing's patterns: as asc folds its rows, or as they have been `folded` already."""
    folded = fold(listing, table.rules.choosing) if folded is None else folded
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
    variants = commonest_variants(table, variant_counts(table, frames, items, "item"))
    items = items.with_columns(passive_verb=_passive_verbs(table, items))
    return labelled(table, Items(patterns, items, forms, listing.frames, variants))


def labelled(table: ClauseTable, items: Items, narrow: pl.DataFrame | None = None) -> Items:
    """Return the items with their labels. `narrow` has item, slot and side where "sb/sth" is too wide."""
    labeller = Labeller(table.rules)
    usual = cache(labeller)
    order = WordOrder.of(table.rules)
    sides = {} if narrow is None else {(item, slot): side for item, slot, side in narrow.rows()}

    def slot_label(item: int, choice: Choice) -> str:
        if variants := choice.name and items.variants[item].get(choice.general.number):
            return f"{usual(choice.general)} {{{variants}}}"
        label = usual(choice.required)
        return labeller.narrowed(label, sides.get((item, choice.general.number))) if sides else label

    names = respelt(pl.col("verb", "expression_of"), table.rules.labels.headword)
    labels = [
        pattern_label(items.patterns[item], verb, expression_of, passive_verb, partial(slot_label, item), order)
        for item, verb, expression_of, passive_verb in items.items.select("item", names, "passive_verb").rows()
    ]
    return items._replace(items=items.items.with_columns(label=pl.Series(labels, dtype=pl.String)))


class Assigned(NamedTuple):
    """A shard's clauses with the items that have them.

    found    OF_CLAUSE, form, item, whether that `is_passive`, and the `size`: the slots that an example should show
    inside   form, item and OF_FILLER, for the words in the slots
    """

    found: pl.DataFrame
    inside: pl.DataFrame

    def without(self, lost: pl.DataFrame) -> "Assigned":
        """Take some clauses from some items, given clause and item."""
        return Assigned(*(table.join(lost, on=["clause", "item"], how="anti") for table in self))


class Finder:
    """Finds each item's clauses by their frames. `forms` has form and item, and `slot_text` writes a column `slot`."""

    def __init__(self, table: ClauseTable, items: Items) -> None:
        forms = items.forms.join(items.items.select("item", "is_passive"), on="item")
        slots = forms.select("form", "is_passive", slot="slots").explode("slot")
        is_passive_subject = (pl.col("slot") == number_of(SUBJECT)) & pl.col("is_passive")
        is_hidden = (pl.col("slot") == number_of(NO_SUBJECT)) | is_passive_subject
        sizes = slots.group_by("form").agg(size=(~is_hidden).sum().cast(pl.Int64))
        described = forms.select("clique", "form", "item", "is_passive").join(sizes, on="form")
        self.frames = items.frames.join(described, on="clique").drop("clique")
        self.slots = slots.select("form", "slot")
        self.forms = forms.select("form", "item")
        self.slot_text = table.inventory.text("slot")

    def assign(self, shard: ShardClauses) -> Assigned:
        found = shard.clauses.select(*OF_CLAUSE, "frame").join(self.frames, on=["verb", "frame"]).drop("frame")
        inside = found.select("clause", "form", "item").join(shard.arguments.select(OF_FILLER), on="clause")
        return Assigned(found, inside.join(self.slots, on=["form", "slot"], how="semi"))

    def exemplary(self, found: pl.DataFrame) -> pl.DataFrame:
        """Return those of the clauses that were `found` which may be offered as examples."""
        return found


def commonest_variants(table: ClauseTable, counts: pl.DataFrame) -> dict[int, dict[int, str]]:
    commonest = counts.filter(pl.int_range(pl.len()).over("item", "slot") < VARIANTS)
    variants: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for item, slot, text in listed_variants(commonest, table.inventory, "item").rows():
        variants[item][slot] = text
    return variants


def _passive_verbs(table: ClauseTable, items: pl.DataFrame) -> pl.Series:
    labels = table.rules.labels
    participles = dict(table.lexemes.participles.rows())

    def passive_verb(verb: str) -> str:
        """Return "be made up" for "make up". The first of its words that has been seen as a passive is the verb.

        Where the corpus has only "basées" and not the "basé" that a dictionary cites, the headword gets a mark.
        """
        words = verb.split()
        if "{participle}" in labels.passive and not participles.keys() & words:
            return labels.plain_passive.replace("{verb}", verb)
        at = next((at for at, word in enumerate(words) if word in participles), 0)
        words[at] = participles.get(words[at], words[at])
        return labels.passive.replace("{verb}", verb).replace("{participle}", " ".join(words))

    verbs = items.select(respelt(pl.col("verb"), labels.headword), "is_passive").rows()
    return pl.Series([passive_verb(verb) if is_passive else "" for verb, is_passive in verbs], dtype=pl.String)
