"""Small corpora for tests, and the public data that some of them need."""

import csv
import io
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import strategies as st

import asc

ROOT = Path(__file__).resolve().parent.parent
ASC = [sys.executable, str(ROOT / "cli.py")]
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public test data is not in ../shared/data")
EN, ET = asc.sample("en"), asc.sample("et")


def sentence(words, sent_id=None):
    """Return CoNLL-U for words written `form/lemma/UPOS/head/deprel[/feats[/misc]]`. An empty lemma is the form."""
    lines = [f"# sent_id = {sent_id}"] if sent_id else []
    for number, word in enumerate(words.split(), 1):
        form, lemma, upos, head, deprel, feats, misc = [*word.split("/"), "_", "_"][:7]
        lines.append("\t".join([str(number), form, lemma or form, upos, "_", feats, head, deprel, "_", misc]))
    return "\n".join(lines) + "\n\n"


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@contextmanager
def saved(text):
    """Yield the path of a file with this text, for property tests, which share one folder."""
    with tempfile.TemporaryDirectory() as folder:
        yield write(Path(folder) / "corpus.conllu", text)


def started(*words, **environment):
    """Start the asc command as a process that Ctrl-C can reach, even if the tests run in the background."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = subprocess.Popen([*ASC, *map(str, words)], env={**os.environ, **environment}, **pipes)
    signal.signal(signal.SIGINT, inherited)
    return process


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


def rows(tsv):
    return list(csv.DictReader(io.StringIO(tsv), delimiter="\t"))


WORDS = {
    "VERB": (
        ["viima", "andma"],
        ["VerbForm=Fin", "VerbForm=Fin", "VerbForm=Fin|Voice=Pass", "VerbForm=Conv", "Case=Ill|VerbForm=Sup"],
    ),
    "NOUN": (["maja", "kool", "ema"], ["Case=Nom", "Case=Ill", "Case=All", "_"]),
    "ADP": (["alla", "ette"], ["_"]),
    "ADV": (["läbi", "täna"], ["_"]),
}
RELATIONS = {
    "VERB": ["xcomp", "ccomp", "advcl", "conj", "conj"],
    "NOUN": ["nsubj", "nsubj:outer", "obj", "obl", "obl:tmod", "nmod"],
    "ADP": ["case", "case", "fixed"],
    "ADV": ["advmod", "advmod", "compound:prt", "aux"],
}


@st.composite
def trees(draw, longest=8):
    """A random tree as a list of word dictionaries, over few enough words that patterns recur."""
    order = draw(st.permutations(range(1, draw(st.integers(1, longest)) + 1)))
    words = {}
    for at, number in enumerate(order):
        upos = draw(st.sampled_from(["VERB", "NOUN", "NOUN", "NOUN", "ADP", "ADV"])) if at else "VERB"
        lemma, feats = (draw(st.sampled_from(choices)) for choices in WORDS[upos])
        head = order[draw(st.sampled_from([0, 0, *range(at)]))] if at else 0
        deprel = draw(st.sampled_from(RELATIONS[upos])) if at else "root"
        words[number] = {"id": number, "lemma": lemma, "upos": upos, "feats": feats, "head": head, "deprel": deprel}
    return [words[number] for number in sorted(words)]


def as_conllu(corpus):
    return "".join(
        sentence(" ".join("{lemma}//{upos}/{head}/{deprel}/{feats}".format(**word) for word in tree), f"s{number}")
        for number, tree in enumerate(corpus, 1)
    )


corpora = st.lists(trees(), min_size=1, max_size=25)
shard_sizes = st.sampled_from([700, 2000, 10**6])
