"""How often senses are right: python benchmarks/senses.py CORPUS GOLD [CORPUS GOLD ...]

A gold table has verb, sent_id, id and sense. Each figure is the mean over its verbs.
"""

import sys

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score, recall_score
from sklearn.metrics.cluster import contingency_matrix

import asc
from asc.constructions.table.clause_table import ClauseTable
from asc.semantics.encoder import Encoder
from asc.senses.proposing import propose_senses
from asc.senses.sorting import Sorter
from asc.senses.space import spaces
from asc.senses.uses import find_uses

DRAWS = 10
SURE = 0.8


def labelled_spaces(corpus, gold):
    """Yield each verb's space, the rows that have a gold sense, and those senses as numbers."""
    gold = pl.read_csv(gold, separator="\t", quote_char=None, infer_schema=False).cast({"id": pl.Int64})
    table = ClauseTable(asc.Corpus(corpus).for_revisiting())
    for space in spaces(find_uses(table, gold["verb"].unique().sort().to_list()), Encoder()):
        known = gold.join(space.uses.rows, on=["verb", "sent_id", "id"], maintain_order="left")
        yield space, known["use"].to_numpy(), known["sense"].rank("dense").to_numpy().astype(int) - 1


def proposed(space, rows, senses):
    groups = propose_senses(space)
    crossed = contingency_matrix(senses, groups[rows])
    return {
        "groups": groups.max() + 1,
        "ARI": adjusted_rand_score(senses, groups[rows]),
        "uses outside their group's main sense": 1 - crossed.max(axis=0).sum() / len(rows),
        "uses outside their verb's main sense": 1 - crossed.sum(axis=1).max() / len(rows),
        "senses that are no group's main one": 1 - len(set(crossed.argmax(axis=0))) / len(crossed),
    }


def seeded(sorter, rows, senses, each, draw):
    random = np.random.default_rng(draw)
    places = [random.permutation(np.flatnonzero(senses == sense))[:each] for sense in np.unique(senses)]
    seeds = np.concatenate(places)
    others = np.setdiff1d(np.arange(len(rows)), seeds)
    probabilities = sorter.probabilities(rows[seeds], senses[seeds])[rows[others]]
    found = probabilities.argmax(axis=1)
    is_right = found == senses[others]
    is_sure = probabilities.max(axis=1) >= SURE
    return {
        f"{each} seeds: recall per sense": recall_score(senses[others], found, average="macro", zero_division=np.nan),
        f"{each} seeds: uses right": is_right.mean(),
        f"{each} seeds: confidence": probabilities.max(axis=1).mean(),
        f"{each} seeds: uses with confidence {SURE}": is_sure.mean(),
        f"{each} seeds: of those right": is_right[is_sure].mean() if is_sure.any() else None,
    }


if __name__ == "__main__":
    scores = []
    for corpus, gold in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        for space, rows, senses in labelled_spaces(corpus, gold):
            scores.append(proposed(space, rows, senses))
            sorter = Sorter(space.points)
            scores += [seeded(sorter, rows, senses, each, draw) for each in (3, 7) for draw in range(DRAWS)]
    for column in pl.from_dicts(scores, infer_schema_length=None):
        print(f"{column.name}: {column.mean():.3f}")
