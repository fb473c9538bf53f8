"""The refined method's last steps: from frames of arguments to constructions.

Slots, pairs and cliques pass as in the bigram method, but on evidence and not on their share alone. A clique must
be attested whole. A shorter construction stands beside a longer one only where it is common in its own right. The
limits are in the rules.

That gives the `main` constructions. What is left of a verb's clauses may show `shorter` ones, which lack some slots of
a main one, and `rare` ones. A clause counts for the longest listed construction that has all its objects and clauses.
"""

from typing import NamedTuple

import polars as pl

from asc.association import wilson
from asc.constructions import cliques
from asc.constructions.frames import Frames
from asc.constructions.inventory import Inventory, gathered, number_of, numbers
from asc.constructions.notation import SUBJECT, Choice
from asc.constructions.table.clause_table import ClauseTable
from asc.rules import Rules
from asc.rules.method import Choosing

COUNT = pl.col("count")
CLAUSES = pl.col("clauses")
SIZE = pl.col("size")
OF_SLOT = ("own", "judged", "main", "by_kind")
KINDS_OF_CLAUSE = ("ccomp", "csubj")
LOW, HIGH = wilson(COUNT, CLAUSES)


class Chosen(NamedTuple):
    """constructions  clique (a number for a verb's construction), verb, slots, tier, the clique that it is
                   `shorter_than`, the `count` of its clauses, and those that are `passive` or `clear`
    frames         clique, verb, frame: the frames whose clauses those are
    """

    constructions: pl.DataFrame
    frames: pl.DataFrame


class Chooser:
    """`slots` has the slot counts of all verbs, with whether each is `frequent`, `main` or just `attested`."""

    def __init__(self, table: ClauseTable, threshold: float) -> None:
        self.threshold = threshold
        self.limits: Choosing = table.rules.choosing
        judged = numbers(choice for choice in table.inventory.choices.values() if is_judged(choice, table.rules))
        self.judged = pl.col("slot").is_in(judged.implode())
        by_kind = self._is_commonest_kind(table.inventory) & ~self._is_frequent()
        frequent = self._is_frequent() | by_kind
        self.slots = cliques.slot_counts(table.frames).with_columns(
            judged=self.judged,
            by_kind=by_kind,
            frequent=frequent,
            main=frequent & ~self._is_slip(table.inventory),
            attested=self._is_attested(),
        )

    def choose(self, frames: Frames) -> Chosen:
        """Return the constructions of the verbs in `frames`."""
        subsets = self._subsets_of_frames(frames)
        members = subsets.unique(["clique", "slot"]).select("clique", "verb", "slot", "order", *OF_SLOT)
        showing = subsets.group_by("clique", "frame").agg(
            pl.col("verb", "clauses", "clear", "firm", "passive", "exact").first(),
            has_all_objects=(~pl.col("judged")).sum() == pl.col("objects").first(),
        )
        support = _support(members, showing, frames).with_columns(passes=self._is_frequent() | pl.col("by_kind"))
        main = self._main(support, members)
        candidates = support.filter("has_subject").with_columns(is_main=pl.col("clique").is_in(main.implode()))
        showing = showing.filter("has_all_objects")
        behind = self._assigned(showing, candidates.with_columns(is_kept=False))
        kept = self._for_scattered_slots(members, showing.join(candidates, on="clique", how="semi"), behind)
        behind = self._assigned(showing, candidates.with_columns(is_kept=pl.col("clique").is_in(kept.implode())))

        by_clique = behind.group_by("clique", "verb", "is_main", "by_kind")
        found = by_clique.agg(pl.col("passive", "clear").sum(), count=CLAUSES.sum())
        members = members.join(found, on="clique", how="semi")
        found = found.join(gathered(members, "clique"), on="clique").join(frames.verbs(), on="verb")
        # Longer constructions may have taken most of a main one's clauses.
        is_still_main = pl.col("is_main") & ((self.threshold <= cliques.SHARE) | pl.col("by_kind"))
        found = found.with_columns(is_still_main).drop("clauses", "by_kind")
        found = _with_tiers(found, members)
        return Chosen(found, behind.select("clique", "verb", "frame"))

    def _main(self, support: pl.DataFrame, members: pl.DataFrame) -> pl.Series:
        candidates = support.filter("passes", "has_subject", "main")
        parts = _parts(members.join(candidates, on="clique", how="semi"))
        spoilt = _with_failed_pair(parts, support)
        candidates = candidates.join(spoilt, left_on="clique", right_on="whole", how="anti")
        parts = parts.filter(pl.col("clique") != pl.col("whole")).join(spoilt, on="whole", how="anti")
        return self._standing(candidates, parts)["clique"]

    def _assigned(self, showing: pl.DataFrame, candidates: pl.DataFrame) -> pl.DataFrame:
        """Give each frame to one clique, from the longest down. A clique that gets too few gives its frames back.

        "She gave him it for free" counts for `nsubj V iobj obj`, and never for `nsubj V obj`.
        """
        flags = ("is_main", "is_kept", "by_kind")
        described = candidates.select("clique", "size", "judged", *flags, support="count", of_verb="clauses")
        left = showing.join(described, on="clique")
        left = left.sort(~pl.col("is_kept"), ~pl.col("is_main"), -pl.col("support"), "clique")
        totals = {"count": CLAUSES.sum().over("clique"), "clauses": pl.col("of_verb")}
        is_main = pl.col("is_main") & self._recurs(**totals)
        is_lesser = (pl.col("is_kept") | self._is_attested(**totals)) & self._is_firm()
        is_listed = is_main | is_lesser
        assigned = [left.clear()]
        for size in left["size"].unique().sort(descending=True):
            possible = left.filter(size=size).filter(is_listed)
            assigned.append(possible.unique(["verb", "frame"], keep="first").filter(is_listed))
            left = left.join(assigned[-1], on=["verb", "frame"], how="anti", maintain_order="left")
        return pl.concat(assigned)

    def _for_scattered_slots(self, members: pl.DataFrame, showing: pl.DataFrame, behind: pl.DataFrame) -> pl.Series:
        """Return the commonest clique of each slot that no listed one has.

        Czech "odpovědět" may have its dative once alone, once with a quotation and once with a clause.
        """
        listed = members.join(behind, on="clique", how="semi")
        # An unusual subject is no reason for a row of one clause.
        is_shown = (pl.col("order") >= 0) | (pl.col("slot") == number_of(SUBJECT))
        scattered = members.filter(pl.col("own") >= self.limits.scattered_at_least, is_shown)
        scattered = scattered.join(listed, on=["verb", "slot"], how="anti")
        counts = showing.group_by("clique").agg(CLAUSES.sum(), pl.col("exact").any())
        commonest = scattered.join(counts, on="clique").sort("clauses", "exact", "clique")
        return commonest.unique(["verb", "slot"], keep="last")["clique"]

    def _is_firm(self) -> pl.Expr:
        """A few obliques that each just passed as arguments make no construction, as "look around the room" may not."""
        is_firm = pl.col("firm").sum().over("clique") >= self.limits.firm * CLAUSES.sum().over("clique")
        return is_firm | (pl.col("judged") == 0)

    def _is_attested(self, count: pl.Expr = COUNT, clauses: pl.Expr = CLAUSES) -> pl.Expr:
        return is_attested(count, clauses, self.limits, self.threshold)

    def _is_frequent(self, count: pl.Expr = COUNT) -> pl.Expr:
        """The share reaches the threshold, and not by chance: at 5%, 2 clauses of 20 do, and 2 of 30 do not."""
        reaches = self.threshold <= count / CLAUSES
        trusted = self.threshold * self.limits.trusted <= wilson(count, CLAUSES)[0]
        return reaches & trusted & self._recurs(count)

    def _recurs(self, count: pl.Expr, clauses: pl.Expr = CLAUSES) -> pl.Expr:
        return (count > 1) | (clauses <= self.limits.few_clauses)

    def _is_commonest_kind(self, inventory: Inventory) -> pl.Expr:
        """A verb that often takes a clause has its commonest kind, though "that" and "if" are each too rare."""
        relations = {
            number: slot.relation for number, slot in inventory.slots.items() if slot.relation in KINDS_OF_CLAUSE
        }
        relation = pl.col("slot").replace_strict(relations, default=None, return_dtype=pl.String)
        is_commonest = COUNT == COUNT.max().over("verb", relation)
        return relation.is_not_null() & is_commonest & self._is_frequent(COUNT.sum().over("verb", relation))

    def _is_slip(self, inventory: Inventory) -> pl.Expr:
        """A second object in a few clauses is more often a parser's mistake than "teach him French"."""
        again = numbers(choice for choice in inventory.choices.values() if choice.again)
        return pl.col("slot").is_in(again.implode()) & (cliques.SHARE < self.limits.repeated)

    def _subsets_of_frames(self, frames: Frames) -> pl.DataFrame:
        """Return a row for each slot of each clique that a frame shows, and whether it is all of it: `exact`."""
        passed = self.slots.filter(pl.col("main") | pl.col("attested"))
        passed = passed.select("verb", "slot", "judged", "main", "by_kind", own="count")
        sizes = frames.members.group_by("frame").agg(frame_size=pl.len(), objects=(~self.judged).sum())
        in_frames = frames.slots().join(passed, on=["verb", "slot"]).join(sizes, on="frame")
        subsets = cliques.subsets(_prioritised(in_frames.rename({"frame": "set"})))
        return subsets.rename({"set": "frame"}).with_columns(exact=SIZE == pl.col("frame_size"))

    def _standing(self, candidates: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
        """Keep the cliques that are part of no other, or that stand alone often enough, as "she eats" does.

        Where a longer clique adds an oblique, a clause with a near miss may well show that one, so it proves nothing.
        """
        wholes = candidates.select("judged", whole="clique")
        longer = parts.join(wholes, on="whole").group_by("clique").agg(judged_in_longer=pl.col("judged").max())
        adds_oblique = pl.col("judged_in_longer") > pl.col("judged")
        alone = pl.when(adds_oblique, SIZE > 1).then("clear").otherwise("exact")
        share = pl.when(SIZE == 1).then(self.limits.intransitive).otherwise(self.limits.stands_alone)
        often_alone = alone >= pl.max_horizontal(share * COUNT, self.threshold * CLAUSES, 2)
        is_longest = pl.col("judged_in_longer").is_null()
        return candidates.join(longer, on="clique", how="left").filter(is_longest | often_alone)


def is_attested(count: pl.Expr, clauses: pl.Expr, limits: Choosing, threshold: float) -> pl.Expr:
    """Seven clauses of "think about" are not lost because "think" has 350."""
    share = min(limits.lesser_share, threshold)
    has_share = (count >= limits.lesser_at_least) & (count >= share * clauses)
    has_many = (count > limits.lesser_at_least) & (count >= limits.lesser_root * clauses.sqrt())
    return has_share | has_many


def is_judged(choice: Choice, rules: Rules) -> bool:
    """The model can be wrong about an oblique and a parser about a second object, so a clause may have one too many."""
    relations = [slot.relation for slot in choice.variants if slot.relation in rules.slots]
    return bool(choice.name) or choice.again or any(rules.slots[relation].weights for relation in relations)


def _prioritised(sets: pl.DataFrame) -> pl.DataFrame:
    """Give each set's slots their `priority`: the subject first, and then from the commonest down."""
    ordered = sets.sort(pl.col("order") >= 0, -pl.col("own"), "order")
    return ordered.with_columns(priority=pl.int_range(pl.len(), dtype=pl.UInt32).over("verb", "set"))


def _support(members: pl.DataFrame, showing: pl.DataFrame, frames: Frames) -> pl.DataFrame:
    """Return for each clique the clauses that show it (count), that show no more (exact), and surely so (clear)."""
    shown = showing.group_by("clique", "verb").agg(
        count=CLAUSES.sum(),
        exact=CLAUSES.filter("exact").sum(),
        clear=pl.col("clear").filter("exact").sum(),
    )
    described = members.group_by("clique").agg(
        pl.col("own").min(),
        pl.col("by_kind").any(),
        pl.col("judged").sum(),
        pl.col("main").all(),
        size=pl.len(),
        has_subject=(pl.col("order") < 0).any(),
    )
    support = shown.join(described, on="clique").join(frames.verbs(), on="verb")
    # The commonest kind of clause is a main one in the company that most of its clauses have.
    return support.with_columns(pl.col("by_kind") & (2 * COUNT > pl.col("own")))


def _parts(members: pl.DataFrame) -> pl.DataFrame:
    """Return each `whole` with every `clique` that is in it, itself included."""
    subsets = cliques.subsets(_prioritised(members.rename({"clique": "set"})))
    return subsets.select("clique", whole="set").unique()


def _with_failed_pair(parts: pl.DataFrame, support: pl.DataFrame) -> pl.DataFrame:
    """As in the bigram method, a construction has no two slots that seldom go together."""
    failed_pairs = support.filter(~pl.col("passes"), size=2)
    return parts.join(failed_pairs, on="clique", how="semi")


def _with_tiers(found: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """A "give sth" is shorter than the main construction that adds the least to it, or of those than the commonest."""
    main = found.filter("is_main").select(whole="clique", size=pl.col("slots").list.len(), commonness="count")
    parts = _parts(members.join(main, left_on="clique", right_on="whole", how="semi")).join(main, on="whole")
    nearest = parts.sort("size", -pl.col("commonness"), "whole").unique("clique", keep="first")
    found = found.join(nearest.select("clique", "whole"), on="clique", how="left")
    is_shorter = ~pl.col("is_main") & pl.col("whole").is_not_null()
    tier = pl.when("is_main").then(pl.lit("main")).when(is_shorter).then(pl.lit("shorter")).otherwise(pl.lit("rare"))
    return found.with_columns(tier=tier, shorter_than=pl.when(is_shorter).then("whole")).drop("is_main", "whole")
