"""Time `asc ngrams` beside the tests' plain oracle and beside STARK.

    python benchmarks/ngrams.py TREEBANK --stark PYTHON

TREEBANK is a plain CoNLL-U file, and PYTHON has stark-trees. Both
tools count the labelled, ordered trees of two or three parts of speech. STARK is given the trees under a verb only.
"""

import argparse
import csv
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import conllu
from timing import ASC, header, row, timed

import asc

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
import ngram_oracle

ORACLE_SENTENCES = 5000
STARK_SETTINGS = """[settings]
input = {treebank}
output = {output}
size = 2-3
node_type = upos
head = upos=VERB
labeled = yes
label_subtypes = no
fixed = yes
complete = no
greedy_counter = yes
processing_size = 1-3
cpu_cores = 2
association_measures = no
node_info = no
head_info = no
example = no
grew_match = no
depsearch = no
"""

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("treebank", type=Path)
parser.add_argument("--stark", required=True, metavar="PYTHON")
args = parser.parse_args()


def table(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def in_starks_terms(pattern):
    """Return a pattern under a verb as STARK's tree and order, as in ("NOUN <nsubj VERB", "AB"), or else None."""
    units = [(unit.partition(":")[0], unit.partition(":")[2].partition(">")) for unit in pattern.split()]

    def tree(at):
        pieces = {at: units[at][0]}
        for child, (_, (relation, _, head)) in enumerate(units):
            if head == str(at + 1):
                text = f"({tree(child)})" if " " in tree(child) else tree(child)
                pieces[child] = f"{text} <{relation}" if child < at else f">{relation} {text}"
        return " ".join(pieces[place] for place in sorted(pieces))

    root = next(at for at, (_, (_, _, head)) in enumerate(units) if not head)
    return tree(root) if units[root][0] == "VERB" else None


header("Process", "Words", "Seconds", "Peak MB", "Words a second")
with args.treebank.open(encoding="utf-8") as file:
    sentences = list(islice(conllu.parse_incr(file), ORACLE_SENTENCES))
trees = [
    [(w["form"], w["upos"], w["head"], w["deprel"].partition(":")[0]) for w in one if isinstance(w["id"], int)]
    for one in sentences
]
start = time.perf_counter()
ngram_oracle.count(trees, asc.Corpus(args.treebank).rules)
seconds, words = time.perf_counter() - start, sum(map(len, trees))
row("The plain oracle, counting only", f"{words:,}", f"{seconds:.1f}", "", f"{words / seconds:,.0f}")

with tempfile.TemporaryDirectory() as scratch:
    theirs, ours, settings = (Path(scratch, name) for name in ("stark.tsv", "asc.tsv", "config.ini"))
    settings.write_text(STARK_SETTINGS.format(treebank=args.treebank.resolve(), output=theirs), encoding="utf-8")
    options = (
        "--over dependencies --units pos --max-length 3 --min-count 1 --top 0 --no-pruning --no-families --no-instances"
    )
    timings = {
        "`asc ngrams`": timed([*ASC, "ngrams", args.treebank], 3),
        "STARK": timed([args.stark, "-c", f"import stark; stark.run(stark.read_settings({str(settings)!r}))"]),
        "`asc ngrams --over dependencies`": timed([*ASC, "ngrams", args.treebank, *options.split(), "-o", ours], 3),
    }
    words = asc.count_hits(args.treebank, "[]")
    for name, timing in timings.items():
        row(name, f"{words:,}", f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}", f"{words / timing.seconds:,.0f}")
    # Crossing branches give one tree several orders, which are summed on both sides.
    counts = {}
    for side, rows in enumerate(
        (
            [(r["Tree"], r["Absolute frequency"]) for r in table(theirs)],
            [(in_starks_terms(r["pattern"]), r["frequency"]) for r in table(ours)],
        )
    ):
        for tree, count in rows:
            if tree and "PUNCT" not in tree:
                counts.setdefault(tree, [0, 0])[side] += int(count)
    different = {tree: pair for tree, pair in counts.items() if pair[0] != pair[1]}
    print(f"\n{len(counts):,} trees, of which {len(different)} have different counts.", *islice(different.items(), 5))
