"""Naming the slot that a dependent fills, from its relation, its case, its adposition and its verb form.

The "for them" of "She did it for them" is `obl+for`. The adposition is a child of the noun, and so a grandchild of
the verb.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from asc.constructions.inventory import slots_in
from asc.constructions.notation import Slot
from asc.constructions.predicates import joined
from asc.corpus.column import VALUE, Column, Mask, Rows, combinations
from asc.corpus.words import Words
from asc.rules import SlotRule


class Fields(NamedTuple):
    """The fields of a `Slot`, for each of some dependents."""

    relation: Column
    case: Column
    adposition: Column
    verb_form: Column

    def distinct(self) -> tuple[Rows, list[Slot]]:
        """Return each dependent's place among the distinct slots, and those."""
        places, table = combinations(**self._asdict())
        found = slots_in(table)
        # Estonian `obl+all` is the allative, though a word with no case may have the postposition "all".
        cases_first = sorted(found, key=lambda slot: not slot.case)
        distinct = {slot: place for place, slot in enumerate(dict.fromkeys(cases_first))}
        return np.array([distinct[slot] for slot in found], np.intp)[places], list(distinct)


def slot_fields(words: Words, rows: Rows, relations: Column, rules: dict[str, SlotRule]) -> Fields:
    """Return the fields of the dependents in these sorted rows, as far as the rules for their `relations` ask."""
    clausal = relations.tagged(*(relation for relation, rule in rules.items() if rule.verb_form or rule.only_forms))
    with_case = relations.tagged(*(relation for relation, rule in rules.items() if rule.case))
    with_form = relations.tagged(*(relation for relation, rule in rules.items() if rule.verb_form))
    carriers = rows.copy()
    carriers[clausal] = form_carriers(words, rows.compress(clausal))

    def feature(name: str, shown: Mask) -> Column:
        at = np.flatnonzero(shown)
        return Column.sparse(len(rows), at, words.at(name, carriers[at]).retagged(as_field))

    adpositions = _adpositions(words, rows, relations, rules)
    return Fields(relations, feature("Case", with_case), adpositions, feature("VerbForm", with_form))


@lru_cache(maxsize=10_000)
def as_field(text: str) -> str:
    """A field of a slot cannot have the characters that mean something in the notation or in MISC."""
    return re.sub(r"[\s/+,|=:.]+", "_", text.lower()).strip("_")


def form_carriers(words: Words, heads: Rows) -> Rows:
    """Return the word that shows each clause's form: its first auxiliary that has one, or else its head.

    "has left" is finite and "to be happy" is an infinitive, whatever "left" and "happy" are.
    """
    auxiliaries = words.children(words.rules.clauses.auxiliary, heads)
    auxiliaries = auxiliaries[~words.at("VerbForm", auxiliaries).tagged("")]
    # In verb-final clauses the finite auxiliary comes last, so it goes before any other.
    finite_first = np.argsort(~words.at("VerbForm", auxiliaries).tagged("Fin"), kind="stable")
    auxiliaries = auxiliaries[finite_first]
    owners, first = np.unique(words.parent[auxiliaries], return_index=True)
    carriers = heads.copy()
    carriers[np.searchsorted(heads, owners)] = auxiliaries[first]
    return carriers


def marker_names(words: Words, heads: Rows, markers: Rows) -> Column:
    """Return each head's markers with their fixed parts, joined in sentence order: "out of it" has `out_of`."""
    parts = words.children(words.rules.clauses.marker_part, markers)
    stranded = _stranded(words, heads, markers)
    rows = np.concatenate([markers, parts, stranded])
    owners = np.concatenate([words.parent[markers], words.parent[words.parent[parts]], stranded])
    return joined(heads, owners, rows, _marker_texts(words, rows), "_")


def _adpositions(words: Words, heads: Rows, relations: Column, rules: dict[str, SlotRule]) -> Column:
    found = [heads[:0]]
    for relation, rule in rules.items():
        if rule.adposition:
            found.append(words.children(rule.adposition, heads.compress(relations.tagged(relation))))
    names = marker_names(words, heads, np.sort(np.concatenate(found)))
    # Spanish "le" is "a él", though it has no word for the "a".
    for relation, rule in rules.items():
        for name, conditions in rule.implied.items():
            bare = np.flatnonzero(relations.tagged(relation) & names.tagged(""))
            names = names.set(bare[words.meets(conditions, heads[bare])], name)
    return names


def _stranded(words: Words, heads: Rows, markers: Rows) -> Rows:
    """A preposition that is stranded, as in "the house I live in", is the dependent itself."""
    stranded = words.where(words.rules.clauses.stranded, heads)
    return stranded[~np.isin(stranded, words.parent[markers])]


def _marker_texts(words: Words, rows: Rows) -> Column:
    """A marker goes by its lemma. A verb that serves as one goes by its form: "including", and not "include"."""
    texts = words.at("lemma", rows)
    by_form = words.meets(words.rules.clauses.marker_by_form, rows) | texts.test(VALUE == "_")
    if by_form.any():
        texts = texts.replace(by_form, words.at("form", rows[by_form]))
    return texts.without_unused().retagged(as_field)
