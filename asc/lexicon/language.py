"""A lexicon is in one language, which it remembers from the corpora that it was built from."""

import sqlite3
from pathlib import Path

from asc.corpus.corpus import Corpus
from asc.corpus.language import NO_EVIDENCE, UNDETERMINED, Chosen
from asc.corpus.language_signs import language_code
from asc.errors import LexiconError
from asc.lexicon.storage import has_content, lexicon


def in_own_language(corpus: Corpus, path: Path) -> Corpus:
    """Return the corpus for a lexicon. One that is too short to show its language is taken to have the lexicon's."""
    if not has_content(path):
        return corpus
    with lexicon(path, create=True) as database:
        language = common_language(database, corpus)
    if corpus.language_evidence == NO_EVIDENCE and language != UNDETERMINED:
        return corpus.under(Chosen.of(language_code(language) or language, "the lexicon"))
    return corpus


def common_language(database: sqlite3.Connection, corpus: Corpus) -> str:
    """Return the language of a lexicon and a corpus, either of which may not know its own. Two are an error."""
    query = "SELECT language FROM builds WHERE language != ? ORDER BY id DESC"
    last = database.execute(query, [UNDETERMINED]).fetchone()
    if not last:
        return corpus.language
    (own,) = last
    if corpus.language not in (own, UNDETERMINED):
        raise LexiconError(
            f"The lexicon is in the language '{own}', and this corpus or its rules are for '{corpus.language}'. "
            "Give each language a lexicon of its own."
        )
    return own
