"""The lexicon's own page: its downloads, and building it again."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

from flask import Blueprint, abort, render_template, request, send_file, url_for
from werkzeug import Response

from asc.lexicon import reading
from asc.lexicon.exports.exporting import ENDINGS, export_lexicon
from asc.lexicon.sheets.review import write_review
from asc.lexicon.storage import lexicon
from asc.scratch import Scratch
from asc.web.pages import writing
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
        tally = reading.tally(database)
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


@routes.post("/rebuild")
def rebuild() -> Response:
    bench, url = workbench(), url_for("entries.verbs")

    def work() -> str:
        return f"{url}?changed={bench.rebuild()}"

    return writing("Building the lexicon", work)
