"""A lexicon is in one language, which it remembers from the corpora that it was built from.

One that was built before languages were recorded shows its language in its examples.
"""

import sqlite3

from asc.corpus.corpus import Corpus
from asc.corpus.language import UNDETERMINED, shown_languages
from asc.corpus.language_signs import language_code, language_name, written_language
from asc.errors import LexiconError

# Ids are hashes, so the first by id are from all through the lexicon.
SOME_EXAMPLES = "SELECT DISTINCT original FROM examples ORDER BY id LIMIT 300"


def common_language(database: sqlite3.Connection, corpus: Corpus) -> str:
    """Return the language of a lexicon and a corpus, either of which may not know its own. Two are an error.

    Rules that are for no language, as `universal` is, leave it to the corpus's files.
    """
    theirs = shown_languages(corpus.sources) if corpus.language == UNDETERMINED else {corpus.language}
    query = "SELECT language FROM builds WHERE language != ? ORDER BY id DESC"
    if last := database.execute(query, [UNDETERMINED]).fetchone():
        own = last["language"]
        _refuse_others(own, theirs, "")
        return own
    guessed = written_language([word for (text,) in database.execute(SOME_EXAMPLES) for word in text.split()])
    # A guess that this corpus's files would give too is no reason to refuse the rules that were named for it.
    if guessed and theirs != {guessed} and shown_languages(corpus.sources) != {guessed}:
        _refuse_others(guessed, theirs, ", going by its examples")
    return theirs.pop() if len(theirs) == 1 else guessed or UNDETERMINED


def _refuse_others(own: str, theirs: set[str], reason: str) -> None:
    # The rules' `pt-BR` is the files' `pt`.
    others = sorted(code for code in theirs if (language_code(code) or code) != (language_code(own) or own))
    if others:
        raise LexiconError(
            f"The lexicon is in {_named(own)}{reason}, and this corpus or its rules are for {_named(others[0])}. "
            "Nothing was changed. Give each language a lexicon file of its own. If the corpus is in the lexicon's "
            f"language after all, begin its files with the line `# language = {own}`, and name no other's rules."
        )


def _named(code: str) -> str:
    return f"{language_name(code)} ('{code}')" if language_code(code) == code else f"'{code}'"
