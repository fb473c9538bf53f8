"""Corpora: their summary, index and sentences."""

import io
from collections.abc import Iterator
from pathlib import Path

import conllu
import pandas as pd

from asc.api.inputs import CorpusLike, Strings, listed, opened
from asc.constructions.table.indexing import index_corpus
from asc.corpus import summary
from asc.corpus.corpus import Corpus
from asc.corpus.formats.layout import GLOBAL_COLUMNS
from asc.corpus.showing import corpus_text
from asc.files import StrPath


def info(corpus: CorpusLike, *, rules: StrPath | None = None, faults: bool = False) -> pd.DataFrame:
    """Return a summary of the corpus, or with `faults` the sentences that are left out."""
    return (summary.list_faults if faults else summary.summarise)(opened(corpus, rules)).to_pandas()


def index(corpus: CorpusLike, output: StrPath, *, rules: StrPath | None = None, force: bool = False) -> Corpus:
    """Store the corpus as an index in the folder `output`, and return that."""
    index_corpus(opened(corpus, rules), Path(output), force)
    return Corpus(output)


def sentences(corpus: CorpusLike, sent_ids: Strings | None = None) -> Iterator[conllu.TokenList]:
    """Yield the sentences with these ids, or all, as conllu objects."""
    fields = None
    for data in corpus_text(opened(corpus, None), listed(sent_ids, "sent_id")):
        text = data.decode("utf-8-sig")
        if not fields and (declared := GLOBAL_COLUMNS.search(text)):
            fields = declared[1].lower().split()
        yield from (sentence for sentence in conllu.parse_incr(io.StringIO(text, newline=None), fields) if sentence)
