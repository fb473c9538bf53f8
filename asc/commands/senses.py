"""The command that finds the senses of verbs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from asc.commands.app import command
from asc.commands.display import draw, is_for_terminal, show
from asc.commands.options import MinClauses, Pos, TableOutput, Verb, VerbFile, asked_verbs, option
from asc.defaults import MIN_CLAUSES
from asc.progress import log

if TYPE_CHECKING:
    import polars as pl

    from asc.corpus.corpus import Corpus

LINES_SHOWN = 3


@command
def senses(
    corpus: "Corpus",
    verb: Verb = None,
    verbs: VerbFile = None,
    pos: Pos = None,
    seeds: Annotated[
        Path | None, option("--seeds", "TABLE", "Sort into your own senses: a few uses of each, as sent_id, id, sense.")
    ] = None,
    min_clauses: MinClauses = MIN_CLAUSES,
    vectors: Annotated[str | None, option("--vectors", "hf:MODEL", "Another model than the default one.")] = None,
    output: TableOutput = None,
) -> None:
    """Group each verb's uses into proposed senses, or sort them into yours."""
    from asc.semantics.resources import Resources
    from asc.senses.senses import find_senses

    table = find_senses(corpus.with_pos(pos), asked_verbs(verb, verbs), min_clauses, seeds, Resources(vectors))
    if not is_for_terminal(output):
        show(table, output)
    else:
        draw(_overview(table))
        log.info("Use -o FILE or a pipe for every use.")


def _overview(table: "pl.DataFrame") -> "pl.DataFrame":
    """Return a row for each sense, with a few of the lines that were put there."""
    import polars as pl

    from asc.senses.seeds import SEED

    lines = pl.col("sentence").filter(pl.col("status") != SEED).head(LINES_SHOWN).str.join("\n")
    senses = table.group_by("verb", "sense", maintain_order=True)
    return senses.agg(pl.col("status").last(), uses=pl.len(), lines=lines)
