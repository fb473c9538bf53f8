"""The default ranker, which learns from a few labelled hits what sets them apart from the rest.

1. Each feature is weighted by how far the true seeds agree in it.
2. A balanced logistic regression, in its kernel form, tells the true seeds from the false ones and from the unlabelled
   hits, most of which are taken to be false. With a model's features it is fitted again, without those unlabelled hits
   that look true.
3. Each hit's score is drawn towards those of its nearest neighbours, since hits of one kind lie together.

The steps see a sample of the hits. Their result is a vote for each sampled hit, and a hit's score is its likeness to
those, weighted by their votes. That sum splits exactly by feature, which is how a hit can say why it ranks where it is.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from asc.corpus.column import Rows
from asc.regression import Numbers, kernel_log_odds
from asc.search.ranking.features import Feature, spread_out
from asc.semantics.vectors import Matrix

MAX_SEEDS = 400  # Of each label.
MAX_UNLABELLED = 1000
TRUST = 0.4  # The agreement that a feature is credited with whatever the seeds say.
FIT = 300.0  # Each class's total importance in the regression, against a penalty of 1.
FALSE_IMPORTANCE = 0.3  # False seeds are often near misses, which have much in common with the true ones.
NEIGHBOURS = 5
SMOOTHING = 0.6  # The share of a hit's score that comes from its neighbours.
SMOOTHING_ROUNDS = 15
RIDGE = 0.05
DOUBTED = 1.5  # For each unlabelled hit that is true. The first fit ranks some false ones among them.
MOST_DOUBTED = 0.25  # As a share of the unlabelled hits.
DOUBTED_IMPORTANCE = 0.01
FEW_VALUES = 100


class LogOdds(NamedTuple):
    """A hit's log odds are `base` and the sum of its column in `parts`, which has a row for each feature."""

    parts: Matrix
    base: float

    @property
    def total(self) -> Numbers:
        return self.base + self.parts.sum(axis=0, dtype=float)


class Whole(NamedTuple):
    """The hits that a model has read are some of `size` in all. Those at `drawn` were taken at random."""

    size: int
    drawn: Rows


class _Weighted(NamedTuple):
    feature: Feature
    weight: float


class _Sample(NamedTuple):
    """Some hits, and how much each counts in the regression."""

    hits: Rows
    importance: Numbers


def learned_odds(
    features: list[Feature], true: Rows, false: Rows, hit_count: int, whole: Whole | None = None
) -> LogOdds:
    """Return each hit's log odds of being like the true seeds. With only false seeds, it is of being unlike those.

    A `whole` is given for hits that a model has read.
    """
    if not len(true):
        opposite = learned_odds(features, false, true, hit_count, whole)
        return LogOdds(-opposite.parts, -opposite.base)
    if not features or len(true) == hit_count:
        return LogOdds(np.zeros((len(features), hit_count), np.float32), 0.0)

    seeds = np.concatenate([true, false])
    unlabelled = np.setdiff1d(np.arange(hit_count), seeds, assume_unique=True)
    true = true[spread_out(len(true), MAX_SEEDS)]
    false = false[spread_out(len(false), MAX_SEEDS)]
    weighted = _weighted(features, true)
    background = _background(weighted, true, unlabelled, whole if whole and whole.size > hit_count else None)
    sample = _joined(
        _evenly(true, 1 / len(true)),
        _evenly(false, FALSE_IMPORTANCE / max(len(true), len(false))),
        background,
    )

    kernel = _kernel(weighted, sample.hits)
    is_true = np.arange(len(sample.hits)) < len(true)
    links = _neighbour_links(kernel)
    odds = _smoothed(links, kernel_log_odds(kernel, is_true, FIT * sample.importance))
    if whole and len(true) > 1:
        seed_count = len(true) + len(false)
        share = _true_share(kernel[: len(true), : len(true)], kernel[seed_count:, : len(true)], background.importance)
        importance = sample.importance.copy()
        importance[seed_count:] = _doubting(background.importance, odds[seed_count:], share)
        odds = _smoothed(links, kernel_log_odds(kernel, is_true, FIT * importance))
    return _for_all(weighted, sample.hits, _votes(kernel, odds), odds)


def estimated_odds(features: list[Feature], seeds: Rows, hits: Rows, odds: Numbers, hit_count: int) -> LogOdds:
    """Return the log odds that these features lead one to expect of each hit, given the `odds` of some `hits`.

    This puts the hits that a model has not read on one scale with those that it has.
    """
    if not features:
        return LogOdds(np.zeros((0, hit_count), np.float32), float(odds.mean()))
    weighted = _weighted(features, seeds[spread_out(len(seeds), MAX_SEEDS)])
    sample = spread_out(len(hits), MAX_UNLABELLED)
    votes = _votes(_kernel(weighted, hits[sample]), odds[sample])
    return _for_all(weighted, hits[sample], votes, odds[sample])


def _for_all(weighted: list[_Weighted], voters: Rows, votes: Matrix, odds: Numbers) -> LogOdds:
    """Return every hit's log odds, given the votes and the `odds` of the sampled ones."""
    parts = _likeness(weighted, voters, votes).astype(np.float32, copy=False)
    parts -= parts.mean(axis=1, keepdims=True)
    sample_mean = parts[:, voters].sum(axis=0).mean()
    return LogOdds(parts, float(odds.mean() - sample_mean))


def _true_share(among_seeds: Numbers, with_seeds: Numbers, importance: Numbers) -> float:
    """Estimate the share of the unlabelled hits that are true, from their dot products `with_seeds` that are true.

    Half of all true hits are more like the seeds than the middling seed is like the other seeds.
    """
    with_others = among_seeds.sum(axis=1) - among_seeds.diagonal()
    middling = np.median(with_others) / (len(among_seeds) - 1)
    is_nearer = with_seeds.mean(axis=1) > middling
    return 2 * float(importance[is_nearer].sum())


def _doubting(importance: Numbers, odds: Numbers, true_share: float) -> Numbers:
    """Return the unlabelled hits' importance with the best ones left out. Being true, they are no counterexamples."""
    best_first = np.argsort(-odds, kind="stable")
    is_doubted = importance[best_first].cumsum() <= min(DOUBTED * true_share, MOST_DOUBTED)
    doubting = importance.copy()
    doubting[best_first[is_doubted]] *= DOUBTED_IMPORTANCE
    return doubting


def _weighted(features: list[Feature], true: Rows) -> list[_Weighted]:
    """Return the features with weights under which the hits have the variance 1."""
    raw = [_Weighted(feature, feature.prior * (TRUST + _agreement(feature, true))) for feature in features]
    variance = sum(weight * feature.variance for feature, weight in raw)
    return [_Weighted(feature, weight / variance) for feature, weight in raw]


def _agreement(feature: Feature, true: Rows) -> float:
    """Return how alike two different seeds are beyond what any two hits are, from 0 to 1."""
    count = len(true)
    if count < 2:
        return 0.0
    points = feature.at(true)
    total = points.sum(axis=0)
    centre = feature.centre
    # The mean dot product of two different seeds, first as it is and then measured from the centre of all hits.
    with_themselves = (points * points).sum()
    between = (total @ total - with_themselves) / (count * (count - 1))
    centred = between - 2 * total @ centre / count + centre @ centre
    return float(np.clip(centred / feature.variance, 0, 1))


def _evenly(hits: Rows, importance: float) -> _Sample:
    return _Sample(hits, np.full(len(hits), importance))


def _joined(*samples: _Sample) -> _Sample:
    return _Sample(
        hits=np.concatenate([sample.hits for sample in samples]),
        importance=np.concatenate([sample.importance for sample in samples]),
    )


def _background(weighted: list[_Weighted], true: Rows, unlabelled: Rows, whole: Whole | None) -> _Sample:
    """Return unlabelled hits, each as important as the share of all that it stands for.

    Of many, half are those most like the seeds, among which the ranking is decided, and half are drawn from the rest.
    Where the hits are only the best of a `whole`, the rest are those that were drawn from that.
    """
    count = len(unlabelled)
    half = MAX_UNLABELLED // 2
    if count <= (half if whole else MAX_UNLABELLED):
        return _evenly(unlabelled, 1 / max(count, 1))
    at_random = np.intersect1d(unlabelled, whole.drawn) if whole else unlabelled

    # A first guess: how much more a hit is like the seeds than like hits drawn at random.
    drawn = at_random[spread_out(len(at_random), half)]
    voters = _joined(
        _evenly(true, 1 / len(true)),
        _evenly(drawn, -1 / max(len(drawn), 1)),
    )
    guess = _likeness(weighted, voters.hits, voters.importance.astype(np.float32)).sum(axis=0)
    best_first = unlabelled[np.argsort(-guess[unlabelled], kind="stable")]

    near = best_first[:half]
    rest = np.setdiff1d(at_random, near, assume_unique=True)
    far = rest[spread_out(len(rest), half)]
    size = whole.size if whole else count
    stands_for = (size - half) / max(len(far), 1)
    return _joined(
        _evenly(near, 1 / size),
        _evenly(far, stands_for / size),
    )


def _likeness(weighted: list[_Weighted], voters: Rows, votes: Matrix) -> Matrix:
    """Return a row for each feature, with each hit's likeness to the voters, weighted by their votes."""
    return np.array([weight * feature.likeness(voters, votes) for feature, weight in weighted])


def _kernel(weighted: list[_Weighted], hits: Rows) -> Numbers:
    """Return the dot products of these hits' points, measured from their centre."""
    dense_blocks = [np.zeros((len(hits), 0), np.float32)]
    sparse_blocks = [sparse.csr_array((len(hits), 0))]
    for feature, weight in weighted:
        points = feature.at(hits) * weight**0.5
        if not sparse.issparse(points):
            dense_blocks.append(points)
        elif points.shape[1] <= FEW_VALUES:  # Most hits share a tag, and a sparse product is slow where it is full.
            dense_blocks.append(sparse.csr_array(points).toarray())
        else:
            sparse_blocks.append(points)
    common = np.hstack(dense_blocks)
    rare = sparse.hstack(sparse_blocks, format="csr")
    kernel = (common @ common.T).astype(np.float64)
    kernel += (rare @ rare.T).toarray()

    means = kernel.mean(axis=0)
    return kernel - means - means[:, None] + means.mean()


def _smoothed(links: sparse.csr_array, odds: Numbers) -> Numbers:
    """Return scores that are each a mix of the hit's own and its neighbours' smoothed scores."""
    totals = links.sum(axis=1)
    scores = odds
    for _ in range(SMOOTHING_ROUNDS):
        scores = (1 - SMOOTHING) * odds + SMOOTHING * (links @ scores) / totals
    return scores


def _neighbour_links(kernel: Numbers) -> sparse.csr_array:
    """Return the cosine of two hits where either is among the other's nearest, and twice that where both are."""
    lengths = np.sqrt(kernel.diagonal().clip(1e-9))
    cosines = (kernel / lengths / lengths[:, None]).astype(np.float32)
    np.fill_diagonal(cosines, -1)
    count = min(NEIGHBOURS, len(kernel) - 1)
    least = np.partition(cosines, -count)[:, [-count]]
    links = sparse.csr_array(np.where(cosines >= least, cosines.clip(0), 0))
    # A faint link to itself lets a hit that is like no other keep its score.
    return links + links.T + 1e-3 * sparse.eye_array(len(kernel))


def _votes(kernel: Numbers, odds: Numbers) -> Matrix:
    """Return the votes that give the sampled hits these log odds, and so carry them over to all: a ridge regression."""
    system = kernel + RIDGE * np.eye(len(kernel))
    factor = linalg.cho_factor(system, check_finite=False)
    votes = linalg.cho_solve(factor, odds - odds.mean())
    return (votes - votes.mean()).astype(np.float32)
