import math

import torch
from torch import Tensor, nn

from .devices import to_device
from .dropout import Dropout
from .network import Mentions

TYPE_WIDTH = 32
DISTANCE_EDGES = (-64, -32, -16, -8, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 7, 15, 31, 63)


class LabelLayer(nn.Linear):
    """The last layer. It keeps to float32, since bfloat16 would round scores into ties."""

    def __init__(self, width: int, n_labels: int) -> None:
        super().__init__(width, n_labels)
        # Start where "no relation" is likelier than all labels together, as it is in the data.
        nn.init.constant_(self.bias, -math.log(n_labels) - 1)

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float())


def signed_gaps(mentions: Mentions, heads: Tensor, tails: Tensor) -> Tensor:
    """1 if the tail follows the head at once, -1 if it comes just before, 0 if they overlap."""
    after = (mentions.start[tails] - mentions.end[heads] + 1).clamp(min=0)
    before = (mentions.start[heads] - mentions.end[tails] + 1).clamp(min=0)
    return after - before


class MentionPairScorer(nn.Module):
    """s(head, tail) = W · GELU(a + b + a′ ⊙ b′ + distance + context).

    It stands in for MA-DCGCN's eq. 10, whose plain sum cannot tell which head has which tail.
    """

    def __init__(self, width: int, n_types: int, n_labels: int) -> None:
        super().__init__()
        self.types = nn.Embedding(n_types, TYPE_WIDTH)
        self.roles = nn.Linear(3 * width + TYPE_WIDTH, 4 * width)
        self.distances = nn.Embedding(len(DISTANCE_EDGES) + 1, width)
        nn.init.normal_(self.distances.weight, std=0.1)
        self.dropout = Dropout()
        self.output = LabelLayer(width, n_labels)

    def embed(self, states: Tensor, mentions: Mentions) -> Tensor:
        """Return [a; a′; b; b′] from each mention's first, last and mean state and its type."""
        row, start, end, types = mentions
        totals = nn.functional.pad(states.cumsum(dim=1), (0, 0, 1, 0))
        means = (totals[row, end] - totals[row, start]) / (end - start)[:, None]
        features = [states[row, start], states[row, end - 1], means, self.types(types)]
        return self.roles(torch.cat(features, dim=1))

    def forward(
        self,
        roles: Tensor,
        mentions: Mentions,
        heads: Tensor,
        tails: Tensor,
        context: Tensor | float = 0.0,
    ) -> Tensor:
        """→ (P, n_labels)"""
        as_head, as_tail = roles.chunk(2, dim=1)
        a, a_factor = as_head.index_select(0, heads).chunk(2, dim=1)
        b, b_factor = as_tail.index_select(0, tails).chunk(2, dim=1)
        gaps = signed_gaps(mentions, heads, tails)
        distance = self.distances(torch.bucketize(gaps, to_device(DISTANCE_EDGES, gaps.device)))
        hidden = nn.functional.gelu(a + b + a_factor * b_factor + distance + context)
        return self.output(self.dropout(hidden))
