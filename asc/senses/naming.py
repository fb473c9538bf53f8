"""A name for a group of uses, from its pattern, types and typical words: `[person] work for sth [group]: firm, CIA`."""

from dataclasses import replace
from functools import partial

import polars as pl

from asc.constructions.inventory import NUMBER, gathered
from asc.constructions.notation import NO_SUBJECT, SUBJECT, Choice, Construction
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.column import Rows, first_of_each
from asc.corpus.words import respelt
from asc.entries.labels import Labeller, WordOrder, is_dummy, is_finite_clause, is_nominal, pattern_label
from asc.semantics.classes.nouns import ANIMATE, NAME
from asc.semantics.encoder import Encoder
from asc.senses.uses import Uses
from asc.slot_types.lemmas import IS_NAME, IS_NOUN_OR_NAME, own_types, with_types

COUNT = pl.col("count")
LEN = pl.len().cast(pl.Int64)
WORDS = 4
TYPES_NAMED = 2
# A type is named if it has this share of a slot's fillers, and a second pattern if it has this share of the group.
TYPE_SHARE = 0.25
PATTERN_SHARE = 0.15
# A slot is "sb" or "sth" if that fits this share of its fillers.
LABEL_SHARE = 0.8

Pattern = tuple[str, Construction]  # With its lexeme.
Types = dict[tuple[int, int], list[str]]  # By group and slot.


def name_groups(table: ClauseTable, uses: Uses, groups: Rows, encoder: Encoder | None) -> list[str]:
    """Return a name for each group, given each use's. Without the default `encoder`, names have no types."""
    group = pl.Series("group", groups, pl.Int64)
    arguments = uses.dependents.filter("argument").remove("stranded").drop_nulls("slot")
    arguments = arguments.with_columns(group.gather(arguments["use"]))
    types = own_types(arguments, encoder, table.corpus) if encoder else None
    arguments = with_types(arguments, types)

    namer = _Namer(table, arguments)
    patterns = _main_patterns(table, uses.rows.with_columns(group))
    words = _typical_words(_in_named_slots(arguments, patterns, namer.types))
    names = []
    for number in range(groups.max() + 1):
        label = namer.label(number, _folded(patterns[number]))
        names.append(f"{label}: {words[number]}" if number in words else label)
    return names


def _in_named_slots(arguments: pl.DataFrame, patterns: dict[int, list[Pattern]], types: Types) -> pl.DataFrame:
    """Keep the words in the complements that a group's name shows.

    Subjects tell little, unless there is nothing else or they are no persons, as in "Friday works for me".
    """
    named = []
    for group, own in patterns.items():
        choices = [choice for _, pattern in own for choice in pattern.complements if not is_finite_clause(choice)]
        subject_types = types.get((group, SUBJECT.number), ["person"])
        if not choices or "person" not in subject_types:
            choices.append(SUBJECT)
        named += [(group, choice.number) for choice in choices]
    slots = pl.DataFrame(named, {"group": pl.Int64, "slot": NUMBER}, orient="row")
    return arguments.join(slots, on=["group", "slot"], how="semi")


def _main_patterns(table: ClauseTable, rows: pl.DataFrame) -> dict[int, list[Pattern]]:
    """Return each group's commonest pattern, and perhaps the next. A participle has one only among its like."""
    has_no_frames = pl.col("frame").count().over("group") == 0
    rows = rows.filter(pl.col("frame").is_not_null() | has_no_frames)
    counts = rows.group_by("group", "lexeme", "frame").agg(pl.col("use").min(), count=LEN)
    counts = counts.sort(-COUNT, "use")
    is_first = pl.col("group").is_first_distinct()
    is_common = (COUNT > 1) & (COUNT >= PATTERN_SHARE * COUNT.sum().over("group"))
    main = first_of_each(counts.filter(is_first | is_common), 2, "group")
    # Where no two of its clauses are alike, a group is named by its verb alone.
    varied_groups = counts.filter(pl.col("group").is_duplicated())["group"]
    is_chance = (COUNT == 1) & pl.col("group").is_in(varied_groups.implode())
    main = main.with_columns(frame=pl.when(~is_chance).then("frame"))
    members = table.frames.members.join(main, on="frame", how="semi")
    main = main.join(gathered(members, "frame"), on="frame", how="left", maintain_order="left")

    subject = SUBJECT if "nsubj" in table.rules.slots else NO_SUBJECT
    patterns: dict[int, list[Pattern]] = {}
    for group, lexeme, slots in main.select("group", "lexeme", "slots").rows():
        construction = table.inventory.construction(slots or [subject.number])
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

    Of words that occur once, nouns of the slot's usual type come first. A verb or an adjective must recur.
    """
    words = arguments.filter(IS_NOUN_OR_NAME | pl.col("upos").is_in(["VERB", "ADJ"]))
    words = words.with_columns(
        filler=pl.col("lemma").str.to_lowercase(),
        of_its_type=pl.col("type").count().over("group", "slot", "type") * ~IS_NAME,
    )
    counts = words.group_by("group", "filler").agg(
        pl.col("lemma", "of_its_type").max(), count=LEN, is_noun=IS_NOUN_OR_NAME.any()
    )
    share_here = COUNT / COUNT.sum().over("filler")
    score = COUNT * share_here
    ranked = counts.sort(score, "of_its_type", "filler", descending=[True, True, False])
    ranked = ranked.filter(pl.col("is_noun") | (COUNT > 1))
    typical = first_of_each(ranked, WORDS, "group")
    listed = typical.group_by("group").agg(pl.col("lemma").str.join(", "))
    return dict(listed.rows())


def _main_types(arguments: pl.DataFrame) -> Types:
    """Return the types that mostly fill each group's slots."""
    typed = arguments.drop_nulls("type")
    counts = typed.group_by("group", "slot", "type").agg(count=LEN)
    share = COUNT / COUNT.sum().over("group", "slot")
    common = counts.filter(COUNT > 1, share >= TYPE_SHARE).remove(type=NAME)
    main = first_of_each(common.sort(-COUNT, "type"), TYPES_NAMED, "group", "slot")
    listed = main.group_by("group", "slot").agg("type")
    return {(group, slot): types for group, slot, types in listed.rows()}


def _persons_or_things(arguments: pl.DataFrame) -> dict[tuple[int, int], str | None]:
    """Return "person" for a group's slot that is *sb*, "thing" for one that is *sth*, and None for one that is both."""
    typed = arguments.drop_nulls("type").remove(type=NAME)
    is_person = (pl.col("type") == "person").mean() >= LABEL_SHARE
    is_thing = (~pl.col("type").is_in(ANIMATE)).mean() >= LABEL_SHARE
    sides = pl.when(is_person).then(pl.lit("person")).when(is_thing).then(pl.lit("thing"))
    slots = typed.group_by("group", "slot").agg(side=sides)
    return {(group, slot): side for group, slot, side in slots.rows()}


class _Namer:
    def __init__(self, table: ClauseTable, arguments: pl.DataFrame) -> None:
        self.rules = table.rules
        self.origins = table.lexemes.origins.cast({"verb": pl.String})
        self.labeller = Labeller(table.rules)
        self.types = _main_types(arguments)
        self.sides = _persons_or_things(arguments)

    def label(self, group: int, patterns: list[Pattern]) -> str:
        """Return "[person] work for sth [group]". In "there be sth" the subject has its place in the pattern."""
        labels = [self._pattern_label(group, *pattern) for pattern in patterns]
        has_dummy = any(is_dummy(choice) for _, pattern in patterns for choice in pattern.choices)
        subject = "" if has_dummy else self._types_of(group, SUBJECT)
        return f"{subject} {'; '.join(dict.fromkeys(labels))}".strip()

    def _pattern_label(self, group: int, lexeme: str, pattern: Construction) -> str:
        names = pl.DataFrame({"verb": [lexeme]}).join(self.origins, on="verb", how="left")
        printed = respelt(pl.col("verb", "expression_of"), self.rules.labels.headword)
        headword, expression_of = names.select(printed).row(0)
        slot_label = partial(self._slot_label, group)
        return pattern_label(pattern, headword, expression_of, "", slot_label, WordOrder.of(self.rules))

    def _slot_label(self, group: int, choice: Choice) -> str:
        label = self.labeller(choice.required)
        types = self.types.get((group, choice.required.number))
        if not types or not is_nominal(choice):
            return label
        label = self.labeller.narrowed(label, self.sides.get((group, choice.required.number)))
        return f"{label} {self._types_of(group, choice)}"

    def _types_of(self, group: int, choice: Choice) -> str:
        types = self.types.get((group, choice.required.number))
        return f"[{', '.join(types)}]" if types else ""
