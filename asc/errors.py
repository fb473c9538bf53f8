"""The errors that asc raises on purpose. Each says what is wrong, where, and what to try."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType


class AscError(Exception):
    """A fault in the user's input or request. Interfaces show it without a traceback."""


class CorpusError(AscError):
    """A corpus cannot be found or read, or lacks what the job needs."""


class RulesError(AscError):
    """A rules file cannot be found or holds a mistake."""


class TableError(AscError):
    """A table or word list cannot be read, or holds a mistake."""


class QueryError(AscError):
    """A query cannot be understood, or would match too much."""


class LexiconError(AscError):
    """A lexicon cannot be opened, or a change would lose an editor's work."""


class OutputError(AscError):
    """A result cannot be written where it was asked for."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return " Did you mean ...?" with the known words that resemble `word`, or nothing."""
    close = get_close_matches(word, sorted(known), n=5, cutoff=0.7)
    return f" Did you mean: {', '.join(close)}?" if close else ""


def extra(module: str, name: str) -> ModuleType:
    """Import a module that comes with the extra `name`, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise AscError(
            f"""This needs the extra '{name}'. In your clone of asc, run: pip install ".[{name}]". """
            f"""Without a clone: pip install "asc-toolkit[{name}] @ git+URL\""""
        ) from None
