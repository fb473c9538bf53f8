"""Two words side by side, by their constructions and by their fillers, and the words that are most like one."""

from dataclasses import dataclass

import polars as pl

from asc.association import log_dice
from asc.comparing.assignment import KEY, assign_frames
from asc.comparing.differences import COUNTS, STATISTICS, SUREST, with_differences
from asc.comparing.lines import Selection, with_examples
from asc.constructions.extraction import check_threshold, chosen_frames
from asc.constructions.inventory import numbers
from asc.constructions.selection import with_pos_column
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.column import first_of_each
from asc.entries.adjuncts import background
from asc.entries.fillers import FILLER, count_fillers, merge_spellings
from asc.entries.labels import is_finite_clause
from asc.errors import AscError
from asc.progress import counted, log

COUNT = pl.col("count")
BOTH = pl.col("count_a") + pl.col("count_b")
# A row needs so many clauses of the two words together, and a slot shows so many of each word's commonest fillers.
AT_LEAST = 2
FILLERS = 25
SHARED_SHOWN = 3
# With fewer clauses, a word's shares of constructions are largely chance.
ENOUGH_CLAUSES = 20


@dataclass(frozen=True)
class Contrast:
    """`rows` are numbered as `item`. `frames` has verb, frame and item, and `fillers` has slot, filler and item."""

    table: ClauseTable
    words: tuple[str, str]
    rows: pl.DataFrame
    frames: pl.DataFrame
    fillers: pl.DataFrame

    def selection(self, word: str) -> Selection:
        """Select the clauses of one of the two words."""

        def select(shard: ShardClauses) -> pl.DataFrame:
            by_frame = shard.clauses.filter(verb=word).join(self.frames, on=KEY)
            arguments = _arguments(shard).filter(verb=word).with_columns(filler=FILLER.str.to_lowercase())
            by_filler = arguments.join(self.fillers, on=["slot", "filler"])
            return pl.concat([by_frame.select("clause", "item"), by_filler.select("clause", "item")])

        return select

    def with_examples(self) -> pl.DataFrame:
        """Return the rows with an example of each word, and without their numbers."""
        rows = self.rows
        for name, word in zip(("example_a", "example_b"), self.words, strict=True):
            rows = with_examples(rows, name, self.table, self.selection(word), _as_verbs(word))
        return rows.drop("item")


def contrast_words(table: ClauseTable, first: str, second: str, threshold: float) -> Contrast:
    """Compare two words' constructions as shares of their clauses, and their fillers as shares of each slot."""
    check_threshold(threshold)
    words = (_known(table, first), _known(table, second))
    if words[0] == words[1]:
        raise AscError(f"Give two different words, not '{words[0]}' twice.")
    assigned = assign_frames(table, table.frames.only(_as_verbs(*words)), threshold)

    constructions = assigned.select("verb", construction="schematic", count="clauses")
    constructions = _side_by_side(constructions, words, "construction").filter(BOTH >= AT_LEAST)
    constructions = _allowing_for_adjuncts(table, words, with_differences(constructions), assigned)
    constructions = constructions.sort(*SUREST, "construction").with_columns(section=pl.lit("construction"))
    fillers = with_differences(_fillers(table, words))
    fillers = fillers.sort(-pl.col("of_slot"), "slot", *SUREST, -BOTH, "filler", nulls_last=True)
    fillers = fillers.with_columns(section=pl.lit("filler"))

    rows = pl.concat([constructions, fillers], how="diagonal").with_row_index("item")
    frames = assigned.join(rows, left_on="schematic", right_on="construction").select(*KEY, "item")
    behind = rows.filter(section="filler").select("slot", "filler", "item")
    rows = rows.with_columns(slot=pl.when(section="filler").then(table.inventory.text("slot")))
    shown = rows.select(
        "item",
        "section",
        pl.col("construction", "slot").fill_null(""),
        pl.col("lemma").fill_null("").alias("filler"),
        *COUNTS,
        *STATISTICS,
        "log_dice_a",
        "log_dice_b",
    )
    return Contrast(table, words, shown, frames, behind)


def _allowing_for_adjuncts(
    table: ClauseTable, words: tuple[str, str], rows: pl.DataFrame, assigned: pl.DataFrame
) -> pl.DataFrame:
    """Keep a difference `significant` only if it would be so with the adjuncts of the word that has none of it.

    Each word's slots are judged by themselves. So "bad for" may be set against no "good for", though that occurs.
    """
    if rows.filter("significant", pl.min_horizontal("count_a", "count_b") == 0).is_empty():
        return rows
    slots = assigned.unique("schematic").select(construction="schematic", plain="slots").explode("plain")
    adjuncts = _mere_adjuncts(table, words).join(slots, on="plain")
    with_adjuncts = rows.select("construction", *COUNTS)
    for word, count in zip(words, ("count_a", "count_b"), strict=True):
        lacking = rows.filter("significant", pl.col(count) == 0)
        own = adjuncts.filter(verb=word).join(lacking, on="construction", how="semi")
        for slot, times in own.select(table.inventory.text("plain"), "times").unique().sort(pl.all()).rows():
            log.warning(
                "'%s' has %s %s too, but as an adjunct, which is not counted.", word, slot, counted(times, "time")
            )
        at_most = pl.col("times").min().cast(rows[count].dtype)
        with_adjuncts = with_adjuncts.update(own.group_by("construction").agg(at_most.alias(count)), on="construction")
    holding = with_differences(with_adjuncts).filter("significant")["construction"]
    return rows.with_columns(pl.col("significant") & pl.col("construction").is_in(holding.implode()))


def _mere_adjuncts(table: ClauseTable, words: tuple[str, str]) -> pl.DataFrame:
    """Return verb, a `plain` slot that is never its argument, and how many `times` it has that."""

    def find(shard: ShardClauses) -> pl.DataFrame:
        own = shard.dependents.filter("counted").remove("fixed")
        return own.group_by("verb", "plain").agg(pl.col("argument").any(), times=pl.col("clause").n_unique())

    found = pl.concat(table.map(find, "Counting adjuncts", _as_verbs(*words)))
    totals = found.group_by("verb", "plain").agg(pl.col("argument").any(), pl.col("times").sum())
    return totals.remove("argument").filter(pl.col("times") >= AT_LEAST)


def similar_words(table: ClauseTable, word: str, threshold: float, min_clauses: int) -> pl.DataFrame:
    """Return verb, similarity, clauses and the main `shared` constructions, the most similar word first.

    The similarity is Bhattacharyya's coefficient of the two words' shares of constructions: 1 for equal shares, and 0
    if they have none in common.
    """
    check_threshold(threshold)
    word = _known(table, word)
    frequent = table.frames.verbs().filter((pl.col("clauses") >= min_clauses) | (pl.col("verb") == word))
    assigned = assign_frames(table, table.frames.only(frequent["verb"]), threshold)
    counts = assigned.group_by("verb", "schematic").agg(count=pl.col("clauses").sum())
    shares = counts.with_columns(share=COUNT / COUNT.sum().over("verb"))

    clauses = frequent.filter(verb=word)["clauses"].item()
    if clauses < ENOUGH_CLAUSES:
        log.warning("'%s' has only %s, so what is like it is largely chance.", word, counted(clauses, "clause"))

    own = shares.filter(verb=word).select("schematic", own_share="share")
    shared = shares.remove(verb=word).join(own, on="schematic")
    shared = shared.with_columns(overlap=(pl.col("share") * pl.col("own_share")).sqrt())
    by_verb = shared.sort(-pl.col("overlap"), "schematic").group_by("verb")
    similar = by_verb.agg(
        similarity=pl.col("overlap").sum().round(4),
        shared=pl.col("schematic").head(SHARED_SHOWN).str.join("; "),
    )
    similar = similar.join(frequent, on="verb").cast({"verb": pl.String})
    similar = similar.sort(-pl.col("similarity"), -pl.col("clauses"), "verb")
    return with_pos_column(similar.select("verb", "similarity", "clauses", "shared"), table.rules)


def _known(table: ClauseTable, typed: str) -> str:
    """Return a word as the corpus spells it. One that is absent gets its close matches."""
    (word,) = table.verbs_named([typed])
    if table.frames.only(_as_verbs(word)).counts.is_empty():
        expressions = chosen_frames(table, [word], 0).verbs()["verb"].cast(pl.String).sort()
        raise AscError(f"The corpus has '{word}' only in: {', '.join(expressions)}. Name one of those.")
    return word


def _as_verbs(*words: str) -> pl.Series:
    return pl.Series(words, dtype=pl.Categorical)


def _side_by_side(counts: pl.DataFrame, words: tuple[str, str], key: str, *within: str) -> pl.DataFrame:
    """Return `within`, `key` and the COUNTS, given each verb's `count`. Shares are of all that is `within` the same."""
    first, second = (COUNT.filter(pl.col("verb") == word).sum() for word in words)
    table = counts.group_by(*within, key).agg(count_a=first, count_b=second)
    return table.with_columns(
        clauses_a=pl.col("count_a").sum().over(within or pl.lit(0)),
        clauses_b=pl.col("count_b").sum().over(within or pl.lit(0)),
    )


def _arguments(shard: ShardClauses) -> pl.DataFrame:
    """A clause is one line, however often it has a filler in one slot."""
    is_first = pl.struct("clause", "slot", FILLER.str.to_lowercase()).is_first_distinct()
    return shard.arguments.remove("stranded").filter(is_first)


def _fillers(table: ClauseTable, words: tuple[str, str]) -> pl.DataFrame:
    """Return slot, filler, lemma, the COUNTS, each word's logDice, and how many fillers there are `of_slot`."""

    def count(shard: ShardClauses) -> pl.DataFrame:
        return count_fillers(_arguments(shard), "verb")

    spelt = pl.concat(table.map(count, "Counting fillers", _as_verbs(*words)))
    counts = spelt.with_columns(filler=pl.col("lemma").str.to_lowercase())
    fillers = _side_by_side(counts, words, "filler", "slot").filter(BOTH >= AT_LEAST)
    finite = [one for one in table.inventory.choices.values() if is_finite_clause(one)]
    fillers = fillers.remove(pl.col("slot").is_in(numbers(finite).implode()))
    commonest = [
        first_of_each(fillers.filter(count > 0).sort(-count, -BOTH, "filler"), FILLERS, "slot")
        for count in (pl.col("count_a"), pl.col("count_b"))
    ]
    fillers = pl.concat(commonest).unique(["slot", "filler"])

    totals = merge_spellings(background(table).fillers, "slot").rename({"count": "total"})
    return fillers.join(totals, on=["slot", "filler"]).with_columns(
        log_dice_a=_log_dice("a"),
        log_dice_b=_log_dice("b"),
        of_slot=pl.col("clauses_a") + pl.col("clauses_b"),
    )


def _log_dice(side: str) -> pl.Expr:
    count = pl.col(f"count_{side}")
    return pl.when(count > 0).then(log_dice(count, pl.col(f"clauses_{side}"), pl.col("total")).round(2))
