"""Collocate clusters: every method's score, and the time for a run of the paper's size.

python benchmarks/clusters.py scores DATA    # DATA has clusters/, treebanks/ and lexicons/
python benchmarks/clusters.py speed
"""

import argparse
import logging
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from timing import ASC, header, row, timed

HEADWORDS, PAIRS, WORDS, DIMENSIONS, TOPICS = 6000, 143_000, 8000, 300, 60


def scores(data):
    from asc.collocates.collocates import cluster_pairs
    from asc.corpus.corpus import Corpus
    from asc.defaults import CLUSTER_METHODS
    from asc.evaluation.clusters import score_clusters
    from asc.semantics.resources import Resources

    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        timed([*ASC, "index", data / "treebanks/en_ewt.conllu.gz", "-o", Path(folder) / "index"])
        corpus = Corpus(Path(folder) / "index")
        wordnet = data / "lexicons/wordnet30-lmf.xml.gz"
        settings = {
            "default": Resources(),
            "default + wordnet": Resources(wordnet=wordnet),
            "corpus": Resources("corpus"),
            "corpus + wordnet": Resources("corpus", wordnet),
        }
        for relation in ("amod", "obj"):
            gold = pl.read_csv(data / f"clusters/{relation}.tsv", separator="\t")
            header(relation, *settings)
            for method in CLUSTER_METHODS:
                found = (cluster_pairs(corpus, gold, relation, one, method=method) for one in settings.values())
                means = (score_clusters(table, gold).row(0, named=True) for table in found)
                row(f"`{method}`", *("{ari:.2f} ± {sd:.2f}".format(**mean) for mean in means))


def made_up(folder):
    """Write a corpus with one sentence for each pair, and vectors that lie around topics."""
    lots = np.random.default_rng(0)
    weights = lots.lognormal(0, 0.7, HEADWORDS)
    sizes = 3 + lots.multinomial(PAIRS - 3 * HEADWORDS, weights / weights.sum())
    pairs = [(f"n{at}", f"a{word}") for at, size in enumerate(sizes) for word in lots.choice(WORDS, size, False)]
    text = "1\t{1}\t{1}\tADJ\t_\t_\t2\tamod\t_\t_\n2\t{0}\t{0}\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
    (folder / "corpus.conllu").write_text("".join(text.format(*pair) for pair in pairs))
    words = [*(f"a{at}" for at in range(WORDS)), *(f"n{at}" for at in range(HEADWORDS))]
    matrix = lots.normal(size=(TOPICS, DIMENSIONS))[lots.integers(TOPICS, size=len(words))]
    matrix = (matrix + lots.normal(size=matrix.shape)).astype(np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    lines = (f"{word} ".encode() + vector.tobytes() + b"\n" for word, vector in zip(words, matrix, strict=True))
    (folder / "vectors.bin").write_bytes(f"{len(words)} {DIMENSIONS}\n".encode() + b"".join(lines))
    return pl.DataFrame(pairs, ["headword", "collocate"], orient="row"), dict(zip(words, matrix, strict=True))


def speed(every):
    from sklearn.cluster import AffinityPropagation, SpectralClustering

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pairs, vectors = made_up(folder)
        options = ["--vectors", folder / "vectors.bin", "--min-ppmi", 0, "--min-headword", 1, "-o", folder / "out.tsv"]
        ours = timed([*ASC, "cluster", folder / "corpus.conllu", *options])
        if len(pl.read_csv(folder / "out.tsv", separator="\t")) != PAIRS:
            sys.exit("Some pairs were lost.")
    header(f"{HEADWORDS:,} headwords, {PAIRS:,} pairs", "Seconds")
    row(f"`asc cluster`, the whole process ({ours.megabytes:.0f} MB)", f"{ours.seconds:.1f}")
    warnings.simplefilter("ignore")
    start = time.perf_counter()
    for headword, collocates in pairs.group_by("headword", maintain_order=True).all()[::every].rows():
        points = np.array([vectors[word] for word in (*collocates, headword)])
        count = len(AffinityPropagation(random_state=0).fit(points).cluster_centers_indices_)
        if 1 < count < len(points):
            SpectralClustering(count, random_state=0).fit(points)
    seconds = (time.perf_counter() - start) * every
    row(f"scikit-learn's two-step loop alone, from 1 headword in {every}", f"{seconds:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("scores").add_argument("data", type=Path)
    jobs.add_parser("speed").add_argument("--every", type=int, default=1, help="Time the loop on 1 headword in N.")
    args = parser.parse_args()
    scores(args.data) if args.job == "scores" else speed(args.every)
