"""What a noun denotes, as far as its lemma alone tells: "nurse" is a person, and "soup" is food.

The probe was fitted to WordNet's English nouns by benchmarks/noun_types.py.
"""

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


def type_probabilities(encoder: Encoder, lemmas: pl.Series) -> Matrix:
    """Return a row for each lemma, with the probability of each of the TYPES. The encoder must be the default one."""
    return bundled("nouns").probabilities(encoder, lemmas)
