"""Noticing that the seeds mark a matter of form: all are plural, or all have a passive subject, or none an article.

A regression spreads its weights over all that the seeds have in common, and so one tag is lost among the meanings.
Here each *trait* is a guess of its own, that the hits with it are the true ones. It is judged by the size principle:
if a quarter of the hits are plural, five plural seeds are 4 ** 5 times likelier under that guess than by chance. The
guesses compete with each other and with there being no such trait, and each lifts its hits by how probable it is.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from asc.corpus.column import Rows
from asc.regression import Numbers
from asc.search.ranking.features import Feature
from asc.semantics.vectors import Matrix

LIFT = 4.0  # In log odds, for a trait that is certain. The regression's own have a standard deviation of 1 or 2.
# The odds of a guess before any seed is seen. They are low since a hit has hundreds of traits, and some agree by luck.
OWN_ODDS = 1 / 300
OWN_ASPECTS = ("upos", "deprel", "feats", "dependent deprel", "dependent lemma", "negated")
# Neighbours, governors and order often go with a meaning, and are seldom what is sought.
AROUND_ODDS = 1 / 10_000
TELLING_ABSENCES = ("feats", "dependent deprel")  # A noun without `det` is bare, and a verb without `obj` intransitive.
LEAST_ABSENT = 0.2  # That the seeds lack what is rarer than this says nothing.
FALSE_WITH_TRAIT = 0.1  # How likely a false seed is to have the trait all the same, since it may fail on another count.
LEAST_SHARE = 0.05  # A rarer trait counts as this common, since any one seed has some trait that is rare.
LEAST_PROBABLE = 0.01


class Lifts(NamedTuple):
    """What traits add to each hit's log odds. `parts` has a row for each of the `features`."""

    features: list[Feature]
    parts: Matrix

    def of(self, hits: Rows) -> "Lifts":
        """Return the lifts of just these hits."""
        features = [replace(feature, having=feature.having[hits]) for feature in self.features]
        return Lifts(features, self.parts[:, hits])


class _Trait(NamedTuple):
    """Having one `value` of a feature, or lacking it. That is so for a `share` of the hits."""

    feature: Feature
    value: int
    is_had: bool
    share: float

    def holds_for(self, hits: Rows | slice) -> Numbers:
        has_value = self.feature.having[hits][:, [self.value]].toarray().ravel() > 0
        return np.asarray(has_value == self.is_had, float)


def trait_lifts(features: list[Feature], true: Rows, false: Rows, hit_count: int) -> Lifts:
    """Return the lifts by the traits that all true seeds share. With only false seeds, their traits lower a hit."""
    if not len(true):
        opposite = trait_lifts(features, false, true, hit_count)
        return Lifts(opposite.features, -opposite.parts)
    by_identity = [feature for feature in features if feature.link == "="]
    lemmas = [feature for feature in by_identity if _aspect(feature) in ("lemma", "lemmas")]
    of_syntax = [feature for feature in by_identity if _aspect(feature) not in ("lemma", "lemmas")]
    traits = [trait for feature in of_syntax for trait in _shared_traits(feature, true)]

    log_odds = _log_odds(traits, true, false, lemmas)
    no_trait = 0.0
    probabilities = softmax([*log_odds, no_trait])[:-1]
    probable = np.flatnonzero(probabilities >= LEAST_PROBABLE)
    parts = np.zeros((len(probable), hit_count), np.float32)
    for part, at in zip(parts, probable, strict=True):
        trait = traits[at]
        part[:] = LIFT * probabilities[at] * (trait.holds_for(slice(None)) - trait.share)
    return Lifts([traits[at].feature for at in probable], parts)


def _aspect(feature: Feature) -> str:
    return feature.name.partition(" ")[2]


def _shared_traits(feature: Feature, true: Rows) -> list[_Trait]:
    """Return the feature's values that all true seeds have, and the common ones that none has. Other hits differ."""
    shares = feature.counts / feature.having.shape[0]
    in_seeds = feature.counts_in(true)
    had = np.flatnonzero((in_seeds == len(true)) & (shares < 1))
    traits = [_Trait(feature, value, True, shares[value]) for value in had.tolist()]
    if _aspect(feature) in TELLING_ABSENCES:
        lacked = np.flatnonzero((in_seeds == 0) & (shares >= LEAST_ABSENT))
        traits += [_Trait(feature, value, False, 1 - shares[value]) for value in lacked.tolist()]
    return traits


def _log_odds(traits: list[_Trait], true: Rows, false: Rows, lemmas: list[Feature]) -> list[float]:
    """Return for each trait how much more probable it is than that the seeds share it by chance."""
    true_choices = _choices(true, lemmas)
    false_choices = _choices(false, lemmas)
    log_odds = []
    for trait in traits:
        prior = OWN_ODDS if _aspect(trait.feature) in OWN_ASPECTS else AROUND_ODDS
        share = max(trait.share, LEAST_SHARE)
        with_trait = trait.holds_for(false).mean() if len(false) else 0
        of_a_false_seed = with_trait * np.log(FALSE_WITH_TRAIT) - (1 - with_trait) * np.log1p(-share)
        log_odds.append(np.log(prior) - true_choices * np.log(share) + false_choices * of_a_false_seed)
    return log_odds


def _choices(seeds: Rows, lemmas: list[Feature]) -> int:
    """Return how many separate choices the seeds stand for.

    Whoever marks every hit of *tea* has chosen one word. That all those hits are singular is no coincidence.
    """
    fewest = len(seeds)
    for feature in lemmas:
        in_seeds = feature.counts_in(seeds)
        all_marked = (in_seeds == feature.counts) & (in_seeds > 0)
        repeats = (in_seeds[all_marked] - 1).sum()
        fewest = min(fewest, len(seeds) - int(repeats))
    return fewest
