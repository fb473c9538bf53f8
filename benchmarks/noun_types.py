"""Fit the bundled probe for the types of nouns again, write it into asc/semantics/classes/, and print its score.

    python benchmarks/noun_types.py WORDNET

WORDNET is an English wordnet in WN-LMF with lexicographer files. The bundled weights come from Princeton University's
WordNet 3.0. The score is on a tenth of its words, drawn with a fixed seed, that a first fit has not seen.
"""

import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.semantics import hub
from asc.semantics.classes.nouns import TYPES
from asc.semantics.classes.probe import BUNDLED, features, fit_probe
from asc.semantics.encoder import Encoder
from asc.semantics.unpacking import opened
from asc.semantics.wordnets import combined, read_wordnets

COMMENT = """A probe's intercepts and weights. benchmarks/noun_types.py writes this file.
Fitted to WordNet 3.0, Copyright 2006 by Princeton University. All rights reserved. See WORDNET-LICENSE.txt."""
# A lexicographer file that is not listed, such as noun.attribute or noun.feeling, is abstract.
FILES = {
    "person": "person",
    "group": "group",
    "animal": "animal",
    "body": "body",
    "food": "food",
    "artifact": "thing",
    "object": "thing",
    "substance": "thing",
    "plant": "thing",
    "location": "place",
    "time": "time",
    "possession": "money",
    "communication": "information",
    "act": "event",
    "event": "event",
    "process": "event",
    "phenomenon": "event",
}
# The most general words have a file of their own, noun.Tops, and most of them have given another file its name.
TOPS = FILES | {"human": "person", "object": "thing", "nutrient": "food", "article": "thing"}
# Some branches are not of their file's type: a dollar is filed as a quantity.
BRANCHES = {
    ("monetary unit", "quantity"): "money",
}
# Senses are listed by frequency, and each counts for this share of the one before.
SENSE_DECAY = 0.4
# The model knows a word well if it is one piece of its vocabulary, and hardly at all if it is four.
BY_PIECES = {1: 1, 2: 0.3, 3: 0.05}
PENALTY = 2e-5
HELD_OUT = 0.1
SEED = 0


class Examples(NamedTuple):
    words: pl.Series
    targets: np.ndarray
    importance: np.ndarray


def read_senses(path):
    """Return the types of each noun's senses, commonest first, and how many senses each word has in all."""
    with opened(path, "a wordnet in WN-LMF") as file:
        wordnet = combined(read_wordnets(file))
    words_of = defaultdict(list)
    for sense in wordnet.senses:
        words_of[sense.concept].append(sense.lemma)

    def file_of(concept):
        return wordnet.concepts[concept].field.removeprefix("noun.")

    @cache
    def branch_type(concept):
        own = (BRANCHES.get((word, file_of(concept))) for word in words_of[concept])
        inherited = map(branch_type, wordnet.concepts[concept].above)
        return next(filter(None, [*own, *inherited]), None)

    def type_of(concept):
        if file_of(concept) == "Tops":
            return next((TOPS[word] for word in words_of[concept] if word in TOPS), "abstract")
        return branch_type(concept) or FILES.get(file_of(concept), "abstract")

    types = defaultdict(list)
    for sense in sorted(wordnet.senses, key=lambda sense: sense.rank):
        if sense.tag == "n":
            types[sense.lemma].append(type_of(sense.concept))
    return types, Counter(sense.lemma for sense in wordnet.senses)


def noun_examples(types, senses):
    """Return the common nouns. One with many senses is frequent, and counts for more unless it is mostly a verb."""
    words = sorted(word for word in types if re.fullmatch("[a-z]{3,}", word))
    pieces = hub.tokenizer(hub.DEFAULT_MODEL)(words, add_special_tokens=False)["input_ids"]
    known = {word: BY_PIECES[len(own)] for word, own in zip(words, pieces, strict=True) if len(own) in BY_PIECES}
    targets = np.zeros((len(known), len(TYPES)), np.float32)
    importance = np.zeros(len(known))
    for row, word in enumerate(known):
        for rank, name in enumerate(types[word]):
            targets[row, TYPES.index(name)] += SENSE_DECAY**rank
        as_noun = len(types[word])
        importance[row] = known[word] * as_noun**0.5 * as_noun / senses[word]
    return Examples(pl.Series(list(known)), targets / targets.sum(axis=1, keepdims=True), importance)


def fit_and_write(name, classes, examples):
    vectors = features(Encoder(), examples.words)
    unseen = np.random.default_rng(SEED).random(len(vectors)) < HELD_OUT
    first = fit_probe(classes, vectors[~unseen], examples.targets[~unseen], examples.importance[~unseen], PENALTY)
    found = first.probabilities(Encoder(), examples.words.filter(unseen)).argmax(axis=1)
    is_right = found == examples.targets[unseen].argmax(axis=1)
    accuracy = np.average(is_right, weights=examples.importance[unseen])
    print(f"{name}: {len(vectors):,} words, and an accuracy of {accuracy:.2f} on {unseen.sum():,} unseen ones")
    probe = fit_probe(classes, vectors, examples.targets, examples.importance, PENALTY)
    probe.write(BUNDLED / f"{name}.tsv", COMMENT)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    fit_and_write("nouns", TYPES, noun_examples(*read_senses(Path(sys.argv[1]))))
