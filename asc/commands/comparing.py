"""Commands that compare corpora, words and constructions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asc.commands.app import command, command_on_one_source
from asc.commands.display import draw, is_for_terminal, show
from asc.commands.options import (
    SOURCE_HELP,
    Force,
    MinClauses,
    OneVerb,
    Pos,
    TableOutput,
    Threshold,
    Verb,
    VerbFile,
    asked_verbs,
    flag,
    option,
    pos_option,
)
from asc.defaults import MIN_CLAUSES, SAMPLE, THRESHOLD
from asc.outputs import Output
from asc.progress import counted, log

if TYPE_CHECKING:
    import polars as pl

    from asc.corpus.corpus import Corpus

WHERE = "KEY=VALUE[,VALUE]"
WordsPos = Annotated[str | None, pos_option("By default the one that the first word mostly is.")]
Plot = Annotated[Path | None, option("--plot", "FILE", "Also draw the first rows, as .png, .svg or .pdf.")]
# A terminal has no room for these.
ONLY_IN_FILES = ("pos", "clauses_a", "clauses_b", "low", "high", "p", "q", "significant", "example_a", "example_b")


@command_on_one_source
def compare(
    corpus: "Corpus",
    other: Annotated[str | None, typer.Argument(metavar="[OTHER]", help=f"The second corpus. {SOURCE_HELP}")] = None,
    where_a: Annotated[list[str] | None, option("--where-a", WHERE, "The first side's sentences. Repeatable.")] = None,
    where_b: Annotated[
        list[str] | None, option("--where-b", WHERE, "The second side's. In one corpus, by default all the others.")
    ] = None,
    verb: Verb = None,
    verbs: VerbFile = None,
    schematic: Annotated[bool, flag("--schematic", "Compare each construction across verbs.")] = False,
    pos: Pos = None,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    plot: Plot = None,
    output: TableOutput = None,
    force: Force = False,
) -> None:
    """Compare the constructions of two corpora, or of two parts of one."""
    from asc.comparing.sides import Sides, two_sides
    from asc.comparing.tables import comparison_table

    sides = Sides(*two_sides(corpus.with_pos(pos), other, where_a, where_b))
    table = comparison_table(sides, asked_verbs(verb, verbs), threshold, min_clauses, schematic, plot, force)
    significant = table.filter("significant")
    log.info("A is %s, and B is %s.", *sides.names)
    log.info("Significant: %s of %s.", f"{len(significant):,}", counted(len(table), "difference"))
    _show(table, output, table if verb or verbs else significant)


@command_on_one_source
def contrast(
    corpus: "Corpus",
    first: Annotated[str, typer.Argument(metavar="WORD", help="A lemma, or an expression.")],
    second: Annotated[str, typer.Argument(metavar="OTHER", help="The one to set it against.")],
    pos: WordsPos = None,
    threshold: Threshold = THRESHOLD,
    plot: Plot = None,
    output: TableOutput = None,
    force: Force = False,
) -> None:
    """Compare two words by their constructions and their fillers."""
    from asc.comparing.tables import contrast_table

    table = contrast_table(corpus, first, second, pos, threshold, plot, force)
    _show(table, output, table.drop("section", "log_dice_a", "log_dice_b"))


@command
def similar(
    corpus: "Corpus",
    verb: OneVerb,
    pos: WordsPos = None,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    output: TableOutput = None,
) -> None:
    """List the verbs whose constructions are most like one verb's."""
    from asc.comparing.words import similar_words
    from asc.entries.profile import table_for_word

    table = similar_words(table_for_word(corpus, verb, pos), verb, threshold, min_clauses)
    _show(table, output, table.head(30))


@command_on_one_source
def alternations(
    corpus: "Corpus",
    first: Annotated[
        str | None, typer.Argument(metavar="[CONSTRUCTION]", help="Such as 'nsubj V iobj obj'. Without it, list pairs.")
    ] = None,
    second: Annotated[str | None, typer.Argument(metavar="[OTHER]", help="Such as 'nsubj V obj obl+to'.")] = None,
    pos: Pos = None,
    threshold: Threshold = THRESHOLD,
    plot: Plot = None,
    output: TableOutput = None,
    force: Force = False,
) -> None:
    """List the verbs of two constructions with their preferences, or the pairs that share the most verbs."""
    from asc.comparing.tables import alternations_table

    table = alternations_table(corpus.with_pos(pos), first, second, threshold, plot, force)
    _show(table, output, table)


@command
def productivity(
    corpus: "Corpus",
    sample: Annotated[int, option("--sample", "N", "Count each construction's verbs in so many clauses.")] = SAMPLE,
    pos: Pos = None,
    threshold: Threshold = THRESHOLD,
    min_clauses: Annotated[
        int, option("--min-clauses", "N", "Leave out constructions with fewer clauses.", min=0)
    ] = MIN_CLAUSES,
    output: TableOutput = None,
) -> None:
    """Measure how freely each construction takes new verbs."""
    from asc.comparing.productivity import measure_productivity
    from asc.constructions.table.clause_table import ClauseTable

    show(measure_productivity(ClauseTable(corpus.with_pos(pos)), threshold, min_clauses, sample), output)


def _show(table: "pl.DataFrame", output: Output | None, for_terminal: "pl.DataFrame") -> None:
    if not is_for_terminal(output):
        show(table, output)
        return
    brief = for_terminal.drop(ONLY_IN_FILES, strict=False)
    if len(brief):
        draw(brief)
    if brief.shape != table.shape:
        log.info("Use -o FILE or a pipe for all rows and columns.")
