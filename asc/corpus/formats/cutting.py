"""Cutting files into chunks of whole sentences, and packing small files together.

This is the only sequential part of a run, so it looks at a few lines of each chunk and leaves the rest to
the workers.
"""

import codecs
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

import numpy as np
import xopen

from asc.corpus.formats.chunks import MAX_SENTENCE_BYTES, MAX_WORDS, SLICE, Chunk, Span, closed, count_lines, too_long
from asc.corpus.formats.declarations import without_declarations
from asc.corpus.formats.layout import HEAD_BYTES, Layout
from asc.corpus.formats.structure import Structure
from asc.corpus.shard import Part
from asc.corpus.sources import Source
from asc.errors import CorpusError

MAX_LINE_BYTES = 1_000_000
BLANK = re.compile(rb"\s*$")
BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")
# The decompressors that xopen may pick share no base class for their errors.
_BACKENDS = {"isal_zlib": "error", "zlib_ng": "error", "zstd": "ZstdError"}
READ_ERRORS: tuple[type[Exception], ...] = (
    OSError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    *(getattr(getattr(xopen, module, None), error, OSError) for module, error in _BACKENDS.items()),
)

LayoutFinder = Callable[[bytes, str], Layout]
# How many bytes the chunk that is being filled still takes.
Room = Callable[[], int]


def cut(sources: Sequence[Source], size: int, find_layout: LayoutFinder) -> Iterator[tuple[Chunk, float]]:
    """Yield chunks of about `size` bytes, each with the number of the sources' bytes on disk read by then."""
    waiting: list[Chunk] = []
    held = 0
    done = 0.0

    def room() -> int:
        """A file's first piece only fills up the chunk, since a shard takes some time however small it is."""
        return size - held

    for piece, read in _pieces(sources, room, find_layout):
        if waiting and piece.layout != waiting[0].layout:
            yield _packed(waiting), done
            held = 0
        waiting.append(piece)
        held += len(piece.data)
        done = read
        if held >= size:
            yield _packed(waiting), done
            held = 0
    if waiting:
        yield _packed(waiting), done


def _packed(waiting: list[Chunk]) -> Chunk:
    """Empty the list into one chunk."""
    chunk = Chunk(
        b"".join(piece.data for piece in waiting),
        waiting[0].layout,
        parts=tuple(part for piece in waiting for part in piece.parts),
        contexts=tuple(contexts for piece in waiting for contexts in piece.contexts),
        spans=tuple(span for piece in waiting for span in piece.spans),
    )
    waiting.clear()
    return chunk


@contextmanager
def unpacked(source: Source) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield a file as it is on disk, and its content. A fault in reading it gets the file's name."""
    try:
        with source.open() as file, xopen.xopen(file, "rb", threads=0) as stream:
            yield file, stream
    except EOFError:
        raise CorpusError(f"{source.name} is cut off: its compressed data ends early. Copy it again.") from None
    except READ_ERRORS as cause:
        raise CorpusError(f"Cannot read {source.name}: {getattr(cause, 'strerror', None) or cause}.") from None


def _pieces(sources: Sequence[Source], room: Room, find_layout: LayoutFinder) -> Iterator[tuple[Chunk, float]]:
    """Yield chunks of one part each."""
    done = 0
    for source in sources:
        with unpacked(source) as (file, content):
            stream = io.BufferedReader(content, HEAD_BYTES)  # type: ignore[type-var]
            head = stream.peek(HEAD_BYTES)
            if not head:
                raise CorpusError(f"{source.name} is empty.")
            layout = find_layout(head, source.name)
            cut_file = _vertical_pieces if layout.vertical else _conllu_pieces
            is_plain = content is file and source.member is None
            for piece in cut_file(stream, source, room, layout):
                yield piece if is_plain else replace(piece, spans=()), done + file.tell()
        done += source.size


def _conllu_pieces(stream: IO[bytes], source: Source, room: Room, layout: Layout) -> Iterator[Chunk]:
    line = 1
    start = 0
    document = ""
    while block := stream.read(room()):
        rest, is_whole = _rest_of_sentence(stream, BLANK)
        text = b"".join([block, *rest])
        _check_line_lengths(text, source.name, line)
        if not is_whole:
            raise too_long(source.name, line + block.count(b"\n"))
        data = closed(text)
        part = Part(source.name, line, count_lines(data), document)
        yield Chunk(data, layout, (part,), spans=(_span(source, start, text),))
        line += part.lines
        start += len(text)
        document = _last_document(data) or document


def _vertical_pieces(stream: IO[bytes], source: Source, room: Room, layout: Layout) -> Iterator[Chunk]:
    assert layout.vertical is not None
    structure = Structure(layout.vertical)
    line = 1
    start = 0
    # What has been read and belongs to the next piece. The tag that ends a sentence may well begin the next.
    ahead = b""
    while (block := stream.read(room())) or ahead:
        rest, is_whole = _rest_of_sentence(stream, structure.boundary)
        boundary = rest.pop() if is_whole else b""
        text = b"".join([ahead, block, *rest])
        _check_line_lengths(text, source.name, line)
        if not is_whole:
            raise too_long(source.name, line + block.count(b"\n"))
        bare, unclosed = without_declarations(text, len(layout.columns))
        if unclosed is not None:
            if not block or len(text) - unclosed > MAX_SENTENCE_BYTES:
                raise _endless_comment(source.name, line + text.count(b"\n", 0, unclosed))
            ahead = text + boundary
            continue
        data = closed(bare)
        part = Part(source.name, line, count_lines(data), document="")
        # A worker that read the file itself would find the comments again.
        spans = (_span(source, start, text),) if bare == text else ()
        yield Chunk(data, layout, (part,), (structure.contexts(data),), spans)
        added_lines = data.count(b"\n", len(bare))
        line += part.lines - added_lines
        start += len(text)
        ahead = boundary


def _span(source: Source, start: int, text: bytes) -> Span:
    return Span(source.path, start, len(text), shared=not source.temporary)


def _endless_comment(name: str, line: int) -> CorpusError:
    return CorpusError(f"{name}, line {line}: a comment or declaration starts here and never ends. Close or remove it.")


def _rest_of_sentence(stream: IO[bytes], boundary: re.Pattern[bytes]) -> tuple[list[bytes], bool]:
    """Read on to the next boundary or the end. Return the lines, and whether that came within the limits."""
    lines = [stream.readline(MAX_LINE_BYTES + 2)]
    size = 0
    while size < MAX_SENTENCE_BYTES and len(lines) < 10 * MAX_WORDS and len(lines[-1]) <= MAX_LINE_BYTES + 1:
        line = stream.readline(MAX_LINE_BYTES + 2)
        lines.append(line)
        size += len(line)
        if not line or boundary.match(line):
            return lines, True
    return lines, False


def _check_line_lengths(data: bytes, name: str, first_line: int) -> None:
    start = 0
    while len(data) - start > MAX_LINE_BYTES:
        end = data.rfind(b"\n", start, start + MAX_LINE_BYTES + 1)
        if end < 0:
            line = first_line + data.count(b"\n", 0, start)
            raise CorpusError(f"{name}, line {line}: the line is over 1 MB long. A corpus has one word on each line.")
        start = end + 1


def _newdocs(data: bytes) -> Iterator[int]:
    """Yield where `newdoc` stands, from the last. bytes.rfind is slower, and no other thread could run meanwhile."""
    octets = np.frombuffer(data, np.uint8)
    for start in reversed(range(0, len(data), SLICE)):
        own = octets[start : start + SLICE + 5]
        # Its rarest letters, the third and the sixth, leave few places to look at.
        places = np.flatnonzero(own[2:-3] == ord("w"))
        places = places[own[places + 5] == ord("c")]
        for at in reversed(places.tolist()):
            if data.startswith(b"newdoc", start + at):
                yield start + at


def _last_document(data: bytes) -> str:
    """Return the lines around the last `# newdoc`, whose comments the next chunk's first sentences inherit."""
    for at in _newdocs(data):
        start = data.rfind(b"\n", 0, at) + 1
        if data[start:at].removeprefix(codecs.BOM_UTF8).strip() == b"#":
            unix_blank = data.rfind(b"\n\n", 0, start)
            windows_blank = data.rfind(b"\n\r\n", max(start - HEAD_BYTES, 0), start)
            next_blank = BLANK_LINE.search(data, start)
            end = next_blank.end() if next_blank else len(data)
            return data[max(unix_blank, windows_blank, 0) : end].decode(errors="replace")
    return ""
