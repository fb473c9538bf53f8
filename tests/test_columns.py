"""Texts as codes, and files as shards, against plain Python."""

import random
from collections import Counter

import numpy as np
import polars as pl
import pytest
from helpers import sentence, write
from hypothesis import given
from hypothesis import strategies as st

import asc
from asc.corpus.column import Column, numbered
from asc.corpus.engine import merging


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


@pytest.mark.parametrize("together", [None, "verb"])
def test_a_sum_that_goes_to_files_equals_a_plain_count(monkeypatch, together):
    monkeypatch.setattr(merging, "MERGE_FROM_ROWS", 100)
    draw = random.Random(0)
    pairs = [(f"verb{draw.randrange(40)}", draw.choice([None, *range(30)])) for _ in range(2000)]
    total = merging.RunningSum(merging.Sums("count"), together)
    for start in range(0, len(pairs), 50):
        table = pl.DataFrame(pairs[start : start + 50], {"verb": pl.Categorical, "filler": pl.Int64}, orient="row")
        total.add(table.with_columns(count=1))

    parts = list(total.parts())
    assert len(parts) > 5
    assert sum(map(len, parts)) == len(set(pairs))
    assert {(verb, filler): count for part in parts for verb, filler, count in part.rows()} == Counter(pairs)
    if together:
        assert sum(part["verb"].n_unique() for part in parts) == 40
