"""The word that a node of the query has in each hit, and how many such words the resources lack."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from asc.corpus.column import Mask, Rows
from asc.semantics.resources import Resources
from asc.semantics.taxonomy import NO_SENSE
from asc.semantics.vectors import Vectors, placed, report_missing


@dataclass(frozen=True)
class NodeWords:
    """Hit `i` has the word `lemmas[codes[i]]`, which is in lower case, or "" if the node matched nothing there."""

    codes: Rows
    lemmas: pl.Series
    upos: pl.Series

    @classmethod
    def of(cls, surroundings: pl.DataFrame, node: str) -> Self:
        words = surroundings.select(
            lemma=pl.col(f"{node} lemma").str.to_lowercase(),
            upos=f"{node} upos",
        )
        distinct = words.unique(maintain_order=True).with_row_index("code")
        coded = words.join(distinct, on=["lemma", "upos"], maintain_order="left")
        codes = coded["code"].to_numpy().astype(np.intp)
        return cls(codes, distinct["lemma"], distinct["upos"])

    def table(self) -> pl.DataFrame:
        """Return lemma, upos and the number of `hits` for each word."""
        return pl.DataFrame({"lemma": self.lemmas, "upos": self.upos, "hits": np.bincount(self.codes)})


def report_gaps(nodes: Iterable[NodeWords], vectors: Vectors | None, resources: Resources) -> None:
    """Say how many lemmas each resource lacks, the commonest first. One that the user gave must have some."""
    words = pl.concat(node.table() for node in nodes).remove(lemma="")
    words = words.sort("hits", descending=True, maintain_order=True)
    lemmas = words["lemma"]
    upos = words["upos"]
    if vectors:
        are_the_corpus = resources.names_no_vectors or resources.asks_for_corpus
        _report(lemmas, placed(vectors.of(lemmas)), "vector", needed=not are_the_corpus)
    if resources.taxonomy:
        senses = resources.taxonomy.first_senses(lemmas, upos)
        _report(lemmas, senses != NO_SENSE, "sense in the wordnet")
    if resources.semantic_frames:
        evoking = resources.semantic_frames.evoked_by(lemmas, upos)["word"].to_numpy()
        _report(lemmas, np.isin(np.arange(len(words)), evoking), "frame")


def _report(lemmas: pl.Series, known: Mask, what: str, needed: bool = True) -> None:
    """A lemma is known if it is known as any of its parts of speech."""
    words = pl.DataFrame({"lemma": lemmas, "known": known})
    distinct = words.group_by("lemma", maintain_order=True).agg(pl.col("known").any())
    report_missing(distinct["lemma"], distinct["known"].to_numpy(), what, needed)
