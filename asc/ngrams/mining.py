"""Construction candidates, by the method of Forsberg and others: the best patterns of each length and kind."""

import tempfile
from collections.abc import Iterable, Sequence
from itertools import product
from math import inf
from pathlib import Path

import polars as pl

from asc.corpus.corpus import Corpus
from asc.defaults import BOUNDS, MAX_LENGTH, MEASURES, MIN_COUNT, OVER, TOP, UNITS
from asc.errors import AscError, OutputError, check_choice, setting, suggestion
from asc.files import StrPath, clean
from asc.ngrams.counting import Spill
from asc.ngrams.families import Families
from asc.ngrams.instances import instance_texts
from asc.ngrams.notation import pattern_query, pattern_text
from asc.ngrams.occurrences import PatternSettings
from asc.ngrams.places import HALVES, PLACES, UNIT_MASK, Places
from asc.ngrams.ranking import scored, unpruned
from asc.ngrams.units import Units
from asc.scratch import Scratch

COLUMNS = ("length", "kind", "rank", "pattern", "score", "uif", "frequency", "pmi", "instances", "family", "query")
LISTED_KIN = 8
KIN_SEARCH = 20  # Once the list is full, its patterns' kin are looked for down to so many times its length.
SUGGESTED_AMONG = 50_000


def mine(
    corpus: Corpus,
    *,
    over: str = OVER[0],
    bounds: str = BOUNDS[0],
    units: Sequence[str] = UNITS,
    max_length: int = MAX_LENGTH,
    min_count: int = MIN_COUNT,
    measure: str = MEASURES[0],
    top: int = TOP,
    containing: Iterable[str] = (),
    pruning: bool = True,
    families: bool = True,
    instances: bool = True,
    temp_dir: StrPath | None = None,
) -> pl.DataFrame:
    """Return the `top` candidates of each length, the partly schematic before the schematic. With 0, return all."""
    settings = PatternSettings(over, bounds, tuple(units), max_length)
    _check(settings, measure, min_count, top)
    known = Units.of(corpus, min_count)
    wanted = [_word_number(word, known, min_count) for word in containing]
    with Scratch(_temporary_parent(temp_dir, corpus)) as folder:
        spill = Spill.of(corpus, known, settings, folder)
        everything = scored(spill.frequent(min_count), spill.shapes, known, measure)
        candidates = everything
        for number in wanted:
            candidates = candidates.filter(pl.any_horizontal((pl.col(PLACES) & UNIT_MASK) == number))

        lists = []
        for length, schematic in product(range(2, max_length + 1), (False, True)):
            alike = candidates.filter(length=length, schematic=schematic)
            blocks = unpruned(alike, everything, known) if pruning else [alike]
            lists.append(_best(blocks, alike.schema, known, top, families))
        chosen = pl.concat(lists)
        commonest = spill.instances(chosen) if instances else None

    table = _in_words(chosen, known, bounds)
    if commonest is not None:
        table = table.join(instance_texts(corpus, settings, commonest), on=HALVES, maintain_order="left")
    return table.select(name for name in COLUMNS if name in table)


def _check(settings: PatternSettings, measure: str, min_count: int, top: int) -> None:
    check_choice("over", settings.over, OVER)
    check_choice("bounds", settings.bounds, BOUNDS)
    check_choice("measure", measure, MEASURES)
    for unit in settings.units:
        check_choice("units", unit, UNITS)
    if set(settings.units) <= {"word"}:
        raise AscError(f"A pattern needs a unit that is no word, so {setting('units')} must have pos or phrase.")
    if not 2 <= settings.max_length <= MAX_LENGTH:
        raise AscError(f"Give {setting('max_length')} as a number from 2 to {MAX_LENGTH}.")
    if min_count < 1:
        raise AscError(f"Give {setting('min_count')} as a number from 1 up.")
    if top < 0:
        raise AscError(f"Give {setting('top')} as a number from 0 up.")


def _word_number(typed: str, units: Units, min_count: int) -> int:
    words = units.table.filter(kind="word")
    word = clean(typed).lower()
    if word not in words["text"]:
        close = suggestion(word, words["text"].head(SUGGESTED_AMONG))
        raise AscError(f"The corpus has the word form '{word}' fewer than {min_count} times.{close}")
    return words.filter(text=word)["number"][0]


def _temporary_parent(temp_dir: StrPath | None, corpus: Corpus) -> Path:
    # A cluster's workers must reach the folder too, and they share the working directory sooner than /tmp.
    usual = Path.cwd() if corpus.scheduler else tempfile.gettempdir()
    parent = Path(temp_dir or usual).absolute()
    if not parent.is_dir():
        raise OutputError(f"There is no folder {parent} for the temporary files.")
    return parent


def _best(blocks: Iterable[pl.DataFrame], schema: pl.Schema, units: Units, top: int, fold: bool) -> pl.DataFrame:
    """Return the `top` candidates of one length and kind, which come best first in blocks.

    Each gets its `rank`, and if they are to `fold`, its `family`: the kin that rank below it.
    """
    families = Families(units)
    room = top or inf
    kin: dict[Places, list[Places]] = {}
    kept = [pl.DataFrame(schema=schema)]
    for block in blocks:
        rows = []
        for row, places in enumerate(block.select(PLACES).iter_rows()):
            if fold and families.is_list(places):
                continue
            best = families.best_of(places) if fold else places
            if best in kin:
                kin[best].append(places)
            elif len(kin) < room:
                kin[places] = []
                rows.append(row)
            elif not fold or row > KIN_SEARCH * top:
                break
        kept.append(block[rows])
        if len(kin) >= room:
            break

    def listed(patterns: list[Places]) -> str:
        return "; ".join(pattern_text(units.parts(places)) for places in patterns[:LISTED_KIN])

    family = pl.Series([listed(patterns) for patterns in kin.values()], dtype=pl.String)
    return pl.concat(kept).with_row_index("rank", 1).with_columns(family=family)


def _in_words(chosen: pl.DataFrame, units: Units, bounds: str) -> pl.DataFrame:
    """Add kind, pattern and query, and give the numbers the form in which they are shown."""
    patterns = [units.parts(places) for places in chosen.select(PLACES).rows()]
    texts = [pattern_text(parts) for parts in patterns]
    queries = [pattern_query(parts, bounds) for parts in patterns]
    return chosen.with_columns(
        pl.col("length", "rank", "uif", "frequency").cast(pl.Int64),
        pl.col("score", "pmi").round(3),
        kind=pl.when("schematic").then(pl.lit("schematic")).otherwise(pl.lit("partly schematic")),
        pattern=pl.Series(texts, dtype=pl.String),
        query=pl.Series(queries, dtype=pl.String),
    )
