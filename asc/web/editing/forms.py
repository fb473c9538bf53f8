"""What every form that changes the lexicon says: who sends it, from which page, and what they had seen.

A form names an `item` and the `revision` at which the page showed it. If the change would overwrite what someone has
done since, it is refused, and the answer offers to send it again `over` that.
"""

from dataclasses import replace
from typing import TypeVar

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from asc.files import clean
from asc.lexicon import reading
from asc.lexicon.browsing import Heading
from asc.lexicon.editing.changes import Conflict
from asc.lexicon.editing.fields import MAX_NAME, tidied
from asc.lexicon.editor import Editor
from asc.lexicon.model import NAMED, Entry, Item
from asc.lexicon.storage import lexicon
from asc.web.access import COOKIE_LIFE
from asc.web.pages import back, referrer
from asc.web.word_classes import in_address
from asc.web.workbench import workbench

routes = Blueprint("forms", __name__)

Kind = TypeVar("Kind", bound=Item)

COOKIE = "asc-editor"
MAX_REVISION = 1 << 62
TYPED = ("headword", "definition", "label", "type", "role", "text", "source", "note", "slots")
CHOSEN = ("to", "into")


@routes.app_template_global()
def signed_name() -> str:
    """Return the name that this browser's user has given, or else the one that the workbench was started with."""
    return clean(request.cookies.get(COOKIE, ""))[:MAX_NAME] or workbench().editor


def editor() -> Editor:
    """Return the lexicon as the sender of this request works on it."""
    bench = workbench()
    return Editor(bench.lexicon, signed_name(), bench.counter, request.form.get("window", "")[:MAX_NAME])


@routes.post("/editor")
def sign() -> Response:
    """Remember in this browser who is editing. An empty name brings back the one that the workbench was given."""
    response = back()
    response.set_cookie(COOKIE, tidied("name", request.form["editor"]), COOKIE_LIFE, httponly=True, samesite="Lax")
    return response


def seen_revision() -> int | None:
    """Return the revision that a form was filled in on, or the later one that its sender has chosen to write over."""
    given = request.form.get("over", request.form.get("revision", type=int), type=int)
    return None if given is None else min(max(given, 0), MAX_REVISION)


def seen(kind: type[Kind], key: str | None = None) -> Kind:
    """Return the form's `item`, or the one with this id, as one that was read at the form's revision."""
    revision = seen_revision()
    if revision is None:
        abort(400, "The form does not say what it was made on. Reload the page.")
    key = request.form["item"] if key is None else key
    with lexicon(workbench().lexicon) as database:
        entries = reading.entries(database, [reading.owner(database, key) or ""])
    item = next((one for entry in entries for one in entry.items if one.id == key), None)
    if item is None:
        raise Conflict("Nothing was changed, since this is no longer in the entry. If it was deleted, see the history.")
    if not isinstance(item, kind):
        abort(400, f"This cannot be done to {item}.")
    return replace(item, revision=revision)


@routes.app_template_global()
def entry_url(entry: Entry | Heading, anchor: str | None = None) -> str:
    """Return the address of an entry's page. It stays the same when the entry is renamed."""
    if entry.pos == NAMED:
        return url_for("entries.named", key=entry.id, _anchor=anchor)
    return url_for("entries.verb", name=entry.verb, pos=in_address(entry.pos), _anchor=anchor)


@routes.app_errorhandler(Conflict)
def conflict(error: Conflict) -> Response:
    """A button can just be pressed again once the page shows the news. What was typed must not need typing again."""
    form = request.form
    has_input = any(name in form for name in (*TYPED, *CHOSEN))
    page = render_template(
        "editing/conflict.html",
        message=str(error),
        over=error.revision if has_input else None,
        typed={name: form[name] for name in TYPED if name in form},
        hidden=[(name, value) for name, value in form.items(multi=True) if name not in (*TYPED, "over", "back")],
        back=referrer(),
    )
    return Response(page, 409, mimetype="text/html")
