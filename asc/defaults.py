"""Defaults that the library and the command line share. They sit apart so that `asc --help` imports no more."""

from typing import Literal

# What a line of raw text is: a piece of a wrapped paragraph, a whole paragraph, or a sentence.
Lines = Literal["wrapped", "paragraphs", "sentences"]

BATCH_CHARACTERS = 50_000
METHODS = ("refined", "bigram")
METHOD = "refined"
THRESHOLD = 0.05
SAMPLE = 100  # The clauses in which the verbs of constructions are counted.
MIN_CLAUSES = 10
STRATEGIES = ("standard", "longest", "all")
RANKERS = ("learned", "centroid")
TRUE_SEEDS = 5
DRAWS = 20
CUTOFFS = (10, 20, 50, 100)
DIMENSIONS = 100
UNITS = ("word", "pos", "phrase")
MEASURES = ("uif-pmi", "frequency", "pmi", "local-mi")
OVER = ("sequences", "dependencies")
BOUNDS = ("phrase", "loose")
MAX_LENGTH = 4
MIN_COUNT = 3
TOP = 20
EXPORTS = ("xlsx", "csv", "json", "dmlex", "tei", "gold", "html")
SAMPLES = ("en", "et")
CLUSTER_METHODS = ("neighbours", "affinity", "frequency", "two-step", "spin-glass")
PORT = 8642
RELATION = "amod"
MIN_PPMI = 1.0
INDEX_MANIFEST = "asc-index.json"
INDEX_DATA_PREFIX = "data-"
TIERS = ("main", "shorter", "rare")
