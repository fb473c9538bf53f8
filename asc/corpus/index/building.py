"""Building an index so that a run that is killed, or fills the disk, leaves the old index or none.

The shards are written in a hidden folder beside the target. A new index is that folder, renamed. An old one is
replaced by moving the new shards in and then replacing its manifest.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from asc.corpus.corpus import Corpus
from asc.corpus.formats import repeats
from asc.corpus.index.manifest import DATA_PREFIX, MANIFEST, Entry, Manifest, is_index, manifest_text
from asc.corpus.index.parquet import write_shard
from asc.corpus.words import Words
from asc.errors import OutputError, setting
from asc.outputs import check_place, refusal
from asc.rules import Rules, bundled_rules


class _Written(NamedTuple):
    entry: Entry
    words: int
    partial: bool


def build_index(
    corpus: Corpus, output: Path, force: bool = False, before_publishing: Callable[[], None] = lambda: None
) -> int:
    """Write the corpus as an index, and return its number of words.

    An index or an empty folder is replaced, and with `force` a file. No other folder ever is.
    """
    check_place(output, corpus.files, folder=True)
    target = output.resolve()
    _check_replaceable(output, force)
    try:
        with _workshop(target) as folder:
            data = folder / f"{DATA_PREFIX}{secrets.token_hex(8)}"
            data.mkdir()
            shards = list(corpus.map(partial(_write, data), "Indexing", needs=(), counts=True))
            repeats.keep_verdict(data / repeats.VERDICT, corpus.repeats_verdict or "")
            manifest = Manifest(
                data=data.name,
                rules=_name_of(corpus.rules),
                language=corpus.language,
                evidence=corpus.language_evidence,
                partial=any(shard.partial for shard in shards),
                shards=[shard.entry for shard in shards],
            )
            (folder / MANIFEST).write_text(manifest_text(manifest), encoding="utf-8")
            _check_replaceable(output, force)
            before_publishing()
            _publish(folder, data, target)
    except OSError as cause:
        raise OutputError(f"Cannot write {output}: {cause.strerror or cause}.") from None
    return sum(shard.words for shard in shards)


def _name_of(rules: Rules) -> str:
    """Return what an index remembers its rules by: their name if they are bundled, and else their path."""
    return rules.name if rules.name in bundled_rules() else str(rules.files[0].resolve())


def _check_replaceable(output: Path, force: bool) -> None:
    if output.is_file() and not force:
        raise refusal(output, "it is not an index")
    if output.is_dir() and not is_index(output) and any(output.iterdir()):
        raise OutputError(
            f"{output} was left as it is, since it is a folder and not an index. Choose another name: "
            f"even {setting('force', True)} replaces no folder of yours."
        )


def _write(data: Path, words: Words) -> _Written:
    entry = write_shard(data, words.shard.number, words)
    return _Written(entry, len(words), partial=words.subcorpus or words.shard.partial)


@contextmanager
def _workshop(target: Path) -> Iterator[Path]:
    """Yield an empty folder beside the target. What a killed run left there is cleared away."""
    outer = target.with_name(f".{target.name}.part")
    outer.mkdir(exist_ok=True)
    try:
        lock = FileLock(outer / "lock", timeout=0).acquire()
    except Timeout:
        raise OutputError(f"Another run is writing {target} now. Wait for it, or choose another name.") from None
    try:
        with lock:
            folder = outer / "index"
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            yield folder
    finally:
        shutil.rmtree(outer, ignore_errors=True)


def _publish(folder: Path, data: Path, target: Path) -> None:
    if not is_index(target):
        if target.is_dir():
            target.rmdir()
        target.unlink(missing_ok=True)
        folder.rename(target)
        return
    data.rename(target / data.name)
    os.replace(folder / MANIFEST, target / MANIFEST)
    for old in target.glob(DATA_PREFIX + "[0-9a-f]" * 16):
        if old.name != data.name:
            shutil.rmtree(old, ignore_errors=True)
