"""The rerankers' mean average precision, and their time for many hits.

    python benchmarks/rerank.py scores FOLDER    # FOLDER has search/ and lexicons/
    python benchmarks/rerank.py speed INDEX      # An index with 100,000 adpositions or more

A task is to find one semantic role among the uses of one preposition.
"""

import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

import numpy as np
import polars as pl
from timing import header, row

from asc.corpus.corpus import Corpus
from asc.evaluation.ranking import drawn_runs, judge_seeds
from asc.progress import log
from asc.search.queries import parse_query
from asc.search.ranking.reranking import Reranker
from asc.search.ranking.settings import RankerSettings
from asc.semantics.resources import Resources

MODEL = "hf:sentence-transformers/all-MiniLM-L6-v2"
QUERY = "pattern {{ G -> O; O -[case]-> P; P [{}] }}"
SEEDS = (5, 15)
DRAWS = 10


def tasks(corpus, roles, options):
    """Yield a reranker, and for each of its hits whether it has the role, for each role with 30 uses or more."""
    for (preposition,), labels in roles.group_by("preposition", maintain_order=True):
        query = parse_query(QUERY.format(f'lemma="{preposition}"'))
        reranker = Reranker(corpus, query, RankerSettings.of(query, **options))
        keys = {"left_on": ["sent_id", "P.id"], "right_on": ["sent_id", "id"]}
        found = reranker.hits.join(labels, **keys, how="left", maintain_order="left")["role"]
        for role, count in Counter(labels["role"]).items():
            if 30 <= count <= len(labels) / 2:
                yield reranker, found == role


def scores(folder):
    corpus = Corpus(folder / "search/corpus.conllu.gz")
    roles = pl.read_csv(folder / "search/roles.tsv", separator="\t")
    wordnet = folder / "lexicons/wordnet30-lmf.xml.gz"
    frames = folder / "lexicons/framenet17-luIndex.xml.gz"
    centroid = {"ranker": "centroid"}
    settings = {
        "centroid | same lemma": {**centroid, "similarities": ["lemma"]},
        "centroid | Wu-Palmer in WordNet": {**centroid, "resources": Resources(wordnet=wordnet)},
        "centroid | a shared frame in FrameNet": {**centroid, "resources": Resources(frames=frames)},
        "centroid | corpus vectors": {**centroid, "resources": Resources()},
        "centroid | MiniLM vectors": {**centroid, "resources": Resources(MODEL)},
        "learned | no options": {"resources": Resources()},
        "learned | WordNet and FrameNet": {"resources": Resources(None, wordnet, frames)},
        "learned | MiniLM vectors": {"resources": Resources(MODEL)},
        "learned | MiniLM, WordNet and FrameNet": {"resources": Resources(MODEL, wordnet, frames)},
    }
    header("Ranker", "Similarity", "First 5", "First 15", "Random 5", "Random 15", "Random 5 + 5 false")
    for name, options in settings.items():
        results = [
            [
                *(judge_seeds(reranker, truth, truth.arg_true().to_numpy()[:n]).average_precision for n in SEEDS),
                *(
                    mean(
                        run.average_precision for run in drawn_runs(reranker, truth, true, false, DRAWS, random_seed=1)
                    )
                    for true, false in ((5, 0), (15, 0), (5, 5))
                ),
            ]
            for reranker, truth in tasks(corpus, roles, options)
        ]
        row(name, *(f"{score:.3f}" for score in np.mean(results, axis=0)))


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def speed(index):
    corpus, query = Corpus(index), parse_query(QUERY.format("upos=ADP"))
    header("Hits", "Ranker", "Vectors", "First ranking (s)", "Each later one (s)", "With why (s)")
    for size in (10_000, 100_000):
        for ranker, vectors in (("learned", None), ("learned", MODEL), ("centroid", MODEL)):
            reranker = Reranker(
                corpus, query, RankerSettings.of(query, ranker, resources=Resources(vectors)), limit=size
            )
            labels = pl.repeat(None, size, dtype=pl.Boolean, eager=True).scatter(range(0, 1500, 100), True)
            reranker.prepare()
            first, *later = (seconds(reranker.ranked, labels) for _ in range(4))
            times = first, median(later), seconds(reranker.ranked, labels, True)
            row(f"{size:,}", ranker, "MiniLM" if vectors else "corpus", *(f"{one:.2f}" for one in times))


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in {"scores", "speed"}:
        sys.exit(__doc__)
    log.setLevel("ERROR")
    {"scores": scores, "speed": speed}[sys.argv[1]](Path(sys.argv[2]))
