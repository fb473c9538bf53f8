"""A file that holds some tables for each shard: how the clause table is kept, in an index or for one job.

It is a zip archive of Arrow streams named `SHARD/TABLE`, so each has a checksum and can be read by itself.
"""

import os
import weakref
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from asc.files import replacing

Packed = dict[str, bytes]

DAMAGE = (OSError, EOFError, KeyError, NotImplementedError, zipfile.BadZipFile)
# An index keeps the clause tables of so many rules or subcorpora. Each is about as large as the index itself.
KEPT = 3


def packed(tables: Mapping[str, pl.DataFrame]) -> Packed:
    """Return tables as bytes. The workers do this, so that it takes no time of the one thread that writes."""
    return {name: table.write_ipc_stream(None, compression="lz4").getvalue() for name, table in tables.items()}


class ShardFile:
    """An open file. It stays readable even if another run removes it. A fault in it raises one of DAMAGE."""

    def __init__(self, path: Path) -> None:
        self._archive = zipfile.ZipFile(path)
        weakref.finalize(self, self._archive.close)
        self.shards = len({name.partition("/")[0] for name in self._archive.namelist()})
        with suppress(OSError):
            os.utime(path)  # What was used last is dropped last.

    def read(self, shard: int, name: str) -> pl.DataFrame:
        return pl.read_ipc_stream(self._archive.read(f"{shard}/{name}"))


@contextmanager
def writing(path: Path) -> Iterator[Callable[[Packed], None]]:
    """Yield a function that adds the next shard's tables. The file appears whole or not at all."""
    shards = 0

    def add(tables: Packed) -> None:
        nonlocal shards
        for name, data in tables.items():
            archive.writestr(f"{shards}/{name}", data)
        shards += 1

    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        yield add
    _drop_older(path)


def _drop_older(path: Path) -> None:
    kind = path.name.partition("-")[0]
    with suppress(OSError):
        by_age = sorted(path.parent.glob(f"{kind}-*"), key=os.path.getmtime)
        for old in by_age[:-KEPT]:
            old.unlink()
