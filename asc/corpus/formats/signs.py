"""Counting, for each file, the signs that its annotation is not what a job takes it for.

A shard may hold many small files, and a large file lies in many shards, so all that is counted here can be added up.
`fitness` judges the sums. Only the words of the subcorpus count. What is wrong throughout a file or not at all is
counted in a sample of its words, and whatever may be wrong in one stretch is counted in full.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus import ud1
from asc.corpus.column import VALUE, Column, Mask, Rows, ranges, tallied
from asc.corpus.words import ROOT, Words
from asc.rules import Condition
from asc.rules.names import UD_RELATIONS, UPOS

COMPLEMENTS = ("obj", "iobj", "ccomp", "xcomp")
COPULA = (Condition(deprel=("cop",)),)
# A column that is taken for another can have as many values as the corpus has words.
KEPT_VALUES = 100
# What taggers write where they have no lemma: `_`, `-`, `?`, `<unknown>`, `UNK`.
NO_LEMMA = r"^(?:[_?*-]*|<.+>|\[.+\]|(?i:unk|unknown)|None|NULL|N/?A)$"
# A verb's lemma with its part of speech: Sketch Engine's `give-v`, FrameNet's `give.v`, `give_VERB`.
TAGGED_LEMMA = r"\w[-_./](?i:v|vb|verb)$"
# No language leaves all such verbs in their dictionary form. One that does not inflect has no such features.
INFLECTED = r"Tense=(?:Past|Imp)|Person=|VerbForm=(?:Part|Ger)"
# So many words of a file are sampled in each shard.
SAMPLED = 1000
# Forms are dear to read, so they are compared with lemmas only in shards that have some of a file's first lines.
FIRST_LINES = 20_000


class Gap(NamedTuple):
    """Of so many `verbs` in a row, how many lack a lemma at the `start`, at the `end`, and in the `longest` stretch."""

    verbs: int = 0
    start: int = 0
    end: int = 0
    longest: int = 0

    @classmethod
    def of(cls, lacking: Mask) -> "Gap":
        """Return the gap, given for each verb whether it lacks a lemma."""
        with_lemma = np.flatnonzero(~lacking)
        stretches = np.diff(with_lemma, prepend=-1, append=len(lacking)) - 1
        return cls(len(lacking), int(stretches[0]), int(stretches[-1]), int(stretches.max()))

    def then(self, other: "Gap") -> "Gap":
        """Return the gap of these verbs and the following ones together. A stretch may run on from one to the other."""
        start = self.start + other.start if self.start == self.verbs else self.start
        end = self.end + other.end if other.end == other.verbs else other.end
        longest = max(self.longest, other.longest, self.end + other.start)
        return Gap(self.verbs + other.verbs, start, end, longest)


@dataclass
class Signs:
    """One file's counts. `relations` are those that UD lacks, and `tags` those that it lacks and that head a clause.

    `blanks` is what its verbs have in place of a lemma.
    """

    counts: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)
    tags: Counter[str] = field(default_factory=Counter)
    blanks: Counter[str] = field(default_factory=Counter)
    gap: Gap = field(default_factory=Gap)

    def add(self, other: "Signs") -> None:
        """Take in the next stretch of the file."""
        self.counts.update(other.counts)
        self.relations = _commonest(self.relations + other.relations)
        self.tags = _commonest(self.tags + other.tags)
        self.blanks = _commonest(self.blanks + other.blanks)
        self.gap = self.gap.then(other.gap)


def _commonest(values: Counter[str]) -> Counter[str]:
    return Counter(dict(values.most_common(KEPT_VALUES)))


class _Parts:
    """The signs of each part of a shard, while they are being counted."""

    def __init__(self, words: Words) -> None:
        first_sentences = np.searchsorted(words.shard.sentences["row"].to_numpy(), words.shard.part_rows)
        self._starts = np.append(words.starts, len(words))[first_sentences]
        self._sizes = np.diff(self._starts, append=len(words))
        self.signs = [Signs(Counter(words=size)) for size in self._sizes.tolist()]

    def split(self, rows: Rows) -> Rows:
        """Return where in these rows, which are in order, each part starts."""
        return np.searchsorted(rows, self._starts)

    def sample(self) -> Rows:
        """Return words that are spread evenly over each part, and all the words of a small one."""
        taken = np.minimum(self._sizes, SAMPLED)
        steps = np.repeat(self._sizes / np.maximum(taken, 1), taken)
        offsets = ranges(np.zeros_like(taken), taken) * steps
        return np.repeat(self._starts, taken) + offsets.astype(np.intp)

    def of(self, rows: Rows) -> Rows:
        """Return the part that each of these words is in."""
        return np.searchsorted(self._starts, rows, side="right") - 1

    def count(self, name: str, rows: Rows) -> None:
        """Add these words, which are in order, to their parts' counts of this name."""
        counts = np.diff(self.split(rows), append=len(rows))
        for signs, count in zip(self.signs, counts.tolist(), strict=True):
            signs.counts[name] += count

    def values(self, column: Column, rows: Rows) -> list[tuple[Signs, str, int]]:
        """Return how often each part has each value, given the values of these rows."""
        if not len(rows):
            return []
        parts = Column(self.of(rows), pl.int_range(len(self.signs), eager=True))
        table = tallied("count", part=parts, value=column).sort("value")
        return [(self.signs[part], value, count) for part, value, count in table.iter_rows()]


def count_signs(words: Words, needs: Collection[str], tested: Collection[str]) -> list[tuple[str, Signs]]:
    """Return each part's file and signs, as far as they matter to a job that `needs` and has `tested` these columns."""
    parts = _Parts(words)
    for name in tested:
        parts.count(f"with {name}", np.flatnonzero(~words[name].tagged("_")))
    if "deprel" in needs:
        _count_relations(words, parts)
    if "head" in needs:
        _count_roots(words, parts)
    if "lemma" in needs:
        verbs = words.where(words.rules.true_verbs or words.rules.verbs.match)
        parts.count("verbs", verbs)
        _count_lemmas(words, verbs, parts)
        sample = parts.sample()
        _count_noun_lemmas(words, sample, parts)
        _count_forms_as_lemmas(words, sample, verbs, parts)
        if "deprel" in needs:
            _count_clause_heads(words, verbs, parts)
            _count_obliques(words, verbs, parts)
            has_features = words["feats"][verbs].test(VALUE != "_")
            parts.count("verbs with features", verbs[has_features])
    return [(part.file, signs) for part, signs in zip(words.shard.parts, parts.signs, strict=True)]


def _count_relations(words: Words, parts: _Parts) -> None:
    relations = words["relation"]
    foreign = np.flatnonzero(~relations.tagged(*UD_RELATIONS, *words.rules.slots))
    parts.count("foreign relations", foreign)
    parts.count("unlabelled", np.flatnonzero(relations.tagged("dep")))
    for signs, relation, count in parts.values(relations[foreign], foreign):
        signs.relations[relation] += count


def _count_roots(words: Words, parts: _Parts) -> None:
    parts.count("sentences", words.starts[words.sizes > 0])
    parts.count("roots", np.flatnonzero(words.head == 0))


def _count_lemmas(words: Words, verbs: Rows, parts: _Parts) -> None:
    lemmas = words.as_written("lemma", verbs)
    lacking = lemmas.test(VALUE.str.contains(NO_LEMMA))
    parts.count("verbs without lemmas", verbs[lacking])
    parts.count("tagged lemmas", verbs[lemmas.test(VALUE.str.contains(TAGGED_LEMMA))])
    for signs, blank, count in parts.values(lemmas[lacking], verbs[lacking]):
        signs.blanks[blank] += count
    bounds = parts.split(verbs)[1:]
    for signs, own in zip(parts.signs, np.split(lacking, bounds), strict=True):
        signs.gap = Gap.of(own) if own.any() else Gap(len(own))


def _count_noun_lemmas(words: Words, sample: Rows, parts: _Parts) -> None:
    nouns = sample[words["upos"][sample].tagged("NOUN")]
    parts.count("sampled nouns", nouns)
    lacking = words.as_written("lemma", nouns).test(VALUE.str.contains(NO_LEMMA))
    parts.count("sampled nouns without lemmas", nouns[lacking])


def _count_forms_as_lemmas(words: Words, sample: Rows, verbs: Rows, parts: _Parts) -> None:
    """A tagger without a lemmatiser copies the form, perhaps in lower case: "Gave" gets the lemma `gave`."""
    shard = words.shard
    has_a_start = any(part.first_line < FIRST_LINES for part in shard.parts)
    # A subcorpus may start anywhere in a file.
    if not (has_a_start or words.subcorpus or shard.partial):
        return
    verbs = np.intersect1d(sample, verbs, assume_unique=True)
    forms = words.as_written("form", verbs).texts()
    lemmas = words.as_written("lemma", verbs).texts()
    is_known = (forms != "_").to_numpy()
    is_copy = (forms.str.to_lowercase() == lemmas.str.to_lowercase()).to_numpy()
    parts.count("sampled verbs", verbs[is_known])
    copies = verbs[is_known & is_copy]
    parts.count("copied forms", copies)
    has_features = words["feats"][verbs].test(VALUE != "_")
    parts.count("sampled verbs with features", verbs[has_features])
    is_inflected = words["feats"][copies].test(VALUE.str.contains(INFLECTED))
    parts.count("copied inflected forms", copies[is_inflected])


def _count_clause_heads(words: Words, verbs: Rows, parts: _Parts) -> None:
    """A word with a subject or an object and no copula is likely a verb. If its tag is not UD's, it is a lost one."""
    relations = words["relation"]
    tags = words["upos"]
    parts.count("complements", np.flatnonzero(relations.tagged(*COMPLEMENTS)))
    parts.count("tagged as verbs", np.flatnonzero(tags.tagged("VERB")))
    is_unknown = ~tags.tagged(*UPOS)
    is_unknown[verbs] = False
    if not is_unknown.any():
        return
    heads = np.unique(words.parent[relations.tagged("nsubj", *COMPLEMENTS)])
    heads = heads[(heads != ROOT) & is_unknown[heads]]
    heads = heads[~words.has_child(COPULA, heads)]
    parts.count("lost verbs", heads)
    for signs, tag, count in parts.values(tags[heads], heads):
        signs.tags[tag] += count


def _count_obliques(words: Words, verbs: Rows, parts: _Parts) -> None:
    """UD version 1 has no `obl`: "relies on maps" has an `nmod`, which fills no slot."""
    relations = words["relation"]
    obliques = np.flatnonzero(relations.tagged("obl"))
    parts.count("obliques", obliques)
    has_case = words["feats"][obliques].test(VALUE.str.contains(r"(?:^|\|)Case=[^|]"))
    parts.count("obliques with case", obliques[has_case])
    if "obl" not in words.rules.slots or "nmod" in words.rules.slots:
        return
    modifiers = np.flatnonzero(relations.tagged("nmod"))
    # One more place is for ROOT.
    is_verb = np.zeros(len(words) + 1, bool)
    is_verb[verbs] = True
    has_verb_head = is_verb[words.parent[modifiers]]
    is_possessor = words["deprel"][modifiers].tagged("nmod:poss")
    modifiers = modifiers[has_verb_head & ~is_possessor]
    parts.count("nmod of verbs", modifiers)
    if any(name in ud1.RELATIONS for name in words.rules.tags.deprel):
        _count_renamed(words, modifiers, parts)


def _count_renamed(words: Words, modifiers: Rows, parts: _Parts) -> None:
    """Count the relations that would give version 1 away, such as `dobj`, had the rules not renamed them."""
    written = words.shard.stored("deprel")[words.kept]
    relation = VALUE.str.replace(":.*", "")
    old = np.flatnonzero(written.test(relation.is_in(list(ud1.RELATIONS))))
    parts.count("renamed from version 1", old)
    in_same_sentence = np.isin(words.sentence[modifiers], words.sentence[old])
    parts.count("nmod beside version 1", modifiers[in_same_sentence])
