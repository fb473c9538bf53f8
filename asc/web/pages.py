"""What all pages share: waiting for the start, paging, going back after a change, and the controls of jobs."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from asc.errors import setting_names
from asc.web.jobs import SETTING_NAMES, Job
from asc.web.starting import Stage
from asc.web.workbench import workbench

routes = Blueprint("pages", __name__)

# Work that ends within this time shows its result at once, with no progress page before it.
PATIENCE = 1.0
# The first page has waited for Python already.
START_PATIENCE = 0.2
MAX_PAGE = 1_000_000
# These need no entry, and change nothing in the lexicon. All others wait until the workbench is ready.
EARLY = {
    "static": Stage.OPENING,
    "entries.home": Stage.OPENING,
    "pages.jobs": Stage.OPENING,
    "forms.sign": Stage.OPENING,
    "pages.stop": Stage.SEARCHABLE,
    "search.search": Stage.SEARCHABLE,
    "sentences.tree": Stage.SEARCHABLE,
    "glossary.help_page": Stage.SEARCHABLE,
}


class Page(NamedTuple):
    rows: list[dict[str, Any]]
    number: int
    last: int


def wait_for_start() -> Response | None:
    """Show the start's progress in the place of a page that is not ready. A change waits, and is then made."""
    start = workbench().start
    needed = EARLY.get(request.endpoint or "", Stage.READY)
    if start.stage >= needed:
        return None
    start.page_is_waiting = True
    is_change = request.method == "POST"
    if start.wait_for(needed, None if is_change else START_PATIENCE):
        return None
    error = start.error
    page = render_template("starting.html", error=error, can_search=start.stage >= Stage.SEARCHABLE)
    response = Response(page, 503 if error else 200, mimetype="text/html")
    if error:
        response.call_on_close(start.error_is_shown.set)
    return response


def asked_page() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), MAX_PAGE)


def page_count(rows: int, size: int) -> int:
    return max(-(-rows // size), 1)


def paged(table: pl.DataFrame, size: int) -> Page:
    last = page_count(len(table), size)
    start = (min(asked_page(), last) - 1) * size
    return Page(table.slice(start, size).to_dicts(), start // size + 1, last)


def here(**changes: object) -> str:
    """Return this page's URL with some arguments changed, and on its first page unless one is given."""
    arguments = {name: value for name, value in request.args.items() if name not in {"page", "hits", "read"}} | changes
    return request.path + url_query(arguments)


def url_query(arguments: dict[str, Any]) -> str:
    return f"?{text}" if (text := urlencode({name: value for name, value in arguments.items() if value})) else ""


def referrer(otherwise: str = "/") -> str:
    """Return the page that a form was sent from.

    The script names it in the field `back`, since browsers cut a long Referer down to the host's name.
    """
    site = request.host_url.removesuffix("/")
    path = (request.form.get("back") or request.referrer or "").removeprefix(site)
    is_own_page = path.startswith("/") and path != "/" and path.isprintable()
    return site + (path if is_own_page else otherwise)


def back(anchor: str = "", otherwise: str = "/") -> Response:
    """Go back to the page that a form was sent from. The element with the id `anchor` then gets the focus."""
    url = referrer(otherwise)
    return redirect(f"{url}#{anchor}" if anchor else url, 303)


@routes.after_app_request
def without_following(response: Response) -> Response:
    """Tell the script where a change leads, since a browser that follows a redirect hides its #fragment."""
    if request.method == "POST" and response.location and request.headers.get("Prefer") == "return=minimal":
        response.status_code = 204
        response.set_data(b"")
    return response


def writing(title: str, work: Callable[[], str]) -> Response:
    """Start work that changes the lexicon and returns the URL to go on to, and show its progress."""

    def stages() -> Iterator[str]:
        yield work()

    job = workbench().jobs.get(object(), title, "", stages)
    job.url = url_for("pages.job", name=job.name)
    return redirect(job.url, 303)


def _named(name: str) -> Job[Any]:
    return next((job for job in workbench().jobs if job.name == name), None) or abort(404, "That job is over.")


@routes.get("/jobs")
def jobs() -> str:
    return render_template("jobs.html")


@routes.get("/jobs/<name>")
def job(name: str) -> str | Response:
    (own := _named(name)).wait(PATIENCE)
    if own.url != request.path:
        return redirect(own.url)
    return redirect(own.results[0]) if own.results else render_template("job.html", job=own)


@routes.post("/jobs/<name>/stop")
def stop(name: str) -> Response:
    (own := _named(name)).stop()
    own.wait(PATIENCE)
    return back()


@routes.post("/jobs/<name>/dismiss")
def dismiss(name: str) -> Response:
    _named(name).seen = True
    return back()


@routes.before_app_request
def name_settings() -> None:
    setting_names.set(SETTING_NAMES)


@routes.teardown_app_request
def forget_setting_names(error: BaseException | None) -> None:
    setting_names.set(None)


@routes.before_app_request
def again() -> Response | None:
    """The buttons that start a job add `again`, so that one that was stopped or has failed starts anew."""
    if request.method != "GET" or "again" not in request.args or not request.endpoint:
        return None
    workbench().jobs.retire_unfinished()
    return redirect(here(again=None))
