"""A name for a group of uses, from its pattern, types and typical words: `[person] work for sth [group]: firm, CIA`."""

from dataclasses import replace
from functools import partial

import polars as pl

from asc.constructions.inventory import gathered
from asc.constructions.notation import NO_SUBJECT, SUBJECT, Choice, Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.column import Rows, first_of_each
from asc.corpus.words import respelt
from asc.entries.fillers import count_fillers
from asc.entries.labels import Labeller, WordOrder, is_nominal, pattern_label
from asc.semantics.classes.nouns import NAME
from asc.semantics.encoder import Encoder
from asc.senses.uses import Uses
from asc.slot_types.lemmas import IS_NAME, IS_NOUN_OR_NAME, own_types, with_types
from asc.slot_types.slots import narrow_slots

COUNT = pl.col("count")
LEN = pl.len().cast(pl.Int64)
WORDS = 4
TYPES = 2
# A type is named if it has this share of a slot's fillers, and a second pattern if it has this share of the group.
TYPE_SHARE = 0.25
PATTERN_SHARE = 0.15

Pattern = tuple[str, Construction]  # With its lexeme.


def name_groups(table: ClauseTable, uses: Uses, groups: Rows, encoder: Encoder | None) -> list[str]:
    """Return a name for each group, given each use's. Without the default `encoder`, names have no types."""
    group = pl.Series("group", groups, pl.Int64)
    arguments = uses.dependents.filter("argument").remove("stranded").drop_nulls("slot")
    arguments = arguments.with_columns(group.gather(arguments["use"]))
    types = own_types(arguments, encoder, table.corpus.language) if encoder else None
    arguments = with_types(arguments, types)

    namer = _Namer(table, arguments)
    patterns = _main_patterns(table, uses.rows.with_columns(group))
    words = _typical_words(arguments)
    names = []
    for number in range(groups.max() + 1):
        labels = [namer.label(number, *pattern) for pattern in _folded(patterns.get(number, []))]
        subject = namer.types.get((number, SUBJECT.number), "")
        pattern = f"{subject} {'; '.join(dict.fromkeys(labels))}".strip()
        names.append(": ".join(filter(None, [pattern, words.get(number)])))
    return names


def _main_patterns(table: ClauseTable, rows: pl.DataFrame) -> dict[int, list[Pattern]]:
    """Return each group's commonest pattern, and perhaps the next. A participle has one only among its like."""
    has_no_frames = pl.col("frame").count().over("group") == 0
    rows = rows.filter(pl.col("frame").is_not_null() | has_no_frames)
    counts = rows.group_by("group", "lexeme", "frame").agg(pl.col("use").min(), count=LEN)
    counts = counts.sort(-COUNT, "use")
    is_first = pl.col("group").is_first_distinct()
    is_common = COUNT >= PATTERN_SHARE * COUNT.sum().over("group")
    main = first_of_each(counts.filter(is_first | is_common), 2, "group")
    members = table.frames.members.join(main, on="frame", how="semi")
    main = main.join(gathered(members, "frame"), on="frame", how="left", maintain_order="left")

    patterns: dict[int, list[Pattern]] = {}
    for group, lexeme, slots in main.select("group", "lexeme", "slots").rows():
        construction = table.inventory.construction(
            slots or [SUBJECT.number if "nsubj" in table.rules.slots else NO_SUBJECT.number]
        )
        patterns.setdefault(group, []).append((lexeme, construction.without(NO_SUBJECT)))
    return patterns


def _folded(patterns: list[Pattern]) -> list[Pattern]:
    """Write "work" and "work with sb" as "work (with sb)"."""
    if len({lexeme for lexeme, _ in patterns}) != 1:
        return patterns
    by_length = sorted((construction.choices for _, construction in patterns), key=len)
    shorter = by_length[0]
    longer = by_length[-1]
    if not set(shorter) <= set(longer):
        return patterns
    choices = [replace(choice, optional=choice not in shorter and not choice.is_subject) for choice in longer]
    return [(patterns[0][0], Construction.of(choices))]


def _typical_words(arguments: pl.DataFrame) -> dict[int, str]:
    """Return the words that are commoner in each group than elsewhere.

    Subjects are the least particular to a sense, so they count half. Of words that occur once, nouns of the slot's
    usual type come first. The verb of a complement clause, or an adjective, must recur.
    """
    words = arguments.filter(IS_NOUN_OR_NAME | pl.col("upos").is_in(["VERB", "ADJ"]))
    words = words.with_columns(
        filler=pl.col("lemma").str.to_lowercase(),
        weight=pl.when(relation="nsubj").then(0.5).otherwise(1),
        of_its_type=pl.col("type").count().over("group", "slot", "type") * ~IS_NAME,
    )
    counts = words.group_by("group", "filler").agg(
        pl.col("lemma", "of_its_type").max(), pl.col("weight").sum(), count=LEN, is_noun=IS_NOUN_OR_NAME.any()
    )
    share_here = COUNT / COUNT.sum().over("filler")
    score = pl.col("weight") * share_here
    ranked = counts.sort(score, "of_its_type", "filler", descending=[True, True, False])
    ranked = ranked.filter(pl.col("is_noun") | (COUNT > 1))
    typical = first_of_each(ranked, WORDS, "group")
    listed = typical.group_by("group").agg(pl.col("lemma").str.join(", "))
    return dict(listed.rows())


def _main_types(arguments: pl.DataFrame) -> dict[tuple[int, int], str]:
    """Return "[time, event]" for each group and slot that such types mostly fill."""
    typed = arguments.drop_nulls("type")
    counts = typed.group_by("group", "slot", "type").agg(count=LEN)
    share = COUNT / COUNT.sum().over("group", "slot")
    common = counts.filter(COUNT > 1, share >= TYPE_SHARE).remove(type=NAME)
    main = first_of_each(common.sort(-COUNT, "type"), TYPES, "group", "slot")
    listed = main.group_by("group", "slot").agg(pl.col("type").str.join(", "))
    return {(group, slot): f"[{types}]" for group, slot, types in listed.rows()}


class _Namer:
    def __init__(self, table: ClauseTable, arguments: pl.DataFrame) -> None:
        self.table = table
        self.labeller = Labeller(table.rules)
        self.types = _main_types(arguments)
        fillers = count_fillers(arguments, "group", "is_person")
        narrow = narrow_slots(fillers, "group", table.rules.types)
        self.is_person = {(group, slot): is_person for group, slot, is_person in narrow.rows()}

    def label(self, group: int, lexeme: str, pattern: Construction) -> str:
        """Return "work for sth [group]"."""
        rules = self.table.rules
        names = pl.DataFrame({"verb": [lexeme]}).join(
            self.table.lexemes.origins.cast({"verb": pl.String}), on="verb", how="left"
        )
        headword, expression_of = names.select(respelt(pl.col("verb", "expression_of"), rules.labels.headword)).row(0)
        slot_label = partial(self._slot_label, group)
        return pattern_label(pattern, headword, expression_of, "", slot_label, WordOrder.of(rules))

    def _slot_label(self, group: int, choice: Choice) -> str:
        label = self.labeller(choice.required)
        if not is_nominal(choice):
            return label
        key = (group, choice.required.number)
        narrowed = self.labeller.narrowed(label, self.is_person.get(key))
        return f"{narrowed} {self.types.get(key, '')}".strip()
