"""Fits log-linear weights to N-best lists, by the likelihood of the expected text among its rivals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from sekka.arrays import Array


@dataclass(frozen=True)
class NBestList:
    features: Array  # a row for each hypothesis
    base_costs: Array  # the part of each cost that is not being fitted
    expected_index: int
    importance: float


def fit_weights(
    lists: Sequence[NBestList], initial: Array, regularisation: float, bounds: Sequence[tuple[float, float]]
) -> Array:
    """The weights that maximise the likelihood, less an L2 penalty on their distance from `initial`.

    A feature's penalty is scaled by its typical size, so that its unit is irrelevant.
    """
    sizes = np.array([len(one.base_costs) for one in lists])
    starts = sizes.cumsum() - sizes
    features = np.concatenate([one.features - one.features[one.expected_index] for one in lists]).astype(
        float
    )
    base_costs = np.concatenate([one.base_costs - one.base_costs[one.expected_index] for one in lists])
    importances = np.array([one.importance for one in lists])
    scales = np.sqrt((np.square(features).sum(0) + 1) / (np.count_nonzero(features, 0) + 1))
    features /= scales
    center = initial * scales

    def compute_loss(weights: Array) -> tuple[float, Array]:
        scores = -(features @ weights + base_costs)
        peaks = np.maximum.reduceat(scores, starts)
        probabilities = np.exp(scores - peaks.repeat(sizes))
        totals = np.add.reduceat(probabilities, starts)
        loss = importances @ (np.log(totals) + peaks) + regularisation * np.square(weights - center).sum()
        gradient = -((probabilities * (importances / totals).repeat(sizes)) @ features)
        return loss, gradient + 2 * regularisation * (weights - center)

    scaled_bounds = [(low * scale, high * scale) for (low, high), scale in zip(bounds, scales, strict=True)]
    result = minimize(
        compute_loss, center, jac=True, method="L-BFGS-B", bounds=scaled_bounds, options={"maxiter": 150}
    )
    weights: Array = result.x / scales
    return weights
