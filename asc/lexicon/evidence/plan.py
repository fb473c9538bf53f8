"""Which clauses count for which pattern, once editors have had their say.

Counts, fillers, examples and the lines behind a count all come from one `Plan`, so they agree.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from asc.constructions.frames import Frames
from asc.constructions.inventory import NUMBER, gathered, number_of
from asc.constructions.listing import Listing, list_constructions
from asc.constructions.matching import covers_choice
from asc.constructions.notation import SUBJECT, VERB, Choice, Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.engine.merging import summed
from asc.entries.attesting import Attester, Shown
from asc.entries.folding import Folded, fold
from asc.entries.items import OF_CLAUSE, OF_FILLER, Assigned, Finder, Items, commonest_variants, find_items
from asc.entries.patterns import Reading
from asc.lexicon.evidence.claims import Claim, Standing
from asc.lexicon.evidence.copies import copies_among, unfilled_slots, without_spare
from asc.lexicon.evidence.dividing import Likelihoods, divided
from asc.lexicon.evidence.linking import Link, Rows, heirs_of_dismissed, link
from asc.lexicon.model import Pattern
from asc.lexicon.notation import fixed_words, parsed
from asc.rules import Rules

FIXED_WORD = 0  # In the place of a slot's number.
# "Take sth into account" says more than "take sth into sth".
FIXED_LENGTH = 2
OWN_FORMS = pl.Schema(
    {"reading": pl.UInt32, "item": pl.UInt32, "length": pl.Int64, "size": pl.Int64}
    | dict.fromkeys(("takes", "shares", "has_subject", "has_pool"), pl.Boolean)
)


class Planned(NamedTuple):
    """An item: a proposal, or the editor's pattern that its `link` names."""

    verb: str
    construction: Construction
    link: Link | None


class Plan:
    """`planned` has each item in its place. Those that have listed rows come first, and are among the `items`."""

    def __init__(
        self,
        table: ClauseTable,
        frames: Frames,
        threshold: float,
        claims: dict[str, tuple[Claim, ...]],
        sorted_verbs: Sequence[Likelihoods] = (),
    ):
        """`claims` are by verb. The clauses of the `sorted_verbs` are divided among their senses."""
        listing = list_constructions(table, frames, threshold)
        verbs = dict(listing.rows["clique", "verb"].rows())
        rows: defaultdict[str, Rows] = defaultdict(dict)
        for clique, verb in verbs.items():
            rows[verb][clique] = listing.shown[clique].general

        edited = []
        heirs: dict[int, int | None] = {}
        seen = _frames_seen(frames, [verb for verb, own in claims.items() if any(one.is_written for one in own)])
        for verb, own in claims.items():
            links = [link(claim, rows[verb], seen[verb], table.rules) for claim in own]
            heirs |= heirs_of_dismissed(links, rows[verb], table.rules)
            living = [one for one in links if one.claim.standing != Standing.DISMISSED]
            edited += [Planned(verb, parsed(one.claim.construction), one) for one in living]
        edited.sort(key=lambda one: not _cliques(one))

        taken = {clique for one in edited for clique in _cliques(one)} | heirs.keys()
        proposals = _proposals(fold(listing, table.rules.choosing), taken, listing)
        self.planned = [Planned(verbs[one.cliques[0]], one.pattern.general, None) for one in proposals] + edited
        linked = [Folded(one.construction, _cliques(one)) for one in edited if _cliques(one)]
        self.items = find_items(table, _with_heirs(listing, heirs), proposals + linked)
        self.finder = _EditedFinder(table, self.items, self.planned, sorted_verbs)
        self.verbs = frames.verbs()
        patterns = [(one.verb, one.construction) for one in self.planned]
        self.unfilled = unfilled_slots(table, self.finder, self.finder.copies, patterns)
        if sorted_verbs:
            self.items.variants.update(self._divided_variants(table, [one.verb for one in sorted_verbs]))

    def item_of(self, pattern: Pattern) -> int | None:
        """Return a pattern's item: the one that is linked to it, or else the proposal that has its slots."""
        names = [one.link.claim.pattern if one.link else str(one.construction) for one in self.planned]
        items = {name: item for item, name in enumerate(names)}
        return items.get(pattern.id, items.get(pattern.construction))

    def _divided_variants(self, table: ClauseTable, verbs: list[str]) -> dict[int, dict[int, str]]:
        """The "in 49, on 26" of a slot is known by frames, and two senses may have one frame. So it is counted anew."""
        items = [item for item in self.finder.senses if self.planned[item].verb in verbs]
        pairs = [(item, slot) for item in items for slot in self.items.variants.get(item, ())]
        if not pairs:
            return {}
        slots = pl.DataFrame(pairs, {"item": pl.UInt32, "slot": NUMBER}, orient="row")

        def count(shard: ShardClauses) -> pl.DataFrame:
            members = pl.concat([shard.arguments.select(shard.supplied.columns), shard.supplied])
            found = self.finder.assign(shard).found.join(members, on="clause").join(slots, on=["item", "slot"])
            return found.group_by("item", "slot", "member").agg(clauses=pl.col("clause").n_unique().cast(pl.Int64))

        counts = summed(table.map(count, "Counting the forms of slots", pl.Series(verbs)), "clauses")
        variants = commonest_variants(table, counts.sort(-pl.col("clauses"), table.inventory.text("member")))
        return {item: variants[item] for item, _ in pairs}


def _cliques(one: Planned) -> list[int]:
    return one.link.cliques if one.link else []


def _frames_seen(frames: Frames, verbs: list[str]) -> defaultdict[str, set[Construction]]:
    own = frames.only(pl.Series(verbs, dtype=pl.Categorical))
    seen = defaultdict(set)
    for verb, slots in gathered(own.slots(), "verb", "frame")["verb", "slots"].rows():
        seen[verb].add(frames.inventory.construction(slots))
    return seen


def _proposals(folded: list[Folded], taken: set[int], listing: Listing) -> list[Folded]:
    """If an editor has "give sb sth", what is left of "give (sb) sth" is proposed as "give sth"."""
    proposals = []
    for one in folded:
        if taken.isdisjoint(one.cliques):
            proposals.append(one)
        else:
            proposals += [Folded(listing.shown[clique], [clique]) for clique in one.cliques if clique not in taken]
    return proposals


def _with_heirs(listing: Listing, heirs: dict[int, int | None]) -> Listing:
    if not heirs:
        return listing
    heir = pl.col("clique").replace_strict(heirs, default=pl.col("clique"), return_dtype=NUMBER)
    return replace(listing, frames=listing.frames.with_columns(heir).drop_nulls("clique"))


class _EditedFinder(Finder):
    """Also finds the own forms of editors' patterns, and files each filler under the editor's name for its slot.

    An own form has any clause with its slots and no further object or clause, even where asc sees an adjunct. The
    longest pattern gets a clause, and patterns that fit it equally well share it.
    """

    def __init__(
        self, table: ClauseTable, items: Items, planned: list[Planned], sorted_verbs: Sequence[Likelihoods]
    ) -> None:
        super().__init__(table, items)
        linked = {item: one for item, one in enumerate(planned) if one.link}
        self.sorted_verbs = sorted_verbs
        self.senses = {item: one.link.claim.sense for item, one in linked.items() if one.link and one.link.claim.sense}
        self.copies = copies_among({item: (one.verb, one.link.claim) for item, one in linked.items() if one.link})
        names = {choice.number: str(choice) for choice in table.inventory.choices.values()} | {FIXED_WORD: VERB}
        names |= {choice.number: str(choice.required) for one in linked.values() for choice in one.construction.choices}
        numbers = pl.Series(list(names), dtype=NUMBER)
        self.slot_text = pl.col("slot").replace_strict(numbers, pl.Series(list(names.values())))
        self.renamed = self._renamed(table, linked)

        readings, own_forms = _own_forms(linked, table.rules)
        self.own_forms = own_forms.with_columns(form=pl.col("reading") + len(self.forms))
        self.forms = pl.concat([self.forms, self.own_forms.select("form", "item")])
        self.attester = Attester.of(readings, table) if readings else None
        self.slots_of_needs = _slots_of_needs(self.attester, readings) if self.attester else pl.DataFrame()
        is_written = pl.col("slot").is_in([number for number, name in names.items() if name not in ("", "nsubj")])
        self.lengths = self.slots.group_by("form").agg(listed=is_written.sum())

    def assign(self, shard: ShardClauses) -> Assigned:
        assigned = self._by_slots(shard)
        if len(self.copies):
            assigned = without_spare(assigned, self.copies)
        return divided(assigned, shard, self.sorted_verbs, self.senses) if self.sorted_verbs else assigned

    def exemplary(self, found: pl.DataFrame) -> pl.DataFrame:
        return found.remove("is_doubtful") if self.sorted_verbs else found

    def _by_slots(self, shard: ShardClauses) -> Assigned:
        found, inside = super().assign(shard)
        if len(self.renamed):
            inside = inside.join(self.renamed, on=["form", "slot"], how="left")
            inside = inside.with_columns(slot=pl.coalesce("own_slot", "slot")).drop("own_slot")
        return self._with_own_forms(self.attester, shard, found, inside) if self.attester else Assigned(found, inside)

    def _renamed(self, table: ClauseTable, linked: dict[int, Planned]) -> pl.DataFrame:
        """Return form, slot and `own_slot` where a row's `ccomp+that` is the editor's `ccomp`."""
        inexact = [item for item, one in linked.items() if one.link and not one.link.is_exact]
        slots = self.slots.join(self.forms.filter(pl.col("item").is_in(inexact)), on="form")
        renamed = []
        for form, slot, item in slots.rows():
            listed = table.inventory.choices[slot]
            choices = linked[item].construction.choices
            covering = [choice for choice in choices if covers_choice(choice, listed, table.rules.matching)]
            if covering and listed not in choices:
                renamed.append((form, slot, covering[0].number))
        return pl.DataFrame(renamed, {"form": pl.UInt32, "slot": NUMBER, "own_slot": NUMBER}, orient="row")

    def _with_own_forms(
        self, attester: Attester, shard: ShardClauses, listed: pl.DataFrame, inside: pl.DataFrame
    ) -> Assigned:
        is_wanted = pl.col("verb").is_in(attester.needs["verb"].unique().implode())
        # A narrower shard has to make its tables again.
        if len(shard.clauses.remove(is_wanted)):
            shard = replace(shard, only=is_wanted if shard.only is None else is_wanted & shard.only)
        own = self._won(attester.find(shard), listed)
        kept = listed.join(own.filter("is_longer"), on="clause", how="anti")
        own = own.join(kept, on=["clause", "item"], how="anti")
        described = own.join(shard.clauses.select(OF_CLAUSE), on="clause").with_columns(is_passive=False)
        found = pl.concat([kept, described.select(kept.columns)])
        inside = inside.join(kept, on=["clause", "form"], how="semi")
        return Assigned(
            found, pl.concat([inside, _fillers(attester, self.slots_of_needs, shard, own).select(inside.columns)])
        )

    def _won(self, attested: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
        """Return the clauses that own forms get, and whether each form `is_longer` than the clause's listed row."""
        own = attested.rename({"item": "reading"}).filter(objects=0).join(self.own_forms, on="reading")
        # Anything happens somewhere, so "take sb somewhere" has only the goals that asc takes for arguments.
        own = own.remove(pl.col("has_pool"), shown=Shown.ADJUNCT.value)
        own = own.join(
            listed.join(self.lengths, on="form").select("clause", "listed").unique(), on="clause", how="left"
        )
        length = pl.col("length")
        has_just_these = pl.col("further") == 0
        is_longer = pl.col("takes") & (length > pl.col("listed").fill_null(-1))
        is_equal = pl.col("shares") & has_just_these & (length == pl.col("listed"))
        # A rejected pattern has only the clauses that asc itself reads so, and takes them from no other.
        is_own_reading = has_just_these & (pl.col("shown") != Shown.ADJUNCT.value)
        is_rejected_fit = ~pl.col("takes") & is_own_reading & (length >= pl.col("listed").fill_null(0))
        own = own.with_columns(is_longer=is_longer).filter(is_longer | (pl.col("takes") & is_equal) | is_rejected_fit)
        longest = length.filter("takes").max().over("clause").fill_null(0)
        return own.filter(length >= longest).sort("reading").unique(["clause", "item"], keep="first")


def _own_forms(linked: dict[int, Planned], rules: Rules) -> tuple[list[Reading], pl.DataFrame]:
    """Return a reading for each own form, and its row of OWN_FORMS."""
    readings: list[Reading] = []
    rows = []
    for item, one in linked.items():
        assert one.link
        fixed = fixed_words(one.link.claim.fixed)
        for form, is_frame in one.link.own_forms:
            rows.append(
                {
                    "reading": len(readings),
                    "item": item,
                    "length": len(form.without(SUBJECT).choices) + FIXED_LENGTH * len(fixed),
                    "size": len(form.choices) + len(fixed),
                    "takes": one.link.claim.standing == Standing.KEPT,
                    "shares": not is_frame,
                    "has_pool": any(choice.name for choice in form.choices),
                    "has_subject": SUBJECT in form.choices,
                }
            )
            readings.append(Reading(one.verb, form, fixed).as_written(rules))
    return readings, pl.DataFrame(rows, OWN_FORMS)


def _slots_of_needs(attester: Attester, readings: list[Reading]) -> pl.DataFrame:
    """Return reading, need and slot. The attester asks for `obl+ill` and `obl+add` apart, but they are one slot."""
    rows = []
    for reading, need in attester.needs.remove(times=0)["item", "need"].unique().rows():
        part = attester.parts[need]
        if isinstance(part, Choice):
            choices = readings[reading].construction.choices
            whole = next(one for one in choices if one == part or set(part.variants) & set(one.variants))
            rows.append((reading, need, whole.number))
        else:
            rows.append((reading, need, FIXED_WORD))
    return pl.DataFrame(rows, {"reading": pl.UInt32, "need": pl.Int64, "slot": NUMBER}, orient="row")


def _fillers(attester: Attester, slots_of_needs: pl.DataFrame, shard: ShardClauses, own: pl.DataFrame) -> pl.DataFrame:
    """Return the words in the slots of own forms. The attester does not ask for a subject, so that is added."""
    words = attester.fillers(shard, own.select("option", "clause", item="reading")).rename({"item": "reading"})
    words = words.join(slots_of_needs, on=["reading", "need"]).select("clause", "id", "reading", "slot")
    words = words.join(shard.dependents.select(name for name in OF_FILLER if name != "slot"), on=["clause", "id"])
    subjects = shard.arguments.filter(pl.col("slot") == number_of(SUBJECT)).select(OF_FILLER)
    subjects = subjects.join(own.filter("has_subject").select("clause", "reading"), on="clause")
    both = pl.concat([words, subjects.select(words.columns)])
    return both.join(own.select("clause", "reading", "form", "item"), on=["clause", "reading"])
