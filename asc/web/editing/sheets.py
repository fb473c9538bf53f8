"""Taking a colleague's review sheet back in. One that clashes is kept, so that the user can choose how to go on."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from asc.files import clean
from asc.lexicon.editing.fields import MAX_NAME
from asc.lexicon.sheets.applying import Applied, Clashes, apply_sheet
from asc.scratch import Scratch
from asc.web.editing.forms import editor
from asc.web.pages import writing
from asc.web.workbench import workbench

routes = Blueprint("sheets", __name__)

MAX_SHEET_BYTES = 100 << 20
KEPT_UPLOADS = 10
ENDINGS = (".xlsx", ".csv", ".tsv")
CHOICES = ("keep", "overwrite")


@dataclass
class Upload:
    """The user's file `name` is only shown. The `scratch` folder with its content goes once the sheet is applied."""

    name: str
    scratch: Scratch
    path: Path
    outcome: Applied | list[str] | None = None


@routes.post("/sheets")
def upload() -> Response:
    request.max_content_length = MAX_SHEET_BYTES
    if (request.content_length or 0) > MAX_SHEET_BYTES:
        abort(413, f"The workbench takes sheets of up to {MAX_SHEET_BYTES >> 20} MB. `asc lexicon apply` takes any.")
    file = request.files.get("sheet")
    name = clean(file.filename or "")[-MAX_NAME:] if file else ""
    ending = next((ending for ending in ENDINGS if name.lower().endswith(ending)), None)
    if not file or not ending:
        abort(400, f"Choose a review sheet, whose name ends in {', '.join(ENDINGS)}.")
    scratch = Scratch()
    path = scratch.folder / f"sheet{ending}"
    file.save(path)

    uploads = workbench().uploads
    key = secrets.token_hex(8)
    uploads[key] = Upload(name, scratch, path)
    for oldest in list(uploads)[:-KEPT_UPLOADS]:
        uploads.pop(oldest, None)
    return _applying(key, "stop")


@routes.post("/sheets/<key>")
def choose(key: str) -> Response:
    if request.form["conflicts"] not in CHOICES:
        abort(400, "Either the lexicon is kept, or the sheet is taken.")
    if isinstance(_kept(key).outcome, Applied):
        abort(409, "This sheet has been applied already.")
    return _applying(key, request.form["conflicts"])


@routes.get("/sheets/<key>")
def outcome(key: str) -> str:
    own = _kept(key)
    applied = own.outcome if isinstance(own.outcome, Applied) else None
    return render_template("editing/sheet.html", name=own.name, applied=applied, clashes=not applied and own.outcome)


def _kept(key: str) -> Upload:
    return workbench().uploads.get(key) or abort(404, "The workbench no longer has this sheet. Upload it again.")


def _applying(key: str, conflicts: str) -> Response:
    own = _kept(key)
    sender = editor()
    url = url_for(".outcome", key=key)

    def work() -> str:
        try:
            own.outcome = apply_sheet(sender, own.path, conflicts, own.name)
            own.scratch.remove()
        except Clashes as stop:
            own.outcome = stop.clashes
        return url

    return writing(f"Applying {own.name[:60]}", work)
