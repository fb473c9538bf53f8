"""What the language model has said, kept in the lexicon for a computer that lacks it.

A colleague without the extra corrects a pattern, or builds the lexicon again. The entry is then counted with the types
of nouns and the senses of uses that were found last, so "give sth to sb" does not go back to "give sb/sth to sb/sth".
"""

import json
import sqlite3
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from asc.lexicon.evidence.sorting import Sorted, VerbUses
from asc.lexicon.evidence.writing import store
from asc.lexicon.migration import stable_id
from asc.lexicon.model import Seed
from asc.lexicon.origin import last_build
from asc.lexicon.storage import IN_LIST
from asc.senses.seeds import SEED, SORTED

LEMMA_TYPES = pl.Schema(
    {"is_name": pl.Boolean, "filler": pl.String, "type": pl.String, "confidence": pl.Float64}
    | {"is_person": pl.Boolean, "is_site": pl.Boolean}
)


def store_types(database: sqlite3.Connection, types: pl.DataFrame, pos: str) -> None:
    """Keep the types of what fills the slots of one part of speech."""
    database.execute("DELETE FROM lemma_types WHERE pos = ?", [pos])
    rows = types.select(*LEMMA_TYPES, pos=pl.lit(pos))
    store(database, "lemma_types", " ".join(rows.columns), rows.iter_rows())


def stored_types(database: sqlite3.Connection, pos: str) -> pl.DataFrame | None:
    """Return the last build's table of types. A lexicon that has none gets it in a build, and not entry by entry."""
    build = last_build(database, pos)
    if not build or not build.has_types:
        return None
    rows = database.execute(f"SELECT {', '.join(LEMMA_TYPES)} FROM lemma_types WHERE pos = ?", [pos])
    return pl.DataFrame(list(map(tuple, rows)), LEMMA_TYPES, orient="row")


def store_sorting(database: sqlite3.Connection, entry: str, sorted_uses: Sorted) -> None:
    probabilities = sorted_uses.rows["probabilities"].to_numpy().astype(np.float64).round(6)
    uses = dict(zip(_keys(sorted_uses.rows), probabilities.tolist(), strict=True))
    sorting = json.dumps({"senses": sorted_uses.senses, "uses": uses})
    store(database, "sortings", "entry sorting", [(entry, sorting)])


def stored_sortings(database: sqlite3.Connection, entries: Collection[str]) -> dict[str, str]:
    """Return the sorting of each of these entries that has one, for `sorted_as_before`."""
    rows = database.execute(f"SELECT entry, sorting FROM sortings WHERE entry {IN_LIST}", [json.dumps(list(entries))])
    return dict(map(tuple, rows))


def sorted_as_before(verb: VerbUses, seeds: Sequence[Seed], sorting: str) -> Sorted | None:
    """Return the uses in the senses that a stored `sorting` gave them, and each of the present seeds in its own.

    A use is left out if it is new, or if it was only of senses that have no seeds any more.
    """
    stored = json.loads(sorting)
    found = verb.located(seeds).drop_nulls("use")
    senses = found["sense"].unique(maintain_order=True).to_list()
    if len(senses) < 2:
        return None
    unknown = [0.0] * len(stored["senses"])
    before = np.array([stored["uses"].get(key, unknown) for key in _keys(verb.uses.rows)])
    is_same_sense = np.equal.outer(stored["senses"], senses)
    weights = before @ is_same_sense
    weights[found["use"].to_numpy()] = np.equal.outer(found["sense"].to_list(), senses)

    is_known = weights.any(axis=1)
    probabilities = weights[is_known] / weights[is_known].sum(axis=1, keepdims=True)
    is_seed = pl.col("use").is_in(found["use"].implode())
    rows = verb.uses.rows.filter(is_known).with_columns(
        probabilities=probabilities,
        sense=pl.Series(senses).gather(probabilities.argmax(axis=1)),
        status=pl.when(is_seed).then(pl.lit(SEED)).otherwise(pl.lit(SORTED)),
    )
    return Sorted(verb, senses, rows, is_remembered=True)


def _keys(uses: pl.DataFrame) -> list[str]:
    """Another corpus may have another sentence under the same sent_id, so a use is known by its text too."""
    return [stable_id("u", sent_id, text) for sent_id, text in uses["sent_id", "text"].rows()]
