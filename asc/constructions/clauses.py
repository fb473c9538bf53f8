"""Verb occurrences, and the slots that their dependents fill.

In "She gave it up for them" the verb is `give up`, and its slots are `nsubj`, `obj` and `obl+for`. The
adposition is a child of the noun, so a grandchild of the verb. Only the basic tree is read.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from asc.constructions.notation import filled_template, slot_rank
from asc.corpus.column import VALUE, Column, Rows, combinations
from asc.corpus.words import Words
from asc.rules import Condition, SlotRule

FIELDS = ("relation", "case", "adposition", "verb_form")
AUXILIARY = (Condition(deprel=("aux", "cop")),)
FIXED = (Condition(deprel=("fixed",)),)
LOWER = VALUE.str.to_lowercase()


@dataclass(frozen=True)
class Clauses:
    """The verb occurrences of a shard, and their dependents that are slots, both in corpus order.

    `rows` and `verb` have an item for each clause. `dependents`, `clause` (a place in `rows`) and `slot` have
    one for each dependent. `slots` describes `slot.values`, row for row: the text, its fields and its rank.
    """

    rows: Rows
    verb: Column
    dependents: Rows
    clause: Rows
    slot: Column
    slots: pl.DataFrame


@lru_cache(maxsize=10_000)
def _in_slot(text: str) -> str:
    """Return a field of a slot. It cannot have the characters that mean something in the notation or in MISC."""
    return re.sub(r"[\s/+,|=:.]+", "_", text.lower()).strip("_")


def verb_rows(words: Words) -> Rows:
    """Return the words that are verbs under the rules and have a lemma."""
    rows = words.where(words.rules.verbs.match)
    return rows[words.at("lemma", rows).test(VALUE != "_")]


def find_clauses(words: Words, verbs: Rows, rules: dict[str, SlotRule]) -> Clauses:
    """Return the clauses that these verbs head, with the slots that these rules allow."""
    clause_of = words.spread(verbs)
    relations, numbers = words["relation"], {relation: number for number, relation in enumerate(rules)}
    rows = np.flatnonzero(relations.tagged(*rules))
    rows = rows.compress(clause_of[words.parent[rows]] >= 0)
    # A word that is part of the verb's name fills no slot.
    rows = rows.compress(~words.meets([one for part in words.rules.verbs.parts.values() for one in part.match])[rows])
    kinds = np.array([numbers.get(relation, 0) for relation in relations.values], np.intp)[relations.codes[rows]]

    def asking(*options: str) -> Rows:
        """Return the places in `rows` of the dependents whose relation has any of these options set."""
        return np.flatnonzero(
            np.array([any(getattr(rule, option) for option in options) for rule in rules.values()])[kinds]
        )

    clausal = asking("verb_form", "only_forms")
    carriers = rows.copy()
    carriers[clausal] = form_carriers(words, rows[clausal])
    keep = np.ones(len(rows), bool)
    markers = []
    for kind, rule in enumerate(rules.values()):
        if rule.skip or rule.only_forms or rule.adposition:
            own = np.flatnonzero(kinds == kind)
            keep[own] = ~words.meets(rule.skip, rows[own])
            if rule.only_forms:
                keep[own] &= words["VerbForm"][carriers[own]].tagged(*rule.only_forms)
            if rule.adposition:
                markers.append(words.children(rule.adposition, rows[own]))

    kept = np.flatnonzero(keep)

    def feature(name: str, option: str) -> Column:
        at = asking(option)
        return Column.sparse(len(rows), at, words[name][carriers[at]].retagged(_in_slot))[kept]

    slot, slots = name_slots(
        list(rules),
        relation=Column(kinds[kept], pl.Series(list(rules))),
        case=feature("Case", "case"),
        adposition=_adpositions(words, rows[kept], np.concatenate([rows[:0], *markers])),
        verb_form=feature("VerbForm", "verb_form"),
    )
    rows = rows[kept]
    return Clauses(verbs, _verb_names(words, verbs), rows, clause_of[words.parent[rows]], slot, slots)


def name_slots(relations: list[str], **fields: Column) -> tuple[Column, pl.DataFrame]:
    """Return each dependent's slot, given its fields, and the table that describes the distinct slots."""
    places, table = combinations(**fields)
    parts = (pl.col(field).replace("", None) for field in FIELDS)
    table = table.with_columns(slot=pl.concat_str(parts, separator="+", ignore_nulls=True), rank=slot_rank(relations))
    names = Column.encode(table["slot"])
    return names[places], table.with_columns(code=names.codes).sort("code", *FIELDS).unique(
        "code", keep="first", maintain_order=True
    ).drop("code")


def form_carriers(words: Words, heads: Rows) -> Rows:
    """Return the word that shows each clause's form: its first auxiliary that has one, or else its head.

    "has left" is finite and "to be happy" is an infinitive, whatever "left" and "happy" are.
    """
    auxiliaries = words.children(AUXILIARY, heads)
    auxiliaries = auxiliaries[~words["VerbForm"][auxiliaries].tagged("")]
    # In verb-final clauses the finite auxiliary comes last, so it goes before any other.
    auxiliaries = auxiliaries[np.argsort(~words["VerbForm"][auxiliaries].tagged("Fin"), kind="stable")]
    owners, first = np.unique(words.parent[auxiliaries], return_index=True)
    carriers = heads.copy()
    carriers[np.searchsorted(heads, owners)] = auxiliaries[first]
    return carriers


def _adpositions(words: Words, heads: Rows, markers: Rows) -> Column:
    """Return each head's markers with their fixed parts, joined in sentence order: `out_of`."""
    markers = np.sort(markers[words.spread(heads)[words.parent[markers]] >= 0])
    fixed = words.children(FIXED, markers)
    rows = np.concatenate([markers, fixed])
    owners = words.parent[np.concatenate([markers, words.parent[fixed]])]
    # A preposition that is stranded, as in "the house I live in", is the dependent itself.
    stranded = np.setdiff1d(heads[words["upos"][heads].tagged("ADP")], owners)
    stranded = stranded[words["relation"][stranded].tagged("obl")]
    rows, owners = np.concatenate([rows, stranded]), np.concatenate([owners, stranded])
    texts = words.at("lemma", rows)
    # A verb form that serves as a preposition is known by its form: "including", not "include".
    by_form = words["upos"][rows].tagged("VERB") | texts.test(VALUE == "_")
    if by_form.any():
        texts = texts.replace(by_form, words.at("form", rows[by_form]))
    return _joined(heads, owners, rows, texts.compact().retagged(_in_slot), "_")


def _joined(heads: Rows, owners: Rows, order: Rows, texts: Column, separator: str) -> Column:
    """Return for each of the sorted `heads` the texts that it owns, joined in the given order."""
    places = np.searchsorted(heads, owners)
    several = np.bincount(places, minlength=len(heads))[places] > 1
    column = Column.sparse(len(heads), places, texts)
    if not several.any():
        return column
    parts = pl.DataFrame({"place": places[several], "order": order[several], "text": texts[several].texts()})
    whole = parts.sort("order").group_by("place").agg(pl.col("text").replace("", None).str.join(separator))
    return column.replace(whole["place"].to_numpy(), Column.encode(whole["text"]))


def _verb_names(words: Words, verbs: Rows) -> Column:
    """Return each verb's lemma in lower case, with the particles and reflexives that make it a verb of its own."""
    names = words.at("lemma", verbs).map(LOWER)
    for part in words.rules.verbs.parts.values():
        rows = words.children(part.match, verbs)
        if not len(rows):
            continue
        owners = words.parent[rows]
        having = np.unique(np.searchsorted(verbs, owners))
        fields = {
            field: _joined(verbs, owners, rows, words.at(field, rows).map(LOWER), " ")[having]
            for field in ("lemma", "form")
            if f"{{{field}}}" in part.name
        }
        places, table = combinations(verb=names[having], **fields)
        names = names.replace(having, Column(places, table.select(filled_template(part.name)).to_series()))
    return names.compact()
