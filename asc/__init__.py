"""asc finds grammatical constructions in Universal Dependencies corpora.

`__all__` is the public interface. Its names load on first use, since pandas takes longer to import than a
small job takes to run.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from asc.errors import AscError

# Polars' allocator gives each large block back to the system at once, and faulting it in again for the next shard
# takes a tenth of a job's time. Polars reads this setting when it is imported.
os.environ.setdefault("_RJEM_MALLOC_CONF", "oversize_threshold:0,muzzy_decay_ms:0")

if TYPE_CHECKING:
    from asc.acquire.fetching import fetch
    from asc.acquire.parsing import parse
    from asc.api.comparing import alternations, compare, contrast, productivity, similar
    from asc.api.constructions import adjuncts, annotate, dependents, explain, extract, pairs
    from asc.api.corpora import index, info, sentences
    from asc.api.entries import attest, profile
    from asc.api.evaluation import (
        Evaluation,
        agreement,
        evaluate,
        evaluate_arguments,
        evaluate_ranking,
        evaluate_seeds,
        gold,
        learn,
    )
    from asc.api.lexicon import Lexicon
    from asc.api.searching import count_hits, find_hits, mine_ngrams
    from asc.api.semantics import cluster, evaluate_clusters, learn_vectors, types
    from asc.api.senses import find_senses
    from asc.api.workbench import serve
    from asc.corpus.corpus import Corpus
    from asc.samples import sample

__all__ = [
    "AscError",
    "Corpus",
    "Evaluation",
    "Lexicon",
    "adjuncts",
    "agreement",
    "alternations",
    "annotate",
    "attest",
    "cluster",
    "compare",
    "contrast",
    "count_hits",
    "dependents",
    "evaluate",
    "evaluate_arguments",
    "evaluate_clusters",
    "evaluate_ranking",
    "evaluate_seeds",
    "explain",
    "extract",
    "fetch",
    "find_hits",
    "find_senses",
    "gold",
    "index",
    "info",
    "learn",
    "learn_vectors",
    "mine_ngrams",
    "pairs",
    "parse",
    "productivity",
    "profile",
    "sample",
    "sentences",
    "serve",
    "similar",
    "types",
]

_HOMES = {
    "asc.api.corpora": "info index sentences",
    "asc.api.constructions": "extract dependents pairs adjuncts explain annotate",
    "asc.api.searching": "find_hits count_hits mine_ngrams",
    "asc.api.semantics": "learn_vectors cluster evaluate_clusters types",
    "asc.api.evaluation": "Evaluation evaluate evaluate_arguments evaluate_ranking evaluate_seeds agreement gold learn",
    "asc.api.entries": "profile attest",
    "asc.api.senses": "find_senses",
    "asc.api.comparing": "compare contrast similar alternations productivity",
    "asc.api.lexicon": "Lexicon",
    "asc.api.workbench": "serve",
    "asc.corpus.corpus": "Corpus",
    "asc.acquire.fetching": "fetch",
    "asc.acquire.parsing": "parse",
    "asc.samples": "sample",
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'asc' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
