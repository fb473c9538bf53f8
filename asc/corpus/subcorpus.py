"""Choosing sentences by their metadata: `genre=news,fiction`, `doc_id=reviews*` or `genre!=news`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from asc.corpus.column import Mask
from asc.corpus.metadata import Metadata
from asc.corpus.words import Words
from asc.errors import CorpusError, command_advice, setting, suggestion
from asc.files import clean
from asc.progress import first_few

Where: TypeAlias = str | Iterable[str] | Mapping[str, str | Iterable[str]]
WILDCARDS = {"*": ".*", "?": "."}
LISTED = 15
SUGGESTED_FROM = 2000


class Limit(NamedTuple):
    """A key and the values that it may have. `whole` is the typed list, in case its commas are part of one value.

    Limits that are `excluded_from` a side of a comparison leave it the sentences that fail any of them.
    """

    key: str
    values: tuple[str, ...]
    whole: str
    is_negated: bool = False
    excluded_from: str = ""

    def __str__(self) -> str:
        sign = "!=" if self.is_negated else "="
        return f"{self.key}{sign}{','.join(self.values)}"


class Known(NamedTuple):
    """A shard's keys, and its first values for one of them. `has_longer` says whether any begins with the typed one."""

    keys: set[str]
    values: set[str]
    has_longer: bool


def parse_limits(where: Where | None) -> tuple[Limit, ...]:
    """Return the limits in a mapping from keys to values, or in texts such as `genre=news,fiction`."""
    if isinstance(where, Mapping):
        return tuple(_given(key, values) for key, values in where.items())
    if isinstance(where, str):
        return (_typed(where),)
    return tuple(map(_typed, where or ()))


def _given(key: str, values: str | Iterable[str]) -> Limit:
    listed = [values] if isinstance(values, str | int) else values
    return Limit(clean(key), tuple(clean(str(value)) for value in listed), "")


def _typed(text: str) -> Limit:
    key, _, whole = map(clean, text.partition("="))
    values = tuple(filter(None, map(clean, whole.split(","))))
    if not key or not values:
        advice = command_advice(" `asc info` lists the keys.")
        raise CorpusError(f"Write {setting('where')} as KEY=VALUE or KEY=VALUE,VALUE, not '{text}'.{advice}")
    return Limit(key.removesuffix("!").strip(), values, whole, key.endswith("!"))


def select(limits: tuple[Limit, ...], metadata: Metadata, sentences: int) -> tuple[Mask, set[tuple[str, str]]]:
    """Return the sentences that meet every limit, and which of the keys and values asked for occur at all."""
    selected = np.ones(sentences, bool)
    excluded = np.full(sentences, any(limit.excluded_from for limit in limits))
    seen = set()
    for key, values, whole, is_negated, excluded_from in limits:
        own = metadata.values(key, np.arange(sentences)).str.replace_all(r"\s+", " ")
        occurring = own.drop_nulls().unique()
        fitting = {value: _fitting(occurring, value) for value in (*values, whole)}
        meets = own.is_in(pl.concat(fitting.values()).implode()).fill_null(False)
        narrowed = excluded if excluded_from else selected
        narrowed &= meets.to_numpy() != is_negated
        seen |= {(key, value) for value, found in fitting.items() if len(found)}
    return selected & ~excluded, seen


def _fitting(occurring: pl.Series, value: str) -> pl.Series:
    """In a value, `*` stands for any text and `?` for any one character."""
    if not WILDCARDS.keys() & set(value):
        return occurring.filter(occurring == value)
    pattern = "".join(WILDCARDS.get(letter) or pl.escape_regex(letter) for letter in value)
    return occurring.filter(occurring.str.contains(f"^{pattern}$"))


def unmet(limits: tuple[Limit, ...], seen: set[tuple[str, str]]) -> tuple[str, str] | None:
    """Return a key and value that no sentence has. A typing slip must not quietly make the subcorpus smaller."""
    for key, values, whole, *_ in limits:
        for value in values:
            if (key, value) not in seen and (key, whole) not in seen:
                return key, value
    return None


def none_left(limits: tuple[Limit, ...]) -> CorpusError:
    """Return the error for limits that leave no sentence, though each of their values occurs."""
    if excluded := [limit for limit in limits if limit.excluded_from]:
        side = excluded[0].excluded_from
        return CorpusError(f"Side {side} is empty: no sentence is left beside those with {first_few(excluded)}.")
    return CorpusError(
        f"No sentence meets all the conditions of {setting('where')} at once: {first_few(limits)}. "
        "For either of two values, write KEY=A,B."
    )


def known_metadata(key: str, value: str, words: Words) -> Known:
    values = words.metadata.values(key, np.arange(len(words.sizes)))
    distinct = values.drop_nulls().unique(maintain_order=True)
    has_longer = bool(distinct.str.starts_with(value).any())
    return Known(set(words.metadata.keys()), set(distinct[:SUGGESTED_FROM]), has_longer)


def no_such_key(key: str, keys: set[str]) -> str:
    known = sorted({*keys, "file"})
    return f"The corpus has no metadata '{key}'. Its keys are: {', '.join(known)}.{suggestion(key, known)}"


def not_found(key: str, value: str, shards: Iterable[Known]) -> CorpusError:
    """Return the error for a value that no sentence has, with what the shards have in its place."""
    keys: set[str] = set()
    values: set[str] = set()
    for known in shards:
        if known.has_longer:
            return CorpusError(f"No sentence has {key}={value}, but some begin so. For those, write {key}={value}*")
        keys |= known.keys
        if len(values) < SUGGESTED_FROM:
            values |= known.values
    if not values:
        return CorpusError(no_such_key(key, keys))
    advice = suggestion(value, values) or f" Its values are: {first_few(sorted(values), LISTED)}."
    return CorpusError(f"No sentence has {key}={value}.{advice}")
