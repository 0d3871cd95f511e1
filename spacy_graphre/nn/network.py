"""What both architectures take and give."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .precision import Precision


@dataclass(frozen=True)
class Sizes:
    """What the data and the encoder decide, saved with the weights."""

    context_width: int
    n_labels: int
    n_types: int
    finds_entities: bool


class Words(NamedTuple):
    """A padded batch of windows."""

    context: Tensor  # (batch, n, context_width)
    mask: Tensor  # (batch, n), false on padding
    pos: Tensor  # (batch, n)
    forms: Tensor  # (batch, n), rows of `spellings`
    spellings: Tensor  # (distinct forms, characters), 0 on padding
    heads: Tensor  # (batch, n), one tree per window
    types: Tensor  # (batch, n, n_types), 1 where a given entity covers the word


class Mentions(NamedTuple):
    row: Tensor  # (M,), the mention's window in the batch
    start: Tensor
    end: Tensor
    type: Tensor

    def words(self, n: int) -> Tensor:
        """Return (M, n), true on each mention's words."""
        positions = torch.arange(n, device=self.start.device)
        return (positions >= self.start[:, None]) & (positions < self.end[:, None])


class PairScores(NamedTuple):
    logits: Tensor  # (phases, P, n_labels)
    penalty: Tensor  # (P,), added to the loss


PairScorer = Callable[[Tensor, Tensor], PairScores]


class Network(nn.Module, ABC):
    """Training scores every phase, weighted by `phase_weights`. Prediction scores the last."""

    sizes: Sizes
    phase_weights: list[float]
    uses_tree: bool
    uses_pos: bool
    precision: Precision

    @abstractmethod
    def encode(self, words: Words) -> list[Tensor]:
        """Return (batch, n, width) for each phase. Runs once per window."""

    @abstractmethod
    def pair_scorer(self, words: Words, states: list[Tensor], mentions: Mentions) -> PairScorer:
        """Do the work that is per mention, and return a scorer of (heads, tails) indices."""

    def score_spans(self, words: Words, states: list[Tensor]) -> Tensor:
        """Return (phases, batch, n_types, first word, last word), if `sizes.finds_entities`."""
        raise NotImplementedError
