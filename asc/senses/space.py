"""Each use of a verb as a point, so that uses in one sense lie near each other.

A point joins several views of the use: the verb in its sentence, its arguments in theirs, and its slots. In "she runs
a shop" and "he ran the company" all of these are alike. Each view is centred on the verb's average use, since what all
uses share tells no sense from another.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from asc.corpus.column import Mask, Rows
from asc.semantics.encoder import Encoder
from asc.semantics.vectors import Matrix, placed, unit
from asc.senses.uses import Uses

# Three quarters of the way up, a word has taken in its sentence and has not yet dissolved in it.
DEPTH = 0.75

# What each view counts for.
VERB = 1.3
COMPLEMENTS = 0.85
SUBJECT = 0.5
LEXEME = 1.5
SLOT = 0.8
SUBJECT_SLOT = 0.3
ADJUNCT_SLOT = 0.5
RELATION = 0.4
KIND = 0.4
CASE = 0.3

# A form such as "took" is taken to have so many average uses besides its own.
FORM_SMOOTHING = 15

IS_SUBJECT = pl.col("relation") == "nsubj"
IS_COMPLEMENT = pl.col("relation").is_in(["obj", "iobj", "obl", "xcomp", "nmod"])
IS_INSIDE = pl.col("argument") | pl.col("fixed")


@dataclass(frozen=True)
class Space:
    """One verb's `uses`, numbered from 0, and a row of `points` with length 1 for each."""

    uses: Uses
    points: Matrix

    @property
    def verb(self) -> str:
        return self.uses.rows["verb"][0]


def spaces(uses: Uses, encoder: Encoder) -> Iterator[Space]:
    """Yield a space for each verb. All are encoded together, so a sentence with several of them is encoded once."""
    words = _encoded_words(uses, encoder)
    for rows in uses.rows.partition_by("verb", maintain_order=True):
        own = Uses(_own(rows, rows), _own(uses.dependents, rows))
        yield Space(own, _points(own, _own(words, rows)))


def _own(table: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Return the part of a table that is about these uses, with their numbers starting from 0."""
    first = rows["use"][0]
    last = rows["use"][-1]
    use = pl.col("use")
    return table.filter(use.is_between(first, last)).with_columns(use - first)


def _encoded_words(uses: Uses, encoder: Encoder) -> pl.DataFrame:
    """Return use, relation and `vector` for each verb, which has no relation, and for its arguments."""
    arguments = uses.dependents.filter(IS_INSIDE, IS_SUBJECT | IS_COMPLEMENT).select("use", "id", "relation")
    words = pl.concat([uses.rows.select("use", "id"), arguments], how="diagonal_relaxed")
    words = words.join(uses.rows.select("use", "passage", "first_id"), on="use", maintain_order="left")
    words = words.with_columns(place=pl.col("id") - pl.col("first_id"))
    words = words.filter(pl.col("place").is_between(0, pl.col("passage").list.len(), closed="left"))
    vectors = encoder.in_context(words["passage"], words["place"].to_numpy(), DEPTH)
    return words.select("use", "relation", vector=unit(vectors))


def _points(uses: Uses, words: pl.DataFrame) -> Matrix:
    size = len(uses.rows)
    verbs = _mean_vectors(words.filter(pl.col("relation").is_null()), size)
    views = [
        VERB * _without_inflection(verbs, uses.rows["form"]),
        COMPLEMENTS * _mean_vectors(words.filter(IS_COMPLEMENT), size),
        SUBJECT * _mean_vectors(words.filter(IS_SUBJECT), size),
        _centred_traits(_traits(uses), uses.rows["frame"].is_not_null().to_numpy()),
    ]
    return unit(np.hstack(views))


def _sums(groups: Rows, vectors: Matrix, size: int) -> Matrix:
    sums = np.zeros((size, vectors.shape[1]), np.float32)
    np.add.at(sums, groups, vectors)
    return sums


def _mean_vectors(words: pl.DataFrame, size: int) -> Matrix:
    """Return for each use how its words differ from those of the others, or zeros if it has none."""
    means = unit(_sums(words["use"].to_numpy(), words["vector"].to_numpy(), size))
    has_words = placed(means)
    if has_words.any():
        means[has_words] -= means[has_words].mean(axis=0)
    return unit(means)


def _without_inflection(verbs: Matrix, forms: pl.Series) -> Matrix:
    """Take away what uses owe to the verb's form. Otherwise "took" and "taking" would be two senses."""
    form = forms.str.to_lowercase().rank("dense").to_numpy() - 1
    counts = np.bincount(form)
    typical = _sums(form, verbs, len(counts)) / (counts[:, None] + FORM_SMOOTHING)
    return unit(verbs - typical[form])


def _traits(uses: Uses) -> pl.DataFrame:
    """Return use, `trait` and `weight` for what the tree says of each use.

    "Take the dog to the park" has the slots `obj` and `obl+to`. Their bare relations, the rules' class of "park" and
    the cases make it a little like "take it into the house" as well.
    """
    dependents = uses.dependents
    slot = pl.coalesce("slot", "member")
    complements = dependents.filter("argument", ~IS_SUBJECT)
    adverbials = dependents.filter(pl.col("kind") > 0, pl.col("relation").is_in(["obl", "advmod"]))
    adjunct = pl.when(relation="advmod").then("lemma").otherwise(pl.col("member").cast(pl.String))
    kinds = [
        (uses.rows.filter(pl.col("lexeme") != pl.col("verb")), pl.col("lexeme"), LEXEME),
        (dependents.filter("fixed"), pl.col("lemma"), SLOT),
        (complements, slot, SLOT),
        (dependents.filter("argument", IS_SUBJECT), slot, SUBJECT_SLOT),
        (dependents.remove(IS_INSIDE), adjunct, ADJUNCT_SLOT),
        (complements, pl.col("relation"), RELATION),
        (adverbials, pl.col("kind"), KIND),
        (dependents, pl.col("relation") + pl.col("case"), CASE),
    ]
    tables = []
    for number, (table, value, weight) in enumerate(kinds):
        trait = pl.format("{} {}", number, value.cast(pl.String))
        tables.append(table.select("use", trait=trait).with_columns(weight=weight))
    return pl.concat(tables).drop_nulls().unique()


def _centred_traits(traits: pl.DataFrame, is_whole: Mask) -> Matrix:
    """Return a column for each trait that several uses have.

    "The falling rain" is no whole clause, so that it lacks a slot says nothing of its sense.
    """
    size = len(is_whole)
    shared = traits.filter(pl.col("trait").is_duplicated())
    columns = shared["trait"].rank("dense").to_numpy()
    matrix = np.zeros((size, columns.max(initial=0) + 1), np.float32)
    matrix[shared["use"].to_numpy(), columns] = shared["weight"].to_numpy()
    centred = matrix - matrix.mean(axis=0)
    return np.where(is_whole[:, None], centred, centred.clip(0))
