"""The tables that users ask for: constructions by verb or across verbs, and the counts behind them."""

from collections.abc import Iterable
from functools import partial

import polars as pl

from asc.constructions import bigram, cliques
from asc.constructions.frames import FrameCounts, Frames
from asc.constructions.inventory import Inventory, numbers
from asc.constructions.listing import DIGITS, SHARE, list_constructions
from asc.constructions.selection import choose_verbs, with_pos_column
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.defaults import METHOD, METHODS, MIN_CLAUSES, THRESHOLD, TIERS
from asc.errors import AscError, setting, suggestion
from asc.parts_of_speech import pos_name
from asc.progress import counted, first_few, log

COUNT = pl.col("count")
COLUMNS = (
    *("verb", "construction", "count", "clauses", "share", "low", "high", "expression_of"),
    *("tier", "shorter_than", "passive", "variants", "unexplained"),
)


def extract(
    corpus: Corpus,
    verbs: Iterable[str] = (),
    method: str = METHOD,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
    schematic: bool = False,
    tiers: Iterable[str] = (),
) -> pl.DataFrame:
    """Return one row for each construction of each verb, or with `schematic` one for each construction."""
    check_method(method)
    check_threshold(threshold)
    tiers = checked_tiers(tiers) or TIERS
    if method == "bigram":
        if corpus.pos == "noun":
            raise AscError(f"The bigram method needs pairs of slots, which nouns lack. Leave out {setting('method')}.")
        frames = _bigram_frames(corpus, verbs, min_clauses)
        found = with_shares(bigram.constructions(frames, threshold), frames)
        found = found.sort("verb", -COUNT, "construction")
    else:
        table = ClauseTable(corpus)
        frames = chosen_frames(table, verbs, min_clauses)
        found = list_constructions(table, frames, threshold).rows
        found = found.filter(pl.col("tier").is_in(tiers)).select(*COLUMNS, "slots")
    if bare := sorted(set(frames.verbs()["verb"]) - set(found["verb"])):
        amount = counted(len(bare), pos_name(corpus.pos))
        log.info("No construction passed the threshold for %s: %s", amount, first_few(bare))
    return _across_verbs(found, frames.inventory) if schematic else with_pos_column(found.drop("slots"), corpus.rules)


def with_shares(found: pl.DataFrame, frames: Frames) -> pl.DataFrame:
    """Add each construction's text, its verb's clauses and its share of them, given verb, slots and count."""
    found = found.join(frames.verbs(), on="verb").cast({"verb": pl.String})
    found = found.with_columns(frames.inventory.written(found["slots"]), share=SHARE)
    first = ("verb", "construction", "count", "clauses", "share")
    return found.select(*first, pl.exclude(first))


def chosen_frames(table: ClauseTable, verbs: Iterable[str], min_clauses: int) -> Frames:
    """Return the frames of the verbs to show. An expression comes with its plain verb, and counts towards it."""
    entry = pl.coalesce(pl.col("expression_of").cast(pl.Categorical), "verb")
    lexemes = table.frames.verbs().join(table.lexemes.origins, on="verb", how="left").with_columns(entry=entry)
    counts = lexemes.group_by(verb="entry").agg(pl.col("clauses").sum())
    if verbs := list(verbs):
        # An expression can be asked for by its own name too.
        counts = pl.concat([counts, lexemes.select("verb", "clauses")]).unique("verb")
    chosen = choose_verbs(table.corpus, counts, verbs, min_clauses).implode()
    # A treebank that tags light verbs has hundreds that occur once.
    is_rare = pl.col("clauses") < min(table.rules.expressions.tagged_at_least, min_clauses)
    shown = lexemes.filter((pl.col("entry").is_in(chosen) & ~is_rare) | pl.col("verb").is_in(chosen))
    return table.frames.only(shown["verb"])


def dependents(
    corpus: Corpus, verbs: Iterable[str] = (), threshold: float = THRESHOLD, min_clauses: int = MIN_CLAUSES
) -> pl.DataFrame:
    """Return each verb's slots: how many clauses have each, whether it passed, and how often it precedes the verb."""
    check_threshold(threshold)
    frames = _bigram_frames(corpus, verbs, min_clauses, ordered=True)
    before_verb = pl.col("clauses").filter(pl.col("place") < 0).sum()
    counts = cliques.slot_counts(frames, before=before_verb).with_columns(frames.inventory.text("slot"))
    return with_pos_column(_step_three(counts, ["slot"], threshold, "before_verb"), corpus.rules)


def pairs(
    corpus: Corpus, verbs: Iterable[str] = (), threshold: float = THRESHOLD, min_clauses: int = MIN_CLAUSES
) -> pl.DataFrame:
    """Return the same for pairs of slots, with how often the first precedes the second."""
    check_threshold(threshold)
    frames = _bigram_frames(corpus, verbs, min_clauses, ordered=True)
    in_order = pl.col("clauses").filter(pl.col("place") < pl.col("place_2")).sum()
    counts = cliques.pair_counts(frames, before=in_order)
    counts = counts.with_columns(first=frames.inventory.text("slot"), second=frames.inventory.text("slot_2"))
    return with_pos_column(_step_three(counts, ["first", "second"], threshold, "first_before"), corpus.rules)


def check_method(method: str) -> None:
    if method not in METHODS:
        raise AscError(f"There is no method '{method}'. Use one of: {', '.join(METHODS)}.")


def checked_tiers(tiers: Iterable[str]) -> tuple[str, ...]:
    """Return the tiers that were typed, singly or between commas."""
    names = tuple(name for typed in tiers for name in typed.lower().replace(",", " ").split())
    for name in names:
        if name not in TIERS:
            hint = suggestion(name, TIERS) or f" Use: {', '.join(TIERS)}."
            raise AscError(f"'{name}' is no value of {setting('tiers')}.{hint}")
    return names


def check_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise AscError(f"The threshold is a share above 0 and at most 1, not {threshold:g}. Write 5% as 0.05.")


def _bigram_frames(corpus: Corpus, verbs: Iterable[str], min_clauses: int, ordered: bool = False) -> Frames:
    count = partial(corpus.sum, partial(bigram.shard_frames, ordered=ordered), "Counting slots")
    frames = corpus.cached("frames", FrameCounts, count, ordered).frames(corpus.rules)
    return frames.only(choose_verbs(corpus, frames.verbs(), verbs, min_clauses))


def _step_three(counts: pl.DataFrame, slots: list[str], threshold: float, order: str) -> pl.DataFrame:
    table = counts.select(
        pl.col("verb", *slots).cast(pl.String),
        "count",
        "clauses",
        SHARE.alias("share"),
        (threshold <= cliques.SHARE).alias("passed"),
        (pl.col("before") / pl.col("count")).round(DIGITS).alias(order),
    )
    return table.sort("verb", -pl.col("count"), *slots)


def _across_verbs(table: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """Group equal constructions, each with its verbs from the most frequent down. Any verb's goal is a `goal`."""
    general = [inventory.construction(slots).general for slots in table["slots"].to_list()]
    table = table.with_columns(number=numbers(general), construction=pl.Series(map(str, general), dtype=pl.String))
    by_construction = table.sort(-COUNT, "verb").group_by("number")
    grouped = by_construction.agg(
        pl.col("construction").first(),
        verb_count=pl.len().cast(pl.Int64),
        count=COUNT.sum(),
        verbs=pl.col("verb").str.join(", "),
    )
    return grouped.drop("number").sort("verb_count", "count", "construction", descending=[True, True, False])
