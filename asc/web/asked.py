"""What the Search page can be asked for, as its address has it."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from flask import url_for

from asc.parts_of_speech import DEFAULT_POS, checked_pos
from asc.search.pair_query import FillerQuery, PairQuery
from asc.search.plan import Query
from asc.search.searching import Search
from asc.web.pages import url_query
from asc.web.workbench import Workbench


class Asked(NamedTuple):
    """One of three things, with the other fields empty.

    - A query `q`, perhaps only where its `node` has this `filler`.
    - A `construction`, perhaps of one `verb`, and with a `pos` unless it is one of verbs.
    - A `head` and a `dependent` in a `relation`, as a map of collocates counts them.
    """

    q: str = ""
    construction: str = ""
    verb: str = ""
    node: str = ""
    filler: str = ""
    relation: str = ""
    head: str = ""
    dependent: str = ""
    pos: str = ""

    @classmethod
    def of(cls, values: Mapping[str, str]) -> "Asked":
        given = cls(*(values.get(name, "").replace("\r\n", "\n").strip() for name in cls._fields))
        if given.q and given.node and given.filler:
            return cls(given.q, node=given.node, filler=given.filler)
        if given.q:
            return cls(given.q)
        if given.construction:
            pos = checked_pos(given.pos or DEFAULT_POS)
            return cls(construction=given.construction, verb=given.verb, pos="" if pos == DEFAULT_POS else pos)
        if given.relation and given.head and given.dependent:
            return cls(relation=given.relation, head=given.head, dependent=given.dependent)
        return cls()

    @property
    def fields(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value}

    @property
    def key(self) -> str:
        """What its marks are stored under."""
        return json.dumps(self.fields, ensure_ascii=False)

    @property
    def url(self) -> str:
        return url_for("search.search") + url_query(self.fields)

    @property
    def title(self) -> str:
        if self.relation:
            return f"{self.head} + {self.dependent} ({self.relation})"
        if self.construction:
            return f"{self.verb}: {self.construction}" if self.verb else self.construction
        return f"{self.filler} in {self.q}" if self.filler else self.q

    def query(self, bench: Workbench) -> Query:
        if self.relation:
            return PairQuery(bench.corpus, self.relation, self.head, self.dependent)
        pos = self.pos or DEFAULT_POS
        threshold, min_clauses = bench.settings(pos)
        search = Search(
            bench.corpus.with_pos(pos),
            None if self.construction else self.q,
            lists=bench.lists,
            construction=self.construction or None,
            verbs=[self.verb] if self.verb else [],
            threshold=threshold,
            min_clauses=min_clauses,
        )
        return FillerQuery(search.query, self.node, self.filler) if self.filler else search.query
