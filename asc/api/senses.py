"""The senses of verbs."""

import pandas as pd

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.defaults import MIN_CLAUSES
from asc.files import StrPath
from asc.semantics.resources import Resources
from asc.senses import senses
from asc.tables import TableSource


def find_senses(
    corpus: CorpusLike,
    *,
    verbs: Strings | None = None,
    seeds: "TableSource | None" = None,
    pos: str | None = None,
    rules: StrPath | None = None,
    min_clauses: int = MIN_CLAUSES,
    vectors: str | None = None,
) -> pd.DataFrame:
    """Return each use of the verbs with a proposed sense, or with one of those that the `seeds` have.

    `seeds` has sent_id, id and sense for a few uses of each sense. The columns are verb, sent_id, id, sense, status
    (proposed, seed or sorted), confidence, expression, sentence and sorted_as.
    """
    table = senses.find_senses(opened(corpus, rules, pos), listed(verbs), min_clauses, seeds, Resources(vectors))
    return table.to_pandas()
