"""Building the lexicon again from the open corpus, and showing what that has changed."""

import polars as pl
from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from asc.lexicon import browsing
from asc.lexicon.model import ACCEPT
from asc.lexicon.storage import lexicon
from asc.parts_of_speech import PARTS_OF_SPEECH
from asc.web.pages import paged, writing
from asc.web.word_classes import page_pos, word_class
from asc.web.workbench import workbench

routes = Blueprint("building", __name__)

ROWS = 50
KINDS = ("gone", "new", "changed")


@routes.post("/rebuild")
def rebuild() -> Response:
    bench = workbench()
    url = url_for(".rebuilt", entry=request.form.get("entry"))

    def work() -> str:
        bench.rebuild()
        return url

    return writing("Building the lexicon", work)


@routes.post("/add/pos")
def add_pos() -> Response:
    bench = workbench()
    pos = page_pos()
    url = url_for("entries.verbs")

    def work() -> str:
        bench.add(pos)
        return url

    return writing(f"Adding the {word_class()}s", work)


@routes.get("/rebuilt")
def rebuilt() -> str:
    """Show the changes to what editors have decided on first, and a way back to the `entry` that one came from."""
    bench = workbench()
    with lexicon(bench.lexicon) as database:
        listed = pl.concat(browsing.verbs(database, pos).with_columns(pos=pl.lit(pos)) for pos in PARTS_OF_SPEECH)
        doubtful = listed.filter(pl.col("doubtful") > 0).sort("headword").to_dicts()
        came_from = browsing.heading(database, request.args.get("entry"))
    changes = bench.rebuilt
    if changes is None:
        return render_template("editing/rebuilt.html", doubtful=doubtful)
    counts = {kind: len(changes.filter(change=kind)) for kind in KINDS}
    stranded = len(changes.filter(change="gone", decision=ACCEPT))
    if (show := request.args.get("show")) in KINDS:
        changes = changes.filter(change=show)
    changes = changes.sort(pl.col("decision") == "", pl.col("change").cast(pl.Enum(KINDS)), "verb", "construction")
    return render_template(
        "editing/rebuilt.html",
        doubtful=doubtful,
        came_from=came_from,
        counts=counts,
        stranded=stranded,
        page=paged(changes, ROWS),
    )
