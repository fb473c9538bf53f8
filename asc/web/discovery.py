"""The pages that look for something new: construction candidates, and maps of collocates."""

from collections.abc import Iterator
from functools import partial
from string import ascii_uppercase
from typing import Any, NamedTuple

import polars as pl
from flask import Blueprint, render_template, request

from asc.collocates.collocates import Collocates, collocate_map
from asc.collocates.counting import count_pairs
from asc.collocates.maps import Map
from asc.defaults import BOUNDS, MAX_LENGTH, MEASURES, MIN_COUNT, OVER, RELATION, TOP
from asc.errors import AscError, how_to_install, suggestion
from asc.files import clean
from asc.ngrams.mining import mine
from asc.search.filler_groups import count_node_pairs
from asc.semantics import hub
from asc.web.asked import Asked
from asc.web.jobs import SETTING_NAMES, Job
from asc.web.pages import PATIENCE, here
from asc.web.workbench import Workbench, workbench

routes = Blueprint("discovery", __name__)

CHOICES = {"over": OVER, "bounds": BOUNDS, "measure": MEASURES}
NUMBERS = {"max_length": MAX_LENGTH, "min_count": MIN_COUNT, "top": TOP}
WORDS = {
    "sequences": "Adjacent words",
    "dependencies": "Dependency subtrees",
    "phrase": "Whole phrases",
    "loose": "Any phrase edges",
    "uif-pmi": "Variety × PMI",
    "frequency": "Frequency",
    "pmi": "PMI",
    "local-mi": "Frequency × PMI",
}
MAX_TOP = 200
MAX_OTHERS = 2000
COUNTED = ("collocate", "frequency")
# Turning the hue by this many degrees for each group never repeats one, and keeps neighbours far apart.
GOLDEN_ANGLE = 137.5
FIRST_HUE = 205


@routes.get("/candidates")
def candidates() -> str:
    bench = workbench()
    choices = {name: request.args.get(name, values[0]) for name, values in CHOICES.items()}
    numbers = {name: request.args.get(name, default, type=int) for name, default in NUMBERS.items()}
    numbers |= {"top": min(numbers["top"], MAX_TOP) or MAX_TOP, "min_count": min(numbers["min_count"], 10**9)}
    options = {**choices, **numbers, "containing": tuple(clean(request.args.get("containing", "")).split())}

    def work() -> Iterator[pl.DataFrame]:
        bench.free_memory()
        yield mine(bench.corpus, **options)  # type: ignore[arg-type]

    job = bench.jobs.get(tuple(options.items()), _candidates_title(options), here(), work) if request.args else None
    if job:
        job.wait(PATIENCE)
    groups = job.results[0].partition_by("length", "kind") if job and job.results else None
    return render_template("candidates.html", job=job, groups=groups, options=options, choices=CHOICES, words=WORDS)


def _candidates_title(options: dict[str, Any]) -> str:
    """Name a job by what it is made of, and by each other setting that is not the usual one."""
    parts = [WORDS.get(options["over"], "").lower()]
    parts += [f"with “{word[:20]}”" for word in options["containing"][:3]]
    usual = {"bounds": BOUNDS[0], "measure": MEASURES[0], **NUMBERS}
    for name, value in usual.items():
        if options[name] != value:
            parts.append(f"{SETTING_NAMES[name]} {WORDS.get(options[name], options[name])}")
    return f"Candidates: {', '.join(parts)}"


class _Drawn(NamedTuple):
    """A word's collocates. With `is_dependent` they are its heads, and with `has_other_side` it has both kinds."""

    collocates: Collocates
    is_dependent: bool = False
    has_other_side: bool = False


@routes.get("/collocates")
def collocates() -> str:
    bench = workbench()
    headword = clean(request.args.get("headword", "")).lower()
    relation = clean(request.args.get("relation", "")).lower() or RELATION
    side = _asked_side()
    render = partial(render_template, "collocates.html", headword=headword, relation=relation, side=side)
    if not headword:
        return render()

    def work() -> Iterator[_Drawn]:
        yield _drawn(bench, headword, relation, side)

    job = bench.jobs.get(here(), f"Collocates of “{headword[:40]}” in {relation[:40]}", here(), work)

    def hits_url(collocate: str) -> str:
        if job.results[0].is_dependent:
            return Asked(relation=relation, head=collocate, dependent=headword).url
        return Asked(relation=relation, head=headword, dependent=collocate).url

    return render(hits_url=hits_url, **_shown(job))


def _asked_side() -> str:
    """Return which word of the pair the headword is. A link that names a relation and no side means its head."""
    if "reverse" in request.args:
        return "dependent"
    return request.args.get("side", "head" if "relation" in request.args else "either")


def _drawn(bench: Workbench, headword: str, relation: str, side: str) -> _Drawn:
    """Map a word on the side that was asked for. If none was, or it is never there, take its commoner side."""
    counts = count_pairs(bench.corpus, relation)
    as_head = counts.pairs.filter(headword=headword)["frequency"].sum()
    as_dependent = counts.pairs.filter(collocate=headword)["frequency"].sum()
    if not as_head and not as_dependent:
        advice = "Try another relation, such as obj for a verb's objects or amod for an adjective and its noun."
        if headword not in counts.lemmas["lemma"]:
            known = {*counts.pairs["headword"].unique(), *counts.pairs["collocate"].unique()}
            advice = "Give its dictionary form, or try another relation." + suggestion(headword[:100], known)
        raise AscError(f"“{headword[:100]}” has no collocates in the relation {relation}. {advice}")

    has_both = bool(as_head and as_dependent)
    is_dependent = as_dependent > as_head
    if has_both and side in {"head", "dependent"}:
        is_dependent = side == "dependent"
    counts = counts.reversed() if is_dependent else counts
    return _Drawn(collocate_map(bench.corpus, counts, headword, bench.resources), is_dependent, has_both)


@routes.get("/fillers")
def fillers() -> str:
    bench = workbench()
    asked = Asked.of({"q": request.args.get("q", "")})
    node = request.args.get("slot", "")

    def work() -> Iterator[_Drawn]:
        counts = count_node_pairs(bench.corpus, asked.query(bench), [node])
        yield _Drawn(collocate_map(bench.corpus, counts, f"node {node}", bench.resources))

    def hits_url(filler: str) -> str:
        return asked._replace(node=node, filler=filler).url

    job = bench.jobs.get(here(), f"Words in position {node[:20]} of {asked.q[:60]}", here(), work)
    return render_template("fillers.html", asked=asked, node=node, hits_url=hits_url, **_shown(job))


class _Group(NamedTuple):
    """A cluster as a page shows it. It has a letter, since a number beside a word would read as a count."""

    letter: str
    hue: int
    name: str
    words: list[tuple[str, int]]
    placed: list[dict[str, Any]]


def _letter(place: int) -> str:
    """Return A to Z, and then AA, AB and so on."""
    rounds, last = divmod(place, len(ascii_uppercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_uppercase[last]


def _groups(arrangement: Map) -> list[_Group]:
    placed = arrangement.words.rows_by_key("cluster", named=True)
    groups = []
    for place, cluster in enumerate(arrangement.clusters.partition_by("cluster")):
        words = cluster.select(COUNTED).rows()
        hue = round(place * GOLDEN_ANGLE + FIRST_HUE) % 360
        groups.append(_Group(_letter(place), hue, cluster["name"][0], words, placed.get(cluster["cluster"][0], [])))
    return groups


def _shown(job: Job[_Drawn]) -> dict[str, Any]:
    """Return what a page needs to show a map, or just the job that is making it."""
    job.wait(PATIENCE)
    if not job.results:
        return {"job": job}
    drawn = job.results[0]
    arrangement, others = drawn.collocates
    every = others.select(COUNTED)
    if arrangement:
        every = pl.concat([arrangement.clusters.select(COUNTED), every])
    return {
        "job": job,
        "drawn": drawn,
        "map": arrangement,
        "groups": _groups(arrangement) if arrangement else [],
        "install": None if hub.is_installed() else how_to_install(hub.EXTRA),
        "others": others.select(COUNTED).head(MAX_OTHERS).rows(),
        "every": every.sort(-pl.col("frequency"), "collocate"),
    }
