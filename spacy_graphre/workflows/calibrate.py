"""Scores that mean what they say, and a threshold to go with them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import GraphreError
from ..training.calibration import Calibration, calibration_error, fit_calibration, held_out_scores
from .annotations import read_annotations
from .loading import load_pipeline, require_relex
from .output import staged
from .predictions import (
    Candidates,
    is_end_to_end,
    judge,
    lowest_thresholds,
    predict,
    symmetric_labels,
)

_LEAST_THRESHOLD = 0.1


@dataclass
class Calibrated:
    threshold: float
    n_reported: int
    # Over the reported triples. The second comes from fits that did not see the triple's document.
    error_before: float
    error_after: float
    target_precision: float | None
    target_reached: bool


def calibrate(
    model: Path | str,
    data: Path | str,
    target: Path | str,
    *,
    target_precision: float | None = None,
) -> Calibrated:
    """Save `model` at `target`, calibrated on `data`, which it must not have been trained on."""
    check_target(target_precision)
    nlp = load_pipeline(model)
    relex, *others = require_relex(nlp)
    if others:
        raise GraphreError(f"{model} has several graph_relex components. Calibrate each alone.")
    docs = read_annotations(data, lang=nlp, max_loss=1).docs
    relex.calibration = Calibration()
    with lowest_thresholds(nlp):
        examples = predict(nlp, docs, gold_entities=not is_end_to_end(nlp))
    # A triple is right by the match that chose the model.
    scorer = nlp.config["components"][relex.name].get("scorer") or {}
    raw = judge(examples, scorer.get("match", "strict"), symmetric_labels(nlp))
    fit = fit_calibration(raw.scores, raw.right) if len(raw.scores) else Calibration()
    calibrated = raw._replace(scores=fit.apply(raw.scores))
    threshold, reached = _choose_threshold(calibrated, target_precision)

    nlp = load_pipeline(model, config={"components": {relex.name: {"threshold": threshold}}})
    require_relex(nlp)[0].calibration = fit
    with staged(Path(target)) as folder:
        nlp.to_disk(folder)
    held_out = held_out_scores(raw.scores, raw.right, raw.documents)
    before, after = raw.scores >= 0.5, held_out >= threshold
    return Calibrated(
        threshold,
        int((calibrated.scores >= threshold).sum()),
        calibration_error(raw.scores[before], raw.right[before]),
        calibration_error(held_out[after], raw.right[after]),
        target_precision,
        reached,
    )


def check_target(precision: float | None) -> None:
    if precision is not None and not 0 < precision < 1:
        raise GraphreError(f"The target precision must lie between 0 and 1, not {precision}.")


def _choose_threshold(candidates: Candidates, precision: float | None) -> tuple[float, bool]:
    scores, n_reported = candidates.scores, np.arange(1, len(candidates.scores) + 1)
    hits = candidates.right.cumsum()
    if precision is None:
        # With calibrated scores, F1 peaks at a threshold of half that peak (Lipton et al. 2014).
        # On little data this is far steadier than the threshold at which it happened to peak.
        peak = (2 * hits / (n_reported + candidates.n_gold)).max(initial=0)
        return round(max(float(peak) / 2, _LEAST_THRESHOLD), 3), True
    # Asking it of the scores too keeps a lucky run of dev triples from setting the threshold.
    precise = np.minimum(hits, scores.cumsum()) / n_reported >= precision
    if not precise.any():
        return precision, False
    return max(float(scores[precise][-1]), _LEAST_THRESHOLD), True
