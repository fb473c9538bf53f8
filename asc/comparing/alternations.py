"""The verbs of two constructions, as "give him a book" and "give a book to him", and which of the two each prefers."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import polars as pl

from asc.comparing.assignment import across_verbs, assign_frames
from asc.comparing.differences import with_differences
from asc.comparing.forms import FORM, Forms, count_forms
from asc.comparing.lines import Selection, with_examples
from asc.constructions.extraction import check_threshold
from asc.constructions.inventory import number_of
from asc.constructions.matching import describes
from asc.constructions.notation import OBJECT, Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.errors import AscError
from asc.progress import counted

COUNT = pl.col("count")
# A pair is suggested if so many verbs have each of its constructions so often.
VERBS_AT_LEAST = 2
CLAUSES_AT_LEAST = 2
SUGGESTED = 100
VERBS_SHOWN = 15
NEAREST_NAMED = 3
ATTRIBUTIVE = "V"
PREDICATIVE = "nsubj V"


@dataclass(frozen=True)
class Alternation:
    """`rows` are numbered as `item`, and `selections` has the clauses of each of the two `constructions`."""

    table: ClauseTable
    constructions: tuple[Construction, Construction]
    rows: pl.DataFrame
    selections: list[Selection]

    def with_examples(self) -> pl.DataFrame:
        """Return the rows with an example of each construction, and without their numbers."""
        rows = with_examples(self.rows, "example_a", self.table, self.selections[0])
        rows = with_examples(rows, "example_b", self.table, self.selections[1])
        return rows.drop("item")


def find_alternation(table: ClauseTable, first: str, second: str, threshold: float) -> Alternation:
    """Return every verb that has either construction, those with both first.

    `share_a` is of the verb's clauses in the two. Its preference is tested as in a distinctive collexeme analysis: its
    share of all the clauses of one construction is set against its share of those of the other.
    """
    check_threshold(threshold)
    constructions = (Construction.parse(first), Construction.parse(second))
    for construction in constructions:
        construction.check_relations(table.rules.slots)
    if constructions[0] == constructions[1]:
        raise AscError(f"Give two different constructions, not '{constructions[0]}' twice.")

    assigned = assign_frames(table, table.frames, threshold)
    own_frames = assigned.unique("own").select("own", "own_slots").rows()
    wanted = [own for own, slots in own_frames if _is_any_of(constructions, table.inventory.construction(slots), table)]
    forms = count_forms(table, across_verbs(assigned, wanted))

    counts = [_counts_of(typed, forms, table) for typed in constructions]
    if shared := _shared_clauses(*counts):
        raise AscError(
            f"'{constructions[0]}' and '{constructions[1]}' share {counted(shared, 'clause')}, which would count on "
            "both sides. Give two constructions that exclude each other."
        )

    verbs = table.frames.verbs().select("verb").sort(pl.col("verb").cast(pl.String)).with_row_index("item")
    rows = verbs.cast({"verb": pl.String})
    selections = []
    for side, typed, own in zip("ab", constructions, counts, strict=True):
        if own.is_empty():
            raise _absent(typed, forms)
        own = own.join(verbs, on="verb")
        selections.append(forms.selection(own))
        rows = rows.join(own.group_by("item").agg(COUNT.sum()), on="item", how="left")
        rows = rows.with_columns(COUNT.fill_null(0)).rename({"count": f"count_{side}"})
    return Alternation(table, constructions, _with_preferences(rows), selections)


def _is_any_of(typed: Sequence[Construction], found: Construction, table: ClauseTable) -> bool:
    return any(describes(one, found, table.rules.matching) for one in typed)


def _counts_of(typed: Construction, forms: Forms, table: ClauseTable) -> pl.DataFrame:
    """A typed construction may name a pool, as `nsubj V obj goal` does, or one of its forms."""
    slots = forms.assigned.unique("schematic").select("schematic", "slots").rows()
    schematic = [text for text, own in slots if _is_any_of([typed], table.inventory.construction(own), table)]
    spelt = [text for text, found in forms.constructions.items() if _is_any_of([typed], found, table)]
    return forms.counts.filter(pl.col("schematic").is_in(schematic) | pl.col("spelt").is_in(spelt))


def _shared_clauses(first: pl.DataFrame, second: pl.DataFrame) -> int:
    """The clause "go to town" is both `nsubj V goal` and `nsubj V obl+to`."""
    return int(first.join(second, on=["verb", *FORM], how="semi", nulls_equal=True)["count"].sum())


def _absent(typed: Construction, forms: Forms) -> AscError:
    """Return the error for a construction that no clause has, with the nearest that some do."""
    known = {*forms.counts["schematic"], *forms.counts["spelt"]}
    nearest = get_close_matches(str(typed), known, n=NEAREST_NAMED, cutoff=0)
    named = ", ".join(f"'{one}'" for one in nearest)
    advice = f" Did you mean: {named}?" if nearest else ""
    return AscError(f"No clause has '{typed}'.{advice}")


def _with_preferences(counts: pl.DataFrame) -> pl.DataFrame:
    count_a = pl.col("count_a")
    count_b = pl.col("count_b")
    counts = counts.filter(count_a + count_b > 0)
    tested = with_differences(counts.with_columns(clauses_a=count_a.sum(), clauses_b=count_b.sum()))
    side = pl.when(pl.col("log_ratio") > 0).then(pl.lit("a")).otherwise(pl.lit("b"))
    rows = tested.select(
        "item",
        "verb",
        count_a,
        count_b,
        (pl.min_horizontal(count_a, count_b) > 0).alias("both"),
        (count_a / (count_a + count_b)).round(4).alias("share_a"),
        pl.when("significant").then(side).otherwise(pl.lit("")).alias("prefers"),
        *("log_ratio", "low", "high", "g2", "p", "q"),
    )
    return rows.sort(~pl.col("both"), -(count_a + count_b), "verb")


def suggest_alternations(table: ClauseTable, threshold: float) -> pl.DataFrame:
    """Return construction_a, construction_b, verb_count and verbs for the pairs that share the most verbs.

    "Send it" and "send it to him" are no pair, but one construction with an optional slot. "Break" and "break it" are.
    """
    assigned = _listed_frames(table, threshold)
    counts = _regular(assigned)
    # The construction that more verbs have comes first in a pair.
    order = counts.group_by("schematic").len().sort("len", "schematic", descending=[True, False])
    counts = counts.join(order.with_row_index("order").drop("len"), on="schematic")

    pairs = counts.join(counts, on="verb", suffix="_b").filter(pl.col("order") < pl.col("order_b"))
    pairs = pairs.remove(_is_extension())
    if table.rules.pos == "adj":
        pairs = pairs.remove(_is_attribute_against_complement())
    pairs = pairs.sort(-pl.min_horizontal("count", "count_b"), "verb")
    shared = pairs.group_by(construction_a="schematic", construction_b="schematic_b").agg(
        verb_count=pl.len().cast(pl.Int64),
        verbs=pl.col("verb").head(VERBS_SHOWN).str.join(", "),
    )
    shared = shared.filter(pl.col("verb_count") >= VERBS_AT_LEAST)
    shared = shared.sort(-pl.col("verb_count"), "construction_a", "construction_b").head(SUGGESTED)
    return _without_overlapping(shared, table, assigned)


def _without_overlapping(pairs: pl.DataFrame, table: ClauseTable, assigned: pl.DataFrame) -> pl.DataFrame:
    """Suggest no pair that would be refused, as a pool and one of its forms would."""
    texts = {*pairs["construction_a"], *pairs["construction_b"]}
    if not texts:
        return pairs
    forms = count_forms(table, assigned.filter(pl.col("schematic").is_in(texts)))
    counts = {text: _counts_of(Construction.parse(text), forms, table) for text in texts}
    return pairs.filter([not _shared_clauses(counts[first], counts[second]) for first, second, *_ in pairs.rows()])


def shared_verbs(table: ClauseTable, first: str, second: str, threshold: float) -> pl.Series:
    """Return the verbs that a suggested pair is said to share."""
    listed = _regular(_listed_frames(table, threshold)).filter(pl.col("schematic").is_in([first, second]))
    return listed.filter(pl.col("verb").is_duplicated())["verb"].unique()


def _listed_frames(table: ClauseTable, threshold: float) -> pl.DataFrame:
    check_threshold(threshold)
    return assign_frames(table, table.frames, threshold).filter("is_listed")


def _regular(assigned: pl.DataFrame) -> pl.DataFrame:
    """Return verb, schematic, slots and count for the constructions that each verb has often enough."""
    counts = assigned.group_by("verb", "schematic").agg(pl.col("slots").first(), count=pl.col("clauses").sum())
    return counts.filter(COUNT >= CLAUSES_AT_LEAST).cast({"verb": pl.String})


def _is_attribute_against_complement() -> pl.Expr:
    """The counterpart of "a happy man" is "he is happy", and not "he is happy to help"."""
    both = pl.concat_list("schematic", "schematic_b")
    return both.list.contains(ATTRIBUTIVE) & ~both.list.contains(PREDICATIVE)


def _is_extension() -> pl.Expr:
    """One construction has all the other's slots, and something more than just an object."""
    only_a = pl.col("slots").list.set_difference("slots_b")
    only_b = pl.col("slots_b").list.set_difference("slots")
    is_part = (only_a.list.len() == 0) | (only_b.list.len() == 0)
    is_intransitive = pl.min_horizontal(pl.col("slots", "slots_b").list.len()) == 1
    added = pl.concat_list(only_a, only_b)
    adds_object = (added.list.len() == 1) & added.list.contains(number_of(OBJECT))
    return is_part & ~(is_intransitive & adds_object)
