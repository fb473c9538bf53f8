"""Time every command, its Python twin and each page, and asc beside its peers.

    python benchmarks/everything.py TREEBANK SMALLER LARGER --treesearch PYTHON --stark PYTHON TREES

TREEBANK is a CoNLL-U file. SMALLER and LARGER are folders of plain Estonian CoNLL-U files, with 1.5 and 15 million
words. Each PYTHON has that peer installed, and TREES is the plain CoNLL-U file that STARK counts. A peer that is not
given is left out.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

from jobs import JOBS, OBJECTS, prepare, time_command, time_twin
from pages import time_pages
from shapes import SHAPES, sentences
from timing import ASC, header, row, timed

import asc

PARTS = ("commands", "shapes", "pages", "peers")
HERE = Path(__file__).resolve().parent


def absolute(text):
    return Path(text).absolute()


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
for name in ("treebank", "smaller", "larger"):
    parser.add_argument(name, type=absolute)
parser.add_argument("--treesearch", type=absolute, metavar="PYTHON")
parser.add_argument("--stark", type=absolute, nargs=2, metavar=("PYTHON", "TREES"))
parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
args = parser.parse_args()


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield Path(folder)


def estonian(folder, name):
    """Return a folder of links to these files under UD's names, which pick the rules."""
    (own := folder / name).mkdir()
    for at, path in enumerate(sorted(getattr(args, name).glob("*.conllu"))):
        (own / f"et_{at:04}.conllu").symlink_to(path)
    return own


def seconds(number):
    return f"{number:.2f}" if number < 1 else f"{number:.1f}"


def measured(corpus, twins):
    print(f"Timing the commands on {corpus}", file=sys.stderr)
    with scratch():
        values = prepare(corpus)
        return {name: (time_command(name, values), twins and time_twin(name, values)) for name in JOBS}


def commands(corpora):
    columns = [measured(corpus, twins=True) for corpus in corpora.values()]
    header("Command / Python", *corpora, "Peak MB, 1.5M", "Peak MB, 15M")
    for name in JOBS:
        cells = [column[name] for column in columns]
        times = (f"{seconds(command.seconds)} / {seconds(twin)}" for command, twin in cells)
        row(f"`{name}`", *times, *(f"{command.megabytes:,.0f}" for command, _ in cells[-2:]))
    for words in ("--help", "demo", "rules"):
        row(f"`{words}`", seconds(timed([*ASC, words], 5).seconds), *[""] * 5)


def shapes(corpora):
    blocks, columns = sentences(args.smaller), []
    for write in SHAPES.values():
        with scratch() as folder:
            write(blocks, folder)
            for path in list(folder.iterdir()):
                path.rename(f"et_{path.name}")
            columns.append(measured(folder, twins=False))
    header("Command", *SHAPES)
    for name in JOBS:
        row(f"`{name}`", *(seconds(column[name][0].seconds) for column in columns))


def pages(corpora):
    columns = []
    for corpus in corpora.values():
        with scratch():
            verbs = asc.find_hits(corpus, OBJECTS, limit=5000)["V.lemma"].value_counts().index
            timed([*ASC, "index", corpus, "-o", "index.asc"])
            columns.append(time_pages("index.asc", *verbs[:2]))
    header("View", *corpora, "Peak MB, 15M")
    for name, largest in columns[-1].items():
        row(name, *(seconds(column[name].seconds) for column in columns), f"{largest.megabytes:,.0f}")


def peers(corpora):
    def script(name, *words):
        subprocess.run([sys.executable, HERE / f"{name}.py", *words], check=True)

    with scratch():
        timed([*ASC, "index", corpora["15M"], "-o", "index.asc"])
        if args.treesearch:
            script("extract", args.larger, "--rules", "et", "--treesearch", args.treesearch)
            script("search", args.larger, "index.asc", "--treesearch", args.treesearch)
        if args.stark:
            script("ngrams", args.stark[1], "--stark", args.stark[0])
        script("rerank", "speed", "index.asc")
        script("clusters", "speed", "--every", "10")


with tempfile.TemporaryDirectory() as links:
    corpora = {"Sample": asc.sample("en").corpus, "Treebank": args.treebank}
    corpora |= {"1.5M": estonian(Path(links), "smaller"), "15M": estonian(Path(links), "larger")}
    for part in (commands, shapes, pages, peers):
        if part.__name__ in args.parts:
            part(corpora)
