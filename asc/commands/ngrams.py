"""Commands about construction candidates."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asc.commands.app import command
from asc.commands.display import draw, is_for_terminal, show
from asc.commands.options import (
    Force,
    TableOutput,
    flag,
    option,
)
from asc.defaults import BOUNDS, MAX_LENGTH, MEASURES, MIN_COUNT, OVER, TOP, UNITS
from asc.progress import log

if TYPE_CHECKING:
    from asc.corpus.corpus import Corpus


@command
def ngrams(
    corpus: "Corpus",
    over: Annotated[str, typer.Option(metavar="|".join(OVER), help="Adjacent units, or connected subtrees.")] = OVER[0],
    bounds: Annotated[str, option("--bounds", "|".join(BOUNDS), "Where a sequence starts and ends.")] = BOUNDS[0],
    units: Annotated[str, typer.Option(metavar="UNIT,...", help="What patterns are made of.")] = ",".join(UNITS),
    max_length: Annotated[int, typer.Option(metavar="N", help="The most units in a pattern.")] = MAX_LENGTH,
    min_count: Annotated[int, typer.Option(metavar="N", help="Leave out rarer patterns.")] = MIN_COUNT,
    measure: Annotated[str, typer.Option(metavar="|".join(MEASURES), help="What to rank by.")] = MEASURES[0],
    top: Annotated[int, typer.Option(metavar="N", help="How many of each length and kind. 0 is all.")] = TOP,
    containing: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Only patterns with this word form.")
    ] = None,
    pruning: Annotated[bool, typer.Option(help="Drop a pattern that a more general one outranks.")] = True,
    families: Annotated[bool, typer.Option(help="Fold near-duplicates into one row.")] = True,
    instances: Annotated[bool, typer.Option(help="Show each pattern's commonest instances.")] = True,
    review: Annotated[
        Path | None, typer.Option(metavar="FILE.xlsx", help="Write a sheet for judges to fill in.")
    ] = None,
    temp_dir: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where to keep the counts meanwhile.")] = None,
    output: TableOutput = None,
    force: Force = False,
) -> None:
    """Suggest construction candidates: hybrid n-grams or dependency patterns."""
    from asc.evaluation.agreement import sheet_output, write_sheet
    from asc.ngrams.mining import mine

    sheet = sheet_output(review, corpus, force)
    found = mine(
        corpus,
        over=over,
        bounds=bounds,
        units=units.replace(",", " ").split(),
        max_length=max_length,
        min_count=min_count,
        measure=measure,
        top=top,
        containing=containing or (),
        pruning=pruning,
        families=families,
        instances=instances,
        temp_dir=temp_dir,
    )
    if sheet:
        write_sheet(found, sheet)
    if sheet and not output:
        return
    if not is_for_terminal(output):
        show(found, output)
    else:
        for (length, kind), group in found.group_by("length", "kind", maintain_order=True):
            draw(group.drop("length", "kind", "rank", "pmi", "query"), f"{kind.capitalize()}, {length} units")
        log.info("With -o FILE or in a pipe, each candidate also has the query that finds its instances.")


@command
def agreement(
    sheets: Annotated[list[Path], typer.Argument(metavar="SHEET", help="Filled review sheets, one for each judge.")],
    candidates: Annotated[bool, flag("--candidates", "Give the highly rated candidates, not alpha.")] = False,
    output: TableOutput = None,
) -> None:
    """Measure how far judges agree on candidates, and list those rated highly."""
    from asc.evaluation.agreement import agreement

    found = agreement(sheets)
    show(found.candidates if candidates else found.alphas, output)
    if is_for_terminal(output) and not candidates:
        draw(found.candidates, "Rated highly")
