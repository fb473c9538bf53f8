"""Marks on a search's hits: true for one that the editor was looking for, and false for one that they were not."""

import sqlite3
from textwrap import shorten
from typing import NamedTuple

import polars as pl

from asc.corpus.running_text import CLOSE, OPEN
from asc.lexicon.editing.changes import Change
from asc.lexicon.migration import stable_id


class Hit(NamedTuple):
    """`words` are its nodes' ids. With the `sentence`, a mark never lands on another corpus's hit of the same id."""

    sent_id: str
    words: str
    sentence: str

    def __str__(self) -> str:
        return excerpt(self.sentence)


def excerpt(sentence: str) -> str:
    """Return a few words of a sentence, from the first that is marked."""
    rest = sentence[max(sentence.find(OPEN), 0) :]
    return shorten(rest.replace(OPEN, "").replace(CLOSE, ""), 60, placeholder="…")


def mark(change: Change, search: str, hit: Hit, label: bool | None) -> None:
    """Mark a hit of this search, or with None unmark it."""
    key = stable_id("h", search, *hit)
    change.add_blank("marks", key, search=search, **hit._asdict())
    change.set(key, label=label)


def marks(database: sqlite3.Connection, search: str) -> pl.DataFrame:
    """Return sent_id, words, sentence and label for a search's marked hits."""
    query = "SELECT sent_id, words, sentence, label FROM marks WHERE search = ? AND label IS NOT NULL ORDER BY rowid"
    rows = [tuple(row) for row in database.execute(query, [search])]
    schema = dict.fromkeys(Hit._fields, pl.String) | {"label": pl.Int8}
    return pl.DataFrame(rows, schema, orient="row").cast({"label": pl.Boolean})


def search_of(database: sqlite3.Connection, mark: str) -> str:
    """Return the search that a mark was made in, given its id in the history."""
    return database.execute("SELECT search FROM marks WHERE id = ?", [mark]).fetchone()["search"]


def marked_searches(database: sqlite3.Connection) -> list[tuple[str, int, int]]:
    """Return each search that has marks, with their numbers of true and of false, the latest first."""
    query = """SELECT search, sum(label), sum(NOT label) FROM marks WHERE label IS NOT NULL
    GROUP BY search ORDER BY max(rowid) DESC"""
    return [tuple(row) for row in database.execute(query)]
