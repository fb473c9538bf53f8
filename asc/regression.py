"""Logistic regression with a standard normal prior on its weights, from features or from a kernel.

scikit-learn's takes neither an offset nor a kernel, and importing it takes longer than ranking a query's hits.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

MAX_STEPS = 50
# A fit ends with a step that moves no example's log odds by more. Weights are stored, and a kernel's odds only sorted.
WEIGHTS_TOLERANCE = 1e-6
KERNEL_TOLERANCE = 1e-2


@dataclass(frozen=True)
class _Model:
    """The examples' log odds are `matrix @ coefficients`, and `penalty` is what the prior charges for the coefficients.

    `ridge` solves the weighted ridge regression that a step of Newton's method comes to. It takes each example's
    curvature and target, and returns coefficients.
    """

    matrix: Numbers
    penalty: Callable[[Numbers], float]
    ridge: Callable[[Numbers, Numbers], Numbers]
    tolerance: float


def logistic(log_odds: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return probabilities, by a form of the logistic function that cannot overflow."""
    return (1 + np.tanh(log_odds / 2)) / 2


def logistic_regression(
    design: Numbers, truth: NDArray[np.bool_], offset: NDArray[np.floating], importance: Numbers
) -> Numbers:
    """Return the likeliest weight of each column of `design`, which has a row for each example.

    `offset` is each example's log odds before any weight has moved, and `importance` how many times it counts.
    """

    def penalty(weights: Numbers) -> float:
        return float(weights @ weights / 2)

    def ridge(curvature: Numbers, target: Numbers) -> Numbers:
        system = (design.T * curvature) @ design + np.eye(design.shape[1])
        return np.asarray(np.linalg.solve(system, design.T @ target), np.float64)

    model = _Model(design, penalty, ridge, WEIGHTS_TOLERANCE)
    return _fitted(model, truth, offset, importance)


def kernel_log_odds(kernel: Numbers, truth: NDArray[np.bool_], importance: Numbers) -> Numbers:
    """Return each example's fitted log odds, given the dot products of the examples' features.

    This serves where there are far more features than examples. A step is Rasmussen and Williams' algorithm 3.1.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    kernel = kernel + 1  # A feature that all examples have gives the intercept.

    def penalty(coefficients: Numbers) -> float:
        return float(coefficients @ kernel @ coefficients / 2)

    def ridge(curvature: Numbers, target: Numbers) -> Numbers:
        root = np.sqrt(curvature)
        system = LinearOperator(kernel.shape, lambda x: x + root * (kernel @ (root * x)), dtype=float)
        solution, _ = cg(system, root * (kernel @ target), rtol=1e-6)
        return target - root * solution

    model = _Model(kernel, penalty, ridge, KERNEL_TOLERANCE)
    return kernel @ _fitted(model, truth, np.zeros(len(truth)), importance)


def _fitted(model: _Model, truth: NDArray[np.bool_], offset: NDArray[np.floating], importance: Numbers) -> Numbers:
    """Return the likeliest coefficients, by Newton's method."""

    def loss(coefficients: Numbers) -> float:
        odds = model.matrix @ coefficients + offset
        surprise = np.logaddexp(0, odds) - truth * odds
        return float(importance @ surprise) + model.penalty(coefficients)

    coefficients = np.zeros(model.matrix.shape[1])
    for _ in range(MAX_STEPS):
        moved = model.matrix @ coefficients
        chance = logistic(moved + offset)
        curvature = importance * chance * (1 - chance)
        target = curvature * moved + importance * (truth - chance)
        step = model.ridge(curvature, target) - coefficients
        if np.abs(model.matrix @ step).max() < model.tolerance:
            return coefficients + step

        # Far from the best fit, a full step may overshoot it.
        before = loss(coefficients)
        while loss(coefficients + step) > before + 1e-9:
            step /= 2
        coefficients += step
    return coefficients
