"""What the corpus says of a verb beyond the lexicon: its relatives, adjuncts and reasons, and its patterns if it has
no entry. Each table is made when a page first needs it.
"""

from typing import Any

import polars as pl

from asc.caching import cached_property
from asc.constructions.listing import list_constructions
from asc.constructions.refined.explanation import Explainer
from asc.entries.adjuncts import typical_adjuncts
from asc.entries.items import find_items
from asc.lexicon.evidence.counting import EntryCounter

COLUMNS = ("verb", "construction", "label", "tier", "count", "share", "passive")


class Analysis:
    """The corpus for one part of speech, under the threshold of the lexicon's build."""

    def __init__(self, counter: EntryCounter, threshold: float) -> None:
        self.counter = counter
        self.table = counter.table
        self.threshold = threshold

    @cached_property
    def verbs(self) -> pl.DataFrame:
        """Each verb, however rare, with its clauses and the `lemma` that it is made from, the commonest first."""
        verbs = self.table.frames.verbs().join(self.table.lexemes.origins, on="verb", how="left")
        verbs = verbs.cast({"verb": pl.String, "lemma": pl.String})
        verbs = verbs.select("verb", "clauses", lemma=pl.coalesce("lemma", "verb"))
        return verbs.sort(-pl.col("clauses"), "verb")

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.table, self.threshold)

    @cached_property
    def adjuncts(self) -> pl.DataFrame:
        return typical_adjuncts(self.table, self.counter.background)

    def prepare(self) -> None:
        """Make now what an entry's page would otherwise wait for."""
        _ = self.verbs, self.explainer, self.adjuncts

    def patterns(self, verb: str) -> list[dict[str, Any]]:
        """Return a verb's patterns, as `asc profile` has them."""
        if not self.clauses(verb):
            return []
        frames = self.table.frames.only(pl.Series([verb], dtype=pl.Categorical))
        listing = list_constructions(self.table, frames, self.threshold)
        return find_items(self.table, listing).items.select(COLUMNS).to_dicts()

    def clauses(self, verb: str) -> int:
        return int(self.verbs.filter(verb=verb)["clauses"].sum())

    def relatives(self, verb: str) -> dict[str, int]:
        """Return the clauses of each other verb that has its lemma: "take", "take out", "take place"."""
        lemma = next(iter(self.verbs.filter(verb=verb)["lemma"]), verb)
        family = self.verbs.filter(lemma=lemma).remove(verb=verb)
        plain_first = family.sort(pl.col("verb") != lemma, maintain_order=True)
        return dict(plain_first.select("verb", "clauses").rows())
