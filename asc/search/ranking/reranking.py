"""Reranking a query's hits from a few examples, so that a construction rises above its look-alikes.

A `Reranker` finds and describes the hits once, and then ranks them for any number of labellings.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs
from scipy.special import expit

from asc.caching import cached_property
from asc.corpus.column import Rows
from asc.corpus.corpus import Corpus
from asc.defaults import RANKERS
from asc.errors import QueryError, how_to_install
from asc.progress import counted, log
from asc.regression import Numbers
from asc.search.hits import find_hits
from asc.search.keys import parse_keys
from asc.search.plan import Query
from asc.search.ranking.centroid import centroid_similarities
from asc.search.ranking.features import Feature
from asc.search.ranking.hit_features import hit_features, lemmas_to_embed
from asc.search.ranking.learned import LogOdds, Whole, estimated_odds, learned_odds
from asc.search.ranking.node_words import NodeWords, report_gaps
from asc.search.ranking.reading import NOTHING_READ, Reader, Reading
from asc.search.ranking.reasons import centroid_reasons, learned_reasons
from asc.search.ranking.seeds import hits_labelled, read_hit_labels
from asc.search.ranking.settings import RankerSettings
from asc.search.ranking.shared_traits import Lifts, trait_lifts
from asc.search.ranking.surroundings import PASSAGE_PREFIX, PREFIX, Surroundings
from asc.semantics import hub
from asc.semantics.resources import Resources
from asc.semantics.vectors import Vectors
from asc.tables import TableSource

DIGITS = 4
OWN_COLUMNS = {"score", "label", "why"}
WITHOUT_MODEL = f"This ranking has only the corpus's vectors. With the extra '{hub.EXTRA}' it would be better."


class _Scored(NamedTuple):
    """A score for each hit in corpus order, and if asked for, its reasons."""

    scores: Numbers
    reasons: pl.Series | None


class Reranker:
    """`hits` are a query's hits in corpus order. Labels are a Boolean for each of them, null where it has none.

    `limit` takes only the first so many hits. Vectors and lexicons are loaded for the first ranking, and kept.
    A ranking goes by a `Reading`: by default the `final_reading`, and with NOTHING_READ by what needs no model.
    """

    def __init__(
        self,
        corpus: Corpus,
        query: Query,
        settings: RankerSettings | None = None,
        show: Sequence[str] = (),
        limit: int | None = None,
    ) -> None:
        self.corpus = corpus
        self.settings = settings or RankerSettings.of(query)
        describe = Surroundings(self.settings.slots, with_passages="context" in self.settings.similarities)
        found = find_hits(corpus, query, show, describe, limit=limit)
        self.hits = found.drop(cs.starts_with(PREFIX, PASSAGE_PREFIX))
        self._surroundings = _columns_after(PREFIX, found)
        self.reader = Reader(self.settings, self._surroundings, _columns_after(PASSAGE_PREFIX, found))
        if clash := OWN_COLUMNS & set(self.hits.columns):
            raise QueryError(f"Write that key as meta.{clash.pop()}, since a column of the ranking has its name.")

    def scores(self, labels: pl.Series, reading: Reading | None = None) -> Numbers:
        """Return the hits' scores, in corpus order."""
        return self._scored(labels, reading, why=False).scores

    def ranked(self, labels: pl.Series, why: bool = False, reading: Reading | None = None) -> pl.DataFrame:
        """Return the hits best first, with score, label and perhaps why. Ties stay in corpus order."""
        scored = self._scored(labels, reading, why)
        rounded = pl.Series(scored.scores).round(DIGITS) + 0.0  # The sum turns -0.0 into 0.0.
        table = self.hits.with_columns(score=rounded, label=labels)
        if why:
            table = table.with_columns(why=scored.reasons)
        return table[np.argsort(-scored.scores, kind="stable")]

    def prepare(self) -> None:
        """Do now what the first ranking would have to, but for the model's work."""
        _ = self._vectors
        if self.settings.ranker == "learned":
            _ = self._features

    def read_on(self, labels: pl.Series, reading: Reading) -> Reading:
        """Let the model read one more round of hits: the best by what it has read so far."""
        hits = self.reader.next_round(labels, reading, self.scores(labels, reading))
        return self.reader.read(hits, self._vectors)

    def final_reading(self, labels: pl.Series) -> Reading:
        """Return all that the model reads for these labels. It does not depend on what the cache has."""
        _ = self._vectors
        if not self.reader.is_ready():
            return NOTHING_READ
        if self.reader.goal == len(self.hits):
            return self._all_read
        reading = NOTHING_READ
        while self.reader.has_more(labels, reading):
            reading = self.read_on(labels, reading)
        return reading

    def _scored(self, labels: pl.Series, reading: Reading | None, why: bool) -> _Scored:
        if len(labels) != len(self.hits) or labels.is_null().all():
            raise QueryError("Ranking needs a label for each hit, of which at least one is true or false.")
        true = hits_labelled(labels, True)
        false = hits_labelled(labels, False)
        if self.settings.ranker == "centroid":
            return self._by_centroid(true, why)

        if reading is None:
            reading = self.final_reading(labels)
        by_syntax = self._features if "syntax" in self.settings.similarities else []
        lifts = trait_lifts(by_syntax, true, false, len(self.hits))
        if reading.covers(true if len(true) else false):
            odds, reasons = self._by_reading(labels, reading, lifts, why)
        else:
            plain = learned_odds(self._features, true, false, len(self.hits))
            odds, reasons = _explained(self._features, plain, lifts, why)
        scores = expit(odds)
        scores[true] = 1
        scores[false] = 0
        return _Scored(scores, reasons)

    def _by_reading(self, labels: pl.Series, reading: Reading, lifts: Lifts, why: bool) -> _Scored:
        """Return log odds by the model's features for the hits that it has read, and an estimate for the others."""
        own = labels[reading.hits]
        whole = Whole(len(self.hits), np.searchsorted(reading.hits, self.reader.drawn))
        odds = learned_odds(reading.features, hits_labelled(own, True), hits_labelled(own, False), len(own), whole)
        read = _explained(reading.features, odds, lifts.of(reading.hits), why)
        if len(own) == len(self.hits):
            return read

        seeds = hits_labelled(labels, labels.any())
        estimate = estimated_odds(self._features, seeds, reading.hits, odds.total, len(self.hits))
        merged = _explained(self._features, estimate, lifts, why)
        merged.scores[reading.hits] = read.scores
        if merged.reasons is not None:
            merged.reasons.scatter(reading.hits, read.reasons)
        return merged

    def _by_centroid(self, true: Rows, why: bool) -> _Scored:
        if not len(true):
            raise QueryError("The centroid ranker needs at least one seed that is true.")
        means = centroid_similarities(self._nodes, true, self.settings, self._vectors)
        scores = np.mean(list(means.values()), axis=0)
        return _Scored(scores, centroid_reasons(means) if why else None)

    @cached_property
    def _all_read(self) -> Reading:
        return self.reader.read(np.arange(len(self.hits)), self._vectors)

    @cached_property
    def _plain_settings(self) -> RankerSettings:
        """What the hits are compared by until the model has read them. Context alone would leave nothing."""
        if self.settings.similarities == ("context",):
            return replace(self.settings, similarities=("lemma", "vectors", "syntax"))
        return self.settings

    @cached_property
    def _vectors(self) -> list[Vectors]:
        """The vectors that serve for all hits, the user's choice first. This reports what the resources lack."""
        settings = self._plain_settings
        resources = settings.resources
        resources.load_lexicons()
        vectors = self._load_vectors() if "vectors" in settings.similarities else []
        are_final = vectors and not (settings.reads_hits and settings.embeds_lemmas)
        report_gaps(self._nodes.values(), vectors[0] if are_final else None, resources)
        return vectors

    def _load_vectors(self) -> list[Vectors]:
        settings = self._plain_settings
        resources = settings.resources
        if settings.ranker == "learned" and resources.names_no_vectors and not resources.expects_encoder:
            log.warning("%s %s", WITHOUT_MODEL, how_to_install(hub.EXTRA))
        # The corpus's vectors stand in for a model's until that has read a hit. The centroid ranker, which cannot learn
        # what to ignore in a vector, does better with them than with the default model's.
        if resources.names_no_vectors or (settings.reads_hits and settings.embeds_lemmas):
            return [resources.corpus_vectors(self.corpus)]
        chosen = resources.vectors(lemmas_to_embed(self._surroundings, settings), self.corpus)
        if "syntax" in settings.similarities and resources.has_outside_vectors:
            # The corpus knows how a word behaves in the tree, which other vectors say little of.
            return [chosen, resources.corpus_vectors(self.corpus)]
        return [chosen]

    @cached_property
    def _nodes(self) -> dict[str, NodeWords]:
        return {slot: NodeWords.of(self._surroundings, slot) for slot in self.settings.slots}

    @cached_property
    def _features(self) -> list[Feature]:
        return hit_features(self._surroundings, self._nodes, self._plain_settings, self._vectors)


def _columns_after(prefix: str, table: pl.DataFrame) -> pl.DataFrame:
    return table.select(cs.starts_with(prefix)).rename(lambda name: name.removeprefix(prefix))


def _explained(features: list[Feature], odds: LogOdds, lifts: Lifts, why: bool) -> _Scored:
    total = odds.total + lifts.parts.sum(axis=0)
    if not why:
        return _Scored(total, None)
    return _Scored(total, learned_reasons(lifts.features + features, np.vstack([lifts.parts, odds.parts])))


def rerank(
    corpus: Corpus,
    query: Query,
    seeds: TableSource,
    *,
    show: Sequence[str] = (),
    ranker: str = RANKERS[0],
    slots: Sequence[str] = (),
    similarities: Sequence[str] = (),
    resources: Resources | None = None,
    why: bool = False,
    preview: Callable[[pl.DataFrame], None] | None = None,
) -> pl.DataFrame:
    """Return the query's hits best first, with their score, the seeds' `label`, and perhaps `why`.

    If the model has work to do, `preview` is first given a ranking that needs none.
    """
    settings = RankerSettings.of(query, ranker, slots, similarities, resources)
    shown = [key.name for key in parse_keys(show, query)]
    table = read_hit_labels(seeds, query.nodes, corpus.rules, shown)
    reranker = Reranker(corpus, query, settings, show)
    labels = table.of(reranker.hits)

    true = len(hits_labelled(labels, True))
    false = len(hits_labelled(labels, False))
    log.info("Ranking %s from %s true and %s false", counted(len(labels), "hit"), f"{true:,}", f"{false:,}")
    if true == len(labels):
        log.warning("Every hit is a true seed. To mark only some, give the table a column 'label'.")
    if false and ranker == "centroid":
        log.warning("The centroid ranker makes no use of false seeds. The learned one does.")
    if preview and settings.reads_hits and not reranker.reader.has_cached(labels):
        preview(reranker.ranked(labels, reading=NOTHING_READ))
    if settings.reads_hits and reranker.reader.goal < len(labels):
        log.info("The model reads the seeds and about %s of the hits, the best first.", f"{reranker.reader.goal:,}")
    return reranker.ranked(labels, why)
