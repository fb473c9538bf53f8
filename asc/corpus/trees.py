"""The sentences with one id as plain tables, for drawing."""

from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus.corpus import Corpus
from asc.corpus.identity import named_sentences, no_sentence
from asc.corpus.running_text import RunningText
from asc.corpus.words import Words

MOST = 10


class Tree(NamedTuple):
    """`words` has id, form, lemma, upos, feats, head and deprel as written, and each word's start and end in `text`."""

    place: str
    text: str
    words: pl.DataFrame


def find_trees(corpus: Corpus, sent_id: str) -> list[Tree]:
    """Return the sound sentences that this id means in the first shard that has any."""
    with closing(corpus.map(partial(_trees, sent_id), "Looking for the sentence", ("head",), keep=True)) as shards:
        if trees := next(filter(None, shards), None):
            return trees
    raise no_sentence(sent_id)


def _trees(name: str, words: Words) -> list[Tree]:
    sentences = np.flatnonzero(named_sentences(words, pl.Series([name])) & (words.sizes > 0))
    if not len(sentences):
        return []
    names = zip(sentences, words.metadata.sent_ids(sentences), words.metadata.places(sentences), strict=True)
    meant = [(sentence, place) for sentence, sent_id, place in names if name in {sent_id, f"{sent_id}@{place}"}]
    return [_tree(words, int(sentence), place) for sentence, place in meant[:MOST]]


def _tree(words: Words, sentence: int, place: str) -> Tree:
    rows = np.flatnonzero(words.sentence == sentence)
    text = RunningText(words, words.sentence[rows]).spaced("form")
    start, end = text.offsets(rows, rows)
    columns = {name: words.as_written(name, rows).texts() for name in ("form", "lemma", "upos", "feats", "deprel")}
    numbers = {"id": words.id[rows], "head": words.head[rows], "start": start, "end": end}
    return Tree(place, text.texts[0], pl.DataFrame(columns | numbers))
