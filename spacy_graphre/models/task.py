"""What the component hands to a model, and what it gets back. Arrays only, so no torch."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..graph.windows import Bools, Ints, Windows
from ..training.inventory import Inventory

Floats = NDArray[np.float32]


class Targets(NamedTuple):
    annotated: Bools  # For each window: whether its Doc has gold at all.
    has_entities: Bools  # For each window: whether the gold says what its entities are.
    complete: Bools  # For each word: whether an unlisted pair that starts there is a negative.
    pairs: Ints  # (K,), sorted: head * len(mentions) + tail, both ways for each labelled pair.
    labels: Bools  # (K, n_labels)
    # (2, mentions, bags): heads and tails of each relation known only to hold for some pair.
    bags: Bools


@dataclass
class Task:
    windows: Windows
    inventory: Inventory
    # Rows of (start, end, type) in words, sorted by start: the given or the gold mentions.
    # A type may lie beyond the inventory's.
    mentions: Ints
    find_entities: bool = False
    entity_threshold: float = 0.5
    # (types, types): which pairs are worth scoring. None scores all.
    related_types: Bools | None = None
    targets: Targets | None = None


class Prediction(NamedTuple):
    mentions: Ints  # As in the Task, or the ones found.
    pairs: Ints  # (P, 2), indices of mentions.
    scores: Floats  # (P, 2, n_labels): from the pair's first to its second, then back.
