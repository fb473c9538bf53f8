"""Texts as codes, and files as shards, against plain Python."""

import numpy as np
import polars as pl
from helpers import sentence, write
from hypothesis import given
from hypothesis import strategies as st

import asc
from asc.corpus.column import Column, numbered


@given(st.lists(st.sampled_from([0, 1, 2, 2**40, 2**63, 2**63 + 1, 2**64 - 1])))
def test_hashes_that_share_a_bucket_get_codes_of_their_own(hashes):
    codes, firsts = numbered(np.array(hashes, np.uint64))
    in_order = list(dict.fromkeys(hashes))
    assert codes.tolist() == [in_order.index(one) for one in hashes]
    assert firsts.tolist() == [hashes.index(one) for one in in_order]


@given(st.lists(st.sampled_from([None, "", "_", "a", "A", "a text too long to be inlined"])))
def test_encoding_lists_each_text_once_and_fills_in_the_missing(texts):
    rows = np.arange(0, len(texts), 2)
    column = Column.encode(pl.Series(texts, dtype=pl.String), null="_", rows=rows)
    expected = ["_" if text is None else text for text in texts[::2]]
    assert column.texts().to_list() == expected
    assert column.values.to_list() == list(dict.fromkeys(expected))


def test_the_end_of_one_file_shares_a_shard_with_the_start_of_the_next():
    text = sentence("Rain/rain/NOUN/2/nsubj fell/fall/VERB/0/root", "s")
    files = [write(name, text * 11) for name in ("a.conllu", "b.conllu")]
    corpus = asc.Corpus(files, shard_bytes=10 * len(text) - 5)
    sizes = list(corpus.map(lambda words: len(words.sizes), "Reading", check=False))
    assert sizes == [10, 10, 2]
