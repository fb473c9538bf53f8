"""What a noun denotes, as far as its lemma alone tells: "nurse" is a person, and "soup" is food.

The probes were fitted to WordNet's English nouns and names by benchmarks/noun_types.py.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.semantics.classes.probe import BUNDLED, bundled, read_table, softmax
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
# A noun after a determiner counts for this much, and the noun alone for the rest.
IN_PHRASE = 2 / 3
# Encoding takes time, so only so many nouns are read in both ways.
MOST_PHRASES = 3_000
# A determiner's leaning is averaged as if so many further nouns showed none, since a few nouns prove little.
SMOOTHING = 10


class Determiner(NamedTuple):
    """A common determiner of a language, and some common `nouns`, on which to see what it adds by itself."""

    word: str
    nouns: pl.Series


def has_senses(language: str) -> bool:
    """Return whether the probe was fitted to this language, and has a list of its nouns' senses."""
    return _senses_path(language).is_file()


def _senses_path(language: str) -> Path:
    return BUNDLED / f"senses-{language.partition('-')[0]}.tsv"


def type_probabilities(
    encoder: Encoder, lemmas: pl.Series, language: str = "", determiner: Determiner | None = None
) -> Matrix:
    """Return a row for each lemma, with the probability of each of the TYPES. The encoder must be the default one.

    In the `language` of the wordnet itself, a list says which types a noun's senses have: "soup" is no person.
    In another, the model takes "Kind" and "pain" for English words, unless they follow a `determiner`. That is put
    before the first lemmas, which should be the commonest.
    """
    probabilities = _probed(encoder, lemmas)
    if determiner:
        in_phrase = _after(determiner, encoder, lemmas.head(MOST_PHRASES))
        alone = probabilities[:MOST_PHRASES]
        probabilities[:MOST_PHRASES] = IN_PHRASE * in_phrase + (1 - IN_PHRASE) * alone
    if has_senses(language):
        senses = read_table(_senses_path(language))
        listed = lemmas.str.to_lowercase().to_frame("lemma").with_row_index("row").join(senses, on="lemma")
        columns = listed["type"].cast(pl.Enum(TYPES)).to_physical().to_numpy()
        shares = np.full_like(probabilities, UNLISTED)
        shares[listed["row"].to_numpy(), columns] += listed["percent"].to_numpy() / 100
        probabilities *= shares
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    return probabilities


def _probed(encoder: Encoder, texts: pl.Series) -> Matrix:
    return bundled("nouns").probabilities(encoder, texts.str.replace_all(UNWRITTEN, ""))


def _after(determiner: Determiner, encoder: Encoder, lemmas: pl.Series) -> Matrix:
    """Return the probabilities of the phrases, less the determiner's own leaning: "their" makes any noun a group."""

    def log_odds(nouns: pl.Series) -> Matrix:
        return np.log(_probed(encoder, f"{determiner.word} " + nouns))

    changes = log_odds(determiner.nouns) - np.log(_probed(encoder, determiner.nouns))
    leaning = changes.sum(axis=0) / (len(changes) + SMOOTHING)
    return softmax(log_odds(lemmas) - leaning)


def name_probabilities(encoder: Encoder, names: pl.Series) -> Matrix:
    """Return the same for names. Only the NAME_TYPES have any, so a row lacks the chance that it is something else."""
    found = bundled("names").probabilities(encoder, names.str.replace_all(UNWRITTEN, ""))
    probabilities = np.zeros((len(names), len(TYPES)), np.float32)
    probabilities[:, [TYPES.index(name) for name in NAME_TYPES]] = found[:, : len(NAME_TYPES)]
    return probabilities
