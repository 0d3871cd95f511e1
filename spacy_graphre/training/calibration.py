"""Platt scaling: turns a model's scores into the share of such triples that are right."""

from typing import Any, NamedTuple

import numpy as np

N_BINS = 10
N_FOLDS = 5
# How strongly a fit is drawn to leaving scores alone, which decides when there are few triples.
_PRIOR = 0.5
_LEAST_SLOPE = 0.05


class Calibration(NamedTuple):
    slope: float = 1.0
    offset: float = 0.0

    def apply(self, scores: Any) -> Any:
        if self == Calibration():
            return scores
        return _sigmoid(self.slope * _logit(scores) + self.offset)


def fit_calibration(scores: Any, right: Any) -> Calibration:
    """Logistic regression by damped Newton steps. The order of the scores never changes."""
    features = np.stack([_logit(scores), np.ones(len(scores))], axis=1)
    # Platt's targets keep a fit finite where a threshold would part right from wrong.
    targets = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))
    weights, unchanged = np.zeros(2), np.array(Calibration())
    # A quarter bounds the sigmoid's slope, so each step lowers the loss.
    step = np.linalg.inv(features.T @ features / 4 + _PRIOR * np.eye(2))
    for _ in range(200):
        errors = _sigmoid(features @ weights) - targets
        gradient = features.T @ errors + _PRIOR * (weights - unchanged)
        if weights[0] <= _LEAST_SLOPE and gradient[0] > 0:
            weights[1] -= gradient[1] / (len(scores) / 4 + _PRIOR)
        else:
            weights -= step @ gradient
        weights[0] = max(weights[0], _LEAST_SLOPE)
    return Calibration(*weights.tolist())


def calibration_error(scores: Any, right: Any) -> float:
    """The mean gap between score and share right, over ten equal ranges of score."""
    bins = np.minimum(scores * N_BINS, N_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - right, N_BINS)).sum() / max(len(scores), 1))


def held_out_scores(scores: Any, right: Any, documents: Any) -> Any:
    """Calibrate each document's scores with a fit to other documents."""
    calibrated = np.zeros(len(scores))
    for fold in range(N_FOLDS):
        held = documents % N_FOLDS == fold
        calibrated[held] = fit_calibration(scores[~held], right[~held]).apply(scores[held])
    return calibrated


def _logit(scores: Any) -> Any:
    clipped = np.clip(np.asarray(scores, dtype=np.float64), 1e-30, 1 - 1e-7)
    return np.log(clipped / (1 - clipped))


def _sigmoid(logits: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(logits / 2)
