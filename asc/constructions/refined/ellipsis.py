"""Arguments that a clause has without a word for them: subjects, shared objects, and a fixed word's clause.

"Ta tuli ja istus" shares a subject, and "istun" drops one. "Sajab" and "mul veab" have none. Only finite clauses
in the third person singular can tell these apart, and only by being far more often without a subject than is
usual in the corpus.
"""

from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.association import log_likelihood
from asc.constructions.clauses import Clauses
from asc.constructions.slots import form_carriers
from asc.corpus.column import Mask
from asc.corpus.words import Words
from asc.rules import Rules
from asc.rules.method import Supplying


class Subject(IntEnum):
    """What a clause shows of its subject."""

    OVERT = 0
    PERSONAL = 1  # No word, but the verb's form has a person in mind: "istun".
    UNDERSTOOD = 2  # Shared or controlled, so the clause says nothing either way: "wants to sit".
    MISSING = 3  # Either dropped, or the verb takes none: "istub", "sajab".
    DUMMY = 4  # "It rains".
    CLAUSAL = 5  # "To sit helps".
    DEMOTED = 6  # "It was sold", with or without "by her".


def subject_kinds(words: Words, clauses: Clauses) -> NDArray[np.int8]:
    """Return each clause's `Subject`."""
    rules = words.rules.subjects
    kinds = np.full(len(clauses.rows), Subject.MISSING.value, np.int8)
    kinds[clauses.have("csubj")] = Subject.CLAUSAL
    kinds[clauses.have("nsubj")] = Subject.OVERT
    without = np.flatnonzero(kinds == Subject.MISSING.value)
    verbs = clauses.rows[without]
    personal = words.meets(rules.personal, form_carriers(words, verbs)) | words.meets(rules.personal, verbs)
    # Each of these overrules those before it.
    kinds[without[words.meets(rules.understood, verbs)]] = Subject.UNDERSTOOD
    kinds[without[personal]] = Subject.PERSONAL
    kinds[without[words.has_child(rules.dummy, verbs)]] = Subject.DUMMY
    return kinds


def takes_subject(rules: Rules) -> pl.Expr:
    """Return whether clauses get `nsubj`, given rows of verb, frame (without its nsubj), subject and clauses."""
    subject = pl.col("subject")
    if not rules.heads_are_verbs:
        return _is_said_of_something(subject) & ("nsubj" in rules.slots)
    rate = _rate_without_subject()
    is_unspoken = subject.is_in([Subject.MISSING.value, Subject.UNDERSTOOD.value])
    is_usually_there = (subject == Subject.UNDERSTOOD.value) & (rate <= 0.5)
    is_there = subject.is_in([Subject.OVERT.value, Subject.PERSONAL.value, Subject.DEMOTED.value])
    return pl.when(is_unspoken).then(~_is_subjectless(rate, rules) | is_usually_there).otherwise(is_there)


def _is_said_of_something(subject: pl.Expr) -> pl.Expr:
    """The bare attribute of "a proud man" is `V`. But "a man proud of it" is like "he is proud of it"."""
    is_bare_attribute = (subject == Subject.MISSING.value) & (pl.col("frame") == 0)
    return ~is_bare_attribute & (subject != Subject.CLAUSAL.value)


def _clauses(*kinds: Subject) -> pl.Expr:
    return pl.col("clauses") * pl.col("subject").is_in([kind.value for kind in kinds])


WITHOUT = _clauses(Subject.MISSING, Subject.DUMMY)
# These are the clauses that could have shown a subject.
TELLING = WITHOUT + _clauses(Subject.OVERT, Subject.PERSONAL)


def _rate_without_subject() -> pl.Expr:
    """Return how often a verb lacks a subject in a frame, smoothed by one clause at the verb's own rate."""
    of_verb = WITHOUT.sum().over("verb") / (TELLING.sum().over("verb") + 1)
    return (WITHOUT.sum().over("verb", "frame") + of_verb) / (TELLING.sum().over("verb", "frame") + 1)


def _is_subjectless(rate: pl.Expr, rules: Rules) -> pl.Expr:
    """A frame like "mul veab" lacks a subject far more often than clauses in general drop a pronoun."""
    limits = rules.ellipsis
    usual = _clauses(Subject.MISSING).sum() / (TELLING.sum() + 1)
    has_few_verbs = pl.col("verb").n_unique() < limits.sure_from_verbs
    is_sure = has_few_verbs | _differs_surely(usual, limits)
    # Without a hint of the usual rate, as in a corpus of one verb, half of the clauses may be dropping a pronoun.
    usual = usual.clip(upper_bound=0.5)
    unusual = rate >= usual + limits.beyond_usual * (1 - usual)
    recurs = WITHOUT.sum().over("verb") >= limits.subjectless_at_least
    return unusual & recurs & is_sure


def _differs_surely(usual: pl.Expr, limits: Supplying) -> pl.Expr:
    """Where a third of all subjects are dropped, as in Romanian, some verb is bound to drop three in a row."""

    def differs(*by: str) -> pl.Expr:
        g2 = log_likelihood(WITHOUT.sum().over(by), TELLING.sum().over(by), WITHOUT.sum(), TELLING.sum())
        return g2 >= limits.subjectless_g2

    has_dummy = _clauses(Subject.DUMMY).sum().over("verb", "frame") > 0
    return has_dummy | ((usual < limits.always_dropped) & (differs("verb", "frame") | differs("verb")))


def object_gaps(words: Words, clauses: Clauses) -> Mask:
    """Return the clauses whose object, if the verb wants one, may be there without being a dependent.

    In "the book I read" it is the noun that the clause modifies.
    """
    in_relative_clause = words.meets(words.rules.arguments.gap, clauses.rows)
    return in_relative_clause | _shares_object(words, clauses)


def _shares_object(words: Words, clauses: Clauses) -> Mask:
    """In "buy and sell books", the object hangs from one of two verbs that stand together."""
    rules = words.rules.ellipsis
    second = words.where(rules.conjunct, clauses.rows)
    second = second[second - words.parent[second] == rules.conjunct_distance]
    first = words.parent[second]
    has_object = np.zeros(len(words), bool)
    has_object[clauses.rows] = clauses.have("obj")
    shares = np.zeros(len(words), bool)
    shares[second] = has_object[first]
    shares[first] |= has_object[second]
    return shares[clauses.rows]


def transitive_verbs(verbs: pl.DataFrame, rules: Rules) -> pl.Series:
    """Return the verbs that want an object, so that a gap is one. "The day I read" has it, and "the day I left" not."""
    transitive = pl.col("with_object") >= rules.ellipsis.transitive_share * pl.col("complete")
    return verbs.filter(transitive)["verb"]
