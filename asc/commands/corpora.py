"""Commands about corpora and the rules that they are read with."""

from typing import TYPE_CHECKING, Annotated

import typer

from asc.commands.app import command, command_on_one_source
from asc.commands.display import emit, show, show_corpus
from asc.commands.options import (
    CorpusOutput,
    FolderOutput,
    Force,
    TableOutput,
    flag,
)

if TYPE_CHECKING:
    from asc.corpus.corpus import Corpus


@command
def info(
    corpus: "Corpus",
    faults: Annotated[bool, flag("--faults", "List every faulty sentence instead.")] = False,
    output: TableOutput = None,
) -> None:
    """Sum up a corpus: its size, verbs, tags and metadata."""
    from asc.corpus.summary import list_faults, summarise

    show(list_faults(corpus) if faults else summarise(corpus), output)


@command
def index(
    corpus: "Corpus",
    output: FolderOutput,
    force: Force = False,
) -> None:
    """Store a corpus in a form that is smaller and quicker to read."""
    from asc.constructions.table.indexing import index_corpus

    index_corpus(corpus, output, force)


@command_on_one_source
def show_(
    corpus: "Corpus",
    sent_ids: Annotated[
        list[str] | None, typer.Argument(metavar="SENT_ID", help="Without any, the whole corpus.")
    ] = None,
    draw: Annotated[bool, flag("--draw", "Draw the trees instead.")] = False,
    output: CorpusOutput = None,
) -> None:
    """Print or draw sentences by their ids, or write the whole corpus as CoNLL-U."""
    from asc.corpus.showing import corpus_text

    show_corpus(corpus_text(corpus, sent_ids or (), draw), output)


@command
def rules(
    name: Annotated[str | None, typer.Argument(metavar="[NAME|FILE]", help="The rules to check and print.")] = None,
    weights: Annotated[bool, flag("--weights", "Print the weights that these rules use instead.")] = False,
) -> None:
    """List the bundled rules, or check and print one file."""
    import polars as pl

    from asc.rules import DEFAULT, bundled_rules, load_rules
    from asc.rules.reading import METHOD
    from asc.rules.weights import weights_toml

    if weights:
        emit(weights_toml(load_rules(name or DEFAULT).weights, "Weights in log odds.").encode())
        return
    if name == METHOD.stem:
        emit(METHOD.read_bytes())
        return
    if name:
        emit(load_rules(name).files[0].read_bytes())
        return
    loaded = [load_rules(one) for one in bundled_rules()]
    rows = []
    for one in loaded:
        ancestors = [path.stem for path in one.files[1:] if path.parent.name != "weights"]
        rows.append((one.name, " > ".join(ancestors), one.description))
    show(pl.DataFrame(rows, ["name", "extends", "description"], orient="row"))
