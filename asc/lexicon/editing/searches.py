"""Saving a search as an entry: a named construction, whose examples are the hits that its editor has marked."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from asc.corpus.corpus import Corpus
from asc.errors import LexiconError, setting
from asc.lexicon.editing.changes import Author, Change
from asc.lexicon.editing.examples import line_as_example
from asc.lexicon.editing.fields import edit, tidied
from asc.lexicon.evidence.named import Mark, Saved, Search, count_search, marked_lines, store_searches
from asc.lexicon.migration import stable_id
from asc.lexicon.model import ACCEPT, NAMED, REJECT, Line
from asc.lexicon.origin import as_remembered, record_build
from asc.lexicon.storage import has_content, lexicon, revision, target
from asc.progress import counted, log
from asc.tables import TableSource

EARLIER = """SELECT p.id, p.entry, p.sense, query, coalesce(definition, '') AS definition, headword
FROM listed_patterns p JOIN listed_entries e ON e.id = p.entry
LEFT JOIN senses s ON s.id = sense AND NOT s.deleted WHERE query IS NOT NULL"""


class Named(NamedTuple):
    """A search to be saved. It may `replace` the query or the definition of one that has this name."""

    name: str
    definition: str
    search: Search
    replace: bool = False


def check_name(path: Path, named: Named) -> int:
    """Refuse, before any work is done, a name that is empty or is another construction's. Return the revision."""
    if not tidied("headword", named.name):
        raise LexiconError("The construction needs a name.")
    tidied("definition", named.definition)
    if not has_content(path):
        return 0
    with lexicon(path, create=True) as database:
        _earlier(database, named)
        return revision(database)


def add_named(
    corpus: Corpus, path: Path, author: Author, named: Named, seeds: "TableSource | None", force: bool = False
) -> None:
    """Save a search in a lexicon, new or old. Hits that `seeds` marks become its picked or ruled-out examples."""
    with target(path, [*corpus.files, seeds], force) as file:
        save_search(as_remembered(corpus, file), file, author, named, seeds)


def save_search(
    corpus: Corpus, path: Path, author: Author, named: Named, seeds: "TableSource | None", seen: int | None = None
) -> str:
    """Store a named construction with its figures, and return its entry's id."""
    started_at = check_name(path, named)
    corpus = corpus.for_revisiting()
    marked = [] if seeds is None else marked_lines(corpus, named.search, seeds)
    search = named.search._replace(marks=tuple(Mark.of(*one) for one in marked))
    found = count_search(corpus, search)
    if not found.hits:
        raise LexiconError("The query has no hits in this corpus, so nothing was added. Try it with `asc search`.")

    name = tidied("headword", named.name)
    with lexicon(path, create=True) as database:
        build = record_build(database, corpus, "", added=name)
        change = Change(database, author, started_at if seen is None else seen)
        earlier = _earlier(database, named)
        pattern = earlier["id"] if earlier else _create(change, name)
        was = Search.restored(earlier["query"]) if earlier else search._replace(marks=())
        if not earlier or was != search:
            nodes = " ".join(search.parsed().slots)
            change.set(pattern, query=search.stored(), construction=nodes, decision=ACCEPT)
            _decide_examples(change, pattern, was, search, marked)
        entry = change.row(pattern)["entry"]
        _define(change, pattern, entry, named.definition)
        change.finish(f"Saved the search “{name}”")
        saved = Saved(pattern, entry, change.row(entry)["verb"], change.row(pattern)["query"])
        store_searches(database, {saved: found}, build, [entry])
    log.info("Stored '%s', with %s of %s.", name, f"{found.own:,}", counted(found.hits, "hit"))
    return entry


def _earlier(database: sqlite3.Connection, named: Named) -> sqlite3.Row | None:
    """Return the construction that has this name. Only its marks may change without leave to replace it."""
    name = tidied("headword", named.name)
    earlier = next((row for row in database.execute(EARLIER) if row["headword"].casefold() == name.casefold()), None)
    if earlier and not named.replace:
        has_same_query = Search.restored(earlier["query"])._replace(marks=()) == named.search
        if not has_same_query or tidied("definition", named.definition) not in ("", earlier["definition"]):
            raise LexiconError(
                f"The lexicon has '{name}' with another query or definition. Choose another name, or ask to replace it "
                f"({setting('replace', True)})."
            )
    return earlier


def _create(change: Change, name: str) -> str:
    """Add the entry, and return its pattern. One that was deleted or renamed keeps its own ids."""
    pattern = stable_id("n", name.casefold())
    while change.find(pattern):
        pattern = stable_id("n", pattern)
    entry = f"{pattern}-entry"
    change.add_blank("entries", entry, verb=name, pos=NAMED, deleted=1)
    change.set(entry, deleted=0, written=1)
    change.add_blank("patterns", pattern, entry=entry, construction="", query="{}", deleted=1)
    change.set(pattern, deleted=0)
    return pattern


def _define(change: Change, pattern: str, entry: str, definition: str) -> None:
    sense = change.row(pattern)["sense"]
    if not sense or change.row(sense)["deleted"]:
        sense = change.create("senses", "m", entry=entry)
        change.set(pattern, sense=sense)
    if definition.strip():
        edit(change, sense, definition=definition)


def _decide_examples(
    change: Change, pattern: str, was: Search, search: Search, marked: list[tuple[Line, bool]]
) -> None:
    """Pick the hits that are marked true, and rule out the false. What the editor has ruled out stays so."""
    is_same_query = was._replace(marks=()) == search._replace(marks=())
    # A sentence with both a true and a false hit is an example of the true one.
    before = {mark.text: mark.label for mark in sorted(was.marks, key=lambda mark: mark.label)}
    now = {line.text: (line, label) for line, label in sorted(marked, key=lambda one: one[1])}

    own = "SELECT * FROM examples WHERE pattern = ? AND own AND original != '' AND NOT deleted"
    for row in change.database.execute(own, [pattern]).fetchall():
        was_marked = stable_id("t", row["original"]) in before
        is_ruled_out_by_hand = row["decision"] == REJECT and before.get(stable_id("t", row["original"])) is not False
        if is_ruled_out_by_hand:
            now.pop(row["original"], None)
        elif row["original"] not in now and not is_same_query:
            change.set(row["id"], deleted=1)
        elif row["original"] not in now and was_marked:
            change.set(row["id"], decision="")

    for line, label in now.values():
        example = line_as_example(change, pattern, line)
        if not is_same_query or before.get(stable_id("t", line.text)) is not label:
            change.set(example, deleted=0, decision=ACCEPT if label else REJECT)
