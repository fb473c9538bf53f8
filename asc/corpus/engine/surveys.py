"""Facts about a whole corpus that can be gathered on the way, during a pass that a job makes anyway."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
import polars as pl

from asc.corpus.column import Hashes
from asc.corpus.engine.heaps import Heaps
from asc.corpus.engine.merging import RunningSum, Sums
from asc.corpus.words import Words
from asc.parts_of_speech import DEFAULT_POS, PARTS_OF_SPEECH


class Survey(ABC):
    """`step` runs on each shard, wherever that is, and `add` takes in its results in corpus order.

    An index keeps the `table` under the survey's `name`. The `label` is shown if it needs a pass of its own.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    # Whether a pass of its own also judges the corpus, as it must if it may be the first of a job.
    checks: ClassVar[bool]

    @staticmethod
    @abstractmethod
    def step(words: Words) -> Any: ...

    @abstractmethod
    def add(self, result: Any) -> None: ...

    @abstractmethod
    def table(self) -> pl.DataFrame: ...


class LemmaCounts(Survey):
    """Each `lemma` in lower case with its `count`, in sentences with and without syntax.

    The columns verb, adj and noun count its uses as each of these.
    """

    name = "lemmas"
    label = "Counting lemmas"
    checks = True

    def __init__(self) -> None:
        self._total = RunningSum(Sums("count", *PARTS_OF_SPEECH))

    @staticmethod
    def step(words: Words) -> pl.DataFrame:
        words = words.with_unparsed()
        lemmas = words["lower_lemma"]
        uses = {pos: words["upos"].tagged(part.upos) for pos, part in PARTS_OF_SPEECH.items()}
        uses[DEFAULT_POS] = words.meets(words.rules.true_verbs or words.rules.verbs.match)
        codes = {"count": lemmas.codes} | {pos: lemmas.codes.compress(own) for pos, own in uses.items()}
        counts = {name: np.bincount(own, minlength=len(lemmas.values)) for name, own in codes.items()}
        return pl.DataFrame({"lemma": lemmas.values, **counts}).filter(pl.col("count") > 0)

    def add(self, result: pl.DataFrame) -> None:
        self._total.add(result)

    def table(self) -> pl.DataFrame:
        return self._total.result()


class RepeatedIds(Survey):
    """The `hash` of each sent_id that several sentences have, inside the subcorpus or not."""

    name = "repeated-ids"
    label = "Checking sentence ids"
    checks = False
    _RECORD = np.dtype([("hash", np.uint64)])

    def __init__(self) -> None:
        self._heaps = Heaps(self._RECORD)

    @staticmethod
    def step(words: Words) -> Hashes:
        return words.metadata.sent_ids(np.arange(len(words.sizes))).hash().to_numpy()

    def add(self, result: Hashes) -> None:
        self._heaps.add(result.view(self._RECORD))

    def table(self) -> pl.DataFrame:
        repeated = []
        for heap in self._heaps:
            hashes = np.sort(heap["hash"])
            is_repeat = hashes[1:] == hashes[:-1]
            repeated.append(np.unique(hashes[1:][is_repeat]))
        return pl.DataFrame({"hash": np.concatenate(repeated)})
