"""The command that opens the browser workbench."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asc.commands.app import command_on_sample
from asc.commands.options import (
    EditorName,
    Frames,
    Lists,
    Vectors,
    Wordnet,
    named_lists,
)
from asc.defaults import PORT

if TYPE_CHECKING:
    from asc.corpus.corpus import Corpus


@command_on_sample
def serve(
    corpus: "Corpus",
    lexicon: Annotated[
        Path | None,
        typer.Option(metavar="FILE.sqlite", help="Where your work is saved. By default CORPUS.lexicon.sqlite, here."),
    ] = None,
    compare: Annotated[
        str | None, typer.Option(metavar="OTHER", help="A second corpus, which the Compare page sets beside it.")
    ] = None,
    editor: EditorName = None,
    port: Annotated[int, typer.Option(metavar="N", help="The port on this computer. 0 is any free one.")] = PORT,
    browser: Annotated[bool, typer.Option(help="From a terminal, open the page in your browser.")] = True,
    lists: Lists = None,
    vectors: Vectors = None,
    wordnet: Wordnet = None,
    frames: Frames = None,
) -> None:
    """Open a workbench in the browser. Without a corpus, it has the bundled sample."""
    from asc.semantics.resources import Resources
    from asc.web import server

    resources = Resources(vectors, wordnet, frames)
    opens_browser = browser and sys.stdout.isatty()
    server.serve(corpus, lexicon, port, resources, named_lists(lists), opens_browser, editor, compare)
