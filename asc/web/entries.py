"""The pages of verbs and constructions, and an editor's decisions on them."""

from contextlib import suppress
from functools import partial

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from asc.constructions.selection import as_known, verb_names
from asc.corpus.matching import folded
from asc.errors import AscError, suggestion
from asc.files import clean
from asc.lexicon import browsing, reading
from asc.lexicon.editing import edit
from asc.lexicon.storage import lexicon, stable_id
from asc.web.pages import back, changed, paged
from asc.web.patterns import with_tiers
from asc.web.workbench import workbench

routes = Blueprint("entries", __name__)

ROWS = 50
FINISHED = pl.col("decided") == pl.col("constructions")


@routes.get("/")
def home() -> Response:
    return redirect(url_for(".verbs"))


@routes.get("/verbs")
def verbs() -> str:
    with lexicon(workbench().lexicon) as database:
        every = browsing.verbs(database)
    (typed,) = verb_names([request.args.get("q", "")], workbench().corpus.rules)
    (typed,) = as_known([typed], every["verb"])
    name = pl.col("verb")
    shown = {"open": ~FINISHED, "done": FINISHED}.get(request.args.get("show", ""), pl.lit(True))
    order = name if request.args.get("sort") == "verb" else -pl.col("clauses")
    plain, wanted = (folded(text, case=True, accents=True) for text in (name, pl.lit(typed)))
    table = every.filter(shown, plain.str.contains(wanted, literal=True))
    table = table.sort(name != typed, ~plain.str.starts_with(wanted), order, name)
    counts = {"found": len(table), "total": len(every), "done": len(every.filter(FINISHED))}
    hint = "" if len(table) else suggestion(typed[:100], every["verb"])
    in_corpus = workbench().patterns.verbs["verb"]
    (name_in_corpus,) = as_known([typed], in_corpus) if " " in typed else [typed]
    is_unlisted = name_in_corpus in in_corpus and name_in_corpus not in every["verb"]
    unlisted = name_in_corpus if is_unlisted else ""
    return render_template("verbs.html", page=paged(table, ROWS), hint=hint, unlisted=unlisted, **counts)


@routes.get("/verb")
def verb() -> str:
    bench = workbench()
    (name,) = verb_names([request.args.get("name", "")], bench.corpus.rules)
    with lexicon(bench.lexicon) as database:
        if " " in name:
            (name,) = as_known([name], [*browsing.verbs(database)["verb"], *bench.patterns.verbs["verb"]])
        items = reading.constructions(database, stable_id("v", name))
        # The lexicon may have relatives that this corpus lacks.
        relatives = bench.patterns.relatives(name)
        relatives |= {other: 0 for other in browsing.relatives(database, name) if other not in relatives}
        clauses = bench.patterns.clauses(name)
        if not items and not relatives and not clauses:
            hint = suggestion(name[:100], browsing.verbs(database)["verb"])
            abort(404, f"Neither the lexicon nor the corpus has the verb '{name[:100]}'.{hint}")
    patterns = bench.patterns.of(name)
    slots = []
    with suppress(AscError):  # The lexicon may have a verb that this corpus lacks.
        slots = bench.explainer.explain(name).remove(decision="expression").to_dicts()
    adjuncts = bench.adjuncts.filter(verb=name).head(10).to_dicts()
    return render_template(
        "verb.html",
        name=name,
        clauses=clauses,
        items=with_tiers(items, patterns),
        patterns=patterns,
        relatives=relatives,
        slots=slots,
        adjuncts=adjuncts,
    )


@routes.get("/verb/next")
def following() -> Response:
    """Go on to the next verb by frequency that has an undecided construction, or else to the list."""
    with lexicon(workbench().lexicon) as database:
        table = browsing.verbs(database).sort(-pl.col("clauses"), "verb")
    own = pl.col("verb") == request.args.get("name", "")
    others = table.sort(~own.cum_max(), maintain_order=True).remove(own | FINISHED)["verb"]
    return redirect(url_for(".verb", name=others[0]) if len(others) else url_for(".verbs"))


@routes.get("/constructions")
def constructions() -> str:
    with lexicon(workbench().lexicon) as database:
        table, named = browsing.schematic(database), browsing.named(database)
    typed = clean(request.args.get("q", "")).lower().split()
    table = table.filter(
        True, *(pl.col("construction").str.to_lowercase().str.contains(one, literal=True) for one in typed)
    )
    return render_template("constructions.html", page=paged(table, ROWS), found=len(table), named=named.to_dicts())


@routes.get("/construction")
def construction() -> str:
    slots = clean(request.args.get("slots", ""))
    with lexicon(workbench().lexicon) as database:
        table = browsing.attracted(database, slots)
    if table.is_empty():
        abort(404, f"No verb in the lexicon has the construction '{slots[:100]}'.")
    return render_template("construction.html", slots=slots, page=paged(table, ROWS), found=len(table))


@routes.get("/named/<key>")
def named(key: str) -> str:
    with lexicon(workbench().lexicon) as database:
        items = [item for item in reading.constructions(database, key) if item["query"]]
    if not items:
        abort(404, "The lexicon has no such construction.")
    return render_template("named.html", item=items[0])


@routes.post("/decide")
def decide() -> Response:
    decision = request.form["decision"]
    return _edited("decision", decision, None, request.form.get(decision) or "Cleared the decision on")


@routes.post("/note")
def note() -> Response:
    return _edited("note", request.form["note"], request.form.get("was"), "Changed the note on")


def _edited(field: str, value: str, expected: str | None, done: str) -> Response:
    item = request.form["item"]
    change = partial(edit, workbench().lexicon, item, field)
    old, new = change(value, expected)
    if old != new:
        changed(f"{done} {request.form.get('about', 'an item')}", item, partial(change, old, new))
    return back()
