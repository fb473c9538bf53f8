"""A row's stamp, which says what each of its cells had when the sheet was written.

It reads `sREVISION-DIGESTS-COUNT-SHARE-CHECK`, with a digest for each of the TEXTS. The check ties it to the row's id.
A cell that fits its digest was left alone by the editor, and a stored value that fits it by everyone else.

Format version 1 wrote `r-DIGEST`, of the decision and the note together. Its other cells are in `version_1_rows`.
"""

import base64
import hashlib
import re
import sqlite3
from collections import defaultdict
from itertools import product
from typing import NamedTuple

from asc.caching import cached_property
from asc.lexicon.migration import stable_id
from asc.lexicon.sheets.cells import FIGURES, TEXTS, Cells, plain
from asc.lexicon.sheets.stored import Stored

DIGEST_LENGTH = 5
FORM = re.compile(rf"s\d{{1,12}}(-[a-z2-7]*){{{len(TEXTS)}}}(-(\d+(\.\d+)?)?){{{len(FIGURES)}}}-[a-z2-7]+")
# A build can change these, and a stamp of version 1 does not tell what they were.
REBUILT = ("construction", "label", "source", *FIGURES)
STATES = "SELECT item, field, after FROM edits WHERE field IN ('decision', 'note')"


class Stamp(NamedTuple):
    """The `digests` and `figures` of a row's cells. In the `unsure` columns they are only the likeliest ones."""

    revision: int | None
    digests: Cells
    figures: Cells
    unsure: tuple[str, ...] = ()

    def fits(self, column: str, text: str) -> bool:
        return self.digests.get(column, "") == digest(column, text)


# The stamp of a row that an editor has added.
BLANK = Stamp(None, {}, {})


def digest(column: str, text: str) -> str:
    return _hashed(plain(column, text)) if text else ""


def write_stamp(revision: int, cells: Cells) -> str:
    digests = [digest(column, cells.get(column, "")) for column in TEXTS]
    figures = [cells.get(column, "") for column in FIGURES]
    body = "-".join([f"s{revision}", *digests, *figures])
    return f"{body}-{_hashed(cells['id'] + body)}"


class StampReader:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def read(self, text: str, item: Stored) -> Stamp | None:
        """Return what an item's row had, or None if this is the stamp of another row."""
        if not FORM.fullmatch(text):
            return self._reconstructed(text, item)
        body, _, check = text.rpartition("-")
        if check != _hashed(item.id + body):
            return None
        revision, *parts = body.split("-")
        digests = dict(zip(TEXTS, parts, strict=False))
        figures = dict(zip(FIGURES, parts[len(TEXTS) :], strict=True))
        return Stamp(int(revision[1:]), digests, figures)

    def _reconstructed(self, text: str, item: Stored) -> Stamp:
        """Work it out for a row of version 1, or for one that has lost its stamp."""
        is_version_1 = text.startswith("r-")
        cells = dict(item.proposed)
        unsure: tuple[str, ...] = REBUILT
        old = self.database.execute("SELECT * FROM version_1_rows WHERE item = ?", [item.id]).fetchone()
        if old and is_version_1:
            cells |= {column: "" if old[column] is None else str(old[column]) for column in (*REBUILT, "example")}
            unsure = () if old["is_certain"] else REBUILT

        states = product(self._values[item.id, "decision"], self._values[item.id, "note"])
        if state := next((one for one in states if stable_id("r", *one)[:10] == text), None):
            cells["decision"], cells["note"] = state
        digests = {column: digest(column, cells.get(column, "")) for column in TEXTS}
        figures = {column: cells.get(column, "") for column in FIGURES}
        return Stamp(0 if is_version_1 else None, digests, figures, unsure)

    @cached_property
    def _values(self) -> defaultdict[tuple[str, str], set[str]]:
        """Every decision and every note that each item has had."""
        values: defaultdict[tuple[str, str], set[str]] = defaultdict(lambda: {""})
        for item, field, value in self.database.execute(STATES):
            values[item, field].add(value)
        return values


def _hashed(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode()).digest()[:5]).decode().lower()[:DIGEST_LENGTH]
