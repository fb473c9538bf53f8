"""What a hit looks like in its tree: each slot's word and tags, its governor, its dependents and its neighbours.

Every column is named as `why` shows it, such as `O upos` or `G dependent lemma`, and holds a text or a list of texts
for each hit. A slot of several words goes by its head word. A governor or dependent that fills a slot is left to
that slot.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus.column import Mask, Rows
from asc.corpus.words import Words
from asc.search.plan import NO_WORD, Matches
from asc.search.ranking.passages import passages

PREFIX = "\0"  # Keeps these columns apart from any that a user asks to see.
PASSAGE_PREFIX = "\1"
ORDERS = ("far after", "after", "just after", "", "just before", "before", "far before")
ORDER_GAPS = (-4, -1, 0, 1, 2, 5)  # From how many words ahead the other slot is in the next of the ORDERS.


@dataclass(frozen=True)
class Surroundings:
    """A `describe` step for `find_hits`. `with_passages` adds the columns of `passages`, under their own prefix."""

    slots: tuple[str, ...]
    with_passages: bool = False

    def __call__(self, words: Words, matches: Matches) -> pl.DataFrame:
        heads = {slot: head_words(words, matches.first[slot], matches.last[slot]) for slot in self.slots}
        taken = np.array(list(heads.values()))
        columns: dict[str, pl.Series] = {}
        for slot, rows in heads.items():
            aspects = _of_slot(words, rows, matches.first[slot], matches.last[slot], taken)
            for aspect, column in aspects.items():
                columns[f"{PREFIX}{slot} {aspect}"] = column
        for one, other in combinations(heads, 2):
            columns[f"{PREFIX}{one}+{other} order"] = _order(heads[one], heads[other])
        if self.with_passages:
            for column in passages(words, heads):
                columns[f"{PASSAGE_PREFIX}{column.name}"] = column
        return pl.DataFrame(columns)


class _Members(NamedTuple):
    """Words that belong to hits, several to each: `rows[i]` belongs to `hits[i]`. The hits are in order."""

    hits: Rows
    rows: Rows


def _of_slot(words: Words, rows: Rows, first: Rows, last: Rows, taken: Rows) -> dict[str, pl.Series]:
    """Return a slot's aspects, given its head words and its ends. `taken` has a row of head words for every slot."""
    governor = _free_governors(words, rows, taken)
    above = _free_governors(words, governor, taken)
    dependents = _free_dependents(words, rows, taken)

    # NO_WORD is -1, so it finds what is added here. So does the row after the shard's last.
    starts_sentence = np.append(words.id == 1, True)
    before = np.where(starts_sentence[first], NO_WORD, first - 1)
    nothing_follows = (last == NO_WORD) | starts_sentence[last + 1]
    after = np.where(nothing_follows, NO_WORD, last + 1)

    negated = _negated(words)
    is_negated = negated[rows] | negated[governor]
    return {
        "lemma": words.texts("lemma", rows),
        "upos": words.texts("upos", rows),
        "deprel": words.texts("deprel", rows),
        "feats": words.texts("feats", rows),
        "governor lemma": words.texts("lemma", governor),
        "governor upos": words.texts("upos", governor),
        "governor deprel": words.texts("deprel", governor),
        "governor's governor lemma": words.texts("lemma", above),
        "previous lemma": words.texts("lemma", before),
        "previous upos": words.texts("upos", before),
        "next lemma": words.texts("lemma", after),
        "next upos": words.texts("upos", after),
        "dependent deprel": _listed(words, "deprel", dependents, len(rows)),
        "dependent lemma": _listed(words, "lemma", dependents, len(rows)),
        "negated": pl.Series(["", "yes"]).gather(is_negated.astype(np.intp)),
    }


def _free_governors(words: Words, rows: Rows, taken: Rows) -> Rows:
    """Return each word's governor, or NO_WORD if it has none or the hit has that in a slot."""
    governors = np.append(words.parent, NO_WORD)[rows]
    in_slot = (governors == taken).any(axis=0)
    return np.where(in_slot, NO_WORD, governors)


def _free_dependents(words: Words, rows: Rows, taken: Rows) -> _Members:
    """Return the dependents of each hit's word, but for punctuation and those that the hit has in a slot."""
    wanted = np.zeros(len(words) + 1, bool)
    wanted[rows] = True
    wanted[NO_WORD] = False
    below = np.flatnonzero(wanted[words.parent])
    below = below[np.argsort(words.parent[below], kind="stable")]
    governors = words.parent[below]
    ranges = _ranges(governors.searchsorted(rows, "left"), governors.searchsorted(rows, "right"))
    dependents = below[ranges.rows]

    in_slot = (taken[:, ranges.hits] == dependents).any(axis=0)
    free = ~in_slot & ~words["relation"][dependents].tagged("punct")
    return _Members(ranges.hits[free], dependents[free])


def _negated(words: Words) -> Mask:
    """Return which words are negative or have a negative dependent: *never*, and *left* in "never left"."""
    negative = words["Polarity"].tagged("Neg") | words["PronType"].tagged("Neg")
    negated = np.append(negative, False)
    negated[words.parent[negative]] = True
    negated[NO_WORD] = False
    return negated


def _ranges(starts: Rows, ends: Rows) -> _Members:
    """Return for each hit the numbers from its start up to its end."""
    sizes = ends - starts
    hits = np.repeat(np.arange(len(starts)), sizes)
    offsets = sizes.cumsum() - sizes
    return _Members(hits, np.arange(len(hits)) + (starts - offsets)[hits])


def head_words(words: Words, first: Rows, last: Rows) -> Rows:
    """Return for each stretch its last word that hangs from outside it: *tea* for "the strong tea"."""
    long = np.flatnonzero(first != last)
    members = _ranges(first[long], last[long] + 1)
    hits = long[members.hits]
    governors = words.parent[members.rows]
    outside = (governors < first[hits]) | (governors > last[hits])
    heads = first.copy()
    np.maximum.at(heads, hits[outside], members.rows[outside])
    return heads


def _listed(words: Words, column: str, members: _Members, hit_count: int) -> pl.Series:
    """Return for each hit a list of its members' texts."""
    texts = words.texts(column, members.rows).implode()
    if not hit_count:
        return texts.clear()
    sizes = np.bincount(members.hits, minlength=hit_count)
    starts = pl.lit(pl.Series(sizes.cumsum() - sizes))
    lengths = pl.lit(pl.Series(sizes))
    return pl.select(pl.lit(texts).list.slice(starts, lengths)).to_series()


def _order(one: Rows, other: Rows) -> pl.Series:
    """Return where one slot stands to the other, or "" if either is empty."""
    either_empty = (one == NO_WORD) | (other == NO_WORD)
    gaps = np.where(either_empty, 0, other - one)
    return pl.Series(ORDERS).gather(np.digitize(gaps, ORDER_GAPS))
