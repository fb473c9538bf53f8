"""The rerankers' mean average precision, and their time for many hits.

    python benchmarks/rerank.py scores FOLDER    # FOLDER has search/ and lexicons/
    python benchmarks/rerank.py senses FOLDER    # FOLDER has meaning/ and arguments/
    python benchmarks/rerank.py forms TREEBANK   # Any UD treebank with features
    python benchmarks/rerank.py speed INDEX      # Its first 10,000 and 100,000 adpositions are ranked

A task is to find one semantic role among the uses of one preposition, one sense among those of a verb, or the hits
that have one formal property.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl
import polars.selectors as cs
from timing import header, row

from asc.corpus.corpus import Corpus
from asc.evaluation.ranking import drawn_runs, judge_seeds
from asc.progress import log
from asc.search.hits import find_hits
from asc.search.queries import parse_query
from asc.search.ranking.reading import NOTHING_READ
from asc.search.ranking.reranking import Reranker
from asc.search.ranking.settings import RankerSettings
from asc.semantics.hub import DEFAULT_MODEL
from asc.semantics.resources import Resources

QUERY = "pattern {{ G -> O; O -[case]-> P; P [{}] }}"
SEEDS = (5, 15)
DRAWS = 10
OBJECTS = "pattern { V -[obj]-> N }"
VERBS = "pattern { V [upos=VERB] }"
FORMS = {
    "Plural objects": (OBJECTS, "with { N [Number=Plur] }"),
    "Objects with an adjective": (OBJECTS, "with { N -[amod]-> A }"),
    "Objects without a determiner": (OBJECTS, "without { N -[det]-> D }"),
    "Objects of a verb in the past": (OBJECTS, "with { V [Tense=Past] }"),
    "Verbs with a passive subject": (VERBS, "with { V -[nsubj:pass]-> S }"),
    "Verbs of relative clauses": (VERBS, "with { H -[acl:relcl]-> V }"),
    "Infinitives": (VERBS, "with { V [VerbForm=Inf] }"),
}
FORM_HITS = 1000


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


def sense_tasks(corpus, senses, options):
    """Yield the like for each sense of a verb that has 15 uses or more, and at most two thirds of the verb's."""
    for (verb,), labels in senses.group_by("verb", maintain_order=True):
        query = parse_query(f'pattern {{ V [lemma="{verb}"] }}')
        reranker = Reranker(corpus, query, RankerSettings.of(query, **options))
        keys = {"left_on": ["sent_id", "V.id"], "right_on": ["sent_id", "id"]}
        found = reranker.hits.join(labels, **keys, how="left", maintain_order="left")["sense"]
        for sense, count in Counter(found.drop_nulls()).items():
            if 15 <= count <= found.count() * 2 / 3:
                yield reranker, found == sense


def form_tasks(corpus, options):
    """Yield a name, a reranker, and for each of its hits whether it has the property."""
    rerankers = {}
    for name, (text, condition) in FORMS.items():
        if text not in rerankers:
            query = parse_query(text)
            rerankers[text] = Reranker(corpus, query, RankerSettings.of(query, **options), limit=FORM_HITS)
        reranker = rerankers[text]
        having = find_hits(corpus, parse_query(f"{text} {condition}"))
        key = pl.struct("sent_id", cs.ends_with(".id"))
        yield name, reranker, reranker.hits.select(key.is_in(having.select(key).to_series().implode())).to_series()


def drawn(reranker, truth, true, false=0):
    runs = drawn_runs(reranker, truth, true, false, DRAWS, random_seed=1)
    return mean(run.average_precision for run in runs)


def role_scores(reranker, truth):
    true_hits = truth.arg_true().to_numpy()
    first = [judge_seeds(reranker, truth, true_hits[:count]).average_precision for count in SEEDS]
    return [*first, drawn(reranker, truth, 5), drawn(reranker, truth, 15), drawn(reranker, truth, 5, 5)]


def scores(folder):
    corpus = Corpus(folder / "search/corpus.conllu.gz")
    roles = pl.read_csv(folder / "search/roles.tsv", separator="\t")
    wordnet = folder / "lexicons/wordnet30-lmf.xml.gz"
    frames = folder / "lexicons/framenet17-luIndex.xml.gz"
    centroid = {"ranker": "centroid"}
    settings = {
        "learned | no options": {"resources": Resources()},
        "learned | the model, without context": {"similarities": ["lemma", "vectors", "syntax"]},
        "learned | corpus vectors": {"resources": Resources("corpus")},
        "learned | corpus vectors, WordNet and FrameNet": {"resources": Resources("corpus", wordnet, frames)},
        "centroid | the model's vectors": {**centroid, "resources": Resources(f"hf:{DEFAULT_MODEL}")},
        "centroid | same lemma": {**centroid, "similarities": ["lemma"]},
        "centroid | Wu-Palmer in WordNet": {**centroid, "resources": Resources(wordnet=wordnet)},
        "centroid | a shared frame in FrameNet": {**centroid, "resources": Resources(frames=frames)},
        "centroid | corpus vectors": {**centroid, "resources": Resources("corpus")},
    }
    header("Ranker", "Similarity", "First 5", "First 15", "Random 5", "Random 15", "Random 5 + 5 false")
    for name, options in settings.items():
        results = [role_scores(*task) for task in tasks(corpus, roles, options)]
        row(name, *(f"{score:.3f}" for score in np.mean(results, axis=0)))


def senses(folder):
    header("Language", "Senses", "No options", "Corpus vectors")
    for language in ("en", "et"):
        corpus = Corpus(folder / f"arguments/{language}.conllu.gz", rules=language)
        labels = pl.read_csv(folder / f"meaning/{language}.senses.tsv", separator="\t")
        means = []
        for vectors in (None, "corpus"):
            results = [drawn(*task, 5) for task in sense_tasks(corpus, labels, {"resources": Resources(vectors)})]
            means.append(f"{mean(results):.3f}")
        row(language, str(len(results)), *means)


def forms(treebank):
    corpus = Corpus(treebank)
    settings = {
        "No options": {},
        "Corpus vectors": {"resources": Resources("corpus")},
        "`lemma,syntax`": {"similarities": ["lemma", "syntax"]},
    }
    header("Property", "Share of hits", *(f"{name}: 5 true / and 5 false" for name in settings))
    for alike in zip(*(form_tasks(corpus, options) for options in settings.values()), strict=True):
        name, _, truth = alike[0]
        if min(truth.sum(), (~truth).sum()) <= 5:
            continue  # Too few to draw seeds from, as with a tag that this treebank does not use.
        cells = [f"{drawn(reranker, truth, 5):.2f} / {drawn(reranker, truth, 5, 5):.2f}" for _, reranker, _ in alike]
        row(name, f"{truth.mean():.0%}", *cells)


def seconds(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return f"{time.perf_counter() - start:.2f}", result


def speed(index):
    """The first ranking counts all that follows the search. The vector cache is empty for each size.

    The corpus's vectors are learnt once for an index, which keeps them, so they are timed apart. All are seconds.
    """
    corpus = Corpus(index)
    query = parse_query(QUERY.format("upos=ADP"))
    header("Hits", "The corpus's vectors", "First ranking", "The model's reading", "From the cache", "A later ranking")
    for size in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["ASC_CACHE"] = cache
            reranker = Reranker(corpus, query, limit=size)
            hits = len(reranker.hits)
            labels = pl.repeat(None, hits, dtype=pl.Boolean, eager=True).scatter(range(0, 1500, 100), True)
            learning, _ = seconds(reranker.settings.resources.corpus_vectors, corpus)
            first, _ = seconds(reranker.ranked, labels, True, NOTHING_READ)
            cold, _ = seconds(reranker.final_reading, labels)
            warm, reading = seconds(reranker.final_reading, labels)
            later, _ = seconds(reranker.ranked, labels, True, reading)
        row(f"{hits:,}", learning, first, cold, warm, later)


if __name__ == "__main__":
    commands = {"scores": scores, "senses": senses, "forms": forms, "speed": speed}
    if len(sys.argv) != 3 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    log.setLevel("ERROR")
    commands[sys.argv[1]](Path(sys.argv[2]))
