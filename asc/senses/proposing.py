"""Groups of a verb's uses that may be its senses, found with no seeds."""

import numpy as np
import polars as pl

from asc.corpus.column import Rows
from asc.semantics.vectors import Matrix, unit
from asc.senses.space import Space

# Points are centred, so two that have nothing to do with each other are about 1 apart. Groups stay apart from this
# distance on, in a verb with FEW_USES. A commoner verb has more senses, so its groups need less.
APART = 1.05
APART_AT_LEAST = 0.97
LESS_FOR_TWICE_THE_USES = 0.04
FEW_USES = 60

MOST_GROUPS = 8
MOST_EXPRESSIONS = 6
# A smaller group is no evidence of a sense, and its uses join the nearest group.
LEAST_USES = 5
LEAST_OF_EXPRESSION = 3
LEAST_SHARE = 0.02


def propose_senses(space: Space) -> Rows:
    """Return each use's group. The commonest expressions, such as "take place", are a group each, after the others."""
    rows = space.uses.rows
    counts = rows.filter(pl.col("lexeme") != space.verb).group_by("lexeme").len()
    counts = counts.filter(pl.col("len") >= LEAST_OF_EXPRESSION).sort("len", "lexeme", descending=[True, False])
    expressions = counts["lexeme"].head(MOST_EXPRESSIONS)
    of_expression = rows["lexeme"].replace_strict(expressions, range(len(expressions)), default=-1).to_numpy()

    is_other = of_expression < 0
    others = propose_groups(space.points[is_other])
    groups = of_expression + others.max(initial=-1) + 1
    groups[is_other] = others
    return groups


def propose_groups(points: Matrix) -> Rows:
    """Return each point's group, numbered from 0 by falling size. This is average linkage on cosine distances."""
    if len(points) < 2 * LEAST_USES:
        return np.zeros(len(points), np.intp)
    from scipy.cluster.hierarchy import fcluster, linkage  # It is slow to import.

    distances = (1 - points @ points.T).clip(0)
    tree = linkage(distances[np.triu_indices(len(points), 1)], "average")
    groups = _by_size(fcluster(tree, _least_distance(len(points)), "distance"))

    is_large = np.bincount(groups) >= max(LEAST_USES, LEAST_SHARE * len(points))
    kept = np.clip(is_large.sum(), 1, MOST_GROUPS)
    nearest = (points @ _centres(points, groups)[:kept].T).argmax(axis=1)
    return _by_size(np.where(groups < kept, groups, nearest))


def typicality(points: Matrix, groups: Rows) -> Matrix:
    """Return how like its own group each use is: the cosine with the group's average."""
    return np.einsum("ud,ud->u", points, _centres(points, groups)[groups])


def _least_distance(uses: int) -> float:
    doublings = np.log2(uses / FEW_USES)
    return np.clip(APART - LESS_FOR_TWICE_THE_USES * doublings, APART_AT_LEAST, APART)


def _centres(points: Matrix, groups: Rows) -> Matrix:
    is_member = groups == np.arange(groups.max() + 1)[:, None]
    return unit(is_member.astype(np.float32) @ points)


def _by_size(groups: Rows) -> Rows:
    _, first, numbers, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[numbers]
