"""The errors that asc raises on purpose. Each says what is wrong, where, and what to try."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import Context, ContextVar
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

on_command_line: ContextVar[bool] = ContextVar("on_command_line", default=False)
# An interface that has names of its own for some settings, such as the labels of a form, gives them here.
setting_names: ContextVar[Mapping[str, str] | None] = ContextVar("setting_names", default=None)
# The command line takes these one at a time, and Python as a list.
REPEATED_OPTIONS = {
    "headwords": "headword",
    "lists": "list",
    "similarities": "similarity",
    "slots": "slot",
    "tiers": "tier",
}
SUGGESTED = 5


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


class ModelError(AscError):
    """A language model or a parser is not installed, or cannot be fetched, loaded or run."""


class OutputError(AscError):
    """A result cannot be written where it was asked for."""


def setting(name: str, value: object = None) -> str:
    """Return what a message calls a setting, given its Python keyword.

    >>> setting("min_clauses", 3)
    'the setting min_clauses=3'

    On the command line that is `--min-clauses 3`.
    """
    own_names = setting_names.get() or {}
    if name in own_names:
        return own_names[name]
    if not on_command_line.get():
        return f"the setting '{name}'" if value is None else f"the setting {name}={value!r}"
    option = "--" + REPEATED_OPTIONS.get(name, name).replace("_", "-")
    return option if value is None or value is True else f"{option} {value}"


def command_advice(text: str) -> str:
    """Return advice to run a command, or nothing in an interface whose users run none."""
    return "" if setting_names.get() else text


def worded(write: Callable[[], list[str]], for_command_line: bool) -> list[str]:
    """Return messages as the command line or as Python would get them, whichever is running."""
    context = Context()
    context.run(on_command_line.set, for_command_line)
    return context.run(write)


def close_matches(word: str, known: Iterable[str]) -> list[str]:
    """Return the few known words that resemble `word` in any letter case, the closest first."""
    spellings: dict[str, list[str]] = {}
    for one in sorted(known):
        spellings.setdefault(one.lower(), []).append(one)
    close = get_close_matches(word.lower(), spellings, n=SUGGESTED, cutoff=0.7)
    return [one for lower in close for one in spellings[lower]][:SUGGESTED]


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return " Did you mean ...?" with the known words that resemble `word`, or nothing."""
    close = close_matches(word, known)
    return f" Did you mean: {', '.join(close)}?" if close else ""


def check_choice(name: str, value: str, allowed: Sequence[str], error: type[AscError] = AscError) -> None:
    """Refuse a value that the setting `name` cannot have."""
    if value not in allowed:
        raise error(f"'{value}' is no value of {setting(name)}. Use: {', '.join(allowed)}.")


def first_line(cause: BaseException) -> str:
    """Return the start of a library's error, to be quoted in one of ours."""
    first, _, _ = str(cause).strip().partition("\n")
    return first[:300].rstrip(". ") or type(cause).__name__


def extra(module: str, name: str) -> ModuleType:
    """Import a module that comes with the extra `name`, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise AscError(f"This needs the extra '{name}'. {how_to_install(name)}") from None


def how_to_install(name: str) -> str:
    """Return the commands that install an extra."""
    return (
        f'In your clone of asc, run: pip install ".[{name}]". '
        f'Without a clone: pip install "asc-toolkit[{name}] @ git+URL"'
    )
