"""Reflexive pronouns: telling them from other pronouns, and finding the form that a dictionary would print.

Spanish "me encuentro" and "se encuentra" have pronouns with the lemmas "yo" and "él". Both are "encontrar se", since
"se" is the commonest reflexive of the corpus.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.clauses import Clauses
from asc.corpus.column import Mask, tallied
from asc.corpus.words import Words

COUNT = pl.col("count")


def reflexives(words: Words, clauses: Clauses) -> Mask:
    """Return the dependents that are reflexive pronouns."""
    is_pronoun = words["upos"][clauses.dependents].tagged("PRON")
    at = np.flatnonzero(clauses.having(*words.rules.expressions.reflexive_relations) & is_pronoun)
    by_tags = words.meets(words.rules.arguments.reflexive, clauses.dependents[at])
    found = np.zeros(len(clauses.dependents), bool)
    found[at] = by_tags | _agrees_with_agent(words, clauses, at)
    return found


def _agrees_with_agent(words: Words, clauses: Clauses, at: NDArray[np.intp]) -> Mask:
    """The "mich" of "Ich freue mich" is reflexive by agreement alone: with the subject, or else with the verb."""
    subjects = clauses.having("nsubj") & words.at("Person", clauses.dependents).tagged("1", "2")
    agents = clauses.rows.copy()
    agents[clauses.clause[subjects]] = clauses.dependents[subjects]
    agents = agents[clauses.clause[at]]
    pronouns = clauses.dependents[at]
    person = words.at("Person", pronouns)
    same_person = person.hashes() == words.at("Person", agents).hashes()
    same_number = words.at("Number", pronouns).hashes() == words.at("Number", agents).hashes()
    return person.tagged("1", "2") & same_person & same_number


def count_reflexive_parts(words: Words, clauses: Clauses) -> pl.DataFrame:
    """Return predicate, lemma, case, form and count for the reflexives that the treebank makes part of a verb."""
    part = words.rules.verbs.parts.get("reflexive")
    rows = words.children(part.match if part else (), clauses.rows)
    return tallied(
        "count",
        predicate=clauses.predicate[np.searchsorted(clauses.rows, words.parent[rows])],
        lemma=words["lower_lemma"][rows],
        case=words.at("Case", rows),
        form=words.at("form", rows),
    )


def reflexive_names(parts: pl.DataFrame) -> pl.DataFrame:
    """Return predicate and `name` for the verbs that end in a reflexive's lemma. A dative keeps a form of its own."""
    parts = parts.with_columns(is_dative=pl.col("case") == "Dat", form=pl.col("form").str.to_lowercase())
    parts = parts.with_columns(form=commonest("form", among="is_dative"))
    usual = parts.sort(-COUNT, "is_dative").unique("predicate", keep="first")
    ending = " " + pl.col("lemma")
    by_lemma = usual.filter(pl.col("predicate").str.ends_with(ending))
    return by_lemma.select("predicate", name=pl.col("predicate").str.strip_suffix(ending) + " " + pl.col("form"))


def commonest(column: str, among: str) -> pl.Expr:
    """Return the value that has the highest count in all rows with the same value of `among`."""
    return pl.col(column).sort_by(COUNT.sum().over(among, column), column).last().over(among)
