"""Undo and Redo, and the page that says who changed what."""

import json
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request
from werkzeug import Response

from asc.errors import AscError
from asc.lexicon import browsing, reading
from asc.lexicon.browsing import Heading
from asc.lexicon.editing import history, marks
from asc.lexicon.editing.history import Step
from asc.lexicon.storage import lexicon
from asc.web.asked import Asked
from asc.web.editing.forms import MAX_REVISION, TYPED, editor, entry_url, signed_name
from asc.web.pages import Page, asked_page, back, referrer
from asc.web.workbench import workbench

routes = Blueprint("history", __name__)

ROWS = 50
# A sheet may have changed thousands of fields in one step.
SHOWN_EDITS = 6
KEPT_PLACES = 1000


class Told(NamedTuple):
    """A change as a page tells it: the `texts` that it replaced, and the ids of what it `deleted` for good."""

    step: Step
    entry: Heading | None
    texts: list[sqlite3.Row]
    deleted: list[str]


@routes.app_template_global()
def reversible() -> dict[str, tuple[Step, Heading | None]]:
    """Return what this editor's Undo and Redo would reverse, each with its entry."""
    # The page that says that the lexicon cannot be read has a footer too.
    with suppress(AscError), lexicon(workbench().lexicon) as database:
        steps = {"Undo": history.to_undo(database, signed_name()), "Redo": history.to_redo(database, signed_name())}
        return {action: (step, browsing.heading(database, step.entry)) for action, step in steps.items() if step}
    return {}


@routes.app_template_filter()
def local_time(made: str) -> str:
    return f"{datetime.fromisoformat(made).replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M}"


def remember_place(anchor: str, otherwise: str = "/") -> None:
    """Let the undoing of the change that was just made lead back to this row, and not to an entry."""
    places = workbench().places
    if latest := reversible().get("Undo"):
        step, _ = latest
        places[step.item, step.description] = f"{referrer(otherwise)}#{anchor}"
    for oldest in list(places)[:-KEPT_PLACES]:
        places.pop(oldest, None)


@routes.post("/undo")
def undo() -> Response:
    """Reverse the change that the page showed, which may no longer be the latest. To reverse an undoing is to redo."""
    change = request.form.get("change", 0, int)
    if not 0 < change < MAX_REVISION:
        abort(400, "The form does not say which change to take back. Reload the page.")
    step = editor().undo(change)
    return back() if "stay" in request.form else redirect(_place_of(step), 303)


def _place_of(step: Step) -> str:
    bench = workbench()
    if place := bench.places.get((step.item, step.description)):
        return place
    with lexicon(bench.lexicon) as database:
        if entry := browsing.heading(database, step.entry):
            return entry_url(entry, step.item if reading.owner(database, step.item) == entry.id else None)
        return Asked.of(json.loads(marks.search_of(database, step.item))).url


@routes.get("/history")
def changes() -> str:
    key = request.args.get("entry") or None
    number = asked_page()
    with lexicon(workbench().lexicon) as database:
        heading = browsing.heading(database, key)
        if key and not heading:
            abort(404, "The lexicon has no such entry.")
        entry = next(iter(reading.entries(database, [key])), None) if key else None
        steps = history.steps(database, key, ROWS + 1, (number - 1) * ROWS)
        told = [_told(database, step, key) for step in steps[:ROWS]]
        deleted = [] if key else browsing.deleted(database)
    page = Page([], number, number + 1 if len(steps) > ROWS else number)
    return render_template("editing/history.html", heading=heading, entry=entry, told=told, page=page, deleted=deleted)


def _is_text(edit: sqlite3.Row) -> bool:
    """A mark has a `label` too, but that is a number, which the change's description puts into words."""
    has_words = isinstance(edit["before"], str) or isinstance(edit["after"], str)
    return has_words and edit["field"] in (*TYPED, "construction")


def _told(database: sqlite3.Connection, step: Step, entry: str | None) -> Told:
    edits = history.edits_in(database, step.id, entry)
    texts = [edit for edit in edits if _is_text(edit)]
    # What an undoing has taken away comes back with Redo.
    deletions = [edit for edit in edits if edit["field"] == "deleted" and edit["after"] and step.kind != "undo"]
    deleted = [edit["item"] for edit in deletions if edit["is_latest"]]
    return Told(step, browsing.heading(database, step.entry), texts[:SHOWN_EDITS], deleted[:SHOWN_EDITS])
