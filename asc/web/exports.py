"""The lexicon's own page: its downloads, and one entry as it will be printed."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

from flask import Blueprint, abort, render_template, request, send_file
from werkzeug import Response

from asc.lexicon import browsing, reading
from asc.lexicon.exports.exporting import ENDINGS, export_lexicon
from asc.lexicon.exports.printing import STYLE, entry_html
from asc.lexicon.origin import builds
from asc.lexicon.sheets.review import write_review
from asc.lexicon.storage import lexicon
from asc.scratch import Scratch
from asc.web.workbench import workbench

routes = Blueprint("exports", __name__)


def download(name: str, write: Callable[[Path], object]) -> Response:
    """Send what a library function writes, under a name that does not come from the request."""
    with Scratch() as folder:
        write(path := folder / name)
        return send_file(io.BytesIO(path.read_bytes()), as_attachment=True, download_name=name)


@routes.get("/export")
def formats() -> str:
    with lexicon(workbench().lexicon) as database:
        tally = browsing.tally(database)
    return render_template("export.html", tally=tally)


@routes.get("/export/<form>")
def export(form: str) -> Response:
    path = workbench().lexicon
    if form == "review":
        return download(f"{path.stem}.review.xlsx", partial(write_review, path))
    if form not in ENDINGS:
        abort(404, "There is no such format.")
    ending = ENDINGS[form][0] if ENDINGS[form][0] == f".{form}" else f".{form}{ENDINGS[form][0]}"
    return download(path.stem + ending, partial(export_lexicon, path, form=form, accepted="accepted" in request.args))


@routes.get("/printed")
def printed() -> str:
    with lexicon(workbench().lexicon) as database:
        entries = reading.entries(database, [request.args.get("entry", "")])
        language = builds(database)[-1].language
    entry = entries[0] if entries else abort(404, "The lexicon has no such entry. It may have been deleted.")
    return render_template("printed.html", entry=entry, printed=entry_html(entry, language))


@routes.get("/printed.css")
def printed_style() -> Response:
    """The pages' security policy allows no style inside a page."""
    return Response(STYLE, mimetype="text/css")
