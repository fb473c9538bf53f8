"""All of an entry's uses as an editor sees them while splitting it: in senses, in proposed groups, or set apart.

The uses of "take off" are set apart from those of "take" if "take off" has an entry, unless one of them is a seed here.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.caching import cached_property
from asc.constructions.inventory import gathered
from asc.corpus.running_text import CLOSE, OPEN
from asc.lexicon.evidence.sorting import VerbUses
from asc.lexicon.model import Seed
from asc.lexicon.notation import parsed
from asc.lexicon.wording import Wording
from asc.senses.proposing import typicality

# So many of a group's lines are shown, and become seeds if it is made a sense.
TYPICAL = 3
# A longer line, in letters, is hard to check at a glance.
LONG = 160
NO_PATTERN = "Participles and other uses with no pattern"


class Group(NamedTuple):
    """A proposed group, with its number from 1, its `size` and its most `typical` lines."""

    number: int
    name: str
    size: int
    typical: pl.DataFrame


class Overview:
    """`listed` are the verbs that have entries. `rows` has the uses, and besides:

    is_apart     whether it is left to another entry
    seed_of      the id of the sense that an editor has put it into
    sense, rank  the sense that it is sorted into and its probability, once two senses have seeds
    """

    def __init__(self, verb: VerbUses, seeds: Sequence[Seed], listed: Collection[str]) -> None:
        self.table = verb.table
        self.verb = verb
        located = verb.located(seeds)
        self.lost = located.filter(pl.col("use").is_null())
        self.sorted = verb.sorted_by(seeds)

        rows = self.sorted.rows if self.sorted else verb.uses.rows.with_columns(sense=None, rank=None)
        rows = rows.join(located.select("use", seed_of="sense"), on="use", how="left", maintain_order="left")
        has_entry = (pl.col("lexeme") != pl.col("verb")) & pl.col("lexeme").is_in(list(listed))
        has_seed = pl.col("seed_of").is_not_null().any().over("lexeme")
        self.rows = rows.with_columns(is_apart=has_entry & ~has_seed).cast({"sense": pl.String, "rank": pl.Float32})
        self.own = self.rows.remove("is_apart")

    def apart(self) -> list[tuple[str, int]]:
        """Return each expression that is set apart with its uses, the commonest first."""
        counts = self.rows.filter("is_apart").group_by("lexeme").agg(count=pl.len().cast(pl.Int64))
        return counts.sort(-pl.col("count"), "lexeme").rows()

    def sense_names(self) -> dict[str, str]:
        """Return what each sorted sense is like, by its id: "[person] work for [group]: firm, Enron"."""
        if not self.sorted:
            return {}
        senses = self.sorted.senses
        # The uses that are set apart come as one more group.
        numbers = self.rows.select(pl.when(~pl.col("is_apart")).then("number").otherwise(len(senses)))
        names = self.verb.names(numbers.to_series().to_numpy())
        return dict(zip(senses, names, strict=False))

    @cached_property
    def grouped(self) -> pl.DataFrame:
        """The entry's own uses with their proposed `group`, from 1, and their `typicality` in it."""
        groups = self.verb.groups
        rows = self.rows.with_columns(group=groups + 1, typicality=typicality(self.verb.space.points, groups))
        return rows.remove("is_apart")

    def groups(self) -> list[Group]:
        """Return the proposed groups. Once there are seeds, these are the groups that have none."""
        unclaimed = self.grouped.filter(pl.col("seed_of").is_null().all().over("group"))
        if unclaimed.is_empty():
            return []
        names = self.verb.group_names

        groups = []
        for (number,), rows in unclaimed.sort("group").group_by("group", maintain_order=True):
            groups.append(Group(number, names[number - 1], len(rows), self._typical(rows)))
        return groups

    def _typical(self, group: pl.DataFrame) -> pl.DataFrame:
        """Return lines that are typical of a group and unlike each other. Three of "does that work?" are one seed."""
        best = group.sort(pl.col("text").str.len_chars() > LONG, -pl.col("typicality"), "use")
        best = best.unique("sent_id", keep="first", maintain_order=True)
        best = best.head(max(len(group) // 2, TYPICAL))
        points = self.verb.space.points[best["use"].to_numpy()]
        chosen = [0]
        while len(chosen) < min(TYPICAL, len(best)):
            gain = best["typicality"].to_numpy() - (points @ points[chosen].T).max(axis=1)
            gain[chosen] = -np.inf
            chosen.append(int(gain.argmax()))
        return best[chosen]

    def patterns(self, wording: Wording) -> pl.DataFrame:
        """Return use and `pattern`, which is a reader's label for just the slots that the use has."""
        kinds = self.rows.select("lexeme", "frame").unique()
        members = self.table.frames.members.join(kinds, on="frame", how="semi")
        frames = gathered(members, "frame")
        kinds = kinds.join(frames.select("frame", self.table.inventory.written(frames["slots"])), on="frame")
        origins = dict(self.table.lexemes.origins.select("verb", "expression_of").rows())
        labels = [
            wording.pattern(parsed(construction), lexeme, origins.get(lexeme), {}, (), "")
            for lexeme, construction in kinds["lexeme", "construction"].rows()
        ]
        kinds = kinds.with_columns(pattern=pl.Series(labels, dtype=pl.String))
        labelled = self.rows.join(kinds, on=["lexeme", "frame"], how="left")
        return labelled.select("use", pl.col("pattern").fill_null(NO_PATTERN))

    def has_word(self, word: str) -> pl.Expr:
        """Test whether a use has some words in its sentence, or has a dependent with this lemma."""
        word = word.lower()
        dependents = self.verb.uses.dependents.filter(pl.col("lemma").str.to_lowercase() == word)
        text = pl.col("text").str.replace_all(f"[{OPEN}{CLOSE}]", "").str.to_lowercase()
        return text.str.contains(word, literal=True) | pl.col("use").is_in(dependents["use"].implode())
