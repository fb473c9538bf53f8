"""One verb on one screen, as a long table with a section for each kind of fact."""

import polars as pl

from asc.constructions.extraction import check_threshold, chosen_frames
from asc.constructions.frames import Frames
from asc.constructions.listing import list_constructions
from asc.constructions.notation import Construction
from asc.constructions.selection import other_uses, uses_by_pos, verb_names
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.corpus import Corpus
from asc.corpus.running_text import CLOSE, OPEN, cut_at
from asc.entries.adjuncts import background, typical_adjuncts
from asc.entries.entries import Entries, gather_entries
from asc.entries.fillers import SUMMED_UP
from asc.entries.items import Finder, Items, find_items, labelled
from asc.entries.labels import in_passive
from asc.parts_of_speech import pos_name
from asc.progress import log
from asc.semantics.resources import Resources
from asc.slot_types.lemmas import available_types

EXAMPLES = 2
COLUMNS = {
    "section": pl.String,
    "item": pl.String,
    "text": pl.String,
    "group": pl.String,
    "count": pl.Int64,
    "share": pl.Float64,
    "score": pl.Float64,
}
COUNT = pl.col("count")


def marked(text: str, spans: list[dict[str, int]]) -> str:
    """Return an example with brackets around its verb and slots."""
    return "".join(f"{OPEN}{part}{CLOSE}" if role else part for part, role in cut_at(text, spans))


def profile(
    corpus: Corpus,
    verb: str,
    threshold: float,
    cluster: bool = False,
    resources: Resources | None = None,
    pos: str | None = None,
) -> pl.DataFrame:
    """Return the sections construction, form, unexplained, example, type, filler, case, adjunct and expression.

    Unless `pos` or the corpus names another than verb, the word's commonest part of speech is meant.
    """
    check_threshold(threshold)
    table = table_for_word(corpus, verb, pos)
    (name,) = table.verbs_named([verb])
    relatives = _relatives(table, name)
    if relatives.is_empty():
        chosen_frames(table, [name], 0)  # A verb that is absent gets its close matches.
    own = table.frames.only(pl.Series([name], dtype=pl.Categorical))
    all_verbs = background(table)
    patterns = find_items(table, list_constructions(table, own, threshold))
    resources = resources or Resources()
    types = available_types(table, resources)
    entries = gather_entries(table, Finder(table, patterns), own.verbs()["verb"], all_verbs.fillers, types)
    items = labelled(table, patterns, entries.narrow).items
    fillers = _fillers(entries, items).with_columns(table.inventory.text("slot"))
    if cluster and len(fillers):
        fillers = _grouped(table, name, fillers, resources)
    adjuncts = typical_adjuncts(table, all_verbs).filter(verb=name)
    expressions = _expressions(table, relatives, threshold, all_verbs.fillers, types)
    expressions = expressions.sort(-pl.col("clauses"), "verb", maintain_order=True)
    sections = {
        "construction": items.select("count", "share", item="construction", text="label", group="tier"),
        "form": _forms(patterns),
        "unexplained": _unexplained(name, own, items),
        "example": _examples(entries, items),
        "type": _types(table, entries, items),
        "filler": fillers.select("count", pl.col("^group$"), item="slot", text="lemma", score="log_dice"),
        "case": _cases(table, entries.cases),
        "adjunct": adjuncts.select("count", "share", item="slot", text="word", score="log_ratio"),
        "expression": expressions.select("count", "share", item="verb", text="construction", group="label"),
    }
    tables = [rows.with_columns(section=pl.lit(section)) for section, rows in sections.items() if len(rows)]
    whole = pl.concat([pl.DataFrame(schema=COLUMNS), *tables], how="diagonal_relaxed")
    return whole.with_columns(pl.col("text", "group").fill_null(""), pos=pl.lit(table.rules.pos))


def table_for_word(corpus: Corpus, typed: str, pos: str | None) -> ClauseTable:
    """Return the clause table for a part of speech, or without one for that of a word."""
    table = ClauseTable(corpus.with_pos(pos).for_revisiting())
    return _of_commonest_pos(table, typed) if pos is None and corpus.rules.heads_are_verbs else table


def _of_commonest_pos(of_verbs: ClauseTable, typed: str) -> ClauseTable:
    """Return the table for the part of speech that a word mostly is, and name its others.

    Most profiles are of verbs, so their clauses are read first, and that pass counts the lemmas on the way.
    """
    of_verbs.counts  # noqa: B018
    (lemma,) = verb_names([typed], of_verbs.rules)
    uses = uses_by_pos(of_verbs.corpus, [lemma])[lemma]
    pos = next(iter(uses), of_verbs.rules.pos)
    if others := other_uses(uses, pos):
        log.info("This is the %s '%s'. The corpus also has it as %s.", pos_name(pos), lemma, others)
    return of_verbs if pos == of_verbs.rules.pos else ClauseTable(of_verbs.corpus.with_pos(pos))


def _relatives(table: ClauseTable, verb: str) -> pl.Series:
    """Return a verb's expressions and particle verbs, as "take" has "take place" and "take off"."""
    is_relative = (pl.col("expression_of") == verb) | (pl.col("lemma") == verb)
    return table.lexemes.origins.filter(is_relative).remove(verb=verb)["verb"]


def _expressions(
    table: ClauseTable, relatives: pl.Series, threshold: float, totals: pl.DataFrame, types: pl.DataFrame | None
) -> pl.DataFrame:
    """Return the patterns of a verb's relatives, with the labels that their own profiles have."""
    patterns = find_items(table, list_constructions(table, table.frames.only(relatives), threshold))
    if types is None or patterns.items.is_empty():
        return patterns.items
    entries = gather_entries(table, Finder(table, patterns), relatives, totals, types, with_examples=False)
    return labelled(table, patterns, entries.narrow).items


def _forms(patterns: Items) -> pl.DataFrame:
    """Return the constructions that a pattern with brackets stands for."""
    forms = patterns.forms.filter(pl.len().over("item") > 1)
    forms = forms.join(patterns.items.select("item", pattern="construction"), on="item", maintain_order="left")
    return forms.select("count", "share", item="pattern", text="construction", group="tier")


def _unexplained(verb: str, frames: Frames, items: pl.DataFrame) -> pl.DataFrame:
    left = frames.verbs().select("clauses", count=pl.col("clauses") - items["count"].sum()).filter(COUNT > 0)
    return left.select("count", item=pl.lit(verb), share=(COUNT / pl.col("clauses")).round(4))


def _examples(entries: Entries, items: pl.DataFrame) -> pl.DataFrame:
    first = entries.examples.filter(pl.col("rank") <= EXAMPLES)
    first = first.join(items, on="item", maintain_order="left")
    texts = [marked(text, spans) for text, spans in first.select("text", "spans").rows()]
    return first.select("score", item="construction", text=pl.Series(texts, dtype=pl.String), group="sent_id")


def _types(table: ClauseTable, entries: Entries, items: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each type of each pattern's slots, with a text like "food: bread, soup"."""
    slots = items.select("item", "construction", slot="slots").explode("slot")
    types = slots.join(entries.types, on=["item", "slot"], maintain_order="left_right")
    text = pl.format("{}: {}", "type", pl.col("words").list.join(", "))
    passives = set(items.filter("is_passive")["construction"])
    types = types.with_columns(table.inventory.text("slot"))
    names = [_in_passive(*row) if row[0] in passives else row[1] for row in types["construction", "slot"].rows()]
    return types.select("count", "share", item="construction", group=pl.Series(names, dtype=pl.String), text=text)


def _in_passive(construction: str, slot: str) -> str:
    """Return "obj (subject of the passive)" for the one who is born."""
    functions = {str(choice.required): name for choice, name in in_passive(Construction.parse(construction)).items()}
    return f"{slot} ({functions[slot]} of the passive)" if slot in functions else slot


def _fillers(entries: Entries, items: pl.DataFrame) -> pl.DataFrame:
    """Return the typical fillers of the slots that the constructions have, in the order in which they are first met."""
    slots = items.select(slot=pl.col("slots").explode().unique(maintain_order=True))
    return slots.join(entries.verb_fillers, on="slot", maintain_order="left_right")


def _cases(table: ClauseTable, counts: pl.DataFrame) -> pl.DataFrame:
    # Where the rules switch case off, only pronouns have it.
    shows_case = any(rule.case for rule in table.rules.slots.values())
    share = (COUNT / COUNT.sum().over("relation")).round(4)
    cases = counts.filter(shows_case).select("count", item="relation", text="case", share=share)
    return cases.sort("item", -COUNT, "text")


def _grouped(table: ClauseTable, verb: str, fillers: pl.DataFrame, resources: Resources) -> pl.DataFrame:
    """Add to each slot's fillers the name of their cluster, as `group`."""
    from asc.collocates.collocates import cluster_pairs  # Only this needs the vectors' libraries.

    tables = []
    for (slot,), own in fillers.group_by("slot", maintain_order=True):
        words = own.remove(pl.col("lemma").is_in(list(SUMMED_UP.values())))
        pairs = words.select(collocate="filler", headword=pl.lit(verb), frequency="count").sort("collocate")
        clustered = cluster_pairs(table.corpus, pairs, slot, resources, table=table)
        groups = clustered.select(filler="collocate", group="name")
        grouped = own.join(groups, on="filler", how="left", maintain_order="left")
        tables.append(grouped.with_columns(pl.col("group").fill_null(pl.col("lemma"))))
    return pl.concat(tables)
