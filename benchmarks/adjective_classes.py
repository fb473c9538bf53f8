"""Fit the bundled probe for adjectives again, write it into asc/semantics/classes/, and print its scores.

    python benchmarks/adjective_classes.py

The anchor words in adjective_anchors.toml are model-labelled. Each language is scored by a probe that has seen none of
its anchors, which shows what to expect of a language that has none.
"""

import tomllib
from pathlib import Path

import numpy as np
import polars as pl

from asc.semantics.classes.adjectives import ADJECTIVE_CLASSES
from asc.semantics.classes.probe import BUNDLED, features, fit_probe
from asc.semantics.encoder import Encoder

ANCHORS = Path(__file__).with_name("adjective_anchors.toml")
COMMENT = """A probe's intercepts and weights. benchmarks/adjective_classes.py writes this file.
Fitted to the model-labelled words in benchmarks/adjective_anchors.toml."""
PENALTY = 1e-4


def read_anchors():
    """Return word, language and label, which is a place in ADJECTIVE_CLASSES."""
    classes = tomllib.loads(ANCHORS.read_text(encoding="utf-8"))
    rows = []
    for label, name in enumerate(ADJECTIVE_CLASSES):
        for language, words in classes[name].items():
            rows += [(word, language, label) for word in words.split()]
    return pl.DataFrame(rows, ["word", "language", "label"], orient="row")


def fitted(encoder, anchors):
    targets = np.eye(len(ADJECTIVE_CLASSES), dtype=np.float32)[anchors["label"].to_numpy()]
    return fit_probe(ADJECTIVE_CLASSES, features(encoder, anchors["word"]), targets, np.ones(len(anchors)), PENALTY)


if __name__ == "__main__":
    encoder = Encoder()
    anchors = read_anchors()
    for (language,), unseen in anchors.group_by("language", maintain_order=True):
        probe = fitted(encoder, anchors.remove(language=language))
        found = probe.probabilities(encoder, unseen["word"]).argmax(axis=1)
        accuracy = np.mean(found == unseen["label"].to_numpy())
        print(f"{language}: an accuracy of {accuracy:.2f} on {len(unseen):,} unseen words")
    fitted(encoder, anchors).write(BUNDLED / "adjectives.tsv", COMMENT)
