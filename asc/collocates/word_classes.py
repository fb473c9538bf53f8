"""The broad class of each collocate by the bundled probes: a noun's type, or what an adjective describes.

*Pizza* is food and *huge* a size. Words of other parts of speech have no class, and go by their vectors alone.
"""

import numpy as np

from asc.collocates.vocabulary import Vocabulary
from asc.semantics import hub
from asc.semantics.classes.adjectives import ADJECTIVE_CLASSES, adjective_probabilities
from asc.semantics.classes.nouns import TYPES, type_probabilities
from asc.semantics.resources import Resources
from asc.semantics.vectors import Matrix, placed
from asc.slot_types.company import evidence

CLASSES = (*TYPES, *ADJECTIVE_CLASSES)


def class_probabilities(vocabulary: Vocabulary, resources: Resources) -> Matrix:
    """Return for each word the probability of each of the CLASSES, or zeros if it has none.

    The probes read the default model. Whoever names other vectors is not made to download that too.
    """
    words = vocabulary.words
    probabilities = np.zeros((len(words), len(CLASSES)), np.float32)
    encoder = resources.encoder
    if encoder is None or encoder.model != hub.DEFAULT_MODEL:
        return probabilities
    lemmas = words["spelling"]
    is_noun = words["upos"].is_in(["NOUN", "PROPN"]).to_numpy()
    is_adjective = (words["upos"] == "ADJ").to_numpy()
    probabilities[is_noun, : len(TYPES)] = type_probabilities(encoder, lemmas.filter(is_noun))
    # A verb selects objects of one type. A noun takes adjectives of all classes, and says little about any of them.
    probabilities = in_corpus(probabilities, vocabulary)
    probabilities[is_adjective, len(TYPES) :] = adjective_probabilities(encoder, lemmas.filter(is_adjective))
    return probabilities


def in_corpus(probabilities: Matrix, vocabulary: Vocabulary) -> Matrix:
    """Return the words' probabilities, weighed by those of the common words that have the same headwords.

    If "date" is eaten and chopped, and the other things that are eaten and chopped are food, then so is it.
    """
    is_witness = vocabulary.background & placed(probabilities)
    seen = placed(probabilities[is_witness].T)
    odds = probabilities.copy()
    odds[:, seen] *= np.exp(evidence(vocabulary.contexts, probabilities[:, seen], is_witness))
    return as_shares(odds)


def as_shares(weights: Matrix) -> Matrix:
    """Return rows that add up to 1. Zeros stay zeros."""
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1e-30), np.float32)
