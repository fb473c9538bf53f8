"""Scoring and choosing example sentences in the manner of GDEX, by the criteria in the rules.

An *item* is what needs examples, such as one verb's construction. An *occurrence* is one place where it is found, and
its *parts* are the words in its slots. Each shard offers its best occurrences, no two with the same fillers, and the
best of those are kept as the shards come in.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.notation import VERB
from asc.corpus.column import VALUE, Mask, Rows, detached, first_of_each
from asc.corpus.corpus import Corpus
from asc.corpus.identity import with_unique_ids
from asc.corpus.matching import is_listed
from asc.corpus.phrases import is_punctuation, subtrees
from asc.corpus.running_text import RunningText, Spans
from asc.corpus.summary import lemma_counts
from asc.corpus.words import Words
from asc.rules.schema import Examples, Penalty

Scores = NDArray[np.floating]

OFFERED = 10
KEPT = 5
UNFIT = -10.0
NEAR_DUPLICATE = 0.6
MERGE_FROM_ROWS = 100_000
SPANS = pl.List(pl.Struct({"role": pl.String, "start": pl.Int64, "end": pl.Int64}))
IS_SLOT = pl.col("role") != VERB


@dataclass(frozen=True)
class Scorer:
    """`common` has the hashes of the corpus's commonest lemmas."""

    common: pl.Series

    @classmethod
    def of(cls, corpus: Corpus) -> "Scorer":
        counts = lemma_counts(corpus)
        lowest = counts["count"].top_k(corpus.rules.examples.common_lemmas).min()
        common = counts.filter(pl.col("count") >= lowest, pl.col("count") > 1)
        return cls(common["lemma"].hash())

    def offer(
        self, words: Words, occurrences: pl.DataFrame, parts: pl.DataFrame, most: int | None = OFFERED
    ) -> pl.DataFrame:
        """Return a shard's best occurrences of each item: item, score, signature, text, sent_id, place and spans.

        `occurrences` has occurrence, item, row (its verb's or first word's) and the number of slots `missing` a word.
        `parts` has occurrence, role (V or a slot), its first and last row, whether `first` heads it as a `phrase`,
        and whether that is a `typical` filler.
        """
        occurrences = occurrences.join(_fillers(words, parts), on="occurrence").sort("occurrence")
        sentences, place = np.unique(words.sentence[occurrences["row"].to_numpy()], return_inverse=True)
        text = RunningText(words, sentences).spaced("form")
        scored = self._scored(words, occurrences.with_columns(in_text=place), sentences, text.texts)
        chosen = scored if most is None else best(scored.filter(~_is_blocked(words, scored)), most)
        own = sentences[chosen["in_text"].to_numpy()]
        chosen = chosen.with_columns(words.metadata.sent_ids(own), place=words.metadata.places(own))
        spans = _spans(words, parts.join(chosen.select("occurrence", "in_text"), on="occurrence"), text)
        chosen = chosen.join(spans, on="occurrence", maintain_order="left")
        return detached(chosen.select("item", "score", "signature", "text", "sent_id", "place", "spans"))

    def _scored(self, words: Words, occurrences: pl.DataFrame, sentences: Rows, texts: pl.Series) -> pl.DataFrame:
        """An occurrence's `in_text` is its place among these sentences and their texts."""
        criteria = words.rules.examples
        rows = occurrences["row"].to_numpy()
        place = occurrences["in_text"].to_numpy()
        of_sentence = self._sentence_scores(words, sentences, texts)[place] + _weighed(words, criteria.verb, rows)
        score = pl.col("score") + criteria.missing_slot * pl.col("missing") + of_sentence
        occurrences = occurrences.with_columns(score=score.round(3), text=texts.gather(place))
        # Occurrences with no filler, such as "It rains", are told apart by their sentences.
        return occurrences.with_columns(signature=pl.when("filled").then("signature").otherwise(pl.col("text").hash()))

    def _sentence_scores(self, words: Words, sentences: Rows, texts: pl.Series) -> Scores:
        criteria = words.rules.examples
        is_word = ~is_punctuation(words)

        def total(values: Scores | Mask) -> Scores:
            return np.bincount(words.sentence, values, len(words.sizes)).astype(float)[sentences]

        is_rare = words["lower_lemma"].test(~VALUE.hash().is_in(self.common.implode())) & is_word
        score = total(_weighed(words, criteria.each_word) + criteria.rare_word * is_rare)
        first_words = (np.cumsum(words.sizes) - words.sizes)[sentences]
        score = score + _weighed(words, criteria.first_word, first_words)
        if criteria.odd_characters:
            score += criteria.odd_character * texts.str.count_matches(criteria.odd_characters).to_numpy()
        is_whole = texts.str.contains(criteria.whole_sentence).to_numpy()
        if criteria.paired_marks:
            is_whole = is_whole & (texts.str.count_matches(criteria.paired_marks).to_numpy() % 2 == 0)
        return score + shape_scores(total(is_word), is_whole, criteria)


def _is_blocked(words: Words, occurrences: pl.DataFrame) -> Mask:
    """A sentence with a word of the rules' blocklist is no example, unless it is one of that very word."""
    blocked = [word.lower() for word in words.rules.examples.blocked]
    if not blocked:
        return np.zeros(len(occurrences), bool)
    is_blocked = is_listed(words["lower_lemma"], blocked) | is_listed(words["lower_form"], blocked)
    in_sentence = np.bincount(words.sentence.compress(is_blocked), minlength=len(words.sizes))
    rows = occurrences["row"].to_numpy()
    return in_sentence[words.sentence[rows]] > is_blocked[rows]


def shape_scores(length: Scores | Rows, is_whole: Mask, criteria: Examples) -> Scores:
    """A sentence loses for each word under or over the ideal. A fragment is unfit, as is one far too short or long."""
    low, high = criteria.ideal_words
    shortest, longest = criteria.words
    outside = np.maximum(low - length, 0) + np.maximum(length - high, 0)
    unfit = ~is_whole | (length < shortest) | (length > longest)
    return criteria.each_word_outside * outside + UNFIT * unfit


def _weighed(words: Words, penalties: dict[str, Penalty], rows: Rows | None = None) -> Scores:
    score = np.zeros(len(words if rows is None else rows))
    for penalty in penalties.values():
        score += penalty.weight * words.meets(penalty.match, rows)
    return score


def _fillers(words: Words, parts: pl.DataFrame) -> pl.DataFrame:
    """Return for each occurrence what its fillers add to its `score`, and a `signature` that equal fillers share."""
    criteria = words.rules.examples
    heads = parts["first"].to_numpy()
    score = criteria.typical_filler * pl.col("typical") + _weighed(words, criteria.filler, heads)
    signature = words["lower_lemma"][heads].hashes() * (parts["role"].hash().to_numpy() | np.uint64(1))
    parts = parts.with_columns(score=score * IS_SLOT, signature=signature)
    return parts.group_by("occurrence").agg(pl.col("score", "signature").sum(), filled=IS_SLOT.any())


def _spans(words: Words, parts: pl.DataFrame, text: Spans) -> pl.DataFrame:
    """Return each occurrence's spans in characters. A slot's is its whole phrase, or its head if that is broken."""
    is_word = ~is_punctuation(words)
    starts, ends, sizes = subtrees(words, is_word)
    first = parts["first"].to_numpy()
    last = parts["last"].to_numpy()
    words_before = np.append(0, np.cumsum(is_word))
    unbroken = words_before[ends[first] + 1] - words_before[starts[first]] == sizes[first]
    whole = parts["phrase"].to_numpy() & is_word[first] & unbroken
    text = text.picked(parts["in_text"].to_numpy())
    start, end = text.offsets(np.where(whole, starts[first], first), np.where(whole, ends[first], last))
    spans = parts.select("occurrence", "role", start=start, end=end).unique().sort("start", "end", "role")
    return spans.group_by("occurrence").agg(spans=pl.struct("role", "start", "end")).cast({"spans": SPANS})


def best(occurrences: pl.DataFrame, most: int) -> pl.DataFrame:
    """Keep the best of each item, one for each signature. Of equals, the first in the corpus is kept."""
    ranked = occurrences.sort("score", descending=True, maintain_order=True)
    distinct = ranked.filter(pl.struct("item", "signature").hash().is_first_distinct())
    return first_of_each(distinct, most, "item")


class Best:
    """Keeps the `best` of the occurrences that shards add, in memory that follows the number of items."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.kept: list[pl.DataFrame] = []
        # For each item that has enough, the score that a later occurrence must beat.
        self.to_beat: pl.DataFrame | None = None

    def add(self, occurrences: pl.DataFrame) -> None:
        if self.to_beat is not None:
            compared = occurrences.join(self.to_beat, on="item", how="left", maintain_order="left")
            occurrences = compared.remove(pl.col("score") <= pl.col("to_beat")).drop("to_beat")
        self.kept.append(occurrences)
        if sum(map(len, self.kept)) > max(2 * len(self.kept[0]), MERGE_FROM_ROWS):
            self.kept = [self.result()]
            items = self.kept[0].group_by("item").agg(pl.len(), to_beat=pl.col("score").min())
            self.to_beat = items.filter(len=self.most).drop("len")

    def result(self) -> pl.DataFrame:
        return best(pl.concat(self.kept), self.most)


def choose(corpus: Corpus, offers: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Return item, rank, score, sent_id, text and spans for the best examples of all shards."""
    kept = Best(OFFERED)
    for offer in offers:
        kept.add(offer)
    offered = kept.result().with_row_index("row")
    by_item = offered.group_by("item").agg("row", pl.col("text").str.to_lowercase(), "score")
    chosen = [row for item in by_item.drop("item").rows() for row in _varied(*item)]
    examples = offered[sorted(chosen)].with_columns(rank=pl.int_range(1, pl.len() + 1).over("item"))
    examples = with_unique_ids(corpus, examples)
    return examples.select("item", "rank", "score", "sent_id", "text", "spans").sort("item", "rank")


def _varied(rows: list[int], texts: list[str], scores: list[float]) -> list[int]:
    """Return an item's first few examples that do not share most of their words with a better one."""
    chosen: dict[int, set[str]] = {}
    for row, text, score in zip(rows, texts, scores, strict=True):
        # An unfit sentence is better than none, but no addition to a fit one.
        if len(chosen) == KEPT or (chosen and score <= UNFIT):
            break
        own = set(text.split())
        if all(len(own & other) < NEAR_DUPLICATE * len(own | other) for other in chosen.values()):
            chosen[row] = own
    return list(chosen)
