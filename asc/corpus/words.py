"""The words of a shard as the analysis sees them: normalised, in UD's tags, and linked to their heads.

This is what every feature's step is given. Words are numbered from 0 in corpus order, and those numbers are
the `Rows` that its methods take and return.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import polars as pl

from asc.caching import cached_property
from asc.corpus import ud1
from asc.corpus.column import VALUE, Column, Mask, Rows, distinct, ranges
from asc.corpus.matching import has_ending, has_relation, has_value, is_listed
from asc.corpus.metadata import Metadata
from asc.corpus.shard import Shard
from asc.rules import Condition, Rules
from asc.rules.sections import FEATURE

ROOT = -1
# Below this share of a shard's words, it pays to drop the values that they do not use before normalising the rest.
FEW_WORDS = 0.25

# A column or a feature, and the values that a condition allows it.
Test = tuple[str, tuple[str, ...]]


def attribute(name: str) -> pl.Expr:
    """Return the value of one item of a FEATS or MISC text, or "" where it has none."""
    return VALUE.str.extract(rf"(?:^|\|){re.escape(name)}=([^|]*)").fill_null("")


def without_marks(lemma: pl.Expr, rules: Rules) -> pl.Expr:
    """Return lemmas without the marks and endings that the rules drop. A lemma that is nothing but a mark stays."""
    if not rules.tags.lemma_marks and not rules.tags.lemma_spellings:
        return lemma
    bare = respelt(lemma, rules.tags.lemma_spellings)
    if rules.tags.lemma_marks:
        bare = bare.str.replace_many(dict.fromkeys(rules.tags.lemma_marks, ""))
    return bare.replace("", None).fill_null(lemma)


def respelt(text: pl.Expr, spellings: dict[str, str]) -> pl.Expr:
    """Return texts with each pattern's matches replaced, one pattern after the other."""
    for pattern, replacement in spellings.items():
        text = text.str.replace_all(pattern, replacement)
    return text


class Words:
    """`id`, `head`, `parent` and `sentence` have a number for each word; `words["lemma"]` gives a column.

    `parent` is the row of the word's head, or ROOT. `sentence` is a row of `shard.sentences`. The words are
    those of the sentences that are `selected` for the subcorpus and usable for the job.
    """

    def __init__(self, shard: Shard, rules: Rules, metadata: Metadata, selected: Mask | None, usable: Mask) -> None:
        self.shard = shard
        self.rules = rules
        self.metadata = metadata
        self.subcorpus = selected is not None
        self.selected = np.ones(len(usable), bool) if selected is None else selected
        # For each of the shard's sentences, how many of its words are here, and the row of the first.
        self.sizes: Rows = shard.sizes * (self.selected & usable)
        self.starts: Rows = np.cumsum(self.sizes) - self.sizes
        self._length = int(self.sizes.sum())
        # These words' numbers among all the shard's.
        self.kept: Rows | slice = slice(None)
        if self._length < shard.sizes.sum():
            self.kept = ranges(np.cumsum(shard.sizes) - shard.sizes, self.sizes)
        # What other modules have worked out from these words, by a name of their choosing.
        self.derived: dict[str, Any] = {}
        # The shard's table, in a corpus that was given one for each: see `Corpus.with_tables`.
        self.table = pl.DataFrame()
        self._columns: dict[str, Column] = {}
        self._features: dict[str, Column] = {}
        self._passing: dict[tuple[Test, ...], Rows] = {}

    def __len__(self) -> int:
        return self._length

    @cached_property
    def id(self) -> Rows:
        return ranges(np.ones_like(self.sizes), self.sizes)

    @cached_property
    def head(self) -> Rows:
        return self.shard.head[self.kept]

    @cached_property
    def sentence(self) -> Rows:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def parent(self) -> Rows:
        parents = np.repeat(self.starts - 1, self.sizes)
        parents += self.head
        parents[np.flatnonzero(self.head <= 0)] = ROOT
        return parents

    def __getitem__(self, name: str) -> Column:
        """Return a CoNLL-U column, a feature such as `Case`, `lower_form`, `lower_lemma`, or `relation`.

        The relation is DEPREL without its subtype.
        """
        if name not in self._columns:
            self._columns[name] = self._column(name)
        return self._columns[name]

    def with_unparsed(self) -> "Words":
        """Return the words together with those of the sentences that the job left out for having no syntax."""
        if self.shard.sizes[self.selected].sum() == len(self):
            return self
        return Words(self.shard, self.rules, self.metadata, self.selected, self.shard.sizes > 0)

    def at(self, name: str, rows: Rows) -> Column:
        """Return a column for these rows alone. That spares normalising all words, or looking up all their features."""
        if FEATURE.fullmatch(name):
            return self._feature(name)[self["feats"].codes.take(rows)]
        if name not in {"form", "lemma"}:
            return self[name][rows]
        if name in self._columns:
            return self[name][rows].without_unused()
        return self._normalised(name, self.as_written(name, rows))

    def texts(self, name: str, rows: Rows) -> pl.Series:
        """Return a column's text for each of these rows, and "" for a row that is negative."""
        real = np.flatnonzero(rows >= 0)
        return self.at(name, rows[real]).texts_at(real, len(rows))

    def as_written(self, name: str, rows: Rows) -> Column:
        """Return a column for these rows alone, as it is in the file."""
        return self.shard.stored(name, self.in_shard(rows))

    def identify(self, rows: Rows) -> pl.DataFrame:
        """Return sent_id, the sentence's place, and id for these words."""
        sentences = self.sentence[rows]
        return pl.DataFrame(
            {
                "sent_id": self.metadata.sent_ids(sentences),
                "place": self.metadata.places(sentences),
                "id": self.id[rows],
            }
        )

    def locate(self, sentences: Rows, ids: Rows) -> Rows:
        """Return the rows of the words that an earlier pass over this shard knew by their `sentence` and `id`."""
        return self.starts[sentences] + ids - 1

    def in_shard(self, rows: Rows) -> Rows:
        """Return these words' numbers among all the shard's, those of sentences that were not chosen included."""
        return rows if isinstance(self.kept, slice) else self.kept[rows]

    def spread(self, rows: Rows) -> Rows:
        """Return for every word its place in `rows`, or -1. Indexing the result with ROOT gives -1 too."""
        places = np.full(len(self) + 1, -1)
        places[rows] = np.arange(len(rows))
        return places

    def where(self, conditions: Sequence[Condition], rows: Rows | None = None) -> Rows:
        """Return the words, or those among `rows`, that meet any of the conditions."""
        if len(conditions) == 1:
            return self._meeting(conditions[0], rows)
        flags = self.meets(conditions, rows)
        return np.flatnonzero(flags) if rows is None else rows.compress(flags)

    def meets(self, conditions: Sequence[Condition], rows: Rows | None = None) -> Mask:
        """Return which words, or which of these, meet any of the conditions."""
        flags = np.zeros(len(self), bool)
        for condition in conditions:
            flags[self._meeting(condition, rows)] = True
        return flags if rows is None else flags.take(rows)

    def children(self, conditions: Sequence[Condition], rows: Rows) -> Rows:
        """Return the dependents of these words that meet any of the conditions."""
        return distinct(self._children(conditions, rows))

    def has_child(self, conditions: Sequence[Condition], rows: Rows) -> Mask:
        """Return which of these words have a dependent that meets any of the conditions."""
        flags = np.zeros(len(self) + 1, bool)
        flags[self.parent[self._children(conditions, rows)]] = True
        return flags[rows]

    def _children(self, conditions: Sequence[Condition], rows: Rows) -> Rows:
        """Return the dependents of these words that meet the first condition, then those for the next, and so on."""
        if not len(rows):
            return rows
        is_head = np.zeros(len(self) + 1, bool)
        is_head[rows] = True
        found = [rows[:0]]
        for condition in conditions:
            passing = self._all_passing(tuple(condition.tests().items()))
            own = passing.compress(is_head.take(self.parent.take(passing)))
            found.append(self._in_position(condition, own))
        return np.concatenate(found)

    def _meeting(self, condition: Condition, rows: Rows | None) -> Rows:
        tests = tuple(condition.tests().items())
        if rows is None:
            rows = self._all_passing(tests)
        else:
            for test in tests:
                rows = self._those_passing(test, rows)
        return self._in_position(condition, rows)

    def _in_position(self, condition: Condition, rows: Rows) -> Rows:
        """Return those of the rows that have the side, the head and the dependents that a condition asks for."""
        if len(set(condition.side)) == 1:
            rows = rows.compress(self.parent[rows] != ROOT)
            rows = rows.compress((rows < self.parent[rows]) == ("before" in condition.side))
        if condition.head and len(rows):
            rows = rows.compress(self.parent[rows] != ROOT)
            rows = rows.compress(self.meets(condition.head, self.parent[rows]))
        if condition.child and len(rows):
            rows = rows.compress(self.has_child(condition.child, rows))
        if condition.no_child and len(rows):
            rows = rows.compress(~self.has_child(condition.no_child, rows))
        return rows

    def _all_passing(self, tests: tuple[Test, ...]) -> Rows:
        """Return the words that pass all the tests. Many conditions start alike, so each start is remembered."""
        if not tests:
            return np.arange(len(self))
        if tests not in self._passing:
            if len(tests) == 1:
                self._passing[tests] = np.flatnonzero(self._passes(tests[0], slice(None)))
            else:
                self._passing[tests] = self._those_passing(tests[-1], self._all_passing(tests[:-1]))
        return self._passing[tests]

    def _those_passing(self, test: Test, rows: Rows) -> Rows:
        return rows.compress(self._passes(test, rows)) if len(rows) else rows

    def _passes(self, test: Test, rows: Rows | slice) -> Mask:
        """Words are compared in lower case, a relation covers its subtypes, and a feature may list several values."""
        name, values = test
        if name in {"form", "lemma"}:
            return is_listed(self[f"lower_{name}"][rows], [value.lower() for value in values])
        if name in {"ending", "form_ending"}:
            column = self["lower_lemma" if name == "ending" else "lower_form"]
            return has_ending(column[rows], [value.lower() for value in values])
        if name == "deprel":
            return has_relation(self[name][rows], values)
        if FEATURE.fullmatch(name):
            passing_feats = has_value(self._feature(name), values)
            if not passing_feats.any():
                return np.zeros(len(self) if isinstance(rows, slice) else len(rows), bool)
            return passing_feats.take(self["feats"][rows].codes)
        return has_value(self[name][rows], values)

    def _feature(self, name: str) -> Column:
        """Return a feature's value in each distinct FEATS. Each is listed once, so that a test has few to look at."""
        if name not in self._features:
            places = {"": 0}
            codes = np.zeros(len(self["feats"].values), np.intp)
            for value, having in self._feats_by_feature.get(name, {}).items():
                codes[having] = places.setdefault(value, len(places))
            self._features[name] = Column(codes, pl.Series(list(places), dtype=pl.String))
        return self._features[name]

    @cached_property
    def _feats_by_feature(self) -> dict[str, dict[str, list[int]]]:
        """For each feature and each of its values, the distinct FEATS that have it."""
        having: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, feats in enumerate(self["feats"].values.to_list()):
            for name, value in _items(feats):
                having[name][value].append(place)
        return having

    def _column(self, name: str) -> Column:
        if name == "relation":
            return self["deprel"].retagged(lambda deprel: deprel.partition(":")[0])
        if name.startswith("lower_"):
            return self[name.removeprefix("lower_")].map(VALUE.str.to_lowercase())
        if FEATURE.fullmatch(name):
            return self._feature(name)[self["feats"].codes]
        if self.rules.tags.ud_version == 1:
            old = cache(self._renamed)
            if name == "deprel":
                return ud1.deprel(old, self.parent)
            if name == "upos":
                return ud1.upos(old)
            if name == "feats":
                return ud1.feats(old)
        return self._renamed(name)

    def _renamed(self, name: str) -> Column:
        if not isinstance(self.kept, slice) and len(self) < FEW_WORDS * self.shard.sizes.sum():
            return self._normalised(name, self.shard.stored(name, self.kept))
        return self._normalised(name, self.shard.stored(name)[self.kept])

    def _normalised(self, name: str, column: Column) -> Column:
        """Return a column with composed accents, and with UD's tags for those that the rules rename."""
        column = column.composed()
        if name == "form":
            return column
        if name == "lemma":
            return column.map(without_marks(VALUE, self.rules))
        renamed = self.rules.tags
        tag = VALUE.str.strip_chars()
        if name == "deprel":
            tag = tag.replace(renamed.deprel).str.to_lowercase()
        elif name == "upos":
            tag = tag.replace(renamed.upos)
        elif name == "feats" and renamed.feats:
            items = tag.str.split("|").list.eval(pl.element().replace(renamed.feats))
            tag = items.list.join("|")
        return column.map(tag)


@lru_cache(maxsize=20_000)
def _items(feats: str) -> tuple[tuple[str, str], ...]:
    """Return each feature with its first value. It remembers, since shards have much the same FEATS."""
    values: dict[str, str] = {}
    for item in feats.split("|"):
        name, _, value = item.partition("=")
        values.setdefault(name, value)
    return tuple(values.items())
