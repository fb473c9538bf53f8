"""The search command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from asc.commands.app import command_on_one_source
from asc.commands.display import checked_output, concordance, concordance_lines, show_corpus
from asc.commands.display import show as show_table
from asc.commands.options import (
    Force,
    Frames,
    Lists,
    Matches,
    Method,
    MinClauses,
    Pos,
    RandomSeed,
    Ranker,
    Seeds,
    Similarity,
    Slot,
    Threshold,
    Vectors,
    Wordnet,
    flag,
    named_lists,
    option,
    output_option,
)
from asc.defaults import METHOD, STRATEGIES, THRESHOLD
from asc.errors import QueryError, setting
from asc.files import read_text
from asc.progress import log

if TYPE_CHECKING:
    import polars as pl

    from asc.corpus.corpus import Corpus

View = Literal["kwic", "table", "trees", "conllu"]
PREVIEWED = 10


@command_on_one_source
def search(
    corpus: "Corpus",
    query: Annotated[str | None, typer.Argument(metavar="QUERY", help="A Grew request or a CQP query.")] = None,
    query_file: Annotated[Path | None, option("--query-file", "FILE", "Read the query from this file.")] = None,
    lists: Lists = None,
    matches: Matches = STRATEGIES[0],
    construction: Annotated[
        str | None, option("--construction", "TEXT", "Find the clauses behind this instead.")
    ] = None,
    verb: Annotated[list[str] | None, option("--verb", "VERB", "With --construction: only this verb.")] = None,
    pos: Pos = None,
    method: Method = METHOD,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = 0,
    count: Annotated[bool, flag("--count", "Print just the number of hits.")] = False,
    view: Annotated[
        View | None,
        option("--format", "kwic|table|trees|conllu", "How to show the hits."),
    ] = None,
    show: Annotated[
        list[str] | None, option("--show", "KEY", "Add a column: N.Case, N.phrase or a metadata key.")
    ] = None,
    group_by: Annotated[
        list[str] | None, option("--group-by", "KEY", "Count by such keys, or by with { ... }.")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N.")] = None,
    sample: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only N, drawn at random.")] = None,
    random_seed: RandomSeed = 0,
    seeds: Seeds = None,
    ranker: Ranker = None,
    slot: Slot = None,
    similarity: Similarity = None,
    vectors: Vectors = None,
    wordnet: Wordnet = None,
    frames: Frames = None,
    why: Annotated[bool, flag("--why", "Say why each hit ranks where it does.")] = False,
    output: Annotated[Path | None, output_option("FILE", "Write a table, or a .conllu file.")] = None,
    force: Force = False,
) -> None:
    """Search by a Grew request, a CQP query or a construction, and rerank the hits from examples."""
    from asc.search.hits import node_columns
    from asc.search.searching import Search
    from asc.semantics.resources import Resources

    files = named_lists(lists)
    if query and query_file:
        raise typer.BadParameter("Give either QUERY or --query-file.")
    about_hits: dict[str, Any] = {
        "show": show or (),
        "group_by": group_by or (),
        "limit": limit,
        "sample": sample,
        "random_seed": random_seed,
        "seeds": seeds,
        "ranker": ranker,
        "slots": slot,
        "similarities": similarity,
        "why": why,
    }
    resources = Resources(vectors, wordnet, frames)
    if count:
        _refuse_beside_count({**about_hits, **resources.sources, "format": view, "output": output})
    view = view or _default_view(output, bool(group_by))
    if (group_by and view != "table") or (output and view == "kwic"):
        raise typer.BadParameter(f"This output cannot have the format '{view}'.")
    for name in ("show", "why"):
        if about_hits[name] and view in {"trees", "conllu"}:
            log.warning("Ignored %s: the format '%s' has no columns.", setting(name), view)
    # A ranking holds the marks of its seeds, so plain hits must not take its place.
    kind = "search with seeds" if seeds else "search"
    target = checked_output(output, kind, force, is_table=view == "table", inputs=corpus.files) if output else None

    found = Search(
        corpus.with_pos(pos),
        read_text(query_file, QueryError) if query_file else query,
        lists=files,
        matches=matches,
        construction=construction,
        verbs=verb or (),
        method=method,
        threshold=threshold,
        min_clauses=min_clauses,
    )
    if count:
        print(found.count())
        return
    hits = found.table(**about_hits, resources=resources, preview=_preview if sys.stderr.isatty() else None)
    if view == "table":
        show_table(hits, target)
    elif view == "kwic":
        concordance(hits.drop(node_columns(found.query)))
    else:
        show_corpus(found.sentences(hits, draw=view == "trees"), target)


def _preview(ranking: "pl.DataFrame") -> None:
    """Show the best unmarked hits of a first ranking, which a user can read while the model works."""
    best = ranking.filter(ranking["label"].is_null()).head(PREVIEWED)
    if len(best):
        log.info("The best hits so far, until the model has read them:")
        concordance_lines(best.select("sent_id", "sentence"), stderr=True)


def _refuse_beside_count(options: dict[str, Any]) -> None:
    for name, value in options.items():
        if value:
            raise typer.BadParameter(f"--count prints one number, so it does not go with {setting(name)}.")


def _default_view(output: Path | None, is_grouped: bool) -> View:
    from asc.corpus.sources import looks_like_corpus

    if output:
        return "conllu" if looks_like_corpus(output) else "table"
    return "kwic" if sys.stdout.isatty() and not is_grouped else "table"
