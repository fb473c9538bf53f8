"""The page on which an editor splits an entry, by putting a few lines into each sense and seeing the rest follow."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from asc.constructions.notation import VERB
from asc.corpus.running_text import CLOSE, OPEN
from asc.errors import ModelError
from asc.files import clean
from asc.lexicon import browsing, reading
from asc.lexicon.editor import Editor
from asc.lexicon.evidence.overview import Overview
from asc.lexicon.evidence.sorting import Place
from asc.lexicon.model import NAMED, Entry, Item, Line, Sense
from asc.lexicon.storage import lexicon
from asc.lexicon.wording import Wording
from asc.web.editing.changes import to_item
from asc.web.editing.forms import editor, seen
from asc.web.editing.history import remember_place
from asc.web.pages import PATIENCE, Page, back, paged
from asc.web.word_classes import is_about
from asc.web.workbench import workbench

routes = Blueprint("senses", __name__)

ROWS = 25
TEMPLATE = "editing/senses.html"
# The parts of the workbench that show an entry's figures.
WITH_FIGURES = ("entries", "lines", "exports", "sheets")
SENT_USE = re.compile(r"(?P<id>[0-9]{1,9}) (?P<sent_id>.+)")
IS_SEED = pl.col("seed_of").is_not_null()
# A sent_id may be of any length and script, so a page names its lines by a digest.
LINE_KEY = pl.struct("sent_id", "id").hash().cast(pl.String).alias("key")
OF_LINE = (LINE_KEY, "sent_id", "id", "text", "sense", "seed_of", "rank", "is_apart")


class _Tally(NamedTuple):
    """A sense with its numbers of `seeds` and of `uses`, and a `name` that says what these are like."""

    sense: Sense
    seeds: int
    uses: int
    name: str


@routes.before_app_request
def catch_up() -> None:
    """A seed does not wait for its entry to be counted. That is done when figures are next wanted."""
    bench = workbench()
    if request.blueprint in WITH_FIGURES and bench.start.is_ready:
        Editor(bench.lexicon, bench.editor, bench.counter).count_sorted()


@routes.get("/senses")
def senses() -> str:
    """Show an `entry`'s senses, and some lines: the most doubtful, or those of a `sense`, `group` or `expression`."""
    bench = workbench()
    own = editor()
    with lexicon(bench.lexicon) as database:
        entries = reading.entries(database, [request.args.get("entry", "")], brief=True)
    if not entries or entries[0].pos == NAMED:
        abort(404, "The lexicon has no such verb. Its entry may have been deleted.")
    (entry,) = entries
    is_about(entry.pos)
    if not bench.fits(entry.pos):
        return render_template(TEMPLATE, entry=entry, has_other_figures=True)
    try:
        bench.resources.needed_encoder("Senses", default=True)
    except ModelError as error:
        return render_template(TEMPLATE, entry=entry, lack=str(error))

    def work() -> Iterator[None]:
        # The counter keeps the verb's vectors, and the cache those that any name needs.
        overview = _overview(own, entry)
        overview.groups()
        overview.sense_names()
        yield None

    title = f"The uses of “{entry.headword[:40]}”"
    job = bench.jobs.get(("senses", entry.id), title, url_for(".senses", entry=entry.id), work)
    job.wait(PATIENCE)
    if not job.results:
        return render_template(TEMPLATE, entry=entry, job=job)
    overview = _overview(own, entry)
    return render_template(
        TEMPLATE, entry=entry, overview=overview, tallies=_tallies(entry, overview), **_list(overview)
    )


def _overview(own: Editor, entry: Entry) -> Overview:
    found = own.verb_uses(entry)
    with lexicon(own.path) as database:
        listed = browsing.with_entries(database, found.uses.rows["lexeme"].unique())
    return Overview(found, own.seeds(entry), listed)


def _tallies(entry: Entry, overview: Overview) -> list[_Tally]:
    names = overview.sense_names()
    seeds = dict(overview.own["seed_of"].value_counts().rows())
    uses = dict(overview.own["sense"].value_counts().rows())
    return [_Tally(one, seeds.get(one.id, 0), uses.get(one.id, 0), names.get(one.id, "")) for one in entry.senses]


def _list(overview: Overview) -> dict[str, Any]:
    """Return the page of lines that was asked for, and the patterns by which they can be narrowed."""
    word = clean(request.args.get("word", ""))
    pattern = request.args.get("pattern", "")
    rows, order = _asked_rows(overview, is_narrowed=bool(word or pattern))
    labels = overview.patterns(Wording(overview.table.rules, {}))
    rows = rows.join(labels, on="use", maintain_order="left")
    counts = rows.group_by("pattern").agg(count=pl.len().cast(pl.Int64)).sort(-pl.col("count"), "pattern")
    if word:
        rows = rows.filter(overview.has_word(word))
    if pattern:
        rows = rows.filter(pattern=pattern)
    shown = rows.select(OF_LINE)
    return {
        "page": _as_shown(paged(shown, ROWS), overview),
        "total": len(rows),
        "order": order,
        "patterns": counts.rows(),
        "word": word,
    }


def _as_shown(page: Page, overview: Overview) -> Page:
    """Each seed changes the order of the lines. While an editor works down a list, the page keeps its own."""
    shown = request.headers.get("Shown-Rows", "").split()[:ROWS]
    wanted = pl.DataFrame({"key": shown}, {"key": pl.String})
    rows = wanted.join(overview.rows.select(OF_LINE), on="key", maintain_order="left")
    return page._replace(rows=rows.to_dicts()) if len(rows) else page


def _asked_rows(overview: Overview, is_narrowed: bool) -> tuple[pl.DataFrame, str]:
    """Return uses, and words for their order. Those that were searched for stay in their places as they are judged."""
    own = overview.own
    if sense := request.args.get("seeds"):
        return own.filter(seed_of=sense), ""
    if sense := request.args.get("sense"):
        return own.filter(sense=sense).sort(-pl.col("rank"), "use"), "the surest first"
    if group := request.args.get("group", "")[:2]:
        members = overview.grouped.filter(pl.col("group").cast(pl.String) == group)
        return members.sort(-pl.col("typicality"), "use"), "the most typical first"
    if expression := request.args.get("expression"):
        return overview.rows.filter(lexeme=expression), ""
    if overview.sorted and not is_narrowed:
        return own.remove(IS_SEED).sort("rank", "use"), "the most doubtful first"
    return own, ""


@routes.app_template_filter()
def as_line(use: dict[str, Any]) -> Line:
    """Return a use, whose text has its verb in brackets, as a line with a span."""
    before, _, rest = use["text"].partition(OPEN)
    verb, _, after = rest.partition(CLOSE)
    span = {"role": VERB, "start": len(before), "end": len(before + verb)}
    return Line(before + verb + after, [span], use["sent_id"])


def _sent_uses() -> list[Place]:
    sent = [use for use in map(SENT_USE.fullmatch, request.form.getlist("use")) if use]
    return [(use["sent_id"], int(use["id"])) for use in sent] or abort(400, "Tick at least one line.")


def _without_counting() -> Editor:
    own = editor()
    own.counts_at_once = False
    return own


@routes.post("/senses/put")
def put() -> Response:
    """The `item` is a sense, or for a new sense the entry."""
    place = seen(Item)
    if not isinstance(place, Entry | Sense):
        abort(400, "A line goes into a sense.")
    _without_counting().add_seeds(place, _sent_uses())
    remember_place(request.form.get("row", ""))
    return back()


@routes.post("/senses/take")
def take() -> Response:
    _without_counting().remove_seeds(seen(Entry), _sent_uses())
    remember_place(request.form.get("row", ""))
    return back()


@routes.post("/senses/patterns")
def sort_patterns() -> Response:
    """Show the sorted entry. If no pattern had to move, stay on this page, which then says so."""
    own = editor()
    entry = seen(Entry)
    before = own.item(entry.id).revision
    if own.sort_patterns(entry).revision == before:
        return redirect(url_for(".senses", entry=entry.id, unchanged=before, _anchor="unchanged"), 303)
    return to_item(entry.id)
