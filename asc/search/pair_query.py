"""The sentences behind a count on a map, as queries. They pick from what the map counted, so the numbers agree."""

from functools import partial

import numpy as np
import polars as pl

from asc.collocates.counting import Pairing, meaningful, related_words
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.column import Mask, Rows
from asc.corpus.corpus import SYNTAX, Corpus
from asc.corpus.words import Words
from asc.search.plan import NO_WORD, Matches, Query
from asc.search.ranking.settings import compared_slots
from asc.search.ranking.surroundings import head_words

HEAD = "head"
DEPENDENT = "dependent"


def _counts_as(lemma: str, words: Words, rows: Rows) -> Mask:
    """Return which of these words a map counts under this lemma. It counts no pronoun."""
    return words["lower_lemma"][rows].tagged(lemma) & ~words["upos"][rows].tagged("PRON")


class PairQuery(Query):
    """Each time that `count_pairs` counts these two words in this relation or slot: *take* and *horse* in `obj`."""

    nodes = slots = (HEAD, DEPENDENT)
    needs = SYNTAX

    def __init__(self, corpus: Corpus, relation: str, head: str, dependent: str) -> None:
        self.head = head
        self.dependent = dependent
        self.pairing = Pairing.of(relation, corpus)

    def prepared(self, corpus: Corpus, every_word: bool) -> Corpus:
        if not self.pairing.choices:
            return corpus
        table = ClauseTable(corpus)
        table.make()
        pairs_in = partial(self._slot_pairs, table, self.pairing.wanted_slots(table))
        return corpus.with_tables(pairs_in, only=not every_word and not self.pairing.relations)

    def _slot_pairs(self, table: ClauseTable, wanted: pl.Series, number: int) -> pl.DataFrame:
        shard = table.shard(number, pl.col("verb") == self.head)
        pairs = self.pairing.slot_pairs(wanted, shard, "sentence", "head_id", "id")
        return meaningful(pairs).filter(collocate=self.dependent)

    def match(self, words: Words) -> Matches:
        dependents = related_words(self.pairing.relations, words)
        dependents = dependents[_counts_as(self.dependent, words, dependents)]
        dependents = dependents[_counts_as(self.head, words, words.parent[dependents])]
        heads = words.parent[dependents]
        if self.pairing.choices:
            pairs = words.table
            sentences = pairs["sentence"].to_numpy()
            heads = np.append(heads, words.locate(sentences, pairs["head_id"].to_numpy()))
            dependents = np.append(dependents, words.locate(sentences, pairs["id"].to_numpy()))
        rows = {HEAD: heads, DEPENDENT: dependents}
        return Matches(words.sentence[heads], rows, rows)


class FillerQuery(Query):
    """The hits of another query that `count_node_pairs` counts under one lemma of one node."""

    def __init__(self, query: Query, node: str, lemma: str) -> None:
        self.node = compared_slots(query, [node])[0]
        self.query = query
        self.lemma = lemma
        self.nodes = query.nodes
        self.slots = query.slots
        self.needs = (*query.needs, "head", "lemma")
        self.tests = query.tests
        self.no_word_id = query.no_word_id
        self.contiguous = query.contiguous

    def prepared(self, corpus: Corpus, every_word: bool) -> Corpus:
        return self.query.prepared(corpus, every_word)

    def match(self, words: Words) -> Matches:
        matches = self.query.match(words)
        matches = matches[matches.first[self.node] != NO_WORD]
        fillers = head_words(words, matches.first[self.node], matches.last[self.node])
        return matches[_counts_as(self.lemma, words, fillers)]
