"""Damaged corpora give a result or one of our errors, and an index of one gives what its text does."""

import random

import pytest
from helpers import EN, write

import asc

CONLLU = b"\n\n".join(EN.corpus.read_bytes().split(b"\n\n")[:6]) + b"\n\n"
VERTICAL = b"<!-- #vrt positional-attributes: ref word lemma pos dephead deprel -->\n<doc id='a'>\n" + (
    b"<s>\n1\tCats\tcat\tNOUN\t2\tnsubj\n2\tnap\tnap\tVERB\t0\troot\n<g/>\n3\t.\t.\tPUNCT\t2\tpunct\n</s>\n" * 5
)
SCRAPS = b"\t|\n|\n\n|\r|#|_|0|-0|-1|+1|01|1-2|1.1|4294967295|\xef\xbb\xbf|\xff|\0|<|</s>|&amp;|=| |# newdoc".split(
    b"|"
)


def damaged(data, lots):
    for _ in range(lots.randint(1, 4)):
        at = data.find(b"\t", lots.randrange(len(data))) + 1 if lots.random() < 0.6 else lots.randrange(len(data))
        data = data[:at] + lots.choice(SCRAPS) + data[at + lots.choice([0, 1, 1, 2, 9, 60]) :]
    return data


def outcome(corpus):
    try:
        return asc.extract(corpus, min_clauses=1).to_dict(), asc.find_hits(corpus, "[]").to_dict()
    except asc.AscError:
        return None


@pytest.mark.parametrize(("name", "data"), [("a.conllu", CONLLU), ("a.vrt", VERTICAL)], ids=["conllu", "vertical"])
def test_damaged_corpora(name, data):
    usable = 0
    for number in range(10):
        write(name, damaged(data, random.Random(number)))
        if expected := outcome(name):
            usable += 1
            assert outcome(asc.index(name, "a.asc")) == expected, number
    assert usable
