"""What a language model adds to a ranking: vectors for the hits' lemmas, and for their words in the sentence.

The model takes some milliseconds for a hit, so of many it reads only some, in rounds. The first round has the seeds,
hits that are drawn at random, and the best by a ranking that needs no model. Each later one has the best of the rest,
by what has been read so far. Nothing here depends on what the cache has, which only saves time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.caching import cached_property
from asc.corpus.column import Rows
from asc.progress import checkpoint, log
from asc.regression import Numbers
from asc.search.ranking.features import Feature, spread_out
from asc.search.ranking.hit_features import context_feature, hit_features, lemmas_to_embed
from asc.search.ranking.learned import MAX_SEEDS
from asc.search.ranking.node_words import NodeWords
from asc.search.ranking.seeds import hits_labelled
from asc.search.ranking.settings import RankerSettings
from asc.semantics.encoder import BETWEEN_WORDS, Encoder
from asc.semantics.vectors import Matrix, Vectors, placed

MOST_READ = 3000
ROUND = 1000
DRAWN = 500
# Just above the middle. Lower layers tell a verb's senses apart less well, and higher ones an adposition's.
DEPTH = 0.6


class Reading(NamedTuple):
    """The `hits` that have been read, in corpus order, and all `features` of just those."""

    hits: Rows
    features: list[Feature]

    def covers(self, seeds: Rows) -> bool:
        """Return whether any of these seeds has been read. Otherwise there is nothing to learn from."""
        return bool(np.isin(seeds, self.hits).any())


NOTHING_READ = Reading(np.arange(0), [])


class Reader:
    """Reads the hits that have these `surroundings` and `passages`: `goal` of them, and any later seeds."""

    def __init__(self, settings: RankerSettings, surroundings: pl.DataFrame, passages: pl.DataFrame) -> None:
        self._settings = settings
        self._surroundings = surroundings
        self._passages = passages
        self.goal = min(len(surroundings), MOST_READ) if settings.reads_hits else 0
        self.drawn = spread_out(len(surroundings), DRAWN)

    @cached_property
    def encoder(self) -> Encoder | None:
        """The model, if it can be had. Asking for it may download it."""
        resources = self._settings.resources
        return resources.encoder if resources.expects_encoder else resources.default_encoder

    def is_ready(self) -> bool:
        """Return whether there is a model to read with. If it cannot be fetched, nothing is left to read."""
        if self.goal and not self.encoder:
            self.goal = 0
        return self.goal > 0

    def has_more(self, labels: pl.Series, reading: Reading) -> bool:
        """Return whether there is a further round for these labels."""
        if not self.goal:
            return False
        return len(reading.hits) < self.goal or not np.isin(_seeds(labels), reading.hits).all()

    def has_cached(self, labels: pl.Series) -> bool:
        """Return whether the seeds and the drawn hits were read in context before, so that a ranking may be quick."""
        if not self.encoder or self._passages.is_empty():
            return False
        hits = np.union1d(_seeds(labels), self.drawn)
        vectors = np.hstack(self._in_context(self.encoder, hits, only_cached=True))
        return bool(placed(vectors).all())

    def next_round(self, labels: pl.Series, reading: Reading, scores: Numbers) -> Rows:
        """Return the hits that will have been read after one more round, given all hits' scores so far."""
        needed = np.union1d(reading.hits, np.union1d(_seeds(labels), self.drawn))
        room = min(len(reading.hits) + ROUND, self.goal) - len(needed)
        # A seed's score says only what its label is, so the seeds that were not chosen come last.
        best_first = np.argsort(-np.where(labels.is_null(), scores, -1), kind="stable")
        unread = best_first[~np.isin(best_first, needed)]
        return np.union1d(needed, unread[: max(room, 0)])

    def read(self, hits: Rows, vectors: Sequence[Vectors]) -> Reading:
        """Return the features of these hits. `vectors` are those that all hits have."""
        checkpoint()
        settings = self._settings
        surroundings = self._surroundings[hits]
        encoder = self.encoder
        assert encoder, "Only a reader that has a model is asked to read."

        features = []
        if self._knows_context:
            for slot, own in zip(settings.slots, self._in_context(encoder, hits), strict=True):
                features.append(context_feature(slot, surroundings[f"{slot} lemma"].str.to_lowercase(), own))
        if settings.embeds_lemmas:
            embedded = encoder.vectors(lemmas_to_embed(surroundings, settings))
            vectors = [embedded, *vectors] if "syntax" in settings.similarities else [embedded]
        elif "vectors" not in settings.similarities:
            vectors = []
        nodes = {slot: NodeWords.of(surroundings, slot) for slot in settings.slots}
        features = [feature for feature in features if feature.varies]
        return Reading(hits, features + hit_features(surroundings, nodes, settings, vectors))

    @cached_property
    def _knows_context(self) -> bool:
        if "context" not in self._settings.similarities or not self.encoder:
            return False
        if self.encoder.knows_context():
            return True
        log.warning("The model '%s' has one vector for each word, so the ranking has no context.", self.encoder.model)
        return False

    def _in_context(self, encoder: Encoder, hits: Rows, only_cached: bool = False) -> list[Matrix]:
        """Return for each slot the vectors of its words in these hits. An empty slot has zeros."""
        own = self._passages[hits]
        asked = own.unpivot(index="passage", value_name="place")
        passages = asked["passage"].str.split(BETWEEN_WORDS)
        vectors = encoder.in_context(passages, asked["place"].to_numpy(), DEPTH, only_cached)
        return np.split(vectors, len(self._settings.slots))


def _seeds(labels: pl.Series) -> Rows:
    """Return as many seeds of each label as the ranker learns from."""
    chosen = []
    for label in (True, False):
        hits = hits_labelled(labels, label)
        chosen.append(hits[spread_out(len(hits), MAX_SEEDS)])
    return np.concatenate(chosen)
