"""Finding a text's sentences again without reading it through.

A pass notes where each sentence's *stretch* is: its lines, and any loose comments before it. The stretches of a plain
CoNLL-U file are later read from the file itself. A compressed or vertical file cannot be entered in the middle, so its
CoNLL-U is copied to a temporary file, in blocks that are compressed one by one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.corpus.column import Rows, distinct
from asc.corpus.engine.store import Store
from asc.corpus.formats.chunks import Chunk, Span, count_lines
from asc.corpus.formats.reader import Excerpt, TextShard
from asc.corpus.index.manifest import StoredShard
from asc.corpus.sources import changed
from asc.corpus.words import Words

BLOCK = 1 << 16
CODEC = "snappy"
# A stretch's bytes in the shard's text, its part, its sentence's line in the file, and whether a document opens in it.
MARK = np.dtype(
    [("start", "i8"), ("end", "i8"), ("hash", "u8"), ("part", "i4"), ("line", "i8"), ("opens_document", "?")]
)


class _Place(NamedTuple):
    """Where a part is in its file, where it `start`s in the shard's text, and the line ends that the file lacked."""

    span: Span
    start: int
    ending: bytes


@dataclass(frozen=True)
class _Text:
    """A shard's text, without its bytes. They are either in `places` or in a copy whose blocks have these `bounds`."""

    chunk: Chunk
    size: int
    places: tuple[_Place, ...]
    bounds: Rows


class _Marked(NamedTuple):
    text: _Text
    marks: NDArray[Any]
    copy: bytes


class Bookmarks:
    """The marks of the shards that were added, in corpus order. A shard of an index needs none."""

    def __init__(self) -> None:
        self._store = Store.temporary()
        self._texts: list[_Text | None] = []

    @staticmethod
    def step(words: Words) -> _Marked | None:
        if not isinstance(words.shard, TextShard):
            return None
        chunk = words.shard.chunk
        marks, part_bounds = _marks(words, chunk)
        places = _places(chunk, part_bounds)
        blocks = [] if places else _compressed(chunk.data)
        bounds = np.cumsum([0, *map(len, blocks)])
        text = _Text(Chunk(b"", chunk.layout, chunk.parts), len(chunk.data), places, bounds)
        return _Marked(text, marks, b"".join(blocks))

    def add(self, marked: _Marked | None) -> None:
        number = len(self._texts)
        self._texts.append(marked.text if marked else None)
        if marked:
            self._store.append(f"{number}.marks", marked.marks.tobytes())
            self._store.append(f"{number}.copy", marked.copy)

    def pieces(self, stored: list[StoredShard]) -> Iterator[tuple[StoredShard | None, float]]:
        """Yield the indexes' shards in their places, None for each of a text's, and the share that is done."""
        remaining = iter(stored)
        for done, text in enumerate(self._texts, 1):
            yield None if text else next(remaining), done / len(self._texts)

    def excerpt(self, number: int, sentences: Rows) -> Excerpt:
        """Return these sentences of a text's shard, with those that open their documents and so have their metadata."""
        text = self._texts[number]
        assert text is not None
        marks = np.fromfile(self._store.folder / f"{number}.marks", MARK)
        openers = np.flatnonzero(marks["opens_document"])
        last_openers = np.searchsorted(openers, sentences) - 1
        sentences = distinct(np.append(sentences, openers[last_openers[last_openers >= 0]]))
        marks = marks[sentences]

        parts = []
        texts = []
        for at in np.unique(marks["part"]).tolist():
            part = text.chunk.parts[at]
            own = marks[marks["part"] == at]
            stretches = _read(text.places[at], own, part.file) if text.places else self._copied(number, text, own)
            hashes = pl.Series(stretches, dtype=pl.Binary).hash().to_numpy()
            if not np.array_equal(hashes, own["hash"]):
                raise changed(part.file)
            # A stretch ends with its last line's line feed, and a blank line must follow.
            texts.append(b"\n".join([*stretches, b""]))
            parts.append(replace(part, lines=count_lines(texts[-1])))
        if not parts:
            parts.append(replace(text.chunk.parts[0], lines=1))
            texts.append(b"\n")
        return Excerpt(Chunk(b"".join(texts), text.chunk.layout, tuple(parts)), sentences, marks["line"])

    def _copied(self, number: int, text: _Text, marks: NDArray[Any]) -> list[bytes]:
        blocks: dict[int, bytes] = {}
        stretches = []
        with open(self._store.folder / f"{number}.copy", "rb") as file:
            for start, end in _ranges(marks):
                needed = range(start // BLOCK, (end - 1) // BLOCK + 1)
                for block in needed:
                    if block not in blocks:
                        file.seek(text.bounds[block])
                        packed = file.read(text.bounds[block + 1] - text.bounds[block])
                        blocks[block] = _decompressed(packed, min(BLOCK, text.size - block * BLOCK))
                skipped = needed[0] * BLOCK
                around = b"".join(blocks[block] for block in needed)
                stretches.append(around[start - skipped : end - skipped])
        return stretches


def _marks(words: Words, chunk: Chunk) -> tuple[NDArray[Any], Rows]:
    """Return a mark for each of the shard's sentences, and the bytes at which its parts start and the last one ends."""
    shard = words.shard
    end_rows = shard.sentences["end"].to_numpy()
    offsets = chunk.offsets(np.concatenate([shard.part_rows, end_rows]))
    part_starts, ends = np.split(offsets, [len(shard.parts)])

    marks = np.zeros(len(end_rows), MARK)
    marks["part"] = shard.part_of(shard.sentences["row"].to_numpy())
    marks["line"] = shard.sentences["line"].to_numpy()
    previous_ends = np.append(0, ends)[:-1]
    marks["start"] = np.maximum(previous_ends, part_starts[marks["part"]])
    marks["end"] = ends
    marks["hash"] = chunk.slices(marks["start"], ends, pl.Binary()).hash().to_numpy()
    openers = np.searchsorted(end_rows, words.metadata.newdoc_rows(), side="right")
    marks["opens_document"][openers[openers < len(marks)]] = True
    return marks, np.append(part_starts, len(chunk.data))


def _places(chunk: Chunk, part_bounds: Rows) -> tuple[_Place, ...]:
    """Return where each part is, or nothing unless all of them are in plain files."""
    if len(chunk.spans) < len(chunk.parts):
        return ()
    places = []
    for span, (start, end) in zip(chunk.spans, pairwise(part_bounds.tolist()), strict=True):
        places.append(_Place(span, start, ending=chunk.data[start + span.size : end]))
    return tuple(places)


def _ranges(marks: NDArray[Any]) -> Iterable[tuple[int, int]]:
    return zip(marks["start"].tolist(), marks["end"].tolist(), strict=True)


def _read(place: _Place, marks: NDArray[Any], name: str) -> list[bytes]:
    stretches = []
    try:
        # Sentences that lie close together then take one call to the system.
        with open(place.span.path, "rb", buffering=BLOCK) as file:
            for start, end in _ranges(marks):
                file.seek(place.span.start + start - place.start)
                past_file = max(end - place.start - place.span.size, 0)
                stretches.append(file.read(end - start - past_file) + place.ending[:past_file])
    except OSError:
        raise changed(name) from None
    return stretches


def _compressed(data: bytes) -> list[bytes]:
    import pyarrow as pa

    view = memoryview(data)
    blocks = (view[start : start + BLOCK] for start in range(0, len(data), BLOCK))
    return [pa.compress(block, CODEC, asbytes=True) for block in blocks]


def _decompressed(block: bytes, size: int) -> bytes:
    import pyarrow as pa

    return bytes(pa.decompress(block, size, CODEC, asbytes=True))
