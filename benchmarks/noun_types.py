"""Fit the probes for the types of nouns and names again, write them into asc/semantics/classes/, and print scores.

    python benchmarks/noun_types.py WORDNET

WORDNET is an English wordnet in WN-LMF with lexicographer files. The bundled weights come from Princeton University's
WordNet 3.0. A score is on a tenth of the words, drawn with a fixed seed, that a first fit has not seen.
It also lists the types of the English nouns on which the probe is in doubt or wrong.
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
from asc.semantics.classes.nouns import NAME, NAME_TYPES, TYPES
from asc.semantics.classes.probe import BUNDLED, features, fit_probe, write_table
from asc.semantics.encoder import Encoder
from asc.semantics.unpacking import opened
from asc.semantics.wordnets import combined, read_wordnets

COMMENT = """benchmarks/noun_types.py writes this file.
From WordNet 3.0, Copyright 2006 by Princeton University. All rights reserved. See WORDNET-LICENSE.txt."""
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
# Some branches are not of their file's type: a dollar is filed as a quantity. A building is a thing and a place.
SITE = "site"
SITE_SHARES = {"thing": 0.65, "place": 0.35}
BRANCHES = {
    ("monetary unit", "quantity"): "money",
    **{(word, "artifact"): SITE for word in ("building", "area", "establishment", "facility", "housing", "way")},
    **{(word, "object"): SITE for word in ("body of water", "geological formation", "land")},
}
# Senses are listed by frequency, and each counts for this share of the one before.
SENSE_DECAY = 0.5
# The model knows a word well if it is one piece of its vocabulary, and hardly at all if it is four.
BY_PIECES = {1: 1, 2: 0.3, 3: 0.05}
# WordNet has far more tools and plants than texts do. A type's words count by its size to this power.
BY_SIZE = -0.25
# It has few names of groups, so the types of names are evened out further.
NAMES_BY_SIZE = -0.5
COMMON_NOUN = 5  # Its senses.
PENALTY = 2e-5
NAMES_PENALTY = 1e-4
LISTED_SHARE = 0.05
AGREED = 0.6
HELD_OUT = 0.1
SEED = 0


class Examples(NamedTuple):
    words: pl.Series
    targets: np.ndarray
    importance: np.ndarray


class Sense(NamedTuple):
    type: str
    hyponyms: int
    is_instance: bool  # Paris is an instance of a city.
    is_initials: bool  # "FBI" has the initials of a synonym.


def read_senses(path):
    """Return each noun's senses, the commonest first."""
    with opened(path, "a wordnet in WN-LMF") as file:
        wordnets = read_wordnets(file)
    wordnet = combined(wordnets)
    instances = {synset for one in wordnets for synset, kind, _ in one.relations if kind == "instance_hypernym"}
    hyponyms = Counter(above for concept in wordnet.concepts.values() for above in concept.above)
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

    senses = defaultdict(list)
    for lemma, tag, concept, _ in sorted(wordnet.senses, key=lambda sense: sense.rank):
        if tag == "n":
            word = lemma.lower()
            is_initials = word in map(initials, words_of[concept])
            senses[word].append(Sense(type_of(concept), hyponyms[concept], concept in instances, is_initials))
    return senses


def initials(phrase):
    return "".join(word[0] for word in phrase.lower().split() if word not in ("of", "and", "for", "the"))


def as_names(nouns):
    """Return the senses of the words that can head a name: "Paris", "FBI", and the "Bank" of "World Bank"."""
    names = {}
    for word, senses in nouns.items():
        if instances := [sense for sense in senses if sense.is_instance]:
            names[word.title()] = senses if len(senses) > 2 * len(instances) else instances
        elif senses[0].is_initials:
            names[word.upper()] = senses
        elif len(senses) >= COMMON_NOUN or senses[0].type in ("group", "time"):
            names[word.title()] = senses
    return names


def shares(sense):
    """A building may be either, but the Nile is a place."""
    if sense.type != SITE:
        return {sense.type: 1}
    return {"place": 1} if sense.is_instance else SITE_SHARES


def examples_of(senses, classes, by_size):
    """Return the words that the model knows, with their shares in the classes. The last class takes all other types."""
    words = sorted(senses)
    pieces = hub.tokenizer(hub.DEFAULT_MODEL)(words, add_special_tokens=False)["input_ids"]
    known = {word: BY_PIECES[len(own)] for word, own in zip(words, pieces, strict=True) if len(own) in BY_PIECES}
    targets = np.zeros((len(known), len(classes)), np.float32)
    for row, word in enumerate(known):
        for rank, sense in enumerate(senses[word]):
            # A sense that has many kinds under it is much talked about.
            weight = SENSE_DECAY**rank * (1 + sense.hyponyms) ** 0.5
            for name, share in shares(sense).items():
                targets[row, classes.index(name) if name in classes else -1] += weight * share
    targets /= targets.sum(axis=1, keepdims=True)
    # A word with many senses is a frequent one.
    importance = np.array([known[word] * len(senses[word]) ** 0.5 for word in known])
    sizes = importance @ targets
    return Examples(pl.Series(list(known)), targets, importance * (targets @ sizes**by_size))


def fit_and_write(name, classes, examples, penalty):
    vectors = features(Encoder(), examples.words)
    unseen = np.random.default_rng(SEED).random(len(vectors)) < HELD_OUT
    first = fit_probe(classes, vectors[~unseen], examples.targets[~unseen], examples.importance[~unseen], penalty)
    found = first.probabilities(Encoder(), examples.words.filter(unseen)).argmax(axis=1)
    is_right = found == examples.targets[unseen].argmax(axis=1)
    accuracy = np.average(is_right, weights=examples.importance[unseen])
    print(f"{name}: {len(vectors):,} words, and an accuracy of {accuracy:.2f} on {unseen.sum():,} unseen ones")
    probe = fit_probe(classes, vectors, examples.targets, examples.importance, penalty)
    probe.write(BUNDLED / f"{name}.tsv", f"A probe's intercepts and weights. {COMMENT}")
    return probe


def write_senses(probe, examples):
    """List the types of each noun's senses, unless the probe agrees with them by itself."""
    agreement = (probe.probabilities(Encoder(), examples.words) * examples.targets).sum(axis=1)
    rows, columns = np.nonzero((examples.targets >= LISTED_SHARE) & (agreement < AGREED)[:, None])
    percent = (100 * examples.targets[rows, columns]).round().astype(int)
    table = pl.DataFrame({"lemma": examples.words[rows], "type": pl.Series(TYPES)[columns], "percent": percent})
    write_table(table, BUNDLED / "senses-en.tsv", f"The types of English nouns' senses. {COMMENT}")


def main(path):
    words = {word: own for word, own in read_senses(path).items() if re.fullmatch("[a-z]{3,}", word)}
    nouns = {word: [sense for sense in own if not sense.is_instance] for word, own in words.items()}
    nouns = {word: own for word, own in nouns.items() if own}
    examples = examples_of(nouns, TYPES, BY_SIZE)
    write_senses(fit_and_write("nouns", TYPES, examples, PENALTY), examples)
    classes = (*NAME_TYPES, NAME)
    fit_and_write("names", classes, examples_of(as_names(words), classes, NAMES_BY_SIZE), NAMES_PENALTY)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
