"""Commands about what words mean."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asc.commands.app import command
from asc.commands.display import show
from asc.commands.options import (
    Force,
    TableOutput,
    output_option,
)
from asc.defaults import DIMENSIONS
from asc.progress import counted, log

if TYPE_CHECKING:
    from asc.corpus.corpus import Corpus


@command
def vectors(
    corpus: "Corpus",
    output: Annotated[
        Path,
        output_option("FILE", "Write word2vec's format: .vec or .txt, or binary .bin."),
    ],
    dimensions: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="The length of a vector.")] = DIMENSIONS,
    force: Force = False,
) -> None:
    """Learn a vector for each lemma from its dependency contexts."""
    from asc.semantics.contexts import save_corpus_vectors

    saved = save_corpus_vectors(corpus, output, dimensions, force)
    count, length = saved.matrix.shape
    log.info("Wrote %s of %s to %s", counted(count, "vector"), counted(length, "dimension"), output)


@command
def types(corpus: "Corpus", output: TableOutput = None) -> None:
    """Give each noun that fills a slot a semantic type, such as person, place or food."""
    from asc.semantics.resources import Resources
    from asc.slot_types.lemmas import list_types

    show(list_types(corpus, Resources()), output)
