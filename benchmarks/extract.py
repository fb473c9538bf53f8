"""Time extraction, indexing and entries beside their peers, on a folder of plain CoNLL-U files.

    python benchmarks/extract.py FOLDER --rules et --treesearch PYTHON

PYTHON is a Python 3.12 or later that has treesearch-ud. The processes take turns in each round, since a machine's speed
drifts. conllu and Udapi are slow, so they read the first file once, and their times are scaled up by size.
"""

import argparse
import gzip
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from timing import ASC, header, row, timed

PEERS = Path(__file__).with_name("peers.py")

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("folder", type=Path)
parser.add_argument("--rules", default="universal")
parser.add_argument("--treesearch", required=True, metavar="PYTHON")
parser.add_argument("--verb", default="viima")
parser.add_argument("--larger", type=Path, metavar="FOLDER", help="a larger corpus, to show how the times grow")
parser.add_argument("--rounds", type=int, default=5)
args = parser.parse_args()
files = sorted(args.folder.glob("*.conllu"))


def asc(*words):
    return [*ASC, *words, "--rules", args.rules]


def size(paths):
    return sum(path.stat().st_size for path in paths if path.is_file())


def with_index(folder, index):
    return {
        "`asc extract`": asc("extract", folder),
        "`asc index`": asc("index", folder, "-o", index),
        "`asc extract` from that new index": asc("extract", index),
    }


def timed_afresh(name, command):
    lexicon.unlink(missing_ok=True)
    if "emptied" in name:
        for cache in index.glob("*/cache"):
            shutil.rmtree(cache)
    return timed(command)


def report(name, timings, scale=1):
    seconds = statistics.median(timing.seconds for timing in timings) * scale
    row(name, f"{seconds:.2f}", f"{max(timing.megabytes for timing in timings):,.0f}", f"{peer / seconds:.2f}")


with tempfile.TemporaryDirectory() as scratch:
    index, plain, packed = (Path(scratch, name) for name in ("corpus.asc", "all.conllu", "all.conllu.gz"))
    lexicon = Path(scratch, "lexicon.sqlite")
    commands = {
        "treesearch-ud": [args.treesearch, PEERS, "treesearch", *files],
        "`asc extract --method bigram`": asc("extract", args.folder, "--method", "bigram"),
        **with_index(args.folder, index),
        "The same with its cache emptied, as under other rules": asc("extract", index),
        "One verb from the index": asc("extract", index, "--verb", args.verb),
        "A first `asc profile` from the index": asc("profile", index, args.verb),
        "`asc lexicon build`": asc("lexicon", "build", args.folder, "-o", lexicon),
    }
    rounds = [{name: timed_afresh(name, command) for name, command in commands.items()} for _ in range(args.rounds)]
    peers = [one["treesearch-ud"].seconds for one in rounds]
    peer = statistics.median(peers)
    share = size(path for path in index.rglob("*") if "cache" not in path.relative_to(index).parts) / size(files)
    header("Process", "Seconds", "Peak MB", "Speed, treesearch-ud = 1")
    for name in commands:
        report(name, [one[name] for one in rounds])

    total = timed([args.treesearch, PEERS, "treesearch", files[0]]).output
    for name in ("conllu", "udapi"):
        timing = timed([sys.executable, PEERS, name, files[0]])
        if timing.output != total:
            sys.exit(f"{name} counts {timing.output} triples in {files[0]}, and treesearch-ud {total}")
        report(f"{name}, scaled", [timing], size(files) / size(files[:1]))

    for name, joined in {plain: plain.open("wb"), packed: gzip.open(packed, "wb", compresslevel=1)}.items():  # noqa: SIM115
        with joined:
            for path in files:
                with path.open("rb") as file:
                    shutil.copyfileobj(file, joined)
        for method in ("bigram", "refined"):
            report(f"`asc extract {name.name} --method {method}`", [timed(asc("extract", name, "--method", method))])
    for name, command in with_index(args.larger, index).items() if args.larger else ():
        report(f"{name}, larger corpus", [timed(command)])
print(f"\ntreesearch-ud took {min(peers):.1f} to {max(peers):.1f} s. The index has {share:.1%} of the text's size.")
