"""The pages of verbs and constructions: their lists, and each entry."""

import sqlite3
from contextlib import suppress
from typing import Any

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from asc.constructions.selection import as_known, verb_names
from asc.corpus.matching import folded
from asc.errors import LexiconError, suggestion
from asc.files import clean
from asc.lexicon import browsing, reading
from asc.lexicon.browsing import Heading
from asc.lexicon.editing.fields import MAX_NAME
from asc.lexicon.editing.marks import marks
from asc.lexicon.model import NAMED, Entry, Item
from asc.lexicon.notation import entry_id, parsed
from asc.lexicon.origin import editing_rules
from asc.lexicon.storage import lexicon
from asc.lexicon.wording import Wording
from asc.parts_of_speech import DEFAULT_POS
from asc.semantics.classes.nouns import TYPES
from asc.web.asked import Asked
from asc.web.editing.forms import entry_url
from asc.web.pages import paged
from asc.web.word_classes import is_about, page_pos, word_class
from asc.web.workbench import workbench

routes = Blueprint("entries", __name__)

ROWS = 50
ADJUNCTS = 10
SLOTS_IN_HELP = 14
FINISHED = (pl.col("decided") == pl.col("constructions")) & (pl.col("constructions") > 0)
SHOWN = {"open": ~FINISHED, "done": FINISHED, "doubtful": pl.col("doubtful") > 0}


@routes.get("/")
def home() -> Response:
    return redirect(url_for(".verbs"))


@routes.get("/verbs")
def verbs() -> str:
    bench = workbench()
    pos = page_pos()
    with lexicon(bench.lexicon) as database:
        every = browsing.verbs(database, pos)
    if pos not in bench.built() and every.is_empty():
        return render_template("unbuilt.html")
    analysis = bench.analysis(pos)
    (typed,) = verb_names([request.args.get("q", "")], analysis.counter.corpus.rules)
    (typed,) = as_known([typed], every["verb"])
    wanted = _plain(pl.lit(typed))
    names = [_plain(pl.col("headword")), _plain(pl.col("verb"))]
    has_it = pl.any_horizontal(name.str.contains(wanted, literal=True) for name in names)
    starts_with_it = pl.any_horizontal(name.str.starts_with(wanted) for name in names)
    is_it = (pl.col("verb") == typed) | (pl.col("headword").str.to_lowercase() == typed)
    order = pl.col("headword") if request.args.get("sort") == "verb" else -pl.col("clauses")
    table = every.filter(SHOWN.get(request.args.get("show", ""), True), has_it)
    table = table.sort(~is_it, ~starts_with_it, order, "verb")

    in_corpus = analysis.verbs["verb"]
    (missing,) = as_known([typed], in_corpus) if every.filter(is_it).is_empty() else [""]
    page = paged(table, ROWS)
    with lexicon(bench.lexicon) as database:
        entries = reading.entries(database, [row["id"] for row in page.rows], brief=True)
        namesakes = browsing.entries_of_word(database, missing)
    return render_template(
        "verbs.html",
        namesakes=namesakes,
        page=page,
        patterns={pattern.id: pattern for entry in entries for pattern in entry.patterns},
        found=len(table),
        total=len(every),
        counts={name: len(every.filter(test)) for name, test in SHOWN.items()},
        hint="" if len(table) else suggestion(typed[:100], every["headword"]),
        missing=missing[:MAX_NAME],
        is_in_corpus=missing in in_corpus,
    )


def _plain(text: pl.Expr) -> pl.Expr:
    return folded(text, case=True, accents=True)


@routes.get("/verb")
def verb() -> str | Response:
    """Show a verb's entry, or what the corpus has of one that has none."""
    bench = workbench()
    pos = page_pos()
    analysis = bench.analysis(pos)
    (name,) = verb_names([request.args.get("name", "")], analysis.counter.corpus.rules)
    if " " in name:
        (name,) = as_known([name], analysis.verbs["verb"])
    with lexicon(bench.lexicon) as database:
        heading = _heading_of(database, name, pos)
        name = heading.verb if heading else name
        entries = reading.entries(database, [heading.id]) if heading else []
        listed = browsing.relatives(database, name) if pos == DEFAULT_POS else []
    # A change leads to the entry's own address, and a page that is there already need not be left.
    if heading and (heading.pos != pos or request.args.get("name") != heading.verb):
        return redirect(entry_url(heading))
    if entries:
        return _entry_page(entries[0], listed)

    relatives = _relatives(name, listed, with_corpus=True)
    clauses = analysis.clauses(name)
    if not heading and not relatives and not clauses:
        with lexicon(bench.lexicon) as database:
            hint = suggestion(name[:100], browsing.verbs(database, pos)["headword"])
        word = f"the {word_class()} '{name[:100]}'"
        abort(404, f"Neither the lexicon nor the corpus has {word}.{hint} The Verbs page can add it.")
    return render_template(
        "verb.html",
        name=name,
        heading=heading,
        clauses=clauses,
        patterns=analysis.patterns(name),
        relatives=relatives,
        adjuncts=_adjuncts(name),
    )


def _heading_of(database: sqlite3.Connection, name: str, pos: str) -> Heading | None:
    """A verb's own entry comes before one that was only renamed so, and a listed one before one that is not."""
    own = browsing.heading(database, entry_id(name, pos))
    if own and database.execute("SELECT 1 FROM listed_entries WHERE id = ?", [own.id]).fetchone():
        return own
    found = browsing.heading(database, reading.find_entry(database, f"{name} ({pos})"))
    # An address with no part of speech may also mean a saved search, or a word that is no verb in this corpus.
    if not found and not own and pos == DEFAULT_POS and not workbench().analysis().clauses(name):
        return browsing.heading(database, reading.find_entry(database, name))
    return found or own


@routes.get("/named/<key>")
def named(key: str) -> str | Response:
    """Show a construction that was saved from a search, given its entry's id or its pattern's."""
    with lexicon(workbench().lexicon) as database:
        heading = browsing.heading(database, reading.owner(database, key))
        entries = reading.entries(database, [heading.id]) if heading else []
    if not heading:
        abort(404, "The lexicon has no such construction.")
    if heading.pos != NAMED or key != heading.id:
        return redirect(entry_url(heading))
    if not entries:
        return render_template("verb.html", name=heading.headword, heading=heading)
    return _entry_page(entries[0], [])


def _entry_page(entry: Entry, listed_relatives: list[str]) -> str:
    bench = workbench()
    is_about(entry.pos)
    doubted: dict[str, tuple[Item, Entry]] = {}
    with lexicon(bench.lexicon) as database:
        roles = editing_rules(database, entry.pos).roles.names
        unused_marks = _unused_marks(database, entry)
        namesakes = browsing.namesakes(database, entry.id)
        for key in {key for pattern in entry.patterns for key in pattern.may_be}:
            with suppress(LexiconError):  # Its entry may have been deleted.
                doubted[key] = reading.item(database, key), reading.entry_of(database, key)
    fits = bench.fits(page_pos())
    is_verb = entry.pos != NAMED
    return render_template(
        "entry.html",
        entry=entry,
        fits=fits,
        roles=roles,
        types=TYPES,
        doubted=doubted,
        unused_marks=unused_marks,
        relatives=_relatives(entry.verb, listed_relatives, fits) if is_verb else {},
        known_slots=_known_slots(entry, fits) if is_verb else {},
        adjuncts=_adjuncts(entry.verb),
        namesakes=namesakes,
    )


def _unused_marks(database: sqlite3.Connection, entry: Entry) -> int:
    """Return the number of a saved search's true marks if it still counts all its hits, and otherwise 0."""
    for pattern in entry.patterns:
        # A search from format version 1 has no number of hits beside its count, which is of all of them.
        if pattern.query and pattern.count and entry.clauses in (None, pattern.count):
            true_marks = len(marks(database, Asked.of({"q": pattern.query}).key).filter("label"))
            return true_marks if true_marks < pattern.count else 0
    return 0


def _relatives(name: str, listed: list[str], with_corpus: bool) -> dict[str, int]:
    """Return the clauses of a verb's relatives, or 0 for those that only the lexicon has."""
    relatives = workbench().analysis(page_pos()).relatives(name) if with_corpus else {}
    return relatives | {other: 0 for other in listed if other not in relatives}


def _adjuncts(name: str) -> list[dict[str, Any]]:
    return workbench().analysis(page_pos()).adjuncts.filter(verb=name).head(ADJUNCTS).to_dicts()


def _known_slots(entry: Entry, with_corpus: bool) -> dict[str, str]:
    """Return the reader's labels of the slots that a verb has, for someone who is about to type a pattern."""
    analysis = workbench().analysis(entry.pos)
    choices = [one.required for pattern in entry.patterns for one in parsed(pattern.construction).choices]
    if with_corpus:
        met = analysis.explainer.evidence.slots.filter(~pl.col("never"), verb=entry.verb)
        choices += map(analysis.table.inventory.choices.__getitem__, met.sort(-pl.col("dependents"), "slot")["slot"])
    label = Wording(analysis.counter.corpus.rules, {}).slot
    named = {str(choice): choice for choice in choices if str(choice)}
    return {name: label(named[name]) for name in list(named)[:SLOTS_IN_HELP]}


@routes.get("/verb/why")
def reasons() -> str:
    """Say why each slot was kept. That takes longer than all of an entry, whose page asks for it when it is wanted."""
    analysis = workbench().analysis(page_pos())
    name = request.args.get("name", "")
    if not analysis.clauses(name):
        abort(404, f"The corpus has no {word_class()} '{name[:100]}'.")
    rows = analysis.explainer.explain(name).remove(decision="expression").to_dicts()
    return render_template("reasons.html", name=name, reasons=rows)


@routes.get("/verb/next")
def following() -> Response:
    """Go on to the next verb by frequency that has an undecided construction, or else to the list."""
    with lexicon(workbench().lexicon) as database:
        table = browsing.verbs(database, page_pos()).sort(-pl.col("clauses"), "verb")
    own = pl.col("verb") == request.args.get("name", "")
    others = table.sort(~own.cum_max(), maintain_order=True).remove(own | FINISHED)["verb"]
    return redirect(url_for(".verb", name=others[0]) if len(others) else url_for(".verbs"))


@routes.get("/constructions")
def constructions() -> str:
    with lexicon(workbench().lexicon) as database:
        table = browsing.schematic(database, page_pos())
        named = browsing.named(database)
        wording = Wording(editing_rules(database, page_pos()), {})
    for typed in clean(request.args.get("q", "")).lower().split():
        table = table.filter(pl.col("construction").str.to_lowercase().str.contains(typed, literal=True))
    page = paged(table, ROWS)
    for row in page.rows:
        row["label"] = wording.pattern(parsed(row["construction"]), word_class().upper(), None, {}, (), "")
    return render_template("constructions.html", page=page, found=len(table), named=named.to_dicts())


@routes.get("/construction")
def construction() -> str:
    slots = clean(request.args.get("slots", ""))
    with lexicon(workbench().lexicon) as database:
        table = browsing.attracted(database, slots, page_pos())
    return render_template("construction.html", slots=slots, page=paged(table, ROWS), found=len(table))
