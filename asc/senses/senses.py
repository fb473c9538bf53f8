"""The table of `asc senses`: each use of some verbs, in a sense that is proposed or in one of an editor's."""

from collections.abc import Iterator, Sequence

import polars as pl

from asc.constructions.selection import choose_verbs
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.errors import AscError, TableError, setting
from asc.progress import counted, first_few, log, progress
from asc.semantics.resources import Resources
from asc.senses.naming import name_groups
from asc.senses.proposing import propose_senses, typicality
from asc.senses.seeds import PROPOSAL, PROPOSED, SEED, SORTED, find_seeds
from asc.senses.sorting import Sorter
from asc.senses.space import Space, spaces
from asc.senses.uses import MOST_USES, WHERE, count_uses, find_uses
from asc.tables import TableSource

COLUMNS = pl.Schema(
    {"verb": pl.String, "sent_id": pl.String, "id": pl.Int64, "sense": pl.String, "status": pl.String}
    | {"confidence": pl.Float64, "expression": pl.String, "sentence": pl.String, "sorted_as": pl.String}
)
# So many uses are in memory at a time, with a vector for each of their words.
USES_AT_ONCE = 20_000


def find_senses(
    corpus: Corpus, asked: Sequence[str], min_clauses: int, seeds: "TableSource | None", resources: Resources
) -> pl.DataFrame:
    """Return the COLUMNS, verb by verb and sense by sense, with the surest or the most typical uses first.

    The verbs are those `asked` for, or else those of the seeds, or else all that have `min_clauses` uses.
    """
    encoder = resources.needed_encoder("Senses")
    if "vectors" in resources.sources and not resources.expects_encoder:
        raise AscError(f"A file has one vector for all of a verb's uses. Give {setting('vectors')} as hf:MODEL.")
    table = ClauseTable(corpus.for_revisiting())
    given = None if seeds is None else find_seeds(table, seeds)
    verbs = _chosen_verbs(table, asked, min_clauses, given)
    if given is not None and given.join(verbs, on="verb").is_empty():
        raise TableError(f"None of the seeds is a use of {first_few(verbs['verb'])}.")

    tables = [COLUMNS.to_frame()]
    with progress("Finding senses") as advance:
        for batch in _batches(verbs):
            for space in spaces(find_uses(table, batch, given), encoder):
                own_seeds = _seeds_of(space, given)
                if own_seeds is None:
                    senses = as_proposed(table, space, resources)
                else:
                    senses = sort_uses(Sorter(space.points), own_seeds)
                tables.append(as_table(space.uses.rows.hstack(senses)))
                advance((len(tables) - 1) / len(verbs))
    return pl.concat(tables)


def _chosen_verbs(
    table: ClauseTable, asked: Sequence[str], min_clauses: int, seeds: pl.DataFrame | None
) -> pl.DataFrame:
    """Return verb and clauses, the commonest first."""
    counts = count_uses(table)
    if asked:
        verbs = choose_verbs(table.corpus, counts, asked, 0)
    elif seeds is not None:
        verbs = seeds.filter("is_plain")["verb"]
    else:
        verbs = choose_verbs(table.corpus, counts.filter("is_plain"), (), min_clauses)
    chosen = counts.filter(pl.col("verb").is_in(verbs.implode()))
    sampled = chosen.filter(pl.col("clauses") > MOST_USES)
    if len(sampled):
        listed = first_few(f"{verb} ({uses:,})" for verb, uses in sampled["verb", "clauses"].rows())
        log.info("Drew a sample of %s of each of these: %s.", counted(MOST_USES, "use"), listed)
    return chosen


def _batches(verbs: pl.DataFrame) -> Iterator[list[str]]:
    batch = pl.col("clauses").clip(0, MOST_USES).cum_sum() // USES_AT_ONCE
    for _, own in verbs.group_by(batch, maintain_order=True):
        yield own["verb"].to_list()


def _seeds_of(space: Space, seeds: pl.DataFrame | None) -> pl.DataFrame | None:
    """Return use and sense for a verb's seeds, or None unless they are in several senses."""
    if seeds is None:
        return None
    own = seeds.join(space.uses.rows, on=["verb", *WHERE], maintain_order="left")
    senses = own["sense"].n_unique()
    if senses > 1:
        return own.select("use", "sense")
    if senses:
        log.warning("The seeds of '%s' have only one sense, so its senses are proposals. Add one: 'other'.", space.verb)
    else:
        log.warning("There are no seeds for '%s', so its senses are proposals.", space.verb)
    return None


def as_proposed(table: ClauseTable, space: Space, resources: Resources) -> pl.DataFrame:
    """Return for each use its `sense` with that one's `number`, its `rank` there, its status and its confidence."""
    groups = propose_senses(space)
    typing_model = resources.needed_encoder("Senses", default=True)
    names = name_groups(table, space.uses, groups, typing_model)
    numbered = pl.Series([f"{PROPOSAL} {number}: {name}" for number, name in enumerate(names, 1)])
    senses = pl.DataFrame({"number": groups, "rank": typicality(space.points, groups)})
    return senses.with_columns(sense=numbered.gather(groups), status=pl.lit(PROPOSED), confidence=None)


def sort_uses(sorter: Sorter, seeds: pl.DataFrame) -> pl.DataFrame:
    """Return the same and the `probabilities` of all senses, given each seed's use and sense."""
    names = seeds["sense"].unique(maintain_order=True)
    numbers = seeds["sense"].replace_strict(names, range(len(names)))
    probabilities = sorter.probabilities(seeds["use"].to_numpy(), numbers.to_numpy())
    senses = pl.DataFrame({"number": probabilities.argmax(axis=1), "rank": probabilities.max(axis=1)})
    is_seed = pl.int_range(pl.len()).is_in(seeds["use"].implode())
    return senses.with_columns(
        probabilities=probabilities,
        sense=names.gather(senses["number"]),
        status=pl.when(is_seed).then(pl.lit(SEED)).otherwise(pl.lit(SORTED)),
        confidence=pl.col("rank").cast(pl.Float64).round(2),
    )


def as_table(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the COLUMNS, given a verb's uses joined to their senses."""
    expression = pl.when(pl.col("lexeme") != pl.col("verb")).then("lexeme").otherwise(pl.lit(""))
    # By this a later run tells the senses that an editor has corrected from those left as they were.
    sorted_as = pl.when(status=SORTED).then("sense").otherwise(pl.lit(""))
    rows = rows.with_columns(expression=expression, sentence="text", sorted_as=sorted_as)
    best_first = -pl.col("rank").round(4)
    rows = rows.sort("number", best_first, "use")
    return rows.select(COLUMNS.names()).cast(COLUMNS)
