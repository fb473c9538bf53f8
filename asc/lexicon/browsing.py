"""Lists across a lexicon: its verbs, its constructions, and the verbs that a construction attracts."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl

from asc.association import log_likelihood
from asc.constructions.notation import Construction
from asc.lexicon.notation import parsed
from asc.lexicon.storage import IN_LIST
from asc.parts_of_speech import DEFAULT_POS

ROWS = "FROM listed_patterns p JOIN full_entries e ON e.id = p.entry WHERE NOT e.deleted"
IS_DOUBTFUL = "NOT p.own AND p.id IN (SELECT proposal FROM doubts JOIN patterns ON id = pattern WHERE NOT deleted)"
# A search whose saving was undone has nothing left to restore.
IS_DELETED = "deleted AND (pos != 'construction' OR id IN (SELECT id FROM entries WHERE written))"
# A view's `verb` has no index, and finding out whether each entry is listed takes long. So the ids are found first.
HAS_VERB = f"""id IN (SELECT id FROM entries e LEFT JOIN entry_counts c ON entry = id
WHERE coalesce(c.verb, e.verb) {IN_LIST})"""
HEADING = f"id, verb, headword, pos, {IS_DELETED}"


class Heading(NamedTuple):
    """What an entry is called, even if it is deleted or has nothing to list."""

    id: str
    verb: str
    headword: str
    pos: str
    deleted: bool


def heading(database: sqlite3.Connection, entry: str | None) -> Heading | None:
    row = database.execute(f"SELECT {HEADING} FROM full_entries WHERE id = ?", [entry]).fetchone()
    return row and Heading(*row)


def deleted(database: sqlite3.Connection) -> list[Heading]:
    """Return the entries that have been deleted."""
    rows = database.execute(f"SELECT {HEADING} FROM full_entries WHERE {IS_DELETED} ORDER BY headword")
    return [Heading(*row) for row in rows]


def entries_of_word(database: sqlite3.Connection, word: str) -> list[Heading]:
    """Return a word's entries, whatever their parts of speech."""
    query = f"SELECT {HEADING} FROM listed_entries WHERE pos != 'construction' AND {HAS_VERB} ORDER BY pos DESC"
    return [Heading(*row) for row in database.execute(query, [json.dumps([word])])]


def namesakes(database: sqlite3.Connection, entry: str) -> list[Heading]:
    """Return the entries that the same word has as other parts of speech."""
    query = f"""SELECT {HEADING} FROM listed_entries WHERE pos != 'construction' AND id != ?1 AND id IN
    (SELECT id FROM entries WHERE verb = (SELECT verb FROM entries WHERE id = ?1)) ORDER BY pos DESC"""
    return [Heading(*row) for row in database.execute(query, [entry])]


def _table(
    database: sqlite3.Connection, query: str, texts: str, numbers: str, values: Sequence[str] = ()
) -> pl.DataFrame:
    schema = dict.fromkeys(texts.split(), pl.String) | dict.fromkeys(numbers.split(), pl.Int64)
    return pl.DataFrame([tuple(row) for row in database.execute(query, values)], schema, orient="row")


def verbs(database: sqlite3.Connection, pos: str = DEFAULT_POS) -> pl.DataFrame:
    """Return id, verb, headword, the id of the `commonest` pattern, and the numbers of each verb's entry.

    These are its clauses, its constructions, those that are `decided` and those that are `doubtful`.
    """
    # SQLite takes a bare column from the row that has the maximum.
    query = f"""SELECT e.id, verb, headword, p.id, coalesce(clauses, 0), count(p.id),
        coalesce(sum(decision != ''), 0), coalesce(sum({IS_DOUBTFUL}), 0), max(coalesce(count, 0))
    FROM full_entries e
    LEFT JOIN (SELECT id, entry, decision, count, own FROM listed_patterns LIMIT -1) p ON p.entry = e.id
    WHERE pos = ? AND NOT e.deleted AND (p.id IS NOT NULL OR is_edited) GROUP BY e.id"""
    numbers = "clauses constructions decided doubtful count"
    return _table(database, query, "id verb headword commonest", numbers, [pos]).drop("count")


def relatives(database: sqlite3.Connection, verb: str) -> list[str]:
    """Return a verb's expressions and particle verbs, or for an expression its plain verb and the others."""
    query = """WITH base AS (SELECT coalesce(expression_of, headword) FROM entry_counts WHERE verb = ?1)
    SELECT verb FROM listed_entries WHERE pos = 'verb' AND verb != ?1 AND id IN
    (SELECT entry FROM entry_counts WHERE coalesce(expression_of, headword) IN base OR instr(verb, ?1 || ' ') = 1)
    ORDER BY headword NOT IN base, clauses DESC, verb"""
    return [name for (name,) in database.execute(query, [verb])]


def schematic(database: sqlite3.Connection, pos: str = DEFAULT_POS) -> pl.DataFrame:
    """Return each construction with its `verbs`, the commonest first, and its count. Rejected ones do not count."""
    table = _by_construction(database, pos).remove(decision="reject").sort(-pl.col("count"), "verb")
    table = table.group_by("construction").agg(pl.col("count").sum(), verbs="verb")
    return table.sort(pl.col("verbs").list.len(), "count", "construction", descending=[True, True, False])


def attracted(database: sqlite3.Connection, construction: str, pos: str = DEFAULT_POS) -> pl.DataFrame:
    """Return id, verb, decision, count, clauses, share and g2 for the verbs that have it, the most attracted first.

    G2 sets a verb's rate against that of all the lexicon's verbs, where one that lacks the construction counts as 0.
    """
    table = _by_construction(database, pos)
    wanted = Construction.parse(construction).expansions()[0]
    table = table.filter(
        pl.col("construction").is_in([one for one in set(table["construction"]) if parsed(one) == wanted])
    )
    (population,) = database.execute("SELECT total(clauses) FROM full_entries WHERE pos = ?", [pos]).fetchone()
    count = pl.col("count")
    clauses = pl.col("clauses")
    g2 = log_likelihood(count, clauses, count.sum(), pl.lit(population))
    return table.with_columns(share=count / clauses, g2=g2).sort(-pl.col("g2"), "verb")


def _by_construction(database: sqlite3.Connection, pos: str) -> pl.DataFrame:
    """Return a row for each verb and construction, however many senses have it and in whichever order of slots."""
    query = f"""SELECT p.id, schematic, verb, decision, count, clauses {ROWS} AND count > 0 AND pos = ?
    AND fixed = '' ORDER BY written, decision = 'reject', count DESC, p.id"""
    table = _table(database, query, "id construction verb decision", "count clauses", [pos])
    texts = table["construction"].unique(maintain_order=True).to_list()
    usual = {parsed(text): text for text in reversed(texts)}
    table = table.with_columns(pl.col("construction").replace({text: usual[parsed(text)] for text in texts}))
    return table.unique(["construction", "verb"], keep="first", maintain_order=True)


def named(database: sqlite3.Connection) -> pl.DataFrame:
    """Return id, name, definition, decision and count for the constructions that queries find."""
    query = f"""SELECT p.id, headword, coalesce((SELECT definition FROM senses WHERE id = sense AND NOT deleted), ''),
        decision, count {ROWS} AND query IS NOT NULL ORDER BY headword"""
    return _table(database, query, "id name definition decision", "count")


def tally(database: sqlite3.Connection) -> dict[str, int]:
    """Return how many patterns are accepted, rejected, undecided ("") or `doubtful`."""
    query = f"SELECT iif({IS_DOUBTFUL}, 'doubtful', decision), count(*) {ROWS} GROUP BY 1"
    return dict.fromkeys(("accept", "reject", "", "doubtful"), 0) | dict(database.execute(query))


def with_entries(database: sqlite3.Connection, verbs: Iterable[str]) -> list[str]:
    """Return those of these verbs that have an entry."""
    query = f"SELECT verb FROM listed_entries WHERE pos = 'verb' AND {HAS_VERB}"
    return [verb for (verb,) in database.execute(query, [json.dumps(list(verbs))])]
