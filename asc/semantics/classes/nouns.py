"""What a noun denotes, as far as its lemma alone tells: "nurse" is a person, and "soup" is food.

The probes were fitted to WordNet's English nouns and names by benchmarks/noun_types.py.
"""

import numpy as np
import polars as pl

from asc.semantics.classes.probe import bundled
from asc.semantics.encoder import Encoder
from asc.semantics.vectors import Matrix

TYPES = (
    "person",
    "group",
    "animal",
    "body",
    "food",
    "thing",
    "place",
    "time",
    "money",
    "information",
    "event",
    "abstract",
)
NAME_TYPES = ("person", "group", "place", "time")
NAME = "name"  # The type of any other name.
# Treebanks mark the parts of a compound, as in "raud_tee" and "rauta#tie", and Arabic ones add the vowels. The model
# has learnt from text that has neither.
UNWRITTEN = "[_#=+|\u064b-\u0652]"


def type_probabilities(encoder: Encoder, lemmas: pl.Series) -> Matrix:
    """Return a row for each lemma, with the probability of each of the TYPES. The encoder must be the default one."""
    return bundled("nouns").probabilities(encoder, lemmas.str.replace_all(UNWRITTEN, ""))


def name_probabilities(encoder: Encoder, names: pl.Series) -> Matrix:
    """Return the same for names. Only the NAME_TYPES have any, so a row lacks the chance that it is something else."""
    found = bundled("names").probabilities(encoder, names.str.replace_all(UNWRITTEN, ""))
    probabilities = np.zeros((len(names), len(TYPES)), np.float32)
    probabilities[:, [TYPES.index(name) for name in NAME_TYPES]] = found[:, : len(NAME_TYPES)]
    return probabilities
