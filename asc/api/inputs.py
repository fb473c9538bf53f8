"""What the Python functions accept: a corpus in any form, and words singly, in a list or in a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from asc.corpus.corpus import Corpus
from asc.corpus.sources import CorpusSource
from asc.errors import AscError
from asc.files import StrPath
from asc.tables import read_list

CorpusLike: TypeAlias = "Corpus | CorpusSource"


Strings: TypeAlias = str | Iterable[str] | Path


def opened(corpus: CorpusLike, rules: StrPath | None, pos: str | None = None) -> Corpus:
    if not isinstance(corpus, Corpus):
        return Corpus(corpus, rules).with_pos(pos)
    if rules is not None:
        raise AscError("A Corpus has its rules already. Give them as Corpus(source, rules=...).")
    return corpus.with_pos(pos)


def listed(words: Strings | None, column: str = "verb") -> list[str]:
    """Return one word, several, or those of a list file. None stands for all, so an empty list is a mistake."""
    if words is None:
        return []
    if isinstance(words, Path):
        return read_list(words, column)
    # A column of a spreadsheet has None or NaN for its empty cells.
    cells = pd.Series([words] if isinstance(words, str) else list(words), dtype=object).dropna()
    given = [str(cell) for cell in cells]
    if not given:
        raise AscError(f"The list of {column}s is empty. Leave it out to get all.")
    return given
