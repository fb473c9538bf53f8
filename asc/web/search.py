"""The search page: hits, marks on them, and what can be made of those.

No mark ever moves a row. The list of all hits is in corpus order. A page of a list that depends on the marks, such as
the best unmarked hits, is pinned: its address names its hits, and it shows those until the user asks for others.
So when the model has read more hits and the ranking has become better, the page only says so.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl
from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from asc.corpus.running_text import CLOSE, OPEN
from asc.defaults import STRATEGIES
from asc.errors import AscError
from asc.lexicon.editing.marks import Hit, marked_searches, marks
from asc.lexicon.editing.searches import Named, check_name, save_search
from asc.lexicon.evidence.named import Search
from asc.lexicon.storage import lexicon, lexicon_or_blank, revision
from asc.outputs import Output
from asc.search.concordance import Concordance, concordances
from asc.search.queries import query_source
from asc.tables import write_table
from asc.web.asked import Asked
from asc.web.editing.forms import editor, seen_revision
from asc.web.editing.history import remember_place
from asc.web.exports import download
from asc.web.jobs import Job
from asc.web.pages import PATIENCE, asked_page, back, here, paged, writing
from asc.web.workbench import workbench

routes = Blueprint("search", __name__)

ROWS = 25
FIRST, ALL, RANKABLE = 1, 2, 3
LABELS = {"true": True, "false": False, "": None}
LISTS = {"unmarked": pl.col("label").is_null(), "true": pl.col("label"), "false": ~pl.col("label")}
CONTEXT = 90
MAPPED_NODES = 8


def _job(asked: Asked) -> Job[Concordance]:
    bench = workbench()

    def work() -> Iterator[Concordance]:
        return concordances(bench.corpus, asked.query(bench), ROWS, bench.resources)

    return bench.jobs.get(asked, f"Searching for {asked.title[:60]}", asked.url, work, passing=True)


@routes.get("/search")
def search() -> str | Response:
    bench = workbench()
    asked = Asked.of(request.args)
    with lexicon_or_blank(bench.lexicon) as database:
        if not any(asked):
            marked = [(Asked.of(json.loads(key)), *counts) for key, *counts in marked_searches(database)]
            return render_template("search.html", asked=asked, marked=marked)
        labels = marks(database, asked.key)
        seen = revision(database)
    show = request.args.get("show", "")
    show = show if show in LISTS else ""
    needed = ALL if show or asked_page() > 1 else FIRST
    if show == "unmarked" and labels["label"].any():
        needed = RANKABLE

    job = _job(asked)
    job.wait(PATIENCE, needed)
    running = job.running
    results = job.results[:]
    render = partial(render_template, "search.html", asked=asked, job=job, running=running, show=show)
    # A search with no hits ends after its first result.
    if len(results) < needed and not (results and results[0].total == 0):
        return render()

    found = results[-1]
    table = found.labelled(labels)
    page = paged(table.filter(LISTS.get(show, True)), ROWS)
    if show:
        pinned = _pinned_hits(len(table))
        if not pinned and page.rows:
            return _pin(found, table, show)
        page = page._replace(rows=_pinned_rows(found, table, pinned, show))
    if len(results) >= RANKABLE and found.aim_at(table["label"]):
        job.follow_with("Reading the hits", found.refinements)
    return render(
        found=found,
        revision=seen,
        # Asking first whether it runs, a page never shows a sequel that has ended with less than it has read.
        refining=bool(job.sequel and job.sequel.running),
        is_improved=show == "unmarked" and request.args.get("read", 0, type=int) < found.read,
        page=page._replace(rows=[_line(row, found) for row in page.rows]),
        counts={name: len(table.select("label").filter(test)) for name, test in LISTS.items()},
        notes=dict.fromkeys(note for stage in job.notes[: max(needed, ALL)] for note in stage),
        usual_words=_usual_words(found),
    )


def _pin(found: Concordance, table: pl.DataFrame, show: str) -> Response:
    """Choose the hits for a page of one of the LISTS, and go to the address that names them."""
    read = found.read
    ordered = found.ranked(table["label"]) if show == "unmarked" else table
    page = paged(ordered.filter(LISTS[show]), ROWS)
    numbers = "-".join(str(row["number"]) for row in page.rows)
    return redirect(here(page=page.number, hits=numbers, read=read if show == "unmarked" else None))


def _pinned_hits(count: int) -> list[int]:
    """Return the numbers that the address names, of a search with so many hits."""
    numbers = map(int, re.findall("[0-9]{1,9}", request.args.get("hits", "")))
    return [number for number in dict.fromkeys(numbers) if number < count][:ROWS]


def _pinned_rows(found: Concordance, table: pl.DataFrame, pinned: list[int], show: str) -> list[dict[str, Any]]:
    """Return these hits. Their scores leave out the marks on this page, and so stay as they were when it was made."""
    rows = table[pinned]
    if show == "unmarked" and pinned:
        ranked = found.ranked(table["label"].clone().scatter(sorted(pinned), None), as_before=True)
        rows = rows.select("number", "label").join(ranked.drop("label"), on="number", maintain_order="left")
    return rows.to_dicts()


def _usual_words(found: Concordance) -> dict[str, list[str]]:
    """Return a few of each node's commonest words among the first hits, which tell a reader what the node is."""
    words = {}
    for node in found.query.slots[:MAPPED_NODES]:
        lemmas = Counter(filter(None, found.hits[f"{node}.lemma"].head(ROWS)))
        words[node] = [lemma for lemma, _ in lemmas.most_common(2)]
    return words


def _line(hit: dict[str, Any], found: Concordance) -> dict[str, Any]:
    """Add to a hit its `left` context, the `rest` of its sentence, its `tree`, and which words its `nodes` are."""
    marks = []
    words = []
    for node in found.query.nodes:
        if word_id := hit[f"{node}.id"]:
            marks.append(f"{node}:{word_id}")
            words.append(f"{node} is “{hit[f'{node}.form']}”")
    left, rest = _in_context(hit["sentence"])
    tree = url_for("sentences.tree", id=hit["sent_id"], mark=marks)
    as_example = url_for("lines.as_example", id=hit["sent_id"], mark=marks)
    return hit | {"left": left, "rest": rest, "tree": tree, "as_example": as_example, "nodes": ", ".join(words)}


def _in_context(sentence: str) -> tuple[str, list[tuple[str, bool]]]:
    """Return the text before a hit, and the rest as texts that are marked or not. Both ends are cut short."""
    left, *parts = sentence.split(OPEN)
    rest = []
    for part in parts:
        marked, _, after = part.partition(CLOSE)
        rest += [(marked, True), (after, False)]
    if not parts:
        rest = [(left, False)]
        left = ""
    tail, _ = rest[-1]
    if len(tail) > CONTEXT:
        rest[-1] = tail[:CONTEXT] + "…", False
    return left[-2 * CONTEXT :], rest


@routes.post("/search/mark")
def mark() -> Response:
    if request.form["label"] not in LABELS:
        abort(400, "A hit is true, false or unmarked.")
    asked = Asked.of(request.form)
    hit = Hit(*(request.form[name] for name in Hit._fields))
    editor().mark(asked.key, hit, LABELS[request.form["label"]], seen_revision())
    remember_place(request.form.get("row", "hits"), asked.url)
    return back(otherwise=asked.url)


def _seeds(asked: Asked, job: Job[Concordance]) -> pl.DataFrame | None:
    """Return the marked hits, or None if they are not all found yet."""
    job.wait(10 * PATIENCE, ALL)
    if len(job.results) < ALL:
        return None
    with lexicon(workbench().lexicon) as database:
        return job.results[-1].seeds(marks(database, asked.key))


@routes.get("/search/seeds")
def seeds() -> Response:
    asked = Asked.of(request.args)
    table = _seeds(asked, _job(asked))
    if table is None:
        return redirect(asked.url)
    return download("seeds.tsv", lambda path: write_table(table, Output(path, "serve")))


@routes.post("/search/save")
def save() -> Response:
    bench, asked, form = workbench(), Asked.of(request.form), request.form
    query_source(asked.q)
    if (table := _seeds(asked, _job(asked))) is None:
        raise AscError("The search has not found its hits yet, so nothing was saved. Go back, and let it end.")
    search = Search(asked.q, STRATEGIES[0], bench.lists)
    named = Named(form["name"], form.get("definition", ""), search, "replace" in form)
    check_name(bench.lexicon, named)
    author = editor().author
    seen = seen_revision()
    # The work runs outside the request, where `url_for` does not.
    addresses = current_app.url_map.bind("")

    def work() -> str:
        entry = save_search(bench.corpus, bench.lexicon, author, named, table if len(table) else None, seen)
        return addresses.build("entries.named", {"key": entry})

    return writing(f"Saving “{named.name[:60]}”", work)
