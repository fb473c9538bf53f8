"""A search as a user asks for it: a query or a construction, and then its count, groups, hits or ranking."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from asc.corpus.corpus import Corpus
from asc.corpus.showing import corpus_text
from asc.defaults import METHOD, STRATEGIES, THRESHOLD
from asc.errors import QueryError, setting
from asc.files import StrPath
from asc.progress import log
from asc.search.grouping import group_hits
from asc.search.hits import count_hits, find_hits
from asc.search.keys import parse_keys
from asc.search.queries import name_unused_lists, parse_query, word_lists
from asc.semantics.resources import Resources
from asc.tables import TableSource


class Search:
    """A Grew or CQP `query`, or else a `construction` with the options of `asc extract`.

    `count` and `table` name the settings that have no effect on it.
    """

    def __init__(
        self,
        corpus: Corpus,
        query: str | None = None,
        *,
        lists: Mapping[str, StrPath | Iterable[str]] | None = None,
        matches: str = STRATEGIES[0],
        construction: str | None = None,
        verbs: Sequence[str] = (),
        method: str = METHOD,
        threshold: float = THRESHOLD,
        min_clauses: int = 0,
    ) -> None:
        self.corpus = corpus
        self.lists = word_lists(lists)
        if query is not None and construction is None and not verbs:
            self.query = parse_query(query, self.lists, matches)
        elif construction is not None and query is None:
            from asc.search.construction_query import construction_query  # A plain search starts sooner without it.

            self.corpus = corpus.for_revisiting()
            self.query = construction_query(self.corpus, construction, verbs, method, threshold, min_clauses)
        else:
            raise QueryError(f"Give either a query, or {setting('construction')} with any verbs to find it for.")

        # The settings that were changed to no effect, each with the reason.
        self._idle: dict[str, str] = {}
        if matches not in {STRATEGIES[0], self.query.strategy}:
            self._idle["matches"] = "it is for a CQP query that does not start with a strategy of its own"
        if method != METHOD and construction is None:
            self._idle["method"] = "it is for a search by construction"
        if construction is None or method == "bigram":
            reason = "it is for a search by construction, with the refined method"
            if threshold != THRESHOLD:
                self._idle["threshold"] = reason
            if min_clauses:
                self._idle["min_clauses"] = reason

    def count(self) -> int:
        self._name_idle_settings()
        return count_hits(self.corpus, self.query)

    def table(
        self,
        *,
        show: Sequence[str] = (),
        group_by: Sequence[str] = (),
        limit: int | None = None,
        sample: int | None = None,
        random_seed: int = 0,
        seeds: "TableSource | None" = None,
        resources: Resources | None = None,
        preview: Callable[[pl.DataFrame], None] | None = None,
        **ranking: Any,
    ) -> pl.DataFrame:
        """Return the hits, their groups, or with `seeds` their ranking. `ranking` has the options of `rerank`."""
        ranking = {name: value for name, value in ranking.items() if value}
        for_ranking = [*ranking, *(resources.sources if resources else ())]
        if for_ranking and seeds is None:
            raise QueryError(f"Reranking, as with {setting(for_ranking[0])}, needs {setting('seeds')}.")
        if random_seed and not sample:
            self._idle["random_seed"] = f"it is for {setting('sample')}"
        self._name_idle_settings(group_by)

        if group_by:
            _refuse("group_by", "counts all hits", show=bool(show), sample=bool(sample), seeds=seeds is not None)
            return group_hits(self.corpus, self.query, group_by, self.lists)[:limit]
        if seeds is None:
            return find_hits(self.corpus, self.query, show, limit=limit, sample=sample, random_seed=random_seed)
        _refuse("seeds", "ranks all hits", sample=bool(sample))
        from asc.search.ranking.reranking import rerank  # Only reranking needs SciPy and the lexicons.

        ranked = rerank(self.corpus, self.query, seeds, show=show, resources=resources, preview=preview, **ranking)
        return ranked[:limit]

    def sentences(self, hits: pl.DataFrame, draw: bool) -> Iterator[bytes]:
        """Yield the hits' sentences, each once, as CoNLL-U or as trees in which the nodes are named."""
        if hits.is_empty():
            return iter(())
        nodes = [hits.select("sent_id", id=f"{name}.id", name=pl.lit(name)) for name in self.query.slots]
        named = pl.concat(nodes) if draw and nodes else None
        return corpus_text(self.corpus, hits["sent_id"].to_list(), draw, named)

    def _name_idle_settings(self, group_by: Sequence[str] = ()) -> None:
        for name, reason in self._idle.items():
            log.warning("Ignored %s: %s.", setting(name), reason)
        tests = list(self.query.tests)
        for key in parse_keys(group_by, self.query, self.lists):
            tests += key.tests()
        name_unused_lists(self.lists, tests)


def _refuse(name: str, purpose: str, **others: bool) -> None:
    """Refuse any of the other settings that was given."""
    for other, is_given in others.items():
        if is_given:
            raise QueryError(f"A search with {setting(name)} {purpose}, so it does not go with {setting(other)}.")
