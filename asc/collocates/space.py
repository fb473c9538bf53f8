"""The space in which collocates are compared: vectors, classes and a wordnet side by side.

Two adjectives of one noun may share little, and still have the same neighbours among all adjectives. So each word
is moved towards its nearest words in a `background`: the commonest words that stand in the same relation anywhere
in the corpus. The background also sets the centre, and how alike the words of a cluster must be, so a headword's
clusters do not depend on which other headwords were asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from asc.collocates.concepts import by_concepts, by_fields, word_senses
from asc.collocates.fields import Fields, tell_apart
from asc.collocates.vocabulary import Vocabulary
from asc.corpus.column import Mask, Rows
from asc.corpus.corpus import Corpus
from asc.semantics.resources import Resources
from asc.semantics.taxonomy import NO_SENSE, Taxonomy
from asc.semantics.vectors import Matrix, placed, report_missing, unit

NEIGHBOURS = 15
WORDS_PER_NEIGHBOUR = 50  # In a small background, the fifteenth nearest word is not near.
ROWS_AT_ONCE = 2000
DEVIATIONS = 1.25  # By so many the words of a cluster are more alike than two words of the background.
ALIKE = 0.5  # Words that are this similar belong together, whatever the background.
FEWEST_FOR_CHANCE = 5  # So many words have ten pairs. Fewer do not show how alike two are by chance.

# The weights of the views of a word.
CLASSES = 1.0
VECTORS = 0.8
CONCEPTS = 0.5
FIELDS = 0.5
# A field that was chosen with the help of all the other views counts for more than they do.
CHOSEN_FIELDS = 2.0


class View(NamedTuple):
    """One way to see the words, with a row of `points` for each."""

    weight: float
    points: Matrix


@dataclass(frozen=True)
class Space:
    """`points` has a unit vector for each word of a `Vocabulary`, or zeros if nothing is known of it."""

    points: Matrix
    background: Mask
    fields: Fields | None = None

    def together(self, words: Rows) -> Matrix:
        """Return the points of one headword's collocates. Each one's company helps to choose its semantic field."""
        if self.fields is None:
            return self.points[words]
        return _joined([View(1.0, self.points[words]), View(CHOSEN_FIELDS, self.fields.in_company(words))])

    def least_similarity(self) -> float:
        """Return how alike the words of a cluster must be. It follows the background, since spaces differ in scale."""
        words = np.flatnonzero(self.background & placed(self.points))
        if len(words) < FEWEST_FOR_CHANCE:
            return ALIKE
        points = self.together(words)
        by_chance = (points @ points.T)[np.triu_indices(len(words), 1)]
        return min(float(by_chance.mean() + DEVIATIONS * by_chance.std()), ALIKE)


def plain_space(vocabulary: Vocabulary, corpus: Corpus, resources: Resources, must_know: bool) -> Space:
    """Return the space of the paper's methods: the vectors as they are, and beside them a wordnet's views.

    With `must_know`, a resource that was given must know some of the collocates.
    """
    words = vocabulary.words
    views = [View(VECTORS, _vectors(words, corpus, resources, must_know))]
    concepts, fields = _wordnet_views(words, resources.taxonomy, must_know)
    views += [View(CONCEPTS, concepts), View(FIELDS, unit(fields))]
    return Space(_joined(views), vocabulary.background)


def smoothed_space(
    vocabulary: Vocabulary, classes: Matrix, corpus: Corpus, resources: Resources, must_know: bool
) -> Space:
    """Return the space of the default method, given the probabilities of each word's `classes`."""
    words = vocabulary.words
    background = vocabulary.background
    # Between roots of probabilities, the cosine is the overlap of two distributions (Bhattacharyya's coefficient).
    views = [View(VECTORS, _vectors(words, corpus, resources, must_know)), View(CLASSES, np.sqrt(classes))]
    concepts, fields = _wordnet_views(words, resources.taxonomy, must_know)
    views = [View(view.weight, _centred(view.points, background)) for view in views]
    near = _nearest(_joined(views), background)
    own = _joined([*views, View(CONCEPTS, _centred(concepts, background))])

    around = _centred(unit(near @ own), background)
    points = _joined([View(1.0, own), View(1.0, around)])
    if not fields.any():
        return Space(points, background)
    return Space(points, background, Fields.chosen(fields, near, vocabulary))


def _vectors(words: pl.DataFrame, corpus: Corpus, resources: Resources, must_know: bool) -> Matrix:
    lemmas = words["spelling" if resources.encoder else "lemma"]
    vectors = resources.vectors(lemmas, corpus).of(lemmas)
    _report_unknown(words, placed(vectors), "vector", must_know and resources.has_outside_vectors)
    return vectors


def _wordnet_views(words: pl.DataFrame, taxonomy: Taxonomy | None, must_know: bool) -> tuple[Matrix, Matrix]:
    """Return the words' concepts and their semantic fields. One that is of no use has no columns."""
    nothing = np.zeros((len(words), 0), np.float32)
    if taxonomy is None:
        return nothing, nothing
    is_known = taxonomy.first_senses(words["lemma"], words["upos"]) != NO_SENSE
    _report_unknown(words, is_known, "sense in the wordnet", must_know)

    background = words["background"].to_numpy()
    senses = word_senses(taxonomy, words)
    concepts = by_concepts(taxonomy, senses, background)
    fields = by_fields(taxonomy, senses, len(words))
    return concepts, fields if tell_apart(fields[background]) else nothing


def _report_unknown(words: pl.DataFrame, known: Mask, what: str, must_know: bool) -> None:
    is_collocate = words["collocate"].to_numpy()
    if must_know or known[is_collocate].any():
        report_missing(words["lemma"].filter(is_collocate), known[is_collocate], what)


def _centred(points: Matrix, background: Mask) -> Matrix:
    """Return unit rows without what all the background's words share. Zeros stay zeros."""
    known = placed(points)
    usual = points[known & background]
    # The mean of a handful of words is their meaning, and must stay.
    centre = usual.sum(axis=0) / (len(usual) + NEIGHBOURS)
    return unit((points - centre) * known[:, None])


def _joined(views: Sequence[View]) -> Matrix:
    return unit(np.hstack([view.weight * view.points for view in views]))


def _nearest(points: Matrix, background: Mask) -> sparse.csr_array:
    """Return each word's squared similarity to its nearest words in the background, and zeros for all others."""
    candidates = np.flatnonzero(background)
    count = min(NEIGHBOURS, len(candidates) // WORDS_PER_NEIGHBOUR)
    shape = (len(points), len(points))
    if count < 2:
        return sparse.csr_array(shape, dtype=np.float32)
    among = points[candidates].T
    columns = np.empty((len(points), count), np.intp)
    weights = np.empty((len(points), count), np.float32)
    for start in range(0, len(points), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        similarity = points[rows] @ among
        columns[rows] = np.argpartition(similarity, -count, axis=1)[:, -count:]
        weights[rows] = np.take_along_axis(similarity, columns[rows], axis=1).clip(0) ** 2
    row_starts = np.arange(len(points) + 1) * count
    return sparse.csr_array((weights.ravel(), candidates[columns].ravel(), row_starts), shape=shape)
