"""Searching, and mining candidates."""

from collections.abc import Iterable, Mapping

import pandas as pd

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.defaults import (
    BOUNDS,
    MAX_LENGTH,
    MEASURES,
    METHOD,
    MIN_COUNT,
    OVER,
    STRATEGIES,
    THRESHOLD,
    TOP,
    UNITS,
)
from asc.evaluation.agreement import sheet_output, write_sheet
from asc.files import StrPath
from asc.ngrams.mining import mine
from asc.search.searching import Search
from asc.semantics.resources import Resources
from asc.tables import TableSource


def find_hits(
    corpus: CorpusLike,
    query: str | None = None,
    *,
    rules: StrPath | None = None,
    lists: Mapping[str, StrPath | Iterable[str]] | None = None,
    matches: str = STRATEGIES[0],
    construction: str | None = None,
    verbs: Strings | None = None,
    pos: str | None = None,
    method: str = METHOD,
    threshold: float = THRESHOLD,
    min_clauses: int = 0,
    show: Strings | None = None,
    group_by: Strings | None = None,
    limit: int | None = None,
    sample: int | None = None,
    random_seed: int = 0,
    seeds: "TableSource | None" = None,
    ranker: str | None = None,
    slots: Strings | None = None,
    similarities: Strings | None = None,
    vectors: StrPath | None = None,
    wordnet: StrPath | None = None,
    frames: StrPath | None = None,
    why: bool = False,
) -> pd.DataFrame:
    """Return the hits of a query or a construction; with `group_by` their groups, or with `seeds` their ranking."""
    search = Search(
        opened(corpus, rules, pos),
        query,
        lists=lists,
        matches=matches,
        construction=construction,
        verbs=listed(verbs),
        method=method,
        threshold=threshold,
        min_clauses=min_clauses,
    )
    return search.table(
        show=listed(show, "key"),
        group_by=listed(group_by, "key"),
        limit=limit,
        sample=sample,
        random_seed=random_seed,
        seeds=seeds,
        ranker=ranker,
        slots=listed(slots, "slot"),
        similarities=listed(similarities, "name"),
        resources=Resources(vectors, wordnet, frames),
        why=why,
    ).to_pandas()


def count_hits(
    corpus: CorpusLike,
    query: str | None = None,
    *,
    rules: StrPath | None = None,
    lists: Mapping[str, StrPath | Iterable[str]] | None = None,
    matches: str = STRATEGIES[0],
    construction: str | None = None,
    verbs: Strings | None = None,
    pos: str | None = None,
    method: str = METHOD,
    threshold: float = THRESHOLD,
    min_clauses: int = 0,
) -> int:
    """Return the number of hits of a query or a construction."""
    search = Search(
        opened(corpus, rules, pos),
        query,
        lists=lists,
        matches=matches,
        construction=construction,
        verbs=listed(verbs),
        method=method,
        threshold=threshold,
        min_clauses=min_clauses,
    )
    return search.count()


def mine_ngrams(
    corpus: CorpusLike,
    *,
    rules: StrPath | None = None,
    over: str = OVER[0],
    bounds: str = BOUNDS[0],
    units: Strings = UNITS,
    max_length: int = MAX_LENGTH,
    min_count: int = MIN_COUNT,
    measure: str = MEASURES[0],
    top: int = TOP,
    containing: Strings | None = None,
    pruning: bool = True,
    families: bool = True,
    instances: bool = True,
    review: StrPath | None = None,
    temp_dir: StrPath | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Return the best construction candidates of each length and kind. `review` is a sheet to write for judges."""
    own = opened(corpus, rules)
    sheet = sheet_output(review, own, force)
    found = mine(
        own,
        over=over,
        bounds=bounds,
        units=listed(units, "unit"),
        max_length=max_length,
        min_count=min_count,
        measure=measure,
        top=top,
        containing=listed(containing, "word"),
        pruning=pruning,
        families=families,
        instances=instances,
        temp_dir=temp_dir,
    )
    if sheet:
        write_sheet(found, sheet)
    return found.to_pandas()
