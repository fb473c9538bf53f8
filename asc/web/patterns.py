"""What the corpus says of each verb beyond the lexicon: its relatives, and the patterns of one that has no entry.

It is found for all verbs at the start, so that a page has only to pick its rows.
"""

from typing import Any

import polars as pl

from asc.constructions.listing import list_constructions
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.items import find_items

COLUMNS = ("verb", "construction", "label", "tier", "count", "share", "passive")


class CorpusPatterns:
    """`verbs` has verb, clauses and the `lemma` that it is made from, however rare it is, the commonest first."""

    def __init__(self, table: ClauseTable, threshold: float) -> None:
        listing = list_constructions(table, table.frames, threshold)
        self.patterns = find_items(table, listing).items.select(COLUMNS)
        verbs = table.frames.verbs().join(table.lexemes.origins, on="verb", how="left").cast({"verb": pl.String})
        verbs = verbs.select("verb", "clauses", lemma=pl.coalesce(pl.col("lemma").cast(pl.String), "verb"))
        self.verbs = verbs.sort(-pl.col("clauses"), "verb")

    def of(self, verb: str) -> list[dict[str, Any]]:
        """Return a verb's patterns, as `asc profile` has them."""
        return self.patterns.filter(verb=verb).to_dicts()

    def clauses(self, verb: str) -> int:
        return int(self.verbs.filter(verb=verb)["clauses"].sum())

    def relatives(self, verb: str) -> dict[str, int]:
        """Return the clauses of each other verb that has its lemma: "take", "take out", "take place"."""
        lemma = next(iter(self.verbs.filter(verb=verb)["lemma"]), verb)
        family = self.verbs.filter(lemma=lemma).remove(verb=verb)
        plain_first = family.sort(pl.col("verb") != lemma, maintain_order=True)
        return dict(plain_first.select("verb", "clauses").rows())
