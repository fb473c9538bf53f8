"""A name for a group of uses, from its pattern, types and typical words: `[person] work for [group]: firm, Enron`."""

import polars as pl

from asc.constructions.notation import SUBJECT, Choice, Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.column import Rows
from asc.corpus.words import respelt
from asc.entries.labels import Labeller, WordOrder, pattern_label
from asc.semantics.encoder import Encoder
from asc.senses.uses import Uses
from asc.slot_types.lemmas import IS_NOUN_OR_NAME, own_types, with_types

COUNT = pl.col("count")
WORDS = 4
TYPES = 2
# A type is named if it has this share of a slot's fillers, and a further pattern if it has this share of the group.
TYPE_SHARE = 0.25
PATTERN_SHARE = 0.2
PATTERNS = 2


def name_groups(table: ClauseTable, uses: Uses, groups: Rows, encoder: Encoder | None) -> list[str]:
    """Return a name for each group, given each use's. Without the default `encoder`, names have no types."""
    group = pl.Series("group", groups, pl.Int64)
    rows = uses.rows.with_columns(group)
    arguments = uses.dependents.filter("argument").remove("stranded").drop_nulls("slot")
    arguments = arguments.with_columns(group.gather(arguments["use"]))
    types = own_types(arguments, encoder, table.corpus.language) if encoder else None
    arguments = with_types(arguments, types)

    namer = _Namer(table)
    words = _typical_words(arguments)
    names = []
    for number in range(groups.max() + 1):
        own_rows = rows.filter(group=number)
        own_arguments = arguments.filter(group=number)
        patterns = _commonest_patterns(own_rows, own_arguments)
        labels = [namer.label(lexeme, slots, own_arguments) for lexeme, slots in patterns]
        typical = words.filter(group=number)["lemma"].head(WORDS)
        names.append(": ".join(filter(None, ["; ".join(labels), ", ".join(typical)])))
    return names


def _commonest_patterns(rows: pl.DataFrame, arguments: pl.DataFrame) -> list[tuple[str, list[int]]]:
    """Return the lexeme and the complements of a group's main patterns. A subject may be there or not."""
    complements = arguments.remove(relation="nsubj").group_by("use").agg(slots=pl.col("slot").unique().sort())
    # A participle has no frame, and seems to lack the argument that it modifies.
    whole = rows.drop_nulls("frame") if rows["frame"].count() else rows
    patterns = whole.join(complements, on="use", how="left").with_columns(pl.col("slots").fill_null([]))
    counts = patterns.group_by("lexeme", "slots").agg(pl.col("use").min(), count=pl.len()).sort(-COUNT.cast(int), "use")
    is_main = (COUNT >= PATTERN_SHARE * len(whole)) | (pl.int_range(pl.len()) == 0)
    return counts.filter(is_main).head(PATTERNS).select("lexeme", "slots").rows()


def _typical_words(arguments: pl.DataFrame) -> pl.DataFrame:
    """Return group and lemma for the words that are commoner in their group than elsewhere, the most typical first."""
    is_content = IS_NOUN_OR_NAME | pl.col("upos").is_in(["VERB", "ADJ"])
    words = arguments.filter(is_content).with_columns(filler=pl.col("lemma").str.to_lowercase())
    is_subject = (pl.col("relation") == "nsubj").mean()
    counts = words.group_by("group", "filler").agg(pl.col("lemma").max(), count=pl.len(), subject=is_subject)
    # Subjects are the least particular to a sense, so they count half.
    score = COUNT * COUNT / COUNT.sum().over("filler") * (1 - pl.col("subject") / 2)
    return counts.sort(-score, "filler")


class _Namer:
    def __init__(self, table: ClauseTable) -> None:
        self.table = table
        self.labeller = Labeller(table.rules)
        self.order = WordOrder.of(table.rules)
        self.origins = dict(table.lexemes.origins.select("verb", "expression_of").rows())

    def label(self, lexeme: str, slots: list[int], arguments: pl.DataFrame) -> str:
        """Return "[person] work for sb/sth [group]", given the arguments of all the group's uses."""

        def typed(choice: Choice) -> str:
            return f"{self.labeller(choice)} {_main_types(arguments, choice)}".strip()

        choices = [self.table.inventory.choices[slot] for slot in slots]
        pattern = Construction.of([SUBJECT, *choices])
        names = pl.DataFrame({"verb": [lexeme], "of": [self.origins.get(lexeme)]}, {"verb": str, "of": str})
        headword, expression_of = names.select(respelt(pl.all(), self.table.rules.labels.headword)).row(0)
        label = pattern_label(pattern, headword, expression_of, "", typed, self.order)
        return f"{_main_types(arguments, SUBJECT)} {label}".strip()


def _main_types(arguments: pl.DataFrame, choice: Choice) -> str:
    """Return "[time, event]" for a slot that these types mostly fill, or nothing."""
    fillers = arguments.filter(slot=pl.lit(choice.number, pl.UInt64))
    counts = fillers.drop_nulls("type").group_by("type").agg(count=pl.len().cast(pl.Int64)).sort(-COUNT, "type")
    main = counts.filter(COUNT > 1, COUNT >= TYPE_SHARE * COUNT.sum())["type"].head(TYPES)
    return f"[{', '.join(main)}]" if len(main) else ""
