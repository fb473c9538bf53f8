"""Indexing a corpus together with its clauses, so that the first question is answered as quickly as the next."""

from contextlib import suppress
from pathlib import Path

from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.corpus.index.building import build_index
from asc.errors import AscError
from asc.progress import counted, log, without_notes


def index_corpus(corpus: Corpus, output: Path, force: bool = False) -> None:
    """Write the index, and then its clause table. The index is whole and usable before that second step starts."""
    words = build_index(corpus, output, force)
    log.info("Wrote %s to %s", counted(words, "word"), output)
    indexed = Corpus(output, scheduler=corpus.scheduler)
    # A corpus without syntax is indexed for searching. The job that needs its clauses will give any note or error.
    with suppress(AscError), without_notes():
        ClauseTable(indexed.for_revisiting()).make()
