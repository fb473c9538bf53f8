"""The changes that an entry's page can ask for. Each route is one method of `Editor`, and so one step to undo."""

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from asc.lexicon import browsing, reading
from asc.lexicon.editing.fields import FIELDS
from asc.lexicon.model import Entry, Item, Pattern, Sense
from asc.lexicon.storage import lexicon
from asc.web.editing.forms import editor, entry_url, seen
from asc.web.pages import back
from asc.web.word_classes import page_pos
from asc.web.workbench import workbench

routes = Blueprint("changes", __name__)

EDITABLE = sorted({field for fields in FIELDS.values() for field in fields})
# In the place of a sense's id.
NEW_SENSE = "new"


def to_item(item: str, anchor: str | None = None) -> Response:
    """Go to an item on its entry's page."""
    with lexicon(workbench().lexicon) as database:
        entry = browsing.heading(database, reading.owner(database, item))
    assert entry
    return redirect(entry_url(entry, anchor or item), 303)


def _ticked() -> list[Pattern]:
    return [seen(Pattern, key) for key in request.form.getlist("patterns")]


@routes.post("/edit")
def edit() -> Response:
    """A form has one field, so that it never sends an old value of one that someone else has changed."""
    editor().edit(seen(Item), **{field: request.form[field] for field in EDITABLE if field in request.form})
    return back()


@routes.post("/add/entry")
def add_entry() -> Response:
    return redirect(entry_url(editor().add_entry(request.form["headword"], page_pos())), 303)


@routes.post("/add/sense")
def add_sense() -> Response:
    return to_item(editor().add_sense(seen(Entry), request.form.get("definition", ""), _ticked()).id)


@routes.post("/add/pattern")
def add_pattern() -> Response:
    place = seen(Item)
    if not isinstance(place, Entry | Sense):
        abort(400, "A pattern goes into a sense or an entry.")
    return to_item(editor().add_pattern(place, request.form["slots"]).id)


@routes.post("/add/example")
def add_example() -> Response:
    return to_item(editor().add_example(seen(Pattern), request.form["text"], source=request.form.get("source", "")).id)


@routes.post("/correct")
def correct() -> Response:
    return to_item(editor().correct(seen(Pattern), request.form["slots"]).id)


@routes.post("/copy")
def copy() -> Response:
    return to_item(editor().copy(seen(Pattern), seen(Sense, request.form["to"])).id)


@routes.post("/split/pattern")
def split_pattern() -> Response:
    return to_item(editor().split(seen(Pattern))[0].id)


@routes.post("/split/sense")
def split_sense() -> Response:
    return to_item(editor().split_sense(seen(Sense), _ticked(), request.form.get("definition", "")).id)


@routes.post("/merge")
def merge() -> Response:
    into = seen(Item, request.form["into"])
    return to_item(editor().merge(seen(Item), into, request.form.get("slots", "").strip()).id)


@routes.post("/move")
def move() -> Response:
    """Move an item `to` another, or to a sense of its own, or to the entry with this `headword`."""
    own = editor()
    if request.form.get("to") == NEW_SENSE:
        pattern = seen(Pattern)
        sense = own.add_sense(seen(Entry, pattern.entry), patterns=[pattern])
        return to_item(sense.id, f"{sense.id}-definition")
    item = seen(Item)
    key = own.entry(request.form["headword"]).id if "headword" in request.form else request.form["to"]
    return to_item(own.move(item, seen(Item, key)))


@routes.post("/reorder")
def reorder() -> Response:
    item = seen(Item)
    position = request.form.get("position", type=int) or abort(400, "A position is a number from 1.")
    editor().move(item, position=position)
    return to_item(item.id)


@routes.post("/delete")
def delete() -> Response:
    editor().delete(seen(Item))
    return back()


@routes.post("/restore")
def restore() -> Response:
    return to_item(editor().restore(request.form["item"]).id)


@routes.post("/settle")
def settle() -> Response:
    proposal = seen(Pattern)
    same = _ticked() if "same" in request.form else []
    if "same" in request.form and not same:
        abort(400, "Tick the patterns that it is the same as.")
    editor().settle(proposal, same)
    return to_item(same[0].id if same else proposal.id)
