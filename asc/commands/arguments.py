"""Commands about telling arguments from adjuncts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asc.commands.app import command
from asc.commands.display import show, show_corpus
from asc.commands.options import (
    CorpusOutput,
    Force,
    MinClauses,
    Pos,
    TableOutput,
    Threshold,
    flag,
    output_option,
)
from asc.defaults import MIN_CLAUSES, THRESHOLD
from asc.progress import log

if TYPE_CHECKING:
    from asc.corpus.corpus import Corpus


@command
def annotate(corpus: "Corpus", pos: Pos = None, output: CorpusOutput = None) -> None:
    """Mark each verb's frame and its arguments in the MISC column."""
    from asc.constructions.annotation import annotate

    show_corpus(annotate(corpus.with_pos(pos)), output)


@command
def learn(
    corpus: "Corpus",
    labels: Annotated[Path, typer.Option(metavar="FILE", help="A table with the columns sent_id, id and label.")],
    output: Annotated[Path | None, output_option("FILE", "Write the weights as a rules file.")] = None,
    force: Force = False,
) -> None:
    """Fit the argument weights to your labels, and score them on unseen verbs."""
    from asc.evaluation.learning import learn, rules_output, write_rules

    target = rules_output(output, corpus, labels, force)
    weights, scores = learn(corpus, labels)
    if target:
        write_rules(weights, corpus.rules, target)
        log.info("Wrote the weights. Use them with --rules %s", output)
    show(scores, title="Cross-validated by verb")


@command
def gold(
    corpus: "Corpus",
    labels: Annotated[bool, flag("--labels", "Give the labels for `asc learn`, not the gold set.")] = False,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    output: TableOutput = None,
) -> None:
    """Derive a gold set, or labels, from a treebank's own argument marks."""
    from asc.evaluation.treebank import treebank_gold, treebank_labels

    show(treebank_labels(corpus) if labels else treebank_gold(corpus, threshold, min_clauses), output)
