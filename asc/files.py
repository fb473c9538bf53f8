"""Reading a user's text, and the place for caches."""

import os
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from asc.errors import AscError, OutputError

StrPath = str | os.PathLike[str]

INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff\xad"))


def clean(text: str) -> str:
    """Return typed text as the analysis sees it: composed accents, single spaces, none at the ends."""
    return " ".join(unicodedata.normalize("NFC", text.translate(INVISIBLE)).split())


def with_lines(text: str) -> str:
    """Return a cell's text trimmed line by line."""
    return "\n".join(map(clean, text.replace("_x000D_", "").splitlines())).strip()


def read_text(path: Path, error: type[AscError]) -> str:
    """Return a small UTF-8 file's text with composed accents, or raise `error` with the cause."""
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        is_csv = path.suffix.lower() == ".csv"
        advice = "In Excel, save it as 'CSV UTF-8' or as .xlsx." if is_csv else "Save it again as UTF-8."
        raise error(f"{path} is not UTF-8 text. {advice}") from None
    except OSError as cause:
        raise error(f"Cannot read {path}: {cause.strerror}.") from None


def cache_folder() -> Path:
    """Return the folder for what asc can fetch or work out again: ASC_CACHE, or the system's place for caches."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("ASC_CACHE") or user_cache_path("asc", appauthor=False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, and move it to `path` if the block succeeds. This is for caches: see `Output`."""
    draft = path.with_name(f".asc-{secrets.token_hex(6)}.part")
    try:
        yield draft
        draft.replace(path)
    except OSError as cause:
        raise OutputError(f"Cannot write {path}: {cause.strerror or cause}.") from None
    finally:
        draft.unlink(missing_ok=True)
