"""Reading a user's text file, and writing an output whole or not at all."""

import os
import secrets
import shutil
import stat
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from asc.errors import AscError, OutputError

StrPath = str | os.PathLike[str]

INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff\xad"))


def clean(text: str) -> str:
    """Return typed text as the analysis sees it: composed accents, single spaces, none at the ends."""
    return " ".join(unicodedata.normalize("NFC", text.translate(INVISIBLE)).split())


def read_text(path: Path, error: type[AscError]) -> str:
    """Return a small UTF-8 file's text with composed accents, or raise `error` with the cause."""
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise error(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as cause:
        raise error(f"Cannot read {path}: {cause.strerror}.") from None


def cache_folder() -> Path:
    """Return the folder for what asc can fetch or work out again: ASC_CACHE, or the system's place for caches."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("ASC_CACHE") or user_cache_path("asc", appauthor=False))


def paths_among(*inputs: object) -> list[Path]:
    """Return those of a function's inputs that are files, and not tables in memory or None."""
    return [Path(one) for one in inputs if isinstance(one, str | os.PathLike)]


def check_output(path: Path, inputs: Iterable[Path], folder: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input."""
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
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise OutputError(f"{path} is also an input of this command. Choose another name for the output.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file's path, and move that file to `path` only if the block succeeds."""
    check_output(path, [])
    target = path.resolve()
    scratch = target.with_name(f".asc-{secrets.token_hex(6)}.part")
    try:
        scratch.touch()
        if target.exists():
            shutil.copymode(target, scratch)
        yield scratch
        scratch.replace(target)
    except OSError as cause:
        raise OutputError(f"Cannot write {path}: {cause.strerror or cause}.") from None
    finally:
        scratch.unlink(missing_ok=True)
