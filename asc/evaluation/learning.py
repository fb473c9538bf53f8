"""Fitting the argument model's weights to labels, and scoring them on verbs that the fit has not seen.

A few hundred labels cannot settle fifty weights. So the fit starts from the universal weights and is drawn back
towards them: labels move a weight only as far as they give reason to.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from asc.constructions.arguments.evidence import dependent_evidence
from asc.constructions.arguments.model import biases, weighed, weight_sets
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.column import Column
from asc.corpus.corpus import Corpus
from asc.errors import OutputError, TableError
from asc.evaluation.labels import argument_scores, match_labels, read_labels
from asc.files import StrPath
from asc.outputs import Output
from asc.regression import logistic_regression
from asc.rules import DEFAULT, Rules, Weights, bundled_rules, load_rules
from asc.rules.weights import weights_toml
from asc.tables import TableSource, table_name

FOLDS = 10
LABELS_AT_LEAST = 20
# A slot gets a weight of its own only from so many labels.
SLOT_AT_LEAST = 5
# How far weights are expected to stray from where they start, as standard deviations in log odds.
FEATURE_SPREAD = 0.15
SLOT_SPREAD = 1.2
BIAS_SPREAD = 2.0
# Added to a feature's standard deviation, so that one which hardly varies cannot get a huge weight.
LEAST_DEVIATION = 0.1
# F1 is highest if a dependent is called an argument from a probability of about 0.4. The bias has this built in.
LEANING = 0.4
DIGITS = 3


class Examples(NamedTuple):
    """Labelled dependents as `dependent_evidence` gives them, with `argument` and the `importance` of each."""

    dependents: pl.DataFrame
    features: pl.DataFrame

    def only(self, chosen: pl.Series) -> "Examples":
        return Examples(self.dependents.filter(chosen), self.features.filter(chosen))


class Learnt(NamedTuple):
    """The weights that all the labels give, and the scores of weights that were fitted without the tested verbs."""

    weights: tuple[Weights, ...]
    scores: pl.DataFrame


def labelled_examples(corpus: Corpus, source: TableSource) -> Examples:
    """Return the dependents that a table labels, with the features that the whole corpus gives them."""
    labels = read_labels(source)
    dependents, features = dependent_evidence(ClauseTable(corpus), labels["sent_id"].unique())
    numbered = dependents.with_row_index("at")
    matched = match_labels(labels, numbered, table_name(source), "an obl or advmod of a verb")
    return Examples(matched.with_columns(importance=1.0), features[matched["at"]])


def fit(examples: Examples, start: Weights, slot_biases: bool = True) -> Weights:
    """Return the weights of one relation, moved from `start` as far as its examples warrant.

    The regression finds the moves, and not the weights themselves. It expects each to be about 1, so every column is
    scaled by the spread that is expected of its weight.
    """
    of_relation = examples.dependents["weights"] == start.relation
    # What the rules say is never an argument has an infinite score, which no weight could change.
    undecided = examples.dependents["given"].is_finite()
    dependents, features = examples.only(of_relation & undecided)
    if dependents.is_empty():
        return start

    values = features.to_numpy().astype(np.float64)
    centre = values.mean(axis=0)
    scale = FEATURE_SPREAD / (values.std(axis=0) + LEAST_DEVIATION)
    slots = _common_slots(dependents) if slot_biases else []
    feature_columns = (values - centre) * scale
    slot_columns = [(dependents["slot"] == slot).to_numpy() * SLOT_SPREAD for slot in slots]
    bias_column = np.full(len(values), BIAS_SPREAD)
    design = np.column_stack([feature_columns, *slot_columns, bias_column])

    # The offset is each dependent's score before any weight has moved.
    before = np.array([start.features.get(name, 0) for name in features.columns])
    offset = values @ before + start.bias - LEANING + dependents["given"].to_numpy()
    moved = logistic_regression(design, dependents["argument"].to_numpy(), offset, dependents["importance"].to_numpy())

    feature_changes = moved[: features.width] * scale
    slot_weights = moved[features.width : -1] * SLOT_SPREAD
    # The weights will meet features that are not centred, so the bias makes up for the centring.
    bias = start.bias + moved[-1] * BIAS_SPREAD - centre @ feature_changes
    return Weights(
        relation=start.relation,
        bias=round(float(bias), DIGITS),
        features=_rounded(features.columns, before + feature_changes),
        slots=_rounded(slots, slot_weights),
    )


def _common_slots(dependents: pl.DataFrame) -> list[str]:
    counts = dependents["slot"].value_counts()
    common = counts.filter(pl.col("count") >= SLOT_AT_LEAST)
    return sorted(common["slot"])


def _rounded(names: list[str], weights: NDArray[np.float64]) -> dict[str, float]:
    """Return each weight under its name, but for those that round to nothing."""
    rounded = {name: round(float(weight), DIGITS) for name, weight in zip(names, weights, strict=True)}
    return {name: weight for name, weight in rounded.items() if weight}


def predict(examples: Examples, rules: Rules) -> pl.DataFrame:
    """Return sent_id, id, relation, argument and whether one is `predicted`, as the word of an expression always is."""
    dependents, features = examples
    sets = weight_sets(Column.encode(dependents["weights"]), rules)
    score = dependents["given"].to_numpy() + biases(dependents["slot_number"], sets, rules)
    score += weighed(((feature.name, feature.to_numpy()) for feature in features.fill_null(0)), sets, rules)
    predicted = pl.Series(score > 0) | pl.col("fixed")
    return dependents.select("sent_id", "id", "relation", "argument", predicted=predicted)


def learn(corpus: Corpus, labels: TableSource, start: Sequence[Weights] | None = None) -> Learnt:
    """Fit weights to the labels, and score them by cross-validation in which no verb is on both sides.

    The fit moves away from `start`, which by default is the universal weights.
    """
    examples = labelled_examples(corpus, labels)
    _require_enough(examples.dependents, labels)
    start = start or load_rules(DEFAULT).weights
    return Learnt(
        weights=refitted(corpus.rules, examples, start).weights,
        scores=argument_scores(cross_validated(corpus.rules, examples, start)),
    )


def cross_validated(rules: Rules, examples: Examples, start: Sequence[Weights]) -> pl.DataFrame:
    """Return what `predict` gives for each example, by weights that were fitted without its verb."""
    folds = _folds_by_verb(examples.dependents)
    predictions = []
    for fold in folds.unique():
        fitted = refitted(rules, examples.only(folds != fold), start)
        predictions.append(predict(examples.only(folds == fold), fitted))
    return pl.concat(predictions)


def _require_enough(dependents: pl.DataFrame, labels: TableSource) -> None:
    several_verbs = dependents["lemma"].n_unique() > 1
    both_labels = dependents["argument"].n_unique() > 1
    if len(dependents) < LABELS_AT_LEAST or not several_verbs or not both_labels:
        raise TableError(
            f"{table_name(labels)} is too little to learn from. Label at least {LABELS_AT_LEAST} dependents of two or "
            "more verbs, with both arguments and adjuncts. A few hundred work better."
        )


def _folds_by_verb(dependents: pl.DataFrame) -> pl.Series:
    """Return each dependent's fold.

    Dealing the verbs out from the most labelled down gives folds of like size, and the same folds on every run.
    """
    counts = dependents.group_by("lemma").len()
    verbs = counts.sort("len", "lemma", descending=True)["lemma"]
    dealt = np.arange(len(verbs)) % FOLDS
    return dependents["lemma"].replace_strict(verbs, dealt)


def refitted(rules: Rules, training: Examples, start: Sequence[Weights]) -> Rules:
    """Return the rules with fitted weights. A relation that has no labels keeps the weights that it has."""
    labelled = set(training.dependents["weights"])
    starts = {weights.relation: weights for weights in start}
    fitted = []
    for weights in rules.weights:
        if weights.relation in labelled:
            blank = Weights(relation=weights.relation)
            fitted.append(fit(training, starts.get(weights.relation, blank)))
        else:
            fitted.append(weights)
    return rules.model_copy(update={"weights": tuple(fitted)})


def rules_output(path: StrPath | None, corpus: Corpus, labels: TableSource, force: bool) -> Output | None:
    """Return the output for the fitted weights, if one is asked for."""
    if not path:
        return None
    if Path(path).suffix.lower() != ".toml":
        raise OutputError(f"The weights are a rules file, so {path} would be misnamed. End the name with .toml.")
    return Output(path, "learn", [*corpus.files, labels], force)


def write_rules(weights: Sequence[Weights], base: Rules, output: Output) -> None:
    """Write a rules file that extends `base` with these weights."""
    parent = _name_from(output.path.parent, base)
    text = weights_toml(weights, "Weights fitted by `asc learn`, in log odds.", extends=parent)
    output.write(text.encode())


def _name_from(folder: Path, rules: Rules) -> str:
    """Return what a file in `folder` has to call these rules."""
    if rules.name in bundled_rules():
        return rules.name
    file = rules.files[0]
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # No path leads from one of Windows' drives to another.
        return file.absolute().as_posix()
