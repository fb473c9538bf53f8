"""Phrases, derived from UD subtrees as the rules say.

A phrase is a head with the whole subtrees of some of its dependents. It must be an unbroken stretch of words.
Punctuation may lie inside it, but is never at its edge and never breaks it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus.column import Column, Mask, Rows, distinct
from asc.corpus.words import ROOT, Words


@dataclass(frozen=True)
class Phrases:
    """Each phrase once: the words from `start` up to `end`, and a place in `labels`.

    `outer` has for each word the outermost phrase that it heads, or -1.
    """

    labels: list[str]
    start: Rows
    end: Rows
    label: Rows
    outer: Rows

    def has_span(self, start: Rows, end: Rows) -> Mask:
        """Return which of these stretches are a phrase."""
        spans = pl.Series(self.start << 32 | self.end)
        return pl.Series(start << 32 | end).is_in(spans.implode()).to_numpy()

    def headed(self) -> Column:
        """Return the label of the outermost phrase that each word heads."""
        codes = np.append(self.label + 1, 0)  # The last is for the words that head none.
        return Column(codes[self.outer], pl.Series(["", *self.labels]))


def is_punctuation(words: Words) -> Mask:
    return words["upos"].tagged("PUNCT")


class Subtrees(NamedTuple):
    """For each word, the rows of the `first` and the `last` counted word in its subtree, and their number."""

    first: Rows
    last: Rows
    size: Rows


def subtrees(words: Words, counted: Mask) -> Subtrees:
    """Return each word's subtree, as far as the `counted` words make it up."""
    rows = np.arange(len(words))
    first = np.where(counted, rows, len(words))
    last = np.where(counted, rows, -1)
    size = counted.astype(np.intp)
    # From the leaves up: a word passes its figures on once all its dependents have.
    waiting = _count_for_heads(words, words.parent)
    done = np.flatnonzero(waiting == 0)
    while len(done):
        done = done[words.parent[done] != ROOT]
        heads = words.parent[done]
        np.minimum.at(first, heads, first[done])
        np.maximum.at(last, heads, last[done])
        np.add.at(size, heads, size[done])
        np.subtract.at(waiting, heads, 1)
        done = distinct(heads[waiting[heads] == 0])
    return Subtrees(first, last, size)


def find_phrases(words: Words) -> Phrases:
    if "phrases" not in words.derived:
        words.derived["phrases"] = _phrases(words)
    return words.derived["phrases"]


def _count_for_heads(words: Words, heads: Rows) -> Rows:
    """Return how often each word is among these heads, some of which may be ROOT."""
    return np.bincount(heads + 1, minlength=len(words) + 1)[1:]


def _phrases(words: Words) -> Phrases:
    counted = ~is_punctuation(words)
    trees = subtrees(words, counted)
    counted_before = np.append(0, np.cumsum(counted))
    labels = list(dict.fromkeys(rule.label for rule in words.rules.phrases))

    # A column for each phrase: its head, start, end and label.
    found = [np.empty((4, 0), np.intp)]
    for rule in words.rules.phrases:
        heads = words.where(rule.head)
        heads = heads[counted[heads]]
        phrase = words.spread(heads)[words.parent]
        children = np.flatnonzero((phrase >= 0) & _belongs(words, rule.without))
        phrase = phrase[children]
        first = heads.copy()
        last = heads.copy()
        np.minimum.at(first, phrase, trees.first[children])
        np.maximum.at(last, phrase, trees.last[children])
        size = 1 + np.bincount(phrase, trees.size[children], len(heads))
        is_unbroken = counted_before[last + 1] - counted_before[first] == size
        label = np.full(len(heads), labels.index(rule.label))
        found.append(np.stack([heads, first, last + 1, label])[:, is_unbroken])
    heads, start, end, label = np.concatenate(found, axis=1)

    keys = (start * (len(words) + 1) + end) * len(labels) + label
    _, firsts, number = np.unique(keys, return_index=True, return_inverse=True)
    outer = np.full(len(words), -1)
    outer[heads] = number  # Of several for one head, the last is kept.
    return Phrases(labels, start[firsts], end[firsts], label[firsts], outer)


def _belongs(words: Words, without: tuple[str, ...]) -> Mask:
    """Return which words belong to their head's phrase, if that is to be `without` some relations.

    A conjunction belongs to it only where the conjuncts do, as "both" in "both A and B".
    """
    relations = words["relation"]
    belongs = ~relations.tagged(*without)
    if "conj" not in without:
        has_conjunct = _count_for_heads(words, words.parent[relations.tagged("conj")]) > 0
        belongs &= ~relations.tagged("cc") | has_conjunct[words.parent]
    return belongs
