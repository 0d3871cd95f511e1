"""The user's control of the output: signatures, symmetric labels and thresholds."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from ..errors import GraphreError
from ..graph.windows import Bools, Ints
from ..training.calibration import Calibration
from ..training.inventory import ANY_TYPE, Inventory
from .task import Floats, Prediction

Signatures = Literal["learnt", "any"] | Sequence[Sequence[str]]


class Rules:
    """The settings, laid out over an inventory's labels and one batch's entity types."""

    def __init__(
        self,
        inventory: Inventory,
        types: Sequence[str],
        *,
        signatures: Signatures,
        symmetric: Sequence[str],
        threshold: float,
        label_thresholds: Mapping[str, float],
        calibration: Calibration,
    ) -> None:
        labels = inventory.labels
        listed = _list_signatures(inventory, signatures)
        _check_labels("signatures", (label for _, label, _ in listed), labels)
        _check_labels("symmetric", symmetric, labels)
        _check_labels("label_thresholds", label_thresholds, labels)
        self.calibration = calibration
        self.exclusive = inventory.exclusive
        self.symmetric: Bools = np.array([label in symmetric for label in labels])
        self.thresholds = np.array([label_thresholds.get(label, threshold) for label in labels])
        self.allowed: Bools = np.zeros((len(types), len(types), len(labels)), dtype=bool)
        label_ids = {label: i for i, label in enumerate(labels)}
        matches = {name: slice(i, i + 1) for i, name in enumerate(types)} | {ANY_TYPE: slice(None)}
        for head, label, tail in listed:
            if head in matches and tail in matches:
                self.allowed[matches[head], matches[tail], label_ids[label]] = True
        self.allowed |= self.allowed.transpose(1, 0, 2) & self.symmetric

    @property
    def related_types(self) -> Bools:
        one_way: Any = self.allowed.any(axis=2)
        return one_way | one_way.T

    def final_scores(self, scores: Floats) -> Floats:
        """Calibrate, and give each symmetric label one score, the same in both directions."""
        # Under a softmax the two directions share one probability between them.
        merged = scores.sum(axis=1) if self.exclusive else scores.max(axis=1)
        return self.calibration.apply(np.where(self.symmetric, merged[:, None].clip(max=1), scores))

    def accept(self, prediction: Prediction) -> Iterator[tuple[int, int, int, float]]:
        """Yield (head, label, tail, score) for each triple to report, all but `score` indices."""
        pairs: Ints = prediction.pairs
        scores = self.final_scores(prediction.scores)
        first, second = prediction.mentions[pairs, 2].T
        passed = np.stack([self.allowed[first, second], self.allowed[second, first]], axis=1)
        passed &= scores >= self.thresholds
        passed[:, 1] &= ~self.symmetric & (pairs[:, :1] != pairs[:, 1:])
        if self.exclusive:
            contenders = np.where(passed, scores, -1)
            passed &= contenders == contenders.max(axis=(1, 2), keepdims=True)
        for pair, way, label in np.argwhere(passed).tolist():
            head, tail = int(pairs[pair, way]), int(pairs[pair, 1 - way])
            yield head, label, tail, float(scores[pair, way, label])


def check_threshold(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise GraphreError(f"{name} is a probability and must be from 0 to 1, not {value}.")


def _list_signatures(inventory: Inventory, signatures: Signatures) -> Sequence[Sequence[str]]:
    if signatures == "learnt":
        return inventory.signatures
    if signatures == "any":
        return [(ANY_TYPE, label, ANY_TYPE) for label in inventory.labels]
    if isinstance(signatures, str) or any(isinstance(s, str) or len(s) != 3 for s in signatures):
        raise GraphreError(
            'signatures must be "learnt", "any" or a list of [head type, label, tail type], '
            f"not {signatures!r}."
        )
    return signatures


def _check_labels(setting: str, used: Iterable[str], labels: Sequence[str]) -> None:
    for label in sorted(set(used).difference(labels)):
        nearest = difflib.get_close_matches(label, labels, n=5, cutoff=0)
        raise GraphreError(
            f"The setting {setting} names the label {label!r}, which the component does not "
            f"have. The nearest are: {', '.join(nearest)}."
        )
