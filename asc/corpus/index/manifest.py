"""An index's table of contents, `asc-index.json`, format version 1. docs/large-corpora.md describes the whole format.

An index is whatever its manifest lists, so replacing that one file replaces the index at a stroke.
"""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from asc.corpus.shard import Part
from asc.defaults import INDEX_DATA_PREFIX, INDEX_MANIFEST
from asc.errors import CorpusError
from asc.rules.schema import LanguageTag

VERSION = 1
MANIFEST = INDEX_MANIFEST
DATA_PREFIX = INDEX_DATA_PREFIX
# The first version of asc has these keys alone in the checksum, and must not take a later index for a damaged one.
CHECKED = ("data", "rules", "partial", "shards")
TABLES = ("words", "sentences", "lines")


class Entry(BaseModel):
    """One shard. `files` has the size and CRC-32 of each of its tables."""

    model_config = ConfigDict(defer_build=True)

    columns: tuple[str, ...]
    parts: tuple[Part, ...]
    files: dict[str, tuple[int, int]]


class Manifest(BaseModel):
    """`data` is the folder of the shards, and `rules` what the sources picked. A `partial` index is a subcorpus."""

    model_config = ConfigDict(defer_build=True)

    data: Annotated[str, Field(pattern=rf"^{DATA_PREFIX}[0-9a-f]+$")]
    rules: str
    language: LanguageTag = "und"
    # What showed the language, as "the text". Rules that were named have none.
    evidence: str = ""
    partial: bool
    shards: list[Entry]


@dataclass(frozen=True)
class StoredShard:
    """Where a shard is: small enough to send to a worker."""

    data: Path
    number: int
    entry: Entry
    partial: bool

    def read(self, table: str) -> bytes:
        """Return the file of one of the shard's tables, having checked that it is as it was written."""
        path = shard_file(self.data, self.number, table)
        try:
            content = path.read_bytes()
        except OSError as cause:
            raise damaged(self.data.parent, f"{path.name} cannot be read ({cause.strerror})") from None
        if seal(content) != self.entry.files[table]:
            raise damaged(self.data.parent, f"{path.name} has been changed")
        return content


def seal(content: bytes) -> tuple[int, int]:
    """Return the size and CRC-32 by which a manifest knows a file."""
    return len(content), zlib.crc32(content)


def shard_file(data: Path, number: int, table: str) -> Path:
    return data / f"{number:06}.{table}.parquet"


def is_index(path: Path) -> bool:
    """A folder with an index's ending counts even without its manifest, so that the damage gets named."""
    if (path / MANIFEST).exists():
        return True
    return path.suffix == ".asc" and path.is_dir() and any(path.glob(f"{DATA_PREFIX}*"))


def is_sound(folder: Path) -> bool:
    """Return whether an index is there, with every byte as it was written."""
    try:
        manifest = read_manifest(folder)
        for number, entry in enumerate(manifest.shards):
            for table in TABLES:
                StoredShard(folder / manifest.data, number, entry, manifest.partial).read(table)
    except CorpusError:
        return False
    return True


def damaged(folder: Path, cause: str) -> CorpusError:
    return CorpusError(f"The index {folder} is damaged: {cause}. Copy it again, or rebuild it with `asc index`.")


def _checksum(content: dict[str, object]) -> int:
    checked = {key: content[key] for key in CHECKED}
    return zlib.crc32(json.dumps(checked, sort_keys=True).encode())


def manifest_text(manifest: Manifest) -> str:
    content = manifest.model_dump(mode="json")
    return json.dumps({"format": "asc-index", "version": VERSION, "checksum": _checksum(content), **content}) + "\n"


def read_manifest(folder: Path) -> Manifest:
    """Return an index's manifest, having checked its version, and that every file is there in full."""
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        if (version := content["version"]) > VERSION:
            raise CorpusError(
                f"The index {folder} has format version {version}, and this asc reads {VERSION}. Upgrade asc."
            )
        manifest = Manifest.model_validate(content)
        if content["checksum"] != _checksum(content):
            raise damaged(folder, f"{MANIFEST} has been changed")
        _check_sizes(folder, manifest)
    except FileNotFoundError as cause:
        raise damaged(folder, f"{Path(cause.filename).name} is missing") from None
    except OSError as cause:
        raise CorpusError(f"Cannot read the index {folder}: {cause.strerror}.") from None
    except (ValueError, ValidationError, KeyError, TypeError):
        raise damaged(folder, f"{MANIFEST} cannot be read") from None
    return manifest


def _check_sizes(folder: Path, manifest: Manifest) -> None:
    for number, entry in enumerate(manifest.shards):
        for table in TABLES:
            path = shard_file(folder / manifest.data, number, table)
            size, _ = entry.files[table]
            if path.stat().st_size != size:
                raise damaged(folder, f"{path.name} has the wrong size")
