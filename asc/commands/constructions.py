"""Commands about verbs' constructions."""

from typing import TYPE_CHECKING, Annotated

from asc.commands.app import command
from asc.commands.display import show
from asc.commands.options import (
    Method,
    MinClauses,
    OneVerb,
    Pos,
    TableOutput,
    Threshold,
    Tier,
    Verb,
    VerbFile,
    WordPos,
    asked_verbs,
    flag,
)
from asc.defaults import METHOD, MIN_CLAUSES, THRESHOLD

if TYPE_CHECKING:
    from asc.corpus.corpus import Corpus


@command
def extract(
    corpus: "Corpus",
    verb: Verb = None,
    verbs: VerbFile = None,
    pos: Pos = None,
    method: Method = METHOD,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    schematic: Annotated[bool, flag("--schematic", "List each construction once, with its verbs.")] = False,
    tier: Tier = None,
    output: TableOutput = None,
) -> None:
    """Extract each verb's argument-structure constructions."""
    from asc.constructions.extraction import extract

    corpus = corpus.with_pos(pos)
    show(extract(corpus, asked_verbs(verb, verbs), method, threshold, min_clauses, schematic, tier or ()), output)


@command
def adjuncts(
    corpus: "Corpus",
    verb: Verb = None,
    verbs: VerbFile = None,
    pos: Pos = None,
    min_clauses: MinClauses = MIN_CLAUSES,
    output: TableOutput = None,
) -> None:
    """List the adjuncts that each verb attracts far more than other verbs do."""
    from asc.entries.adjuncts import find_adjuncts

    show(find_adjuncts(corpus.with_pos(pos), asked_verbs(verb, verbs), min_clauses), output)


@command
def explain(
    corpus: "Corpus",
    verb: OneVerb,
    pos: WordPos = None,
    threshold: Threshold = THRESHOLD,
    output: TableOutput = None,
) -> None:
    """Say why each of a verb's slots was kept or dropped."""
    from asc.constructions.refined.explanation import explain
    from asc.entries.profile import table_for_word

    show(explain(table_for_word(corpus, verb, pos), verb, threshold), output)


@command
def dependents(
    corpus: "Corpus",
    verb: Verb = None,
    verbs: VerbFile = None,
    pos: Pos = None,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    output: TableOutput = None,
) -> None:
    """Count each verb's slots, and how often they precede it."""
    from asc.constructions.extraction import dependents

    show(dependents(corpus.with_pos(pos), asked_verbs(verb, verbs), threshold, min_clauses), output)


@command
def pairs(
    corpus: "Corpus",
    verb: Verb = None,
    verbs: VerbFile = None,
    pos: Pos = None,
    threshold: Threshold = THRESHOLD,
    min_clauses: MinClauses = MIN_CLAUSES,
    output: TableOutput = None,
) -> None:
    """Count each verb's pairs of slots, and their order."""
    from asc.constructions.extraction import pairs

    show(pairs(corpus.with_pos(pos), asked_verbs(verb, verbs), threshold, min_clauses), output)
