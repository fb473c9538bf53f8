"""Commands that make dictionary entries, and keep and export them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asc.commands.app import Command, app, command
from asc.commands.display import draw, is_for_terminal, show
from asc.commands.options import (
    EditorName,
    Force,
    Lists,
    Matches,
    MinClauses,
    OneSource,
    Seeds,
    Sources,
    TableOutput,
    Threshold,
    Vectors,
    Wordnet,
    WordPos,
    flag,
    named_lists,
    output_option,
    pos_option,
)
from asc.defaults import EXPORTS, MIN_CLAUSES, STRATEGIES, THRESHOLD

if TYPE_CHECKING:
    import polars as pl

    from asc.corpus.corpus import Corpus

group = typer.Typer(no_args_is_help=True, help="Build, review and export a lexicon.")
app.add_typer(group, name="lexicon")

Lexicon = Annotated[Path, typer.Argument(metavar="FILE.sqlite", help="The lexicon.")]
Target = Annotated[Path, output_option("FILE.sqlite", "The lexicon, new or old.")]


def _subcommand(function: Command) -> Command:
    return command(function, OneSource if function.__name__ == "add" else Sources, group)


@command
def profile(
    corpus: "Corpus",
    verb: Annotated[
        str, typer.Argument(metavar="WORD", help="The lemma of a verb, adjective or noun, or an expression.")
    ],
    pos: WordPos = None,
    threshold: Threshold = THRESHOLD,
    cluster: Annotated[bool, flag("--cluster", "Group each slot's fillers by meaning.")] = False,
    vectors: Vectors = None,
    wordnet: Wordnet = None,
    output: TableOutput = None,
) -> None:
    """Show one word: its constructions, fillers, adjuncts, expressions and examples."""
    from asc.entries.profile import profile
    from asc.semantics.resources import Resources

    table = profile(corpus, verb, threshold, cluster or bool(vectors or wordnet), Resources(vectors, wordnet), pos)
    if not is_for_terminal(output):
        show(table, output)
    else:
        _draw_profile(table)


def _draw_profile(table: "pl.DataFrame") -> None:
    import polars as pl

    def listed(section: str, each: pl.Expr) -> pl.DataFrame:
        return table.filter(section=section).group_by("item", "group", maintain_order=True).agg(each.str.join(", "))

    examples = table.filter(section="example").group_by("item").agg(examples=pl.col("text").str.join("\n"))
    constructions = table.filter(section="construction").join(examples, on="item", how="left", maintain_order="left")
    unexplained = table.filter(section="unexplained").with_columns(item=pl.lit("Unexplained"), examples=pl.lit(""))
    constructions = pl.concat([constructions, unexplained])
    relatives = table.filter(section="expression").group_by("item", maintain_order=True)
    percent = pl.format("{}%", (100 * pl.col("share")).round().cast(pl.Int64))
    slots = table.filter(section="type").group_by("item", "group", maintain_order=True)
    types = slots.agg(types=pl.format("{} {}", percent, "text").str.join("\n"))
    sections = {
        "Constructions": constructions.select(
            construction=pl.format("{}\n{}", "item", "text"), tier="group", share=percent, examples="examples"
        ),
        "Semantic types": types.rename({"item": "construction", "group": "slot"}),
        "Fillers, with count and logDice": listed(
            "filler", pl.format("{} {} ({})", "text", "count", pl.col("score").round(1)).alias("fillers")
        ),
        "Cases": listed("case", pl.format("{} {}", "text", percent).alias("cases")),
        "Typical adjuncts": listed("adjunct", pl.format("{} {}", "text", percent).alias("words")),
        "Expressions": relatives.agg(patterns=pl.format("{}: {}", "group", "count").str.join(", ")),
    }
    for title, section in sections.items():
        if len(section):
            draw(section.rename({"item": "verb" if title == "Expressions" else "slot"}, strict=False), title)


@command
def attest(
    corpus: "Corpus",
    patterns: Annotated[
        Path, typer.Option(metavar="FILE", help="A table with verb and construction, or with pattern.")
    ],
    pos: Annotated[str | None, pos_option("By default that in each row's column pos, or verb.")] = None,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    output: TableOutput = None,
) -> None:
    """Check a dictionary's patterns against the corpus, and list what it lacks."""
    from asc.entries.attestation import attest

    show(attest(corpus, patterns, threshold, min_clauses, pos), output)


@_subcommand
def build(
    corpus: "Corpus",
    output: Target,
    pos: Annotated[list[str] | None, pos_option("Repeatable. By default all that the lexicon has, or verb.")] = None,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    force: Force = False,
) -> None:
    """Build a lexicon, or build it again and keep every edit."""
    from asc.lexicon.evidence.building import build_lexicon
    from asc.lexicon.storage import is_lexicon

    again = is_lexicon(output)
    changes = build_lexicon(corpus, output, threshold, min_clauses, force, pos or ()).changes
    if again and len(changes):
        show(changes)


@_subcommand
def add(
    corpus: "Corpus",
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A Grew request or a CQP query.")],
    output: Target,
    name: Annotated[str, typer.Option(metavar="TEXT", help="What the construction is called.")],
    definition: Annotated[str, typer.Option(metavar="TEXT", help="What it means.")] = "",
    seeds: Seeds = None,
    lists: Lists = None,
    matches: Matches = STRATEGIES[0],
    replace: Annotated[bool, flag("--replace", "Change the query or definition of one that is there.")] = False,
    editor: EditorName = None,
    force: Force = False,
) -> None:
    """Store a named construction that a query finds."""
    from asc.lexicon.editing.changes import Author
    from asc.lexicon.editing.searches import Named, add_named
    from asc.lexicon.editor import editor_name
    from asc.lexicon.evidence.named import Search
    from asc.search.queries import lists_for

    search = Search(query, matches, lists_for(query, named_lists(lists)))
    add_named(corpus, output, Author(editor_name(editor)), Named(name, definition, search, replace), seeds, force)


@_subcommand
def review(
    lexicon: Lexicon,
    output: Annotated[Path, output_option("SHEET.xlsx", "The sheet to write.")],
    verb: Annotated[
        list[str] | None, typer.Option(metavar="VERB", help="Only this entry: work, or 'work (noun)'. Repeatable.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a spreadsheet in which to accept, reject, add and annotate."""
    from asc.lexicon.editor import Editor
    from asc.lexicon.sheets.review import write_review

    Editor(lexicon).count_sorted()
    write_review(lexicon, output, verb or (), force)


@_subcommand
def apply(
    lexicon: Lexicon,
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="A sheet from `asc lexicon review`, filled in.")],
    conflicts: Annotated[
        str, typer.Option(metavar="stop|keep|overwrite", help="What to do about cells that clash.")
    ] = "stop",
    editor: EditorName = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--corpus", metavar="CORPUS", help="Where to count new patterns, if it has moved. Repeatable."),
    ] = None,
) -> None:
    """Take the edits of a review sheet into the lexicon."""
    from asc.corpus.corpus import Corpus
    from asc.lexicon.editor import Editor
    from asc.lexicon.evidence.counting import EntryCounter
    from asc.lexicon.origin import as_remembered
    from asc.lexicon.sheets.applying import apply_sheet

    counter = EntryCounter(as_remembered(Corpus(sources), lexicon)) if sources else None
    apply_sheet(Editor(lexicon, editor, counter), sheet, conflicts)


@_subcommand
def export(
    lexicon: Lexicon,
    output: Annotated[Path, output_option("FILE", "The file to write.")],
    form: Annotated[
        str | None, typer.Option("--format", metavar="|".join(EXPORTS), help="By default, by the ending.")
    ] = None,
    accepted: Annotated[
        bool, flag("--accepted", "Leave out undecided patterns too, unless they are in a sense.")
    ] = False,
    force: Force = False,
) -> None:
    """Export the lexicon as a table, as data or as a dictionary to print."""
    from asc.lexicon.editor import Editor
    from asc.lexicon.exports.exporting import export_lexicon

    Editor(lexicon).count_sorted()
    export_lexicon(lexicon, output, form, accepted, force)
