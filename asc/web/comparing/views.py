"""The section's four pages, and the lines, the plot and the download of the table on any of them."""

import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request
from werkzeug import Response

from asc.comparing.lines import lines_of
from asc.corpus.summary import usual_parts
from asc.lexicon.evidence.named import as_lines
from asc.outputs import Output
from asc.tables.writing import write_table
from asc.web.comparing import questions
from asc.web.comparing.answers import Answer
from asc.web.comparing.questions import Question, typed
from asc.web.exports import download
from asc.web.pages import PATIENCE, Page, asked_page, here, page_count, paged
from asc.web.word_classes import in_address, page_pos
from asc.web.workbench import workbench

routes = Blueprint("comparing", __name__, url_prefix="/compare")

ROWS = 50
LINES = 25
# A page draws so few rows that its table is still in sight.
PLOTTED = 12
FORMATS = ("xlsx", "csv")
# Matplotlib's settings are shared by all threads, and its pictures have their styles inside them.
DRAWING = threading.Lock()
PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


@routes.url_defaults
def keep_pos(endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("pos", in_address(page_pos()))


@routes.context_processor
def for_templates() -> dict[str, Any]:
    return {"typed": typed, "formats": FORMATS, "OTHER": questions.OTHER, "ANY_POS": questions.ANY_POS}


@routes.get("/corpora")
def corpora() -> str:
    bench = workbench()

    def find_parts() -> Iterator[dict[str, list[str]]]:
        yield usual_parts(bench.corpus)

    parts = bench.jobs.get("parts", "Reading the metadata", here(), find_parts)
    parts.listed = False
    parts.wait(PATIENCE)
    return _page("corpora", questions.corpora(), parts=parts)


@routes.get("/words")
def words() -> str:
    return _page("words", questions.words())


@routes.get("/alternations")
def alternations() -> str:
    return _page("alternations", questions.alternations())


@routes.get("/productivity")
def productivity() -> str:
    return _page("productivity", questions.productivity())


def _page(view: str, question: Question | None, **more: object) -> str:
    job = question.job() if question else None
    answer = question.answer(job) if question and job else None
    if question and answer:
        shown = answer.rows.filter(question.shown)
        more |= {"shown": shown, "page": paged(shown, ROWS)}
    return render_template(f"comparing/{view}.html", view=view, question=question, job=job, answer=answer, **more)


def _asked() -> Question:
    """Return the question of the page that this address comes from."""
    view = questions.VIEWS.get(typed("view"))
    return (view and view()) or abort(404, "This address names no comparison.")


def _finished(question: Question) -> Answer:
    """Return a question's answer. If that is still to be made, go to its page, which shows the progress."""
    return question.answer(question.job()) or abort(redirect(question.url(show=typed("show"))))


@routes.get("/lines")
def lines() -> str | Response:
    """Show the lines behind the `count` of one `row`."""
    question = _asked()
    job = question.job()
    answer = question.answer(job)
    if not answer:
        return render_template("comparing/lines.html", view=question.view, question=question, job=job)
    behind = answer.counts.get(typed("count"))
    rows = answer.rows.filter(pl.col("item").cast(pl.String) == typed("row")).to_dicts()
    if not behind or not rows:
        abort(404, "The table has no such count.")

    row = rows[0]
    number = asked_page()
    verb = behind.verb or row.get("verb")
    total, found = lines_of(behind.table, behind.selection, row["item"], (number - 1) * LINES, LINES, verb)
    last = page_count(total, LINES)
    if number > last:
        return redirect(here(page=last))
    return render_template(
        "comparing/lines.html",
        view=question.view,
        question=question,
        answer=answer,
        row=row,
        behind=behind,
        total=total,
        lines=as_lines(found),
        page=Page([], number, last),
        is_of_other=questions.is_against_other() and typed("count") == "count_b",
    )


@routes.get("/plot")
def plot() -> Response:
    question = _asked()
    answer = _finished(question)
    draw = answer.plot or abort(404, "This table has no plot.")
    rows = answer.rows.filter(question.shown).head(PLOTTED)
    if not rows["g2"].count():
        abort(404, "These rows have nothing to draw.")
    is_narrow = "narrow" in request.args

    def write(path: Path) -> None:
        with DRAWING:
            draw(rows, answer.names, Output(path, "serve"), is_narrow)

    response = download(f"{question.table}.svg", write)
    response.headers["Content-Security-Policy"] = PICTURE_POLICY
    return response


@routes.get("/table")
def table() -> Response:
    """Send all the rows and columns, as the command line writes them."""
    question = _asked()
    ending = request.args.get("format")
    if ending not in FORMATS:
        abort(404, "There is no such format.")
    whole = _finished(question).for_file()

    def write(path: Path) -> None:
        write_table(whole, Output(path, "serve"), for_excel=True)

    return download(f"{question.table}.{ending}", write)
