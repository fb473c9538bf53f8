"""The corpus lines behind an entry's counts, and making any line or search hit an example."""

import json
from collections import defaultdict

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request
from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError
from werkzeug import Response

from asc.constructions.notation import VERB
from asc.corpus.trees import Tree, find_trees
from asc.files import clean
from asc.lexicon import reading
from asc.lexicon.model import ACCEPT, NAMED, Entry, Example, Line, Pattern
from asc.lexicon.notation import parsed
from asc.lexicon.storage import lexicon
from asc.lexicon.wording import Wording
from asc.parts_of_speech import PARTS_OF_SPEECH, tagged
from asc.web.editing.forms import editor, seen
from asc.web.editing.history import remember_place
from asc.web.pages import Page, asked_page, back, here, page_count
from asc.web.sentences import asked_marks, with_roles
from asc.web.word_classes import is_about, page_pos
from asc.web.workbench import workbench

routes = Blueprint("lines", __name__)

ROWS = 25
# As the value of `unexplained`, which is otherwise a construction.
ANY = "all"
SUGGESTED_ENTRIES = 8


class _Span(BaseModel):
    role: str
    start: NonNegativeInt
    end: NonNegativeInt


PACKED_LINE = TypeAdapter(tuple[str, list[_Span], str])


@routes.get("/lines")
def lines() -> str | Response:
    """Show the lines `of` an entry or a pattern: all, or the `unexplained`, or those with a `word` in a `slot`."""
    own = editor()
    key = request.args.get("of", "")
    with lexicon(own.path) as database:
        entries = reading.entries(database, [reading.owner(database, key) or ""])
    entry = entries[0] if entries else abort(404, "The lexicon has no such entry. It may have been deleted.")
    pattern = next((one for one in entry.patterns if one.id == key or entry.pos == NAMED), None)
    if not pattern and key != entry.id:
        abort(404, f"The entry “{entry.headword}” no longer has this pattern.")
    is_about(entry.pos)
    if not workbench().fits(page_pos()):
        return render_template("editing/lines.html", entry=entry, pattern=pattern)

    word = clean(request.args.get("word", ""))
    slot = request.args.get("slot", "") if word else ""
    unexplained = "" if pattern else request.args.get("unexplained", "")
    number = asked_page()
    found = own.lines(
        pattern or entry,
        unexplained=unexplained == ANY or unexplained,
        word=word,
        slot=slot,
        start=(number - 1) * ROWS,
        limit=ROWS,
    )
    last = page_count(found.total, ROWS)
    if number > last:
        return redirect(here(page=last))
    return render_template(
        "editing/lines.html",
        entry=entry,
        pattern=pattern,
        found=found,
        page=Page([], number, last),
        word=word,
        slot=slot,
        unexplained=unexplained,
        constructions=_labelled(entry, own.unexplained(entry)) if unexplained else [],
        picked=_picked(entry),
    )


def _labelled(entry: Entry, counts: list[tuple[str, int]]) -> list[tuple[str, str, int]]:
    """Put a reader's label between each construction and its count."""
    wording = Wording(workbench().counter.of(entry.pos).corpus.rules, {})
    return [
        (text, wording.pattern(parsed(text), entry.headword, entry.expression_of, {}, (), ""), count)
        for text, count in counts
    ]


def _picked(entry: Entry) -> dict[str, dict[str, Example]]:
    """Return an entry's picked examples by their sentence, and then by their pattern's id."""
    picked: dict[str, dict[str, Example]] = defaultdict(dict)
    for pattern in entry.patterns:
        for example in pattern.examples:
            if example.decision == ACCEPT:
                picked[example.original][pattern.id] = example
    return picked


@routes.app_template_filter()
def packed(line: Line) -> str:
    """Return a line as a form sends it back."""
    return json.dumps(line, ensure_ascii=False)


@routes.post("/pick")
def pick() -> Response:
    try:
        text, spans, sent_id = PACKED_LINE.validate_json(request.form["line"])
    except ValidationError:
        abort(400, "This is no line of the corpus. Reload the page.")
    editor().add_example(seen(Pattern), Line(text, [span.model_dump() for span in spans], sent_id))
    remember_place(request.form.get("row", ""))
    return back()


@routes.get("/example")
def as_example() -> str:
    """Offer the patterns that a search hit could be an example of: those of an `entry`, or of the hit's own verb."""
    bench = workbench()
    sent_id = clean(request.args.get("id", ""))
    tree = find_trees(bench.corpus, sent_id)[0]
    words = with_roles(tree, asked_marks())
    in_hit = pl.col("role") != ""
    by_tag = {part.upos: pos for pos, part in PARTS_OF_SPEECH.items() if pos in bench.built()}
    heads = words.filter(pl.col("upos").is_in(list(by_tag)))
    heads = heads.sort(~in_hit, pl.col("upos") != "VERB", maintain_order=True)
    verbs = list(dict.fromkeys(tagged(lemma, by_tag[upos]) for lemma, upos in heads["lemma", "upos"].rows()))
    typed = clean(request.args.get("entry", ""))
    with lexicon(bench.lexicon) as database:
        suggested = [verb for verb in verbs[:SUGGESTED_ENTRIES] if reading.find_entry(database, verb)]
        name = typed or next(iter(suggested), "")
        entry = next(iter(reading.entries(database, [reading.find_entry(database, name) or ""])), None)
    line = _as_line(tree, sent_id, words, entry)
    picked = _picked(entry)[line.text] if entry else {}
    return render_template("editing/example.html", line=line, entry=entry, name=name, verbs=suggested, picked=picked)


def _as_line(tree: Tree, sent_id: str, words: pl.DataFrame, entry: Entry | None) -> Line:
    """In a verb's entry the verb is marked, and in any other the words of the hit."""
    marked = words.remove(role="")
    if entry and entry.pos != NAMED:
        own = words.filter(pl.col("lemma").str.to_lowercase().is_in(entry.verb.split()))
        # The sentence may have the verb twice.
        marked = own.sort(pl.col("role") == "", maintain_order=True).unique("lemma", keep="first")
        marked = marked.with_columns(role=pl.lit(VERB))
    return Line(tree.text, marked.sort("start").select("role", "start", "end").to_dicts(), sent_id)
