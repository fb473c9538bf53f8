"""Adding a named construction to a lexicon, with the hits that its editor has marked."""

import sqlite3
from pathlib import Path

import polars as pl

from asc.corpus.corpus import Corpus
from asc.errors import LexiconError, setting
from asc.files import clean
from asc.lexicon.language import in_own_language
from asc.lexicon.named import Named, named_entry
from asc.lexicon.storage import has_content, lexicon, named_id, record_decisions, target
from asc.lexicon.writing import Writer
from asc.progress import counted, log
from asc.tables import TableSource


def check_name(path: Path, named: Named, replace: bool) -> str:
    """Refuse, before any work is done, a name that is empty or is another construction's. Return its id."""
    if not clean(named.name):
        raise LexiconError("The construction needs a name.")
    if has_content(path):
        with lexicon(path) as database:
            _merged(database, named, replace)
    return named_id(clean(named.name))


def _merged(database: sqlite3.Connection, named: Named, replace: bool) -> tuple[Named, bool]:
    """Return the construction as it is to be stored, with its old definition if it has none, and if it is new."""
    name = clean(named.name)
    query = "SELECT query, definition FROM constructions WHERE id = ?"
    old = database.execute(query, [named_id(name)]).fetchone()
    named = named._replace(name=name, definition=clean(named.definition) or (old["definition"] if old else ""))
    if old and not replace and tuple(old) != (named.stored(), named.definition):
        raise LexiconError(
            f"The lexicon has '{name}' with another query or definition. Choose another name, or ask to replace it "
            f"({setting('replace', True)})."
        )
    return named, not old


def add_named(
    corpus: Corpus, path: Path, named: Named, seeds: "TableSource | None", replace: bool = False, force: bool = False
) -> None:
    """Store a construction that a query finds. Hits that `seeds` marks become its chosen or rejected examples."""
    with target(path, [*corpus.files, seeds], force) as file:
        hits = _add(in_own_language(corpus, file), file, named, seeds, replace)
    log.info("Stored '%s' in %s, with %s.", clean(named.name), path, counted(hits, "hit"))


def _add(corpus: Corpus, path: Path, named: Named, seeds: "TableSource | None", replace: bool) -> int:
    check_name(path, named, replace)
    entry = named_entry(corpus.for_revisiting(), named._replace(name=(name := clean(named.name))), seeds)
    if not entry.hits:
        raise LexiconError("The query has no hits in this corpus, so nothing was added. Try it with `asc search`.")
    with lexicon(path, create=True) as database:
        named, new = _merged(database, named, replace)
        entry = entry._replace(named=named)
        writer = Writer.start(database, corpus, added=name)
        own = writer.named(entry)
        marks = list(
            zip(writer.examples(entry.marked.with_columns(id=pl.lit(own))), entry.marked["label"], strict=True)
        )
        decided = {
            key: (decision, note)
            for key, decision, note in database.execute("SELECT item_id, decision, note FROM decisions")
        }
        # A sentence with both a true and a false hit is still an example.
        wanted = {key: "accept" if true else "reject" for key, true in sorted(marks, key=lambda mark: mark[1])} | (
            {own: "accept"} if new else {}
        )
        rows = [
            (own, None if key == own else key, decision, decided.get(key, ("", ""))[1])
            for key, decision in wanted.items()
            if decided.get(key, ("",))[0] != decision
        ]
        record_decisions(database, rows)
    return entry.hits
