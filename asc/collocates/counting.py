"""Pairs of a headword and a collocate: counting them by relation or slot, and choosing those worth clustering.

`amod` pairs a noun with its adjectives, and covers its subtypes. A relation that the rules make a slot, such as `obj`
or `obl+ill`, pairs a verb with its fillers as its profile counts them. `a/b` is either. Words are lemmas in lower
case. Pronouns are left out, since they say nothing about what a word combines with.
"""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl

from asc.association import ppmi
from asc.constructions.inventory import numbers
from asc.constructions.matching import covers_choice
from asc.constructions.notation import POOLS, Choice
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.column import Rows, tallied
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import Sums, summed
from asc.corpus.words import ROOT, Words
from asc.defaults import MIN_PPMI
from asc.entries.fillers import SUMMED_UP, count_fillers
from asc.errors import AscError, TableError, setting, suggestion
from asc.files import clean
from asc.progress import counted, log
from asc.tables import TableSource, read_table, table_name

PAIR = ("headword", "collocate")
FREQUENCY = pl.col("frequency")
# The size of Kutuzov, Kuzmenko and Pivovarova's corpus, and the least frequencies that they asked for in it.
PAPER_WORDS = 209_000_000
PAPER_MIN_COUNT = 11
PAPER_MIN_HEADWORD = 1001


class PairCounts(NamedTuple):
    """Each table has a `frequency`: of headword, collocate and their tags; of lemma, spelling and upos; of a relation.

    Words are in lower case, but for `spelling`.
    """

    pairs: Annotated[pl.DataFrame, Sums("frequency")]
    lemmas: Annotated[pl.DataFrame, Sums("frequency")]
    relations: Annotated[pl.DataFrame, Sums("frequency")]

    @property
    def words(self) -> int:
        return int(self.lemmas["frequency"].sum())

    def reversed(self) -> "PairCounts":
        """Return the counts with the headwords as collocates, and the collocates as headwords."""
        sides = {"headword": "collocate", "collocate": "headword", "upos": "head_upos", "head_upos": "upos"}
        return self._replace(pairs=self.pairs.rename(sides))


class Pairing(NamedTuple):
    """What a typed relation such as `amod` or `obj/obl+to` comes to: `relations` of the tree, and `choices` of slots.

    A bare `advmod` or `obl` names a `whole` relation, most of whose dependents are adjuncts, and no slot of a
    construction.
    """

    names: tuple[str, ...]
    relations: tuple[str, ...]
    choices: list[Choice]
    whole: list[str]

    @classmethod
    def of(cls, relation: str, corpus: Corpus) -> "Pairing":
        rules = corpus.rules.slots
        names = tuple(clean(relation).lower().replace(" ", "").split("/"))
        relations = tuple(name for name in names if "+" not in name and name not in rules and name not in POOLS)
        choices = [Choice.parse(name) for name in names if name not in relations]
        whole = [name for name in names if name in rules and rules[name].weights]
        return cls(names, relations, choices, whole)

    def wanted_slots(self, table: ClauseTable) -> pl.Series:
        """Return the numbers of the corpus's slots that the choices cover."""
        single = (found for found in table.inventory.choices.values() if len(found.variants) < 2)
        matching = table.rules.matching
        return numbers(found for found in single if any(covers_choice(one, found, matching) for one in self.choices))

    def slot_pairs(self, wanted: pl.Series, shard: ShardClauses, *by: str) -> pl.DataFrame:
        """Return headword, collocate, their tags and frequency for a shard's verbs and the fillers of these slots.

        `by` keeps pairs apart by further columns of the dependents, or by the verb's `head_id`.
        """
        is_asked = pl.any_horizontal(pl.col("member", "slot").is_in(wanted.implode()))
        in_whole_relation = pl.col("relation").is_in(self.whole)
        adjuncts_too = shard.dependents.filter(in_whole_relation).with_columns(slot="plain")
        chosen = pl.concat([shard.arguments.filter(is_asked, ~in_whole_relation), adjuncts_too])
        dependents = chosen.join(shard.clauses.select("clause", "pos", head_id="id"), on="clause")
        fillers = count_fillers(dependents, "verb", "pos", "upos", *by)
        return fillers.remove(pl.col("lemma").is_in(list(SUMMED_UP.values()))).select(
            *by,
            headword=pl.col("verb").cast(pl.String),
            collocate=pl.col("lemma").str.to_lowercase(),
            head_upos="pos",
            upos="upos",
            frequency="count",
        )


def count_pairs(
    corpus: Corpus, relation: str, reverse: bool = False, must_occur: bool = True, table: ClauseTable | None = None
) -> PairCounts:
    """Count the pairs in a relation or slot. With `reverse`, the dependent is the headword.

    A caller that has the corpus's clause `table` already can give it.
    """
    pairing = Pairing.of(relation, corpus)
    counts = corpus.cached("collocations", PairCounts, partial(_count, corpus, pairing, table), pairing.names)
    _check_names(pairing.names, counts.relations, must_occur)
    counts = counts._replace(pairs=meaningful(counts.pairs))
    return counts.reversed() if reverse else counts


def _count(corpus: Corpus, pairing: Pairing, table: ClauseTable | None) -> PairCounts:
    counts = corpus.sum(partial(_count_relations, pairing.relations), "Counting pairs")
    if not pairing.choices:
        return counts
    table = table or ClauseTable(corpus)
    pairs, variants = table.sum(partial(_count_slots, pairing, pairing.wanted_slots(table)), "Counting fillers")
    seen = variants.select(relation=table.inventory.text("variant"), frequency="count")
    return PairCounts(summed([counts.pairs, pairs], "frequency"), counts.lemmas, pl.concat([counts.relations, seen]))


def related_words(relations: tuple[str, ...], words: Words) -> Rows:
    """Return the words that hang from another by one of these relations, or by a subtype of one."""

    def covering(deprel: str) -> str:
        return deprel if deprel in relations else deprel.partition(":")[0]

    rows = np.flatnonzero(words["deprel"].retagged(covering).tagged(*relations))
    return rows[words.parent[rows] != ROOT]


def count_lemmas(words: Words) -> pl.DataFrame:
    return tallied("frequency", lemma=words["lower_lemma"], spelling=words["lemma"], upos=words["upos"])


def _count_relations(relations: tuple[str, ...], words: Words) -> PairCounts:
    lemmas = words["lower_lemma"]
    upos = words["upos"]
    rows = related_words(relations, words)
    heads = words.parent[rows]
    return PairCounts(
        pairs=tallied(
            "frequency", headword=lemmas[heads], collocate=lemmas[rows], head_upos=upos[heads], upos=upos[rows]
        ),
        lemmas=count_lemmas(words),
        relations=tallied("frequency", relation=words["deprel"]),
    )


class _SlotCounts(NamedTuple):
    """The `pairs` in the slots that were asked for, and how often every slot occurs."""

    pairs: Annotated[pl.DataFrame, Sums("frequency")]
    variants: Annotated[pl.DataFrame, Sums("count")]


def _count_slots(pairing: Pairing, wanted: pl.Series, shard: ShardClauses) -> _SlotCounts:
    slots = pl.concat([shard.dependents["variant"], shard.arguments["member"], shard.arguments["slot"]])
    variants = slots.value_counts().cast({"count": pl.Int64})
    return _SlotCounts(pairing.slot_pairs(wanted, shard), variants)


def _check_names(names: Sequence[str], seen: pl.DataFrame, must_occur: bool) -> None:
    known = {name for one in seen["relation"] for name in (one, one.partition(":")[0])}
    for name in names:
        if name in known:
            continue
        commonest = seen.sort("frequency", "relation", descending=True)["relation"][:12]
        hint = suggestion(name, known) or f" It has: {', '.join(commonest)}."
        message = f"The corpus has no relation or slot '{name}'.{hint}"
        if must_occur:
            raise AscError(message)
        log.warning(message)


def meaningful(pairs: pl.DataFrame) -> pl.DataFrame:
    """Return the pairs that have two lemmas and no pronoun: "drink tea", but not "drink it"."""
    is_pronoun = pl.col("upos", "head_upos") == "PRON"
    has_no_lemma = pl.col(PAIR).is_in(["_", ""])
    return pairs.remove(pl.any_horizontal(is_pronoun, has_no_lemma))


def scored(counts: PairCounts) -> pl.DataFrame:
    """Return headword, collocate, frequency and ppmi, which is in bits and among the pairs of this relation."""
    pairs = counts.pairs.group_by(PAIR).agg(FREQUENCY.sum())
    total = FREQUENCY.sum()
    return pairs.with_columns(ppmi=ppmi(FREQUENCY, total.over("headword"), total.over("collocate"), total))


class Limits(NamedTuple):
    """The least PPMI of a pair, and the least frequencies of a pair and of its headword."""

    min_ppmi: float
    min_count: int
    min_headword: int


def default_limits(words: int) -> Limits:
    """Return the paper's limits, with the frequencies scaled by the root of the corpus's size."""
    scale = min(words / PAPER_WORDS, 1) ** 0.5
    return Limits(
        min_ppmi=MIN_PPMI,
        min_count=max(round(PAPER_MIN_COUNT * scale), 1),
        min_headword=max(round(PAPER_MIN_HEADWORD * scale), 1),
    )


def choose(
    counts: PairCounts,
    headwords: Sequence[str],
    min_ppmi: float | None,
    min_count: int | None,
    min_headword: int | None,
) -> pl.DataFrame:
    """Return the scored pairs that reach the limits. By default, a headword that is asked for may be rare."""
    pairs = only_headwords(scored(counts), headwords, "in this relation in the corpus, other than with pronouns")
    usual = default_limits(counts.words)
    if headwords:
        usual = usual._replace(min_headword=1)
    limits = Limits(
        min_ppmi=usual.min_ppmi if min_ppmi is None else min_ppmi,
        min_count=usual.min_count if min_count is None else min_count,
        min_headword=usual.min_headword if min_headword is None else min_headword,
    )

    totals = counts.lemmas.group_by(headword="lemma").agg(total=FREQUENCY.sum())
    # A particle verb is no lemma, and is known by its pairs alone.
    total = pl.col("total").fill_null(FREQUENCY.sum().over("headword"))
    chosen = pairs.join(totals, on="headword", how="left").filter(
        total >= limits.min_headword,
        pl.col("frequency") >= limits.min_count,
        pl.col("ppmi") >= limits.min_ppmi,
    )
    _report_choice(chosen, pairs, headwords, limits)
    return chosen.drop("total")


def _report_choice(chosen: pl.DataFrame, pairs: pl.DataFrame, headwords: Sequence[str], limits: Limits) -> None:
    settings = ", ".join(setting(name, value) for name, value in limits._asdict().items())
    of_all = counted(len(pairs), "pair")
    if chosen.is_empty():
        raise AscError(f"None of {of_all} reaches the limits. Lower one of: {settings}")
    log.info("Kept %s of %s, with %s", f"{len(chosen):,}", of_all, settings)

    wanted = {clean(word).lower() for word in headwords}
    lost = wanted - _lower_headwords(chosen)
    if lost:
        log.warning("No pair reaches the limits for: %s", ", ".join(sorted(lost)))


def only_headwords(pairs: pl.DataFrame, headwords: Sequence[str], where: str) -> pl.DataFrame:
    """Return the pairs of these headwords, or all if none is given."""
    if not headwords:
        return pairs
    wanted = [clean(word).lower() for word in headwords]
    known = _lower_headwords(pairs)
    for word in wanted:
        if word not in known:
            hint = suggestion(word, known)
            if word in pairs["collocate"]:
                hint = f" It is on the other side, which {setting('reverse')} asks for."
            raise AscError(f"'{word}' is no headword {where}.{hint}")
    return pairs.filter(pl.col("headword").str.to_lowercase().is_in(wanted))


def _lower_headwords(pairs: pl.DataFrame) -> set[str]:
    return set(pairs["headword"].unique().str.to_lowercase())


def read_pairs(source: TableSource) -> pl.DataFrame:
    """Return a table's distinct pairs of headword and collocate, as they are spelt there."""
    pairs = read_table(source, PAIR).select(PAIR).unique(maintain_order=True)
    if not len(pairs):
        raise TableError(f"{table_name(source)} has no pairs below its header.")
    return pairs
