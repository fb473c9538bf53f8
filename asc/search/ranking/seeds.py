"""Tables that label hits as true or false: the seeds of a ranking, and the labels that it is scored against.

A row names hits by `sent_id` and one or more `N.id`. A row without ids names every hit that has its `N.lemma` and
`N.form` values, in any letter case. Where two rows disagree about a hit, the one that says more wins.

In `(?all) [pos="ADJ"] [pos="NOUN"]+`, "old town" and "old town hall" have the same ids, since a node's id is that of
its first word. A row that also spells the node out, as a table of hits does, names only the hit that it spells.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus.column import Rows
from asc.corpus.identity import match_rows, plain_id
from asc.corpus.words import without_marks
from asc.errors import TableError, close_matches, suggestion
from asc.progress import counted, first_few, log
from asc.rules import Rules
from asc.tables import TableSource, read_table, table_name, truth_values, whole_numbers
from asc.tables.reading import NO, YES, NoHeader

LABEL_WORDS = {"true": True, "false": False, "positive": True, "negative": False, "x": True}
NODE_KEYS = ("id", "lemma", "form")
# What a search writes beside its hits, and where remarks go.
DESCRIBING = ("sentence", "score", "why", "note", "notes", "comment", "comments")
ID_DETAIL = 1000  # An id says more about a hit than any number of words.
ROWS_SPELT_OUT = 10
ROWS_NUMBERED = 200


class Matched(NamedTuple):
    """Each hit's label (true, false or null), and the table's rows that name no hit."""

    labels: pl.Series
    lost: pl.DataFrame


@dataclass(frozen=True)
class HitLabels:
    """`rows` has row, label and the keys that name hits, spelt as in the hits, with null for an empty cell.

    `spellings` has row, and the words that a row gives for the nodes that it names by id.
    """

    name: str
    rows: pl.DataFrame
    spellings: pl.DataFrame

    def of(self, hits: pl.DataFrame) -> pl.Series:
        """Return each hit's label: true, false or null."""
        return self.match(hits).labels

    def match(self, hits: pl.DataFrame) -> Matched:
        """Find the hits that the rows name. Rows that name none are reported, and may not be all."""
        pairs = self._of_spelt_length(self._pairs(hits), hits)
        lost = self.rows.join(pairs, on="row", how="anti", maintain_order="left")
        if pairs.is_empty():
            raise TableError(
                f"No row of {self.name} matches a hit. Was it made with another corpus or query?{_listed(lost)}"
            )
        if len(lost):
            log.warning("%s of %s matched no hit:%s", counted(len(lost), "row"), self.name, _listed(lost))

        says_most = pl.col("detail") == pl.col("detail").max().over("hit")
        pairs = pairs.filter(says_most).sort("hit", "row")
        verdicts = pairs.unique(["hit", "label"], keep="first", maintain_order=True)
        clashing = verdicts.filter(pl.col("hit").is_duplicated())["row"]
        if len(clashing):
            raise TableError(f"{self.name}, rows {clashing[0]} and {clashing[1]}: one hit is both true and false.")
        labels = pl.Series("label", dtype=pl.Boolean).clear(len(hits))
        return Matched(labels.scatter(verdicts["hit"], verdicts["label"]), lost)

    def _pairs(self, hits: pl.DataFrame) -> pl.DataFrame:
        """Return row, label, hit and the row's `detail`, for each row and each hit that it names."""
        keys = self.rows.drop("row", "label").columns
        in_lower_case = pl.col(_word_keys(keys)).str.to_lowercase()
        found = hits.select(keys).with_row_index("hit").with_columns(in_lower_case)
        rows = self.rows.with_columns(in_lower_case)

        # Rows that fill the same keys are matched in one join.
        tables = []
        is_empty = pl.col(keys).is_null().name.prefix("no ")
        for _, alike in rows.group_by(is_empty, maintain_order=True):
            filled = [key for key in keys if alike[key][0] is not None]
            if "sent_id" in filled:
                others = [key for key in filled if key != "sent_id"]
                pairs = match_rows(alike, _with_places(found), others, self.name)
            else:
                pairs = alike.join(found, on=filled)
            words = len(_word_keys(filled))
            detail = words + ID_DETAIL * (len(filled) - words)
            tables.append(pairs.select("row", "label", "hit", detail=detail))
        return pl.concat(tables)

    def _of_spelt_length(self, pairs: pl.DataFrame, hits: pl.DataFrame) -> pl.DataFrame:
        """Of the hits that have a row's ids, keep those that agree with it in the most words."""
        keys = [key for key in _word_keys(self.spellings.columns) if key in hits.columns]
        if not keys:
            return pairs
        spelt = pairs.join(self.spellings, on="row", maintain_order="left")
        found = hits.select(pl.col(keys).cast(pl.String).str.to_lowercase())[spelt["hit"]]
        agreed = pl.sum_horizontal(pl.col(key).str.to_lowercase() == found[key] for key in keys)
        spelt = spelt.with_columns(agreed=agreed)
        return spelt.filter(pl.col("agreed") == pl.col("agreed").max().over("row")).select(pairs.columns)


def hits_labelled(labels: pl.Series, label: bool) -> Rows:
    """Return the places of the hits that have this label."""
    return np.flatnonzero(labels.eq_missing(label).to_numpy())


def _word_keys(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if key.endswith((".lemma", ".form"))]


def _with_places(hits: pl.DataFrame) -> pl.DataFrame:
    """Part the ids that hits have in a sentence whose id is repeated: `s1@a.conllu:7` is `s1` at `a.conllu:7`."""
    sent_id = pl.col("sent_id")
    place = pl.when(sent_id != plain_id).then(sent_id.str.strip_prefix(plain_id + "@"))
    return hits.with_columns(sent_id=plain_id, place=place)


def _listed(rows: pl.DataFrame) -> str:
    text = ""
    for row in rows.drop("label").head(ROWS_SPELT_OUT).iter_rows(named=True):
        number = row.pop("row")
        cells = ", ".join(f"{key}={value}" for key, value in row.items() if value is not None)
        text += f"\n  row {number}: {cells}"
    if len(rows) > ROWS_SPELT_OUT:
        text += f"\n  and rows {first_few(rows['row'][ROWS_SPELT_OUT:], ROWS_NUMBERED)}"
    return text


def read_hit_labels(
    source: TableSource, nodes: Sequence[str], rules: Rules | None = None, shown: Sequence[str] = ()
) -> HitLabels:
    """Read a table that names hits of a query with these nodes. With no column `label`, every row is true.

    `shown` are further columns that the hits are known to have.
    """
    name = table_name(source)
    # A table's headers come in lower case, and the hits have the query's spelling.
    possible = [f"{node}.{part}" for part, node in product(NODE_KEYS, nodes)]
    spelling = {key.lower(): key for key in possible}
    table = _read(source, ["sent_id", *spelling], nodes)
    if len(spelling) < len(possible):
        raise TableError("A table's headers ignore letter case, so the query's nodes must differ by more than that.")
    keys = {column: spelling[column] for column in table.columns if column in spelling}
    if not keys:
        raise _no_columns(name, nodes)
    _check_unused(table, spelling, shown, name)

    if "sent_id" not in table.columns:
        if any(key.endswith(".id") for key in keys):
            log.warning("Ignored the ids in %s, since it has no column sent_id.", name)
        table = table.with_columns(sent_id=pl.lit(""))
    if "label" in table.columns:
        table = table.with_columns(label=truth_values(table, "label", name, LABEL_WORDS))
    else:
        table = table.with_columns(label=True)
    cells = pl.col("sent_id", *keys).replace("", None)
    rows = table.select("row", "label", cells).rename(keys).drop_nulls("label")
    if rows.is_empty():
        raise TableError(f"{name} marks no hit. Write true or false in the column 'label' of some rows.")
    if rules:  # A lemma may be copied from the corpus file, with a treebank's marks of compounds.
        lemmas = [key for key in rows.columns if key.endswith(".lemma")]
        rows = rows.with_columns(without_marks(pl.col(key), rules) for key in lemmas)
    return HitLabels(name, _by_id_or_words(rows, name), _spellings(rows))


def _spellings(rows: pl.DataFrame) -> pl.DataFrame:
    """Return each row's forms and lemmas of the nodes whose ids it gives."""
    words = []
    for key in _word_keys(rows.columns):
        node_id = key.rpartition(".")[0] + ".id"
        if node_id in rows.columns:
            words.append(pl.when(pl.col(node_id).is_not_null()).then(key))
    return rows.select("row", *words)


def _check_unused(table: pl.DataFrame, spelling: dict[str, str], shown: Sequence[str], name: str) -> None:
    """Name each column that is not read. One that may hold the labels is an error, or all rows would count as true."""
    known = {"row", "label", "sent_id", *spelling, *map(str.lower, shown), *DESCRIBING}
    unused = [column for column in table.drop(known, strict=False) if (column != "").any()]
    # A node's attribute, such as N.head, may well be 0.
    nodes = tuple(key.removesuffix("id") for key in spelling if key.endswith(".id"))
    others = [column for column in unused if not column.name.startswith(nodes)]
    notes = [column for column in table if column.name in DESCRIBING]
    suspects = [column for column in others if _may_be_labels(column)]
    suspects += [column for column in [*others, *notes] if _says_no(column)]
    if suspects and "label" not in table.columns:
        raise TableError(
            f"{name} has the column '{suspects[0].name}' but none called 'label', so every row would count as true. "
            "If it holds the marks, call it 'label'. If not, take it out."
        )
    for column in unused:
        hint = suggestion(column.name, ["label", "sent_id", *spelling.values()])
        log.warning("Ignored the column '%s' of %s.%s", column.name, name, hint)


def _says_no(column: pl.Series) -> bool:
    """Even a column of notes holds marks if one of its cells is just a no."""
    cells = column.str.to_lowercase().str.strip_chars(" .!")
    return bool(cells.is_in([*NO, "negative"]).any())


def _may_be_labels(column: pl.Series) -> bool:
    """Return whether a column is called much like `label`, has yeses and noes, or parts the rows in two or three."""
    if close_matches(column.name, ["label"]):
        return True
    if "." in column.name:  # A node's attribute, such as N.Case.
        return False
    values = set(column.str.to_lowercase())
    is_yes_or_no = values <= {"", *YES, *NO, *LABEL_WORDS}
    return is_yes_or_no or len(values) in (2, 3)


def _no_columns(name: str, nodes: Sequence[str]) -> TableError:
    ids = ", ".join(f"{node}.id" for node in nodes)
    lemmas = ", ".join(f"{node}.lemma" for node in nodes)
    return TableError(f"{name} needs a header row with sent_id and one or more of {ids}; or one or more of {lemmas}.")


def _read(source: TableSource, columns: list[str], nodes: Sequence[str]) -> pl.DataFrame:
    """Find the header by the first of these columns that is there and is filled throughout."""
    faults = []
    for column in columns:
        try:
            return read_table(source, [column])
        except NoHeader:
            continue
        except TableError as fault:
            faults.append(fault)
    raise faults[0] if faults else _no_columns(table_name(source), nodes)


def _by_id_or_words(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    """Leave each row its ids as numbers if it has any, and otherwise its words."""
    ids = [column for column in rows.columns if column.endswith(".id")]
    words = _word_keys(rows.columns)
    has_sentence = pl.col("sent_id").is_not_null()
    for column in ids:
        number = whole_numbers(pl.col(column)).cast(pl.Int64, strict=False)
        bad = rows.filter(number.is_null(), pl.col(column).is_not_null())
        if len(bad):
            raise TableError(f"{name}, row {bad['row'][0]}: the {column} '{bad[column][0]}' is not a word's number.")
        rows = rows.with_columns(pl.when(has_sentence).then(number))

    has_id = pl.any_horizontal(False, pl.col(ids).is_not_null())
    rows = rows.with_columns(pl.when(~has_id).then(column) for column in words)
    bare = rows.filter(pl.all_horizontal(pl.col(*ids, *words).is_null()))
    if len(bare):
        raise TableError(f"{name}, row {bare['row'][0]}: give a sent_id with a word's id, or a lemma.")
    return rows.select(column.name for column in rows if not column.is_null().all())
