"""One verb's entry, and a dictionary's patterns checked against a corpus."""

import pandas as pd

from asc.api.inputs import CorpusLike, opened
from asc.defaults import MIN_CLAUSES, THRESHOLD
from asc.entries import attestation
from asc.entries.profile import profile as verb_profile
from asc.files import StrPath
from asc.semantics.resources import Resources
from asc.tables import TableSource


def profile(
    corpus: CorpusLike,
    verb: str,
    *,
    pos: str | None = None,
    rules: StrPath | None = None,
    threshold: float = THRESHOLD,
    cluster: bool = False,
    vectors: StrPath | None = None,
    wordnet: StrPath | None = None,
) -> pd.DataFrame:
    """Return one verb's constructions, examples, fillers, cases, adjuncts and expressions, a `section` for each.

    It may be an adjective or a noun too. `pos` says which, and by default it is what the word mostly is.
    """
    resources = Resources(vectors, wordnet)
    return verb_profile(
        opened(corpus, rules), verb, threshold, cluster or bool(resources.sources), resources, pos
    ).to_pandas()


def attest(
    corpus: CorpusLike,
    patterns: TableSource,
    *,
    pos: str | None = None,
    rules: StrPath | None = None,
    threshold: float = THRESHOLD,
    min_clauses: int = MIN_CLAUSES,
) -> pd.DataFrame:
    """Return each pattern's count, share and examples, and then the frequent constructions that no pattern covers."""
    return attestation.attest(opened(corpus, rules), patterns, threshold, min_clauses, pos).to_pandas()
