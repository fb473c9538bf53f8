"""Commands that compare results with gold data."""

from pathlib import Path
from typing import Annotated, Any

import typer

from asc.commands.app import command
from asc.commands.display import draw, is_for_terminal, show
from asc.commands.options import (
    Force,
    Frames,
    RandomSeed,
    Ranker,
    RulesName,
    Similarity,
    Slot,
    TableOutput,
    Tier,
    Vectors,
    Wordnet,
    flag,
    option,
)
from asc.defaults import DRAWS, SAMPLES, TRUE_SEEDS
from asc.outputs import Output
from asc.progress import counted, log

TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".parquet"}


@command
def evaluate(
    found: Annotated[
        Path,
        typer.Argument(
            metavar="FOUND",
            help="A table from `asc extract`, `search` or `cluster`, a corpus from `asc annotate`, or one to --query.",
        ),
    ],
    gold: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The columns verb, construction and any pos, or headword, collocate, group."),
    ] = None,
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="For arguments: the columns sent_id, id and label. For hits: as for --seeds."
        ),
    ] = None,
    misses: Annotated[bool, flag("--misses", "Give the gold rows that were missed, not the scores.")] = False,
    tier: Tier = None,
    at: Annotated[list[int] | None, option("--at", "N", "For hits: give the precision at N. Repeatable.")] = None,
    plot: Annotated[Path | None, option("--plot", "FILE", "For hits: draw the precision-recall curve.")] = None,
    query: Annotated[str | None, option("--query", "QUERY", "Rerank its hits from random seeds, many times.")] = None,
    draws: Annotated[int | None, option("--draws", "N", f"With --query: how many times. By default {DRAWS}.")] = None,
    true_seeds: Annotated[
        int | None, option("--true-seeds", "N", f"True seeds in each draw. By default {TRUE_SEEDS}.")
    ] = None,
    false_seeds: Annotated[
        int | None, option("--false-seeds", "N", "False seeds in each draw. By default none.")
    ] = None,
    random_seed: RandomSeed = 0,
    rules: RulesName = None,
    ranker: Ranker = None,
    slot: Slot = None,
    similarity: Similarity = None,
    vectors: Vectors = None,
    wordnet: Wordnet = None,
    frames: Frames = None,
    output: TableOutput = None,
    force: Force = False,
) -> None:
    """Score constructions or clusters against a gold set, or an annotated corpus or a ranking against labels."""
    from asc.corpus.corpus import Corpus
    from asc.corpus.sources import looks_like_corpus
    from asc.evaluation.clusters import is_clustering, score_clusters
    from asc.evaluation.labels import score_annotation
    from asc.semantics.resources import Resources

    drawing = _given(draws=draws, true_seeds=true_seeds, false_seeds=false_seeds, random_seed=random_seed or None)
    ranking = _given(ranker=ranker, slots=slot, similarities=similarity)
    resources = Resources(vectors, wordnet, frames)
    is_table = found.suffix.lower() in TABLES
    if (reference := gold or labels) is None or (gold and labels):
        raise typer.BadParameter("Give either --gold or --labels.")
    if gold and looks_like_corpus(found):
        raise typer.BadParameter("--gold scores a table from `asc extract`. For an annotated corpus, give --labels.")
    if labels and (misses or tier):
        raise typer.BadParameter("--misses and --tier go with --gold.")
    if query and (gold or is_table):
        raise typer.BadParameter("--query goes with a corpus and --labels.")
    if not query and (drawing or ranking or resources.sources or rules):
        raise typer.BadParameter("The options for drawing seeds and for reranking go with a corpus and --query.")
    if labels and (query or is_table):
        from asc.evaluation.ranking import score_ranking, score_seeds

        if query:
            corpus = Corpus(found, rules)
            options = {**drawing, **ranking, "resources": resources}
            show(score_seeds(corpus, query, labels, at=at or (), plot=plot, force=force, **options), output)
        else:
            show(score_ranking(found, labels, at or (), plot, force), output)
    elif at or plot:
        raise typer.BadParameter("--at and --plot score a table of hits against --labels.")
    elif labels:
        show(score_annotation(Corpus(found), reference), output)
    elif is_clustering(found):
        if misses or tier:
            raise typer.BadParameter("--misses and --tier go with constructions, not clusters.")
        show(score_clusters(found, reference), output)
    else:
        _show_comparison(found, reference, misses, tier or [], output)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _show_comparison(found: Path, gold: Path, misses: bool, tiers: list[str], output: Output | None) -> None:
    from asc.evaluation.constructions import compare
    from asc.evaluation.scores import ALL

    scores, missed = compare(found, gold, tiers)
    if misses:
        show(missed, output)
    elif not is_for_terminal(output):
        show(scores, output)
        if len(missed):
            log.info("Missed %s of the gold. --misses gives the nearest found for each.", counted(len(missed), "row"))
    else:
        draw(scores.remove(verb=ALL), "Each verb")
        if len(missed):
            draw(missed, "Misses")
        draw(scores.filter(verb=ALL).drop("verb"), "All verbs")


@command
def demo(
    lang: Annotated[str, typer.Option(metavar="|".join(SAMPLES), help="The sample's language.")] = SAMPLES[0],
) -> None:
    """Extract and score the constructions of a bundled sample."""
    from asc.constructions.extraction import extract
    from asc.corpus.corpus import Corpus
    from asc.evaluation.constructions import compare
    from asc.evaluation.scores import ALL
    from asc.samples import sample

    files = sample(lang)
    found = extract(Corpus(files.corpus), tiers=["main"]).select("verb", "construction", "count", "clauses", "share")
    scores, missed = compare(found, files.gold)
    draw(found, f"Constructions in {files.corpus.name}")
    if len(missed):
        draw(missed, "Gold constructions that were missed")
    draw(scores.filter(verb=ALL).drop("verb"), "Against the sample's model-labelled gold")
    print(f"The sample is {files.corpus}\nFor a corpus of your own: asc extract CORPUS.conllu -o constructions.xlsx")
