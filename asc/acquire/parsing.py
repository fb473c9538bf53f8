"""Parsing raw text into CoNLL-U, in batches that outlive an interruption.

The text is read three times: to find its faults before hours are spent on it, to parse the batches that are not in
the cache, and to write the output from the cache. A finished batch is `parsing/KEY.json.gz` there: for each passage
a list of its sentences, without ids. KEY is a hash of the format's version, the models, the settings and the
passages, so a batch is never taken for another, whatever the files or the output are called.
"""

import gzip
import hashlib
import json
import tempfile
import time
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import get_args

from asc.acquire.pipeline import Parsed, Parser, find_parser
from asc.acquire.texts import Passage, batches, characters, find_texts
from asc.corpus.engine.running import run
from asc.corpus.formats.rewriting import check_corpus_name, write_corpus
from asc.defaults import BATCH_CHARACTERS, Lines
from asc.errors import AscError, OutputError
from asc.files import StrPath, cache_folder, replacing
from asc.outputs import Output
from asc.progress import counted, log, progress
from asc.scratch import Scratch

VERSION = 1
ABANDONED_SECONDS = 30 * 24 * 3600

Batches = Callable[[], Iterator[list[Passage]]]


def parse(
    texts: StrPath | Iterable[StrPath],
    lang: str,
    output: StrPath,
    model_dir: StrPath | None = None,
    scheduler: str | None = None,
    *,
    package: str = "default",
    lines: Lines = "wrapped",
    batch_size: int = BATCH_CHARACTERS,
    force: bool = False,
) -> Path:
    """Parse UTF-8 text files, folders or globs with Stanza, write one CoNLL-U file, and return its path.

    Without `model_dir` the models are downloaded once. `lines` says what a line of the text is, and `batch_size`
    counts characters. After an interruption the same call goes on from the batches that were finished.
    """
    if lines not in get_args(Lines):
        raise AscError(f"Unknown value '{lines}' for lines. Use one of: {', '.join(get_args(Lines))}.")
    if batch_size < 1:
        raise AscError("The batch size must be at least 1 character.")
    with Scratch() as scratch:
        documents = find_texts(texts, lambda: scratch)
        inputs = [source.origin or source.path for source in documents.values()]
        target = Output(Path(output).expanduser(), "parse", inputs, force)
        # Parsing takes too long to find out only afterwards that its result has nowhere to go.
        target.check()
        check_corpus_name(target.path)
        read = partial(batches, documents, lines, batch_size)
        total = sum(map(characters, read()))
        parser = find_parser(lang, package, model_dir, split_sentences=lines != "sentences")
        finished = _Finished(parser)
        _parse_missing(read, total, finished, scheduler)
        sentences: Counter[str] = Counter()
        write_corpus(_numbered(read, finished, sentences), target)
    finished.clear()
    log.info("Wrote %s of %s to %s", counted(sentences.total(), "sentence"), counted(len(sentences), "text"), target)
    return target.path


class _Finished:
    """The batches that are in the cache. Several runs can share it."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self._folder = cache_folder() / "parsing"
        self._used: set[Path] = set()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
        except OSError as cause:
            raise OutputError(
                f"Cannot write to the cache {self._folder}: {cause.strerror}. Set ASC_CACHE to another folder."
            ) from None

    def get(self, texts: list[str]) -> Parsed | None:
        """Return a batch's sentences, or None if they are not there or fail gzip's checksum."""
        try:
            return json.loads(gzip.decompress(self._path(texts).read_bytes()))
        except (OSError, EOFError, zlib.error, ValueError):
            return None

    def put(self, texts: list[str], parsed: Parsed) -> None:
        with replacing(self._path(texts)) as scratch:
            scratch.write_bytes(gzip.compress(json.dumps(parsed, ensure_ascii=False).encode(), compresslevel=3))

    def clear(self) -> None:
        """Remove this run's batches, and those of runs that were given up long ago."""
        for path in self._folder.glob("*"):
            with suppress(OSError):
                if path in self._used or time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                    path.unlink()

    def _path(self, texts: list[str]) -> Path:
        key = json.dumps([VERSION, self.parser.lang, self.parser.checksum, self.parser.split_sentences, texts])
        path = self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json.gz"
        self._used.add(path)
        return path


def _parse_missing(read: Batches, total: int, finished: _Finished, scheduler: str | None) -> None:
    under_way: deque[list[str]] = deque()

    def missing() -> Iterator[tuple[list[str], float]]:
        done = 0
        is_first = True
        for batch in read():
            texts = [passage.text for passage in batch]
            if finished.get(texts) is None:
                if is_first and done:
                    log.info("Resuming: %.0f%% of the text is parsed already.", 100 * done / total)
                is_first = False
                under_way.append(texts)
                yield texts, (done + characters(batch)) / total
            done += characters(batch)

    parser = finished.parser
    # PyTorch spreads one batch over the cores, so local threads would only cost memory.
    here = ((parser(texts), share) for texts, share in missing())
    results = run(parser, missing(), scheduler) if scheduler else here
    with progress("Parsing") as advance, closing(results):
        for parsed, share in results:
            finished.put(under_way.popleft(), parsed)
            advance(share)


def _numbered(read: Batches, finished: _Finished, sentences: Counter[str]) -> Iterator[bytes]:
    """Yield each batch as CoNLL-U with its ids and its language, and count each document's `sentences`."""
    for batch in read():
        texts = [passage.text for passage in batch]
        blocks = []
        # Another run over the same text may have cleared a batch by now.
        passages = finished.get(texts) or finished.parser(texts)
        for (document, _, opens), parsed in zip(batch, passages, strict=True):
            for at, sentence in enumerate(parsed):
                if not sentences[document]:
                    blocks.append(f"# newdoc id = {document}\n# language = {finished.parser.lang}\n")
                if opens and not at:
                    blocks.append("# newpar\n")
                sentences[document] += 1
                blocks.append(f"# sent_id = {document}-{sentences[document]}\n{sentence}")
        yield "".join(blocks).encode()
