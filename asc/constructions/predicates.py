"""The words that head clauses, and the names that they go by.

In "She gave it up" the predicate is `give up`: a lemma in lower case, with the particles and reflexives that make it a
verb of its own. The rules say which words are predicates, and need not keep to the tag VERB. They also respell the
name as the language's dictionaries do, whether it was found in the corpus or typed by a user.
"""

from string import Formatter

import numpy as np
import polars as pl

from asc.corpus.column import VALUE, Column, Rows, combinations
from asc.corpus.words import Words, respelt
from asc.rules.schema import Rules, VerbPart

LOWER = VALUE.str.to_lowercase()


def predicate_rows(words: Words) -> Rows:
    """Return the words that are predicates under the rules and have a lemma."""
    rows = words.where(words.rules.verbs.match)
    has_lemma = words.at("lemma", rows).test(VALUE != "_")
    return rows[has_lemma]


def predicate_parts(words: Words, predicates: Rows) -> Rows:
    """Return the words that belong to these predicates' names, as "up" does in "gave it up"."""
    conditions = [condition for part in words.rules.verbs.parts.values() for condition in part.match]
    return words.children(conditions, predicates)


def predicate_names(words: Words, predicates: Rows) -> Column:
    names = words.at("lemma", predicates).map(LOWER)
    for part in words.rules.verbs.parts.values():
        names = _with_part(words, predicates, names, part)
    return names.map(as_headword(VALUE, words.rules)).compact()


def as_headword(name: pl.Expr, rules: Rules) -> pl.Expr:
    """Return names as a dictionary spells them: "sentirsi" for "sentire si". A headword stays as it is."""
    return respelt(name, rules.verbs.spellings)


def _with_part(words: Words, predicates: Rows, names: Column, part: VerbPart) -> Column:
    rows = words.children(part.match, predicates)
    if not len(rows):
        return names
    owners = words.parent[rows]
    having = np.unique(np.searchsorted(predicates, owners))
    fields = {"verb": names[having]}
    for field in ("lemma", "form"):
        if f"{{{field}}}" in part.name:
            texts = words.at(field, rows).map(LOWER)
            fields[field] = joined(predicates, owners, rows, texts, " ")[having]
    places, distinct = combinations(**fields)
    new_names = distinct.select(filled_template(part.name)).to_series()
    return names.replace(having, Column(places, new_names))


def filled_template(template: str) -> pl.Expr:
    """Return a name from a template in the rules, such as "{verb} {lemma}", given a column for each of its fields."""
    pieces = []
    for text, field, _, _ in Formatter().parse(template):
        pieces.append(pl.lit(text))
        if field:
            pieces.append(pl.col(field))
    return pl.concat_str(pieces).str.replace_all(" +", " ").str.strip_chars()


def joined(heads: Rows, owners: Rows, order: Rows, texts: Column, separator: str) -> Column:
    """Return for each of the sorted `heads` the texts that it owns, joined in the given order."""
    places = np.searchsorted(heads, owners)
    column = Column.sparse(len(heads), places, texts)
    several = np.bincount(places, minlength=len(heads))[places] > 1
    if not several.any():
        return column
    parts = pl.DataFrame({"place": places[several], "order": order[several], "text": texts[several].texts()})
    text = pl.col("text").replace("", None).str.join(separator)
    whole = parts.sort("order").group_by("place").agg(text)
    return column.replace(whole["place"].to_numpy(), Column.encode(whole["text"]))
