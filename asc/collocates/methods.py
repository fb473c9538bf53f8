"""Ways to divide one headword's collocates, given a unit vector for each.

The default is `linked`. The four METHODS are those of Kutuzov, Kuzmenko and Pivovarova's study of Russian adjectives
and nouns. In those the headword takes part as one more point, which the caller adds and takes out again.
"""

import random
import warnings
from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from asc.corpus.column import Rows
from asc.semantics.vectors import Matrix

# From the points, their corpus frequencies and a random seed to a cluster for each, or None if it did not converge.
Method = Callable[[Matrix, Rows, int], Rows | None]

# The damping and the rounds of Affinity Propagation. More damping stops most oscillation.
ATTEMPTS = ((0.5, 200), (0.9, 1000))


def linked(similarity: Matrix, least: float) -> Rows:
    """Return groups that are merged while the mean similarity between their members is at least `least`."""
    if len(similarity) < 2:
        return np.zeros(len(similarity), np.intp)
    distances = (1 - squareform(similarity, checks=False)).clip(0)
    tree = linkage(distances, "average")
    return fcluster(tree, 1 - least, "distance").astype(np.intp) - 1


def usual_similarity(similarity: Matrix) -> float:
    """Return the mean over pairs. Among few words it says little, so it is drawn towards 0."""
    size = len(similarity)
    return float(similarity.sum() - similarity.trace()) / (size * (size + 1))


def affinity(points: Matrix, frequencies: Rows, random_seed: int) -> Rows | None:
    """Affinity Propagation with scikit-learn's defaults."""
    return _propagated(points, 1.0, random_seed)


def frequency(points: Matrix, frequencies: Rows, random_seed: int) -> Rows | None:
    """Affinity Propagation in which a frequent word is likelier to be an exemplar.

    Preferences are negative, so the default is divided by the word's log frequency, relative to the mean.
    """
    logs = np.log(frequencies + 2)
    return _propagated(points, logs / logs.mean(), random_seed)


def _propagated(points: Matrix, favour: Matrix | float, random_seed: int) -> Rows | None:
    from sklearn.cluster import affinity_propagation
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.metrics import euclidean_distances

    similarity = -euclidean_distances(points.astype(np.float64), squared=True)
    for damping, rounds in ATTEMPTS:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            _, clusters = affinity_propagation(
                similarity,
                preference=np.median(similarity) / favour,
                damping=damping,
                max_iter=rounds,
                random_state=random_seed,
            )
        gave_up = any(issubclass(warning.category, ConvergenceWarning) for warning in caught)
        if clusters.min() >= 0 and not gave_up:
            return clusters
    return None


def two_step(points: Matrix, frequencies: Rows, random_seed: int) -> Rows | None:
    """Spectral clustering into as many clusters as `frequency` finds."""
    from sklearn.cluster import SpectralClustering

    clusters = frequency(points, frequencies, random_seed)
    if clusters is None:
        return None
    count = int(clusters.max()) + 1
    if not 1 < count < len(points):
        return clusters
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It takes any square matrix for a mistake, and remarks on equal points.
        return SpectralClustering(count, random_state=random_seed).fit_predict(points)


def spin_glass(points: Matrix, frequencies: Rows, random_seed: int) -> Rows:
    """Communities in the graph of similarities above the mean: spin glass, or Infomap if it is not connected."""
    import igraph

    left, right = np.triu_indices(len(points), 1)
    similarity = (points @ points.T)[left, right]
    kept = (similarity >= similarity.mean() - 1e-6) & (similarity > 0)
    if not kept.any():
        return np.arange(len(points))
    edges = np.column_stack([left, right])[kept]
    graph = igraph.Graph(len(points), edges.tolist())
    find = graph.community_spinglass if graph.is_connected() else graph.community_infomap
    igraph.set_random_number_generator(random.Random(random_seed))
    try:
        communities = find(similarity[kept].tolist())
        return np.array(communities.membership)
    finally:
        igraph.set_random_number_generator(random)


METHODS: dict[str, Method] = {
    "affinity": affinity,
    "frequency": frequency,
    "two-step": two_step,
    "spin-glass": spin_glass,
}
