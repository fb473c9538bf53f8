"""A lexicon's contents as nested dictionaries, for the review sheet and the exporters."""

import json
import sqlite3
from collections import defaultdict
from typing import Any

Item = dict[str, Any]

DECIDED = "coalesce(decision, '') AS decision, coalesce(note, '') AS note"
LISTED = "(found OR c.id IN (SELECT construction_id FROM decisions WHERE decision != '' OR note != ''))"


def constructions(database: sqlite3.Connection, entry: str | None = None) -> list[Item]:
    """Return the constructions that were found in the last build or that an editor has touched, in dictionary order.

    Each has its slots with their fillers, and its examples with their spans: those proposed, and those decided on.
    `entry` is the id of the one verb or named construction to read.
    """
    own = "IN (SELECT id FROM constructions WHERE verb_id = :entry OR id = :entry)" if entry else "IS NOT NULL"

    def grouped(keys: int, query: str) -> defaultdict[tuple[Any, ...], list[Item]]:
        """Return a query's rows by their first columns, without those."""
        groups, cursor = defaultdict(list), database.execute(query, {"entry": entry})
        names = [column[0] for column in cursor.description[keys:]]
        for row in cursor:
            groups[row[:keys]].append(dict(zip(names, row[keys:], strict=True)))
        return groups

    fillers = grouped(2, f"SELECT * FROM fillers WHERE construction_id {own} ORDER BY count DESC, log_dice DESC, lemma")
    slots = grouped(1, f"SELECT * FROM slots WHERE construction_id {own} ORDER BY position")
    spans = grouped(
        1,
        f"""SELECT * FROM spans WHERE example_id IN (SELECT id FROM examples WHERE construction_id {own})
        ORDER BY start, end, role""",
    )
    examples = grouped(
        1,
        f"""SELECT e.construction_id, id, text, sent_id, {DECIDED} FROM examples e LEFT JOIN decisions ON item_id = id
        WHERE e.construction_id {own} AND (rank IS NOT NULL OR decision != '' OR note != '')
        ORDER BY rank IS NULL, rank, id""",
    )
    rows = database.execute(
        f"""SELECT c.id, verb_id, coalesce(v.verb, '') AS verb, base.verb AS expression_of,
            construction, label, query, definition, found, count, share, low, high, {DECIDED}
        FROM constructions c LEFT JOIN verbs v ON v.id = verb_id LEFT JOIN verbs base ON base.id = v.expression_of
        LEFT JOIN decisions ON item_id = c.id WHERE c.id {own} AND {LISTED}
        ORDER BY verb_id IS NULL, coalesce(base.verb, v.verb), base.verb IS NOT NULL, v.verb,
            found DESC, count DESC, construction""",
        {"entry": entry},
    )
    return [
        dict(row)
        | {
            "found": bool(row["found"]),
            "query": row["query"] and json.loads(row["query"])["query"],
            "slots": [
                {"slot": slot["slot"], "label": slot["label"], "fillers": fillers[row["id"], slot["position"]]}
                for slot in slots[(row["id"],)]
            ],
            "examples": [example | {"spans": spans[(example["id"],)]} for example in examples[(row["id"],)]],
        }
        for row in rows
    ]


def tally(database: sqlite3.Connection) -> dict[str, int]:
    """Return how many constructions have each decision."""
    query = f"""SELECT coalesce(decision, ''), count(*) FROM constructions c LEFT JOIN decisions ON item_id = c.id
    WHERE {LISTED} GROUP BY 1"""
    return {"accept": 0, "reject": 0, "": 0} | dict(map(tuple, database.execute(query)))


def builds(database: sqlite3.Connection) -> list[Item]:
    rows = database.execute("SELECT * FROM builds ORDER BY id")
    return [dict(row) | {name: json.loads(row[name]) for name in ("corpus", "settings")} for row in rows]
