"""What an adjective describes, as far as its lemma alone tells: "huge" is a size, and "rude" is behaviour.

The classes follow Dixon's and GermaNet's. benchmarks/adjective_classes.py fits the probe to anchor words in five
languages, which are model-labelled.
"""

import polars as pl

from asc.semantics.classes.probe import bundled
from asc.semantics.encoder import Encoder
from asc.semantics.vectors import Matrix

ADJECTIVE_CLASSES = (
    "size",
    "shape",
    "place",
    "age",
    "time",
    "motion",
    "quantity",
    "price",
    "colour",
    "perception",
    "appearance",
    "substance",
    "weather",
    "body",
    "feeling",
    "mind",
    "behaviour",
    "society",
    "origin",
    "technology",
    "value",
    "importance",
    "difficulty",
    "truth",
    "likeness",
)


def adjective_probabilities(encoder: Encoder, lemmas: pl.Series) -> Matrix:
    """Return a row for each lemma, with the probability of each of the ADJECTIVE_CLASSES, by the default encoder."""
    return bundled("adjectives").probabilities(encoder, lemmas)
