"""Verbs' constructions and their arguments."""

import pandas as pd

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.constructions import annotation, extraction
from asc.constructions.refined import explanation
from asc.corpus.formats.rewriting import write_corpus
from asc.defaults import METHOD, MIN_CLAUSES, THRESHOLD
from asc.entries.adjuncts import find_adjuncts
from asc.entries.profile import table_for_word
from asc.files import StrPath
from asc.outputs import Output


def extract(
    corpus: CorpusLike,
    *,
    verbs: Strings | None = None,
    pos: str | None = None,
    rules: StrPath | None = None,
    method: str = METHOD,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
    schematic: bool = False,
    tiers: Strings | None = None,
) -> pd.DataFrame:
    """Return each verb's constructions, or with `schematic` each construction with its verbs.

    `pos` is verb, adj or noun, and `tiers` chooses among main, shorter and rare. The columns are verb, pos,
    construction, count, clauses, share, low, high, expression_of, tier, shorter_than, passive, variants and
    unexplained. The bigram method has the first six.
    """
    own = opened(corpus, rules, pos)
    table = extraction.extract(own, listed(verbs), method, threshold, min_clauses, schematic, listed(tiers, "tier"))
    return table.to_pandas()


def dependents(
    corpus: CorpusLike,
    *,
    verbs: Strings | None = None,
    pos: str | None = None,
    rules: StrPath | None = None,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
) -> pd.DataFrame:
    """Return each verb's slots, with their counts and word order."""
    return extraction.dependents(opened(corpus, rules, pos), listed(verbs), threshold, min_clauses).to_pandas()


def pairs(
    corpus: CorpusLike,
    *,
    verbs: Strings | None = None,
    pos: str | None = None,
    rules: StrPath | None = None,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
) -> pd.DataFrame:
    """Return each verb's pairs of slots, with their counts and word order."""
    return extraction.pairs(opened(corpus, rules, pos), listed(verbs), threshold, min_clauses).to_pandas()


def adjuncts(
    corpus: CorpusLike,
    *,
    verbs: Strings | None = None,
    pos: str | None = None,
    rules: StrPath | None = None,
    min_clauses: int = MIN_CLAUSES,
) -> pd.DataFrame:
    """Return the adjuncts that each verb attracts far more than other verbs do."""
    return find_adjuncts(opened(corpus, rules, pos), listed(verbs), min_clauses).to_pandas()


def explain(
    corpus: CorpusLike, verb: str, *, pos: str | None = None, rules: StrPath | None = None, threshold: float = THRESHOLD
) -> pd.DataFrame:
    """Return why each of a verb's slots was kept or dropped."""
    return explanation.explain(table_for_word(opened(corpus, rules), verb, pos), verb, threshold).to_pandas()


def annotate(
    corpus: CorpusLike, output: StrPath, *, pos: str | None = None, rules: StrPath | None = None, force: bool = False
) -> None:
    """Write the corpus to `output` with each verb's frame and arguments marked in MISC."""
    own = opened(corpus, rules, pos)
    write_corpus(annotation.annotate(own), Output(output, "annotate", own.files, force))
