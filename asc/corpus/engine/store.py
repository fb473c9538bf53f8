"""Tables on disk: what one pass over a corpus leaves for the next."""

import os
import weakref
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from asc.errors import OutputError
from asc.files import replacing
from asc.scratch import Scratch

KEPT_FILES = 64


@dataclass(frozen=True)
class Store:
    folder: Path

    @classmethod
    def temporary(cls) -> Self:
        """Return a store in a private folder, which goes when the store does."""
        scratch = Scratch()
        store = cls(scratch.folder)
        weakref.finalize(store, scratch.__exit__)
        return store

    def save(self, name: str, tables: tuple[pl.DataFrame, ...], compress: bool = False) -> None:
        """Keep the tables in one file, as one row that has a list of structs for each, after a checksum."""
        row = pl.DataFrame({str(at): table.to_struct().implode() for at, table in enumerate(tables)})
        data = row.write_ipc(None, compression="zstd" if compress else "uncompressed").getbuffer()
        with replacing(self.folder / name) as scratch, open(scratch, "wb") as file:
            file.writelines([zlib.crc32(data).to_bytes(4), data])

    def append(self, name: str, data: bytes) -> None:
        """Add bytes to the end of a file, which need not be there yet."""
        try:
            with open(self.folder / name, "ab") as file:
                file.write(data)
        except OSError as cause:
            raise OutputError(
                f"Cannot write in {self.folder}: {cause.strerror}. Make room there, or set TMPDIR to another folder."
            ) from None

    def keep(self, name: str, tables: tuple[pl.DataFrame, ...]) -> None:
        """Save tables in a lasting store, and drop its oldest files so that it does not grow for ever."""
        self.folder.mkdir(exist_ok=True)
        self.save(name, tables, compress=True)
        oldest_first = sorted(self.folder.iterdir(), key=os.path.getmtime)
        for path in oldest_first[:-KEPT_FILES]:
            path.unlink()

    def refresh(self, name: str) -> None:
        """Make tables that were just used the last to be dropped."""
        with suppress(OSError):
            os.utime(self.folder / name)

    def load(self, name: str) -> list[pl.DataFrame]:
        """Return the tables. An OSError means that they are not there, or are damaged."""
        with open(self.folder / name, "rb") as file:
            checksum = int.from_bytes(file.read(4))
            data = file.read()
        if not data or zlib.crc32(data) != checksum:
            raise OSError(f"{self.folder / name} is damaged")
        return [column[0].struct.unnest() for column in pl.read_ipc(data)]
