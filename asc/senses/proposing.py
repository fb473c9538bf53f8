"""Groups of a verb's uses that may be its senses, found with no seeds."""

import numpy as np

from asc.corpus.column import Rows
from asc.semantics.vectors import Matrix, unit

# Points are centred, so two that have nothing to do with each other are 1 apart. Groups stay apart if they are farther.
APART = 1.05
MOST_GROUPS = 8
# A smaller group is no evidence of a sense, and its uses join the nearest group.
LEAST_USES = 3


def propose_groups(points: Matrix) -> Rows:
    """Return each use's group, numbered from 0 by falling size. This is average linkage on cosine distances."""
    if len(points) < 2 * LEAST_USES:
        return np.zeros(len(points), np.intp)
    from scipy.cluster.hierarchy import fcluster, linkage  # It is slow to import.

    distances = (1 - points @ points.T).clip(0)
    tree = linkage(distances[np.triu_indices(len(points), 1)], "average")
    groups = _by_size(fcluster(tree, APART, "distance"))

    kept = np.clip((np.bincount(groups) >= LEAST_USES).sum(), 1, MOST_GROUPS)
    nearest = (points @ _centres(points, groups)[:kept].T).argmax(axis=1)
    return _by_size(np.where(groups < kept, groups, nearest))


def typicality(points: Matrix, groups: Rows) -> Matrix:
    """Return how like its own group each use is: the cosine with the group's average."""
    return np.einsum("ud,ud->u", points, _centres(points, groups)[groups])


def _centres(points: Matrix, groups: Rows) -> Matrix:
    is_member = groups == np.arange(groups.max() + 1)[:, None]
    return unit(is_member.astype(np.float32) @ points)


def _by_size(groups: Rows) -> Rows:
    _, first, numbers, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[numbers]
