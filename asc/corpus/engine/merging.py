"""Adding up the tables that shards return, so that memory follows the size of the result and not of the corpus.

A step returns a named tuple of tables, and each field declares which of its columns are counts. The others are its key:

    class LemmaCounts(NamedTuple):
        lemmas: Annotated[pl.DataFrame, Sums("count")]  # One row for each lemma and upos.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar, get_type_hints

import polars as pl

from asc.corpus.engine.store import Store

Tables = TypeVar("Tables", bound=tuple[pl.DataFrame, ...])

MERGE_FROM_ROWS = 600_000
# A sum that outgrows memory is shared out among so many files.
PARTS = 64


class Sums:
    """The columns of a table that are added up. With none, equal rows are merged into one."""

    def __init__(self, *columns: str | pl.Expr) -> None:
        self.columns = columns

    def keys(self, table: pl.DataFrame) -> list[str]:
        """Return the table's other columns."""
        counts = table.clear().select(*self.columns).columns
        return [name for name in table.columns if name not in counts]


def summed(tables: Iterable[pl.DataFrame], *sums: str | pl.Expr) -> pl.DataFrame:
    """Return the tables as one, with the columns in `sums` added up wherever all other columns are equal."""
    table = pl.concat(tables)
    keys = Sums(*sums).keys(table)
    if not keys:
        return table.sum()
    # The streaming engine adds up large tables in less than half the time.
    return table.lazy().group_by(keys).sum().select(table.columns).collect(engine="streaming")


def sum_tables(results: Iterable[Tables]) -> Tables:
    """Add up named tuples of tables, field by field. There must be at least one."""
    results = iter(results)
    first = next(results)
    fields = get_type_hints(type(first), include_extras=True).values()
    totals = [RunningSum(field.__metadata__[0]) for field in fields]
    for result in chain([first], results):
        for total, table in zip(totals, result, strict=True):
            total.add(table)
    return type(first)(*(total.result() for total in totals))  # type: ignore[arg-type]


class RunningSum:
    """A sum of tables in bounded memory. Once it is large, what it holds goes to files, equal keys to the same one.

    Rows that agree in the column `together` stay in one of its `parts`.
    """

    def __init__(self, sums: Sums, together: str | None = None) -> None:
        self._sums = sums
        self._together = together
        self._held: list[pl.DataFrame] = []
        self._store: Store | None = None
        # For each file, the sizes in bytes of the tables in it.
        self._written: dict[int, list[int]] = {}

    def add(self, table: pl.DataFrame) -> None:
        self._held.append(table)
        if sum(map(len, self._held)) > MERGE_FROM_ROWS:
            self._merge()
            # Merging again after only a few more rows would take ever more time.
            if 2 * len(self._held[0]) > MERGE_FROM_ROWS:
                self._write()

    def parts(self) -> Iterator[pl.DataFrame]:
        """Yield the sum as one or more tables, no two of which share a key."""
        self._merge()
        if self._store is None:
            yield self._held[0]
            return
        self._write()
        tables: list[pl.DataFrame] = []
        for part, sizes in self._written.items():
            if 2 * sum(map(len, tables)) > MERGE_FROM_ROWS:
                yield summed(tables, *self._sums.columns)
                tables = []
            with open(self._store.folder / str(part), "rb") as file:
                tables += [pl.read_ipc_stream(file.read(size)) for size in sizes]
        yield summed(tables, *self._sums.columns)

    def result(self) -> pl.DataFrame:
        return pl.concat(self.parts())

    def _merge(self) -> None:
        self._held = [summed(self._held, *self._sums.columns)]

    def _write(self) -> None:
        self._store = self._store or Store.temporary()
        (table,) = self._held
        self._held = [table.clear()]
        keys = pl.struct(self._together or self._sums.keys(table))
        parts = table.with_columns(_part=keys.hash() % PARTS).partition_by("_part", as_dict=True, include_key=False)
        for (part,), rows in parts.items():
            data = rows.write_ipc_stream(None).getvalue()
            self._store.append(str(part), data)
            self._written.setdefault(part, []).append(len(data))
