"""The indexes that the workbench makes of texts, kept in asc's cache folder from one start to the next.

indexes/KEY/corpus.asc   the index. KEY is a digest of the files' content and of the settings that shape an index
indexes/KEY/.asc-*       a `Scratch` folder for each server that uses it, so that no other server drops it
"""

import hashlib
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from asc.corpus.corpus import Corpus
from asc.corpus.engine.job import Watch
from asc.corpus.engine.task import fingerprint
from asc.corpus.index.building import build_index
from asc.corpus.index.manifest import MANIFEST, is_index, is_sound
from asc.errors import CorpusError
from asc.files import cache_folder
from asc.progress import log
from asc.scratch import Scratch

NAME = "corpus.asc"
KEPT_INDEXES = 5
KEPT_SECONDS = 30 * 24 * 60 * 60


def in_memory(corpus: Corpus) -> Corpus:
    """Return the corpus as it is best for many searches: as an index, whose first shards stay decoded."""
    if corpus.scheduler:
        return corpus
    if corpus.is_indexed:
        return corpus.read_from(corpus.sources[0].path)
    if not any(source.temporary for source in corpus.sources):
        # A cache folder that cannot be written to costs only time.
        with suppress(OSError):
            return _kept(corpus)
    scratch = Scratch()
    build_index(corpus, scratch.folder / NAME)
    return corpus.read_from(scratch.folder / NAME, scratch)


def _kept(corpus: Corpus) -> Corpus:
    watch = Watch(corpus.sources)
    folder = _indexes() / _key(corpus)
    with FileLock(folder.parent / "lock"):
        folder.mkdir(exist_ok=True)
        in_use = Scratch(folder)
        _drop_old(folder.parent)
    index = folder / NAME
    # A second server waits here for the first one's index.
    with FileLock(folder / "lock"):
        # A server that was killed just as its index was ready has left the folder that it worked in.
        for leftover in folder.glob(f".{NAME}.*"):
            shutil.rmtree(leftover, ignore_errors=True)
        if is_sound(index):
            log.info("Using the index from an earlier start, in %s", folder)
        else:
            shutil.rmtree(index, ignore_errors=True)
            # Under its key, the index of a file that was changed meanwhile would pass for the old file's.
            build_index(corpus, index, before_publishing=watch.check)
    return corpus.read_from(index, in_use)


def _indexes() -> Path:
    """Return the folder of the indexes. They hold whole texts, so only the user may enter it."""
    folder = cache_folder().absolute() / "indexes"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


def _key(corpus: Corpus) -> str:
    """Rules shape an index only by how they read a vertical file, and by which sentences they make the same."""
    paths = list(dict.fromkeys(source.path for source in corpus.sources))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        contents = list(pool.map(_digest, paths))
    names = [source.name for source in corpus.sources]
    rules = corpus.rules.model_dump_json(include={"vertical", "tags"})
    settings = (corpus.limits, corpus.columns, corpus.drop_repeats, corpus.strict, corpus.shard_bytes)
    described = repr((contents, names, rules, settings, fingerprint()))
    return hashlib.sha256(described.encode()).hexdigest()[:32]


def _digest(path: Path) -> str:
    """An index's manifest stands for all of it, since it has the checksums of the other files."""
    try:
        with open(path / MANIFEST if is_index(path) else path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as cause:
        raise CorpusError(f"Cannot read {path.name}: {cause.strerror}.") from None


def _drop_old(indexes: Path) -> None:
    """Drop all but the indexes that were used last. Taking one into use or out of it renews its folder's time."""
    times = {folder: folder.stat().st_mtime for folder in indexes.iterdir() if folder.is_dir()}
    newest_first = sorted(times, key=times.__getitem__, reverse=True)
    for rank, folder in enumerate(newest_first):
        is_old = rank >= KEPT_INDEXES or time.time() - times[folder] > KEPT_SECONDS
        if is_old and not _is_in_use(folder):
            shutil.rmtree(folder, ignore_errors=True)


def _is_in_use(folder: Path) -> bool:
    # Making a scratch folder clears away those of servers that were killed.
    with Scratch(folder) as own:
        return any(other != own for other in folder.glob(".asc-*"))
