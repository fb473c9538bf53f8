"""The broad class of each collocate by the bundled probes: a noun's type, or what an adjective describes.

*Pizza* is food and *huge* a size. Words of other parts of speech have no class, and go by their vectors alone.
"""

import numpy as np
import polars as pl

from asc.semantics import hub
from asc.semantics.classes.adjectives import ADJECTIVE_CLASSES, adjective_probabilities
from asc.semantics.classes.nouns import TYPES, type_probabilities
from asc.semantics.resources import Resources
from asc.semantics.vectors import Matrix

CLASSES = (*TYPES, *ADJECTIVE_CLASSES)


def class_probabilities(words: pl.DataFrame, resources: Resources) -> Matrix:
    """Return for each word (spelling, upos) the probability of each of the CLASSES, or zeros if it has none.

    The probes read the default model. Whoever names other vectors is not made to download that too.
    """
    probabilities = np.zeros((len(words), len(CLASSES)), np.float32)
    encoder = resources.encoder
    if encoder is None or encoder.model != hub.DEFAULT_MODEL:
        return probabilities
    lemmas = words["spelling"]
    is_noun = words["upos"].is_in(["NOUN", "PROPN"]).to_numpy()
    is_adjective = (words["upos"] == "ADJ").to_numpy()
    probabilities[is_noun, : len(TYPES)] = type_probabilities(encoder, lemmas.filter(is_noun))
    probabilities[is_adjective, len(TYPES) :] = adjective_probabilities(encoder, lemmas.filter(is_adjective))
    return probabilities
