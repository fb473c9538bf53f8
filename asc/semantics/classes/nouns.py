"""What a noun denotes, as far as its lemma alone tells: "nurse" is a person, and "soup" is food.

The probes were fitted to WordNet's English nouns and names by benchmarks/noun_types.py.
"""

import numpy as np
import polars as pl

from asc.semantics.classes.probe import BUNDLED, bundled, read_table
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
ANIMATE = ("person", "group", "animal")
NAME_TYPES = ("person", "group", "place", "time")
NAME = "name"  # The type of any other name.
# A wordnet lacks some senses, so a type that it does not give a noun is still taken to have this share.
UNLISTED = 0.02
# Arabic lemmas have their vowels, and the text that the model has learnt from has none.
UNWRITTEN = "[\u064b-\u0652]"


def type_probabilities(encoder: Encoder, lemmas: pl.Series, language: str = "") -> Matrix:
    """Return a row for each lemma, with the probability of each of the TYPES. The encoder must be the default one.

    In the `language` of the wordnet itself, a list says which types a noun's senses have: "soup" is no person.
    """
    probabilities = bundled("nouns").probabilities(encoder, lemmas.str.replace_all(UNWRITTEN, ""))
    path = BUNDLED / f"senses-{language.partition('-')[0]}.tsv"
    if path.is_file():
        listed = lemmas.str.to_lowercase().to_frame("lemma").with_row_index("row").join(read_table(path), on="lemma")
        columns = listed["type"].cast(pl.Enum(TYPES)).to_physical().to_numpy()
        shares = np.full_like(probabilities, UNLISTED)
        shares[listed["row"].to_numpy(), columns] += listed["percent"].to_numpy() / 100
        probabilities *= shares
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    return probabilities


def name_probabilities(encoder: Encoder, names: pl.Series) -> Matrix:
    """Return the same for names. Only the NAME_TYPES have any, so a row lacks the chance that it is something else."""
    found = bundled("names").probabilities(encoder, names.str.replace_all(UNWRITTEN, ""))
    probabilities = np.zeros((len(names), len(TYPES)), np.float32)
    probabilities[:, [TYPES.index(name) for name in NAME_TYPES]] = found[:, : len(NAME_TYPES)]
    return probabilities
