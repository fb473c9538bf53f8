"""Marking every verb's frame in a corpus's MISC column, in the manner of UCxn.

The verb gets `Cxn=ASC-nsubj-V-obj` and each argument `CxnElt=2:ASC-nsubj-V-obj.obj`, where 2 is the verb's id.
The frame is the clause's own, with the arguments that it shows. Marks with our prefix are replaced, other marks
are kept, and nothing else in the file changes.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from asc.constructions.analysis import Analysis, Observer
from asc.constructions.frames import frame_numbers
from asc.constructions.model import Model, judge
from asc.constructions.notation import written
from asc.corpus.column import VALUE, Column, Mask, Rows
from asc.corpus.corpus import Corpus
from asc.corpus.rewriting import Text, joined, with_misc
from asc.corpus.words import Words, attribute

PREFIX = "ASC-"
OURS = rf"^(\d+:)?{PREFIX}"
KEYS = ("Cxn", "CxnElt")


def annotate(corpus: Corpus) -> Iterator[bytes]:
    """Yield the text of the corpus with its marks."""
    analysis = Analysis(corpus)
    yield from joined(corpus.map(partial(_annotated, analysis.model, analysis.observer), "Annotating"))


def marked_arguments(words: Words) -> Mask:
    """Return the words that carry our mark as an argument of their head."""
    verbs = words["misc"].map(
        attribute("CxnElt").str.extract(rf"(?:^|,)(\d+):{PREFIX}").cast(pl.Int64, strict=False).fill_null(-1)
    )
    return verbs.values.to_numpy()[verbs.codes] == words.head


def _annotated(model: Model, observer: Observer, words: Words) -> Text:
    observed = observer(words)
    arguments = observed.dependents.filter(judge(observed, model).argument)
    verbs, clause, slot = (
        observed.clauses["row"].to_numpy(),
        arguments["clause"].to_numpy(),
        arguments["slot"].to_numpy(),
    )
    inventory = observed.slots.select("slot", "rank")
    _, first, frame = np.unique(
        frame_numbers(len(verbs), clause, slot, inventory), return_index=True, return_inverse=True
    )
    shown = np.isin(clause, first)
    members = pl.DataFrame({"frame": np.arange(len(first))}).join(
        inventory[slot[shown]].with_columns(frame=frame[clause[shown]]), on="frame", how="left"
    )
    names = PREFIX + written(members, "frame", "-").sort("frame")["construction"]

    elements = pl.DataFrame(
        {"verb": words.id[verbs[clause]], "name": names.gather(frame[clause]), "slot": inventory["slot"].gather(slot)}
    )
    marks = {
        "Cxn": (verbs, names.gather(frame)),
        "CxnElt": (
            arguments["row"].to_numpy(),
            elements.select(pl.format("{}:{}.{}", "verb", "name", "slot")).to_series(),
        ),
    }
    misc = words.as_written("misc", np.arange(len(words)))
    changed = misc.test(VALUE.str.contains(PREFIX, literal=True))
    for rows, _ in marks.values():
        changed[rows] = True
    rows = np.flatnonzero(changed)
    texts = misc[rows].compact().map(_without_our_marks())
    for key, (marked, values) in marks.items():
        texts = _with_marks(texts, key, np.searchsorted(rows, marked), values)
    return with_misc(words, rows, texts.texts())


def _without_our_marks() -> pl.Expr:
    item = pl.element()
    key, values = item.str.extract("^([^=]*)="), item.str.extract("=(.*)")
    others = values.str.split(",").list.filter(~item.str.contains(OURS)).list.join(",")
    kept = (
        pl.when(key.is_in(KEYS) & values.str.contains(PREFIX, literal=True))
        .then(pl.format("{}={}", key, others.replace("", None)))
        .otherwise(item)
    )
    return VALUE.str.split("|").list.eval(kept).list.join("|").replace("", "_")


def _with_marks(misc: Column, key: str, places: Rows, marks: pl.Series) -> Column:
    """Add a mark to the item `key` of each of these MISC texts. A new item goes where the alphabet puts it."""
    items, item = VALUE.replace("_", None).str.split("|").fill_null([]), pl.element()
    own = items.list.eval(item.str.starts_with(f"{key}="))
    later = items.list.eval(item.str.to_lowercase().str.replace("=.*", "") > key.lower())
    at = (
        pl.when(own.list.any())
        .then(own.list.arg_max() + 1)
        .when(later.list.any())
        .then(later.list.arg_max())
        .otherwise(items.list.len())
    )
    start, end = (side.list.join("|").replace("", None) for side in (items.list.head(at), items.list.slice(at)))
    opened = pl.concat_str(start, pl.lit(f"{key}="), separator="|", ignore_nulls=True)
    # What precedes and follows the mark depends on the old text alone, of which there are usually few.
    old = misc[places].compact()
    before = old.map(pl.when(own.list.any()).then(start + ",").otherwise(opened))
    after = old.map(("|" + end).fill_null(""))
    return misc.replace(places, Column(np.arange(len(places)), before.texts() + marks + after.texts()))
