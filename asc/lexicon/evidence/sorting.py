"""An entry's uses, sorted into its senses by the editors' seeds.

This is `asc senses` with a memory: once a verb has been encoded, a further seed takes milliseconds. It always uses the
default model, so that every program that opens a lexicon sorts alike.
"""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from asc.caching import cached_property
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.column import Rows
from asc.errors import LexiconError
from asc.lexicon.model import Seed
from asc.semantics.resources import Resources
from asc.senses.naming import name_groups
from asc.senses.proposing import propose_senses
from asc.senses.seeds import locate
from asc.senses.senses import sort_uses
from asc.senses.sorting import Sorter
from asc.senses.space import Space, spaces
from asc.senses.uses import Uses, find_uses

# A verb takes up to 30 MB.
KEPT_VERBS = 6
SEEDS = pl.Schema({"sense": pl.String, "sent_id": pl.String, "id": pl.Int64, "text": pl.String})
PLACES = pl.Schema({"sent_id": pl.String, "id": pl.Int64})

# A use by its sentence's sent_id and the verb's id there.
Place = tuple[str, int]


@dataclass(frozen=True)
class VerbUses:
    """A verb's `uses`: all, or a sample and those that were looked for `outside` it. Only `space` needs the model."""

    table: ClauseTable
    uses: Uses
    outside: frozenset[Place]
    resources: Resources

    @property
    def total(self) -> int:
        """How many uses the corpus has."""
        return int(self.uses.rows["total"].to_numpy().max(initial=0))

    @property
    def is_sampled(self) -> bool:
        return self.total > self.uses.rows["is_drawn"].sum()

    @cached_property
    def space(self) -> Space:
        (space,) = spaces(self.uses, self.resources.needed_encoder("Senses", default=True))
        return space

    @cached_property
    def sorter(self) -> Sorter:
        return Sorter(self.space.points)

    @cached_property
    def groups(self) -> Rows:
        """Each use's proposed group."""
        return propose_senses(self.space)

    @cached_property
    def group_names(self) -> list[str]:
        return self.names(self.groups)

    def names(self, groups: Rows) -> list[str]:
        """Return what each group is like, given each use's group."""
        return name_groups(self.table, self.uses, groups, self.resources.default_encoder)

    def in_corpus(self, count: int) -> int:
        """Estimate, to two digits, how many of the corpus's uses so many of a sample's stand for."""
        return int(float(f"{count * self.total / len(self.uses.rows):.2g}"))

    def outside_sample(self, places: Iterable[Place]) -> frozenset[Place]:
        if not self.is_sampled:
            return frozenset()
        return frozenset(places).difference(self.uses.rows.filter("is_drawn").select(PLACES.names()).iter_rows())

    def as_seed(self, place: Place, sense: str) -> Seed:
        sent_id, word = place
        for text in self.uses.rows.filter(sent_id=sent_id, id=word)["text"]:
            return Seed(sense, sent_id, word, text)
        raise LexiconError(f"Word {word} of the sentence '{sent_id[:100]}' is no use of this verb in the corpus.")

    def located(self, seeds: Sequence[Seed]) -> pl.DataFrame:
        """Return the seeds' SEEDS and `use`. That is null for a lost one, whose sentence has gone or has changed."""
        rows = self.uses.rows.select("use", "sent_id", "id", "text")
        own = pl.DataFrame(seeds, SEEDS, orient="row")
        return own.join(rows, on=["sent_id", "id", "text"], how="left", maintain_order="left")

    def sorted_by(self, seeds: Sequence[Seed]) -> "Sorted | None":
        """Return the uses in the seeds' senses, or None unless there are two senses to choose between."""
        found = self.located(seeds).drop_nulls("use")
        senses = found["sense"].unique(maintain_order=True).to_list()
        if len(senses) < 2:
            return None
        return Sorted(self, senses, self.uses.rows.hstack(sort_uses(self.sorter, found)))


@dataclass(frozen=True)
class Sorted:
    """`senses` are the ids of those that have seeds. `rows` are the uses', with the columns of `sort_uses`.

    If it `is_remembered` from an earlier run, the rows may lack some uses, and have only sense, status and
    probabilities.
    """

    verb: VerbUses
    senses: list[str]
    rows: pl.DataFrame
    is_remembered: bool = False

    def by_sentence(self) -> dict[str, str]:
        """Return the sense of each sent_id that has the verb in only one."""
        pairs = self.rows.select("sent_id", "sense").unique()
        return dict(pairs.unique("sent_id", keep="none").rows())


class RecentVerbs:
    """The uses of the verbs that were asked for last."""

    def __init__(self, table: ClauseTable, resources: Resources) -> None:
        self.table = table
        self.resources = resources
        self._kept: dict[str, VerbUses] = {}
        self._lock = threading.Lock()

    def uses(self, verb: str, places: Iterable[Place]) -> VerbUses:
        """Return a verb's uses, among which are any at these places."""
        known = self._kept.get(verb)
        if not known:
            known = VerbUses(self.table, find_uses(self.table, [verb]), frozenset(), self.resources)
        outside = known.outside_sample(places)
        if outside != known.outside:
            also = locate(self.table, pl.DataFrame(list(outside), PLACES, orient="row"))
            known = VerbUses(self.table, find_uses(self.table, [verb], also), outside, self.resources)
        with self._lock:
            self._kept.pop(verb, None)
            self._kept[verb] = known
            for oldest in list(self._kept)[:-KEPT_VERBS]:
                del self._kept[oldest]
        return known

    def with_seeds(self, verb: str, seeds: Sequence[Seed]) -> VerbUses:
        return self.uses(verb, [(seed.sent_id, seed.id) for seed in seeds])
