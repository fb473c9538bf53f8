"""What a model has worked out before. Loading one takes seconds, so a run that needs nothing new loads none.

Each model has an SQLite file in the cache folder, with a row for each vector. A row is found by the digest of what was
encoded, so the file holds none of the corpus's text. Vectors are kept in half precision, and a fresh one is rounded
likewise, so that a first run and a second agree. A cache that cannot be read or written only costs time.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from asc.corpus.column import Rows
from asc.files import cache_folder
from asc.semantics.vectors import Matrix

VERSION = 2
MOST_VECTORS = 1_000_000  # About 1 GB. The oldest go first.
SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest TEXT NOT NULL UNIQUE, vector BLOB NOT NULL)"
DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

# Given the rows that are missing, this yields batches of them, each with its vectors.
Encode = Callable[[Rows], Iterable[tuple[Rows, Matrix]]]


class VectorCache:
    def __init__(self, model: str) -> None:
        self.path = cache_folder() / "vectors" / f"{_file_name(model)}.sqlite"

    def vectors(self, keys: Sequence[str], encode: Encode | None) -> Matrix:
        """Return a row for each key. Those that are not kept are encoded, or else stay zeros.

        Each batch is kept as it comes, so work that is stopped goes on later from where it was.
        """
        digests = [hashlib.blake2b(key.encode(), digest_size=12).hexdigest() for key in keys]
        found = self._read(digests)
        missing = {digest: row for row, digest in enumerate(digests) if digest not in found}
        if missing and encode:
            for rows, vectors in encode(np.array(list(missing.values()))):
                halves = vectors.astype(np.float16)
                new = {digests[row]: vector.tobytes() for row, vector in zip(rows, halves, strict=True)}
                self._write(new)
                found |= new
        if not found:
            return np.zeros((len(keys), 1), np.float32)
        zeros = bytes(len(next(iter(found.values()))))
        joined = b"".join(found.get(digest, zeros) for digest in digests)
        return np.frombuffer(joined, np.float16).reshape(len(keys), -1).astype(np.float32)

    def _read(self, digests: list[str]) -> dict[str, bytes]:
        query = "SELECT digest, vector FROM vectors WHERE digest IN (SELECT value FROM json_each(?))"
        with self._forgiving(), closing(self._connect()) as database:
            return dict(database.execute(query, [json.dumps(digests)]))
        return {}

    def _write(self, vectors: dict[str, bytes]) -> None:
        with self._forgiving(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())
            database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [MOST_VECTORS])

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path)
        database.execute(SCHEMA)
        return database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """Go on without the cache if it fails, and start a damaged one afresh."""
        with suppress(OSError):
            try:
                yield
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorname in DAMAGE:
                    self.path.unlink()


def _file_name(model: str) -> str:
    """A model in a folder may be trained further under the same name, so its files' sizes and times count too."""
    stamps = []
    if Path(model).is_dir():
        for path in filter(Path.is_file, sorted(Path(model).rglob("*"))):
            status = path.stat()
            stamps.append((str(path.resolve()), status.st_size, status.st_mtime_ns))
    identity = repr((VERSION, model, stamps))
    digest = hashlib.sha256(identity.encode()).hexdigest()
    readable = re.sub(r"\W+", "-", model).strip("-")
    return f"{readable[-60:]}-{digest[:16]}"
