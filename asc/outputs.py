"""The one guard for every file that asc writes for a user.

An existing file is replaced only if it is an earlier output of the same kind, byte for byte. Its columns could not
tell that: a gold set is often a table from `asc extract` with a few rows corrected. So asc keeps a record in its
cache folder, with a file `outputs/DIGEST.KIND` for each content that it has written. That lists the times at which it
did, so that a user's original is not taken for the copy that `asc show` made of it.
"""

import hashlib
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from asc.defaults import INDEX_DATA_PREFIX, INDEX_MANIFEST
from asc.errors import OutputError, setting
from asc.files import StrPath, cache_folder
from asc.scratch import OWNER, Scratch

BLOCK = 1 << 20


class Output:
    """A file to write. Making one refuses, before any work is done, a file that must not be replaced.

    `kind` is the command that writes such files. `inputs` are the job's own files, which are never replaced, and
    may include things that are no paths. With `force`, any other file is. `work_in` says why a file that someone
    has changed must stay, or returns "" if it need not.
    """

    def __init__(
        self,
        path: StrPath,
        kind: str,
        inputs: Iterable[object] = (),
        force: bool = False,
        work_in: Callable[[Path], str] | None = None,
    ) -> None:
        self.path = Path(path)
        self.kind = kind
        self._force = force
        self._work_in = work_in
        files = _files_among(inputs)
        check_place(self.path, files)
        self._was_piped_in = any(_is_piped_copy(file, self.path) for file in files)
        # With no record at all, as in a new container, only the result can show that the file is the same.
        if _records().is_dir():
            self.check()

    def __str__(self) -> str:
        return str(self.path)

    def check(self, new_digest: str = "") -> None:
        """Refuse to replace the file as it is now, unless it is known or is what would be written."""
        if self._is_free():
            return
        try:
            digest = _digest(self.path)
        except OSError:
            raise refusal(self.path, "it cannot be read") from None
        if digest == new_digest or _is_ours(self.path, digest, self.kind):
            return
        is_copy = _record(digest, self.kind).exists()
        if is_copy and not new_digest:
            return  # Only the result can tell whether anything would be lost.
        if is_copy and not self._work_in:
            raise refusal(self.path, f"asc {self.kind} did not write this file, though it has written the same content")
        if not is_copy and (other := next(_records().glob(f"{digest}.*"), None)):
            kind = other.suffix[1:].replace("-", " ")
            what = "a review sheet from" if kind.endswith("review") else "the output of"
            raise refusal(self.path, f"it is {what} asc {kind}")
        if not self._work_in:
            raise refusal(self.path, f"it is not an unchanged output of asc {self.kind}, and may have work in it")
        if cause := self._work_in(self.path):
            raise refusal(self.path, cause)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch file's path, and put that file in place only if the block succeeds."""
        target = self.path.resolve()
        try:
            with Scratch(target.parent) as folder:
                draft = folder / "output.part"
                draft.touch()
                yield draft
                digest = _digest(draft)
                # `cat a | asc show - -o b` pipes in what b has when it is run again, but then it changes nothing.
                if self._was_piped_in and target.exists() and digest != _digest(target):
                    raise _also_an_input(self.path)
                self.check(digest)  # Someone may have saved the file while the job ran.
                if self._has_already(digest):
                    _remember(digest, self.kind, "")
                    return
                if target.exists():
                    shutil.copymode(target, draft)
                _remember(digest, self.kind, _time(draft))
                draft.replace(target)
        except OSError as cause:
            raise OutputError(f"Cannot write {self.path}: {cause.strerror or cause}.") from None

    def _is_free(self) -> bool:
        """Whether the file may be replaced without a look at what is in it."""
        return self._force or not self.path.exists() or not self.path.stat().st_size

    def _has_already(self, digest: str) -> bool:
        """A file of the user's that happens to be the result stays theirs."""
        if self._is_free():
            return False
        return _digest(self.path) == digest and not _is_ours(self.path, digest, self.kind)

    def write(self, content: bytes) -> None:
        with self.writing() as draft:
            draft.write_bytes(content)


def refusal(path: Path, cause: str) -> OutputError:
    return OutputError(
        f"{path} was left as it is, since {cause}. Choose another name, or replace it with {setting('force', True)}."
    )


def check_place(path: Path, inputs: Iterable[object] = (), folder: bool = False) -> None:
    """Refuse an output that cannot be written, or that is one of the job's inputs. It may be a `folder` if asked."""
    if not path.parent.is_dir():
        raise OutputError(f"Cannot write {path}: there is no folder {path.parent}.")
    try:
        mode = path.stat().st_mode
        if not (stat.S_ISREG(mode) or (folder and stat.S_ISDIR(mode))):
            raise OutputError(f"Cannot write {path}: it is not an ordinary file.")
    except FileNotFoundError:
        pass
    except OSError as cause:
        raise OutputError(f"Cannot write {path}: {cause.strerror}.") from None
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise OutputError(f"Cannot write {path}: permission denied.")
    if not path.exists():
        return
    if any(_is_part_of(path, file) for file in _files_among(inputs)):
        raise _also_an_input(path)
    if index := _index_around(path):
        raise OutputError(f"{path} is a part of the index {index}. Choose another name for the output.")


def _files_among(inputs: Iterable[object]) -> list[Path]:
    return [Path(one) for one in inputs if isinstance(one, str | os.PathLike) and os.path.exists(one)]


def _also_an_input(path: Path) -> OutputError:
    return OutputError(f"{path} is also an input of this job. Choose another name for the output.")


def _index_around(path: Path) -> Path | None:
    """Return the index whose manifest or data this is. A file that a user put beside the manifest is neither."""
    path = path.resolve()
    for part in (path, *path.parents):
        is_named_so = part.name == INDEX_MANIFEST or part.name.startswith(INDEX_DATA_PREFIX)
        if is_named_so and (part.parent / INDEX_MANIFEST).exists():
            return part.parent
    return None


def _is_piped_copy(source: Path, path: Path) -> bool:
    """A pipe does not tell which file it comes from, so asc's copy of it is compared with the file, both unpacked."""
    if not (source.parent / OWNER).exists() or not path.is_file():
        return False
    import xopen  # Most jobs have no pipe, and start sooner without it.

    try:
        with xopen.xopen(source, "rb", threads=0) as piped, xopen.xopen(path, "rb", threads=0) as existing:
            while block := piped.read(BLOCK):
                if block != existing.read(len(block)):
                    return False
            return not existing.read(1)
    except Exception:  # Each compression has its own error for a damaged file, which is no copy.
        return False


def _is_part_of(path: Path, source: Path) -> bool:
    """An index is an input with every file that is in it."""
    is_inside = source.resolve() in path.resolve().parents
    return path.samefile(source) or (is_inside and (source / INDEX_MANIFEST).exists())


def _digest(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _records() -> Path:
    return cache_folder() / "outputs"


def _record(digest: str, kind: str) -> Path:
    return _records() / f"{digest}.{kind.replace(' ', '-')}"


def _time(path: Path) -> str:
    """Moving or renaming a file keeps this, and copying or saving it does not."""
    return str(path.stat().st_mtime_ns)


def _is_ours(path: Path, digest: str, kind: str) -> bool:
    record = _record(digest, kind)
    return record.exists() and _time(path) in record.read_text(encoding="ascii").split()


def _remember(digest: str, kind: str, time: str) -> None:
    with suppress(OSError):  # A cache that cannot be written to is no reason to lose the result.
        _records().mkdir(parents=True, exist_ok=True)
        with open(_record(digest, kind), "a", encoding="ascii") as record:
            print(time, file=record)
