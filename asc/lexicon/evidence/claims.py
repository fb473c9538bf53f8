"""What a count has to respect: the entries that editors have worked on, and the patterns that are theirs."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from enum import Enum, IntEnum
from typing import NamedTuple

import polars as pl

from asc.constructions.selection import as_in_corpus, verb_names
from asc.constructions.table.clause_table import ClauseTable
from asc.lexicon.model import REJECT, Seed

EDITED = """SELECT * FROM full_entries WHERE pos = ?2 AND (?1 IS NULL OR id IN (SELECT value FROM json_each(?1)))
AND is_edited ORDER BY id"""
PATTERNS = "SELECT * FROM full_patterns WHERE entry = ? ORDER BY id"
SEEDS = """SELECT sense, sent_id, word, sentence FROM seeds JOIN senses s ON s.id = sense
WHERE seeds.entry = ? AND NOT deleted ORDER BY position NULLS LAST, s.rowid, seeds.rowid"""
SENSES = """SELECT id, deleted, EXISTS (SELECT 1 FROM seeds WHERE (entry, sense) = (s.entry, s.id)) AS has_seeds
FROM senses s WHERE entry = ?"""
TAKEN = "SELECT 1 FROM full_entries WHERE ? IN (first_verb, verb) AND id != ? AND pos = ? AND is_edited"
# A pattern that was moved to another entry is not proposed again in its first one.
MOVED = "SELECT id, proposed_as, proposed_in FROM full_patterns WHERE written AND proposed_in != entry"


class Standing(Enum):
    KEPT = "kept"
    REJECTED = "rejected"
    # What asc had proposed for a pattern that an editor has deleted, corrected or moved.
    DISMISSED = "dismissed"


class Footing(IntEnum):
    """Where a pattern stands in an entry that has seeds. Of its copies, an earlier one here gets the clauses."""

    SEEDED = 0
    SEEDLESS = 1
    UNSORTED = 2
    REJECTED = 3


class Claim(NamedTuple):
    """An editor's pattern. Its `rivals` were proposed beside it, and so cannot be new notations of it.

    It has a `footing` if its entry has seeds, be it only those of a deleted sense.
    """

    pattern: str
    construction: str
    standing: Standing
    fixed: str = ""
    is_written: bool = False
    rivals: tuple[str, ...] = ()
    sense: str | None = None
    footing: Footing | None = None


class Edited(NamedTuple):
    """An entry with the `names` that the corpus may know its verb by, the likeliest first."""

    names: tuple[str, ...]
    claims: tuple[Claim, ...]
    seeds: tuple[Seed, ...]


def seeds_of(database: sqlite3.Connection, entry: str) -> tuple[Seed, ...]:
    """Return an entry's seeds, sense by sense."""
    return tuple(Seed(*row) for row in database.execute(SEEDS, [entry]))


def edited_entries(database: sqlite3.Connection, pos: str, ids: Collection[str] | None = None) -> dict[str, Edited]:
    """Return those of these entries, or of all of a part of speech, that editors have worked on."""
    wanted = [None if ids is None else json.dumps(list(ids)), pos]
    moved = defaultdict(list)
    for pattern, proposed_as, first_entry in database.execute(MOVED):
        moved[first_entry].append(Claim(pattern, proposed_as, Standing.DISMISSED))

    edited = {}
    for entry in database.execute(EDITED, wanted):
        rows = database.execute(PATTERNS, [entry["id"]]).fetchall()
        senses = database.execute(SENSES, [entry["id"]]).fetchall()
        claims = [claim for row in rows if row["own"] for claim in _claims(row, rows, senses)]
        names = (entry["first_verb"], entry["verb"], entry["headword"])
        edited[entry["id"]] = Edited(names, (*claims, *moved[entry["id"]]), seeds_of(database, entry["id"]))
    return edited


def _claims(row: sqlite3.Row, of_entry: list[sqlite3.Row], senses: list[sqlite3.Row]) -> list[Claim]:
    proposed = [other for other in of_entry if other["proposed_as"] and row["proposed_as"]]
    rivals = tuple(other["proposed_as"] for other in proposed if other["first_build"] <= row["last_build"])
    claims = []
    if not row["deleted"]:
        standing = Standing.REJECTED if row["decision"] == REJECT else Standing.KEPT
        is_written = bool(row["written"])
        claim = Claim(row["id"], row["construction"], standing, row["fixed"], is_written, rivals, row["sense"])
        claims.append(claim._replace(footing=_footing(claim, senses)))
    if row["proposed_as"] and (row["deleted"] or row["written"]):
        claims.append(Claim(row["id"], row["proposed_as"], Standing.DISMISSED, rivals=rivals))
    return claims


def _footing(claim: Claim, senses: list[sqlite3.Row]) -> Footing | None:
    if not any(sense["has_seeds"] for sense in senses):
        return None
    if claim.standing == Standing.REJECTED:
        return Footing.REJECTED
    for sense in senses:
        if sense["id"] == claim.sense and not sense["deleted"]:
            return Footing.SEEDED if sense["has_seeds"] else Footing.SEEDLESS
    return Footing.UNSORTED


def corpus_verbs(database: sqlite3.Connection, edited: dict[str, Edited], table: ClauseTable) -> dict[str, str]:
    """Return for each verb of the corpus the edited entry that it is counted for.

    An entry whose verb is absent follows it to a new spelling, unless another edited entry has that.
    """
    verbs = table.frames.verbs()
    known = set(verbs["verb"].cast(pl.String))
    owners = {one.names[0]: entry for entry, one in edited.items() if one.names[0] in known}
    for entry, one in edited.items():
        if one.names[0] not in known:
            respelt = as_in_corpus(verb_names(one.names, table.rules), verbs, table.rules)
            for name in (*one.names, *respelt):
                is_free = name in known and name not in owners
                if is_free and not database.execute(TAKEN, [name, entry, table.rules.pos]).fetchone():
                    owners[name] = entry
                    break
    return owners
