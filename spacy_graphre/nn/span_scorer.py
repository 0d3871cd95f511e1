import torch
from torch import Tensor, nn

ROTARY_WIDTH = 64


def rotate(vectors: Tensor) -> Tensor:
    """Turn (x_k, x_(k+d/2)) at position i by the angle i / 10000^(2k/d)."""
    n, half = vectors.shape[-2], vectors.shape[-1] // 2
    frequencies = 10000 ** (-torch.arange(half, device=vectors.device) / half)
    angles = torch.arange(n, device=vectors.device)[:, None] * frequencies
    cos, sin = angles.cos(), angles.sin()
    x, y = vectors.chunk(2, dim=-1)
    return torch.cat([x * cos - y * sin, x * sin + y * cos], dim=-1)


class SpanScorer(nn.Module):
    """s(t, i, j) = rot(q_i) · rot(k_j) / √d + start_t(h_i) + end_t(h_j).

    It stands in for MA-DCGCN's eq. 8, whose tags cannot nest.
    """

    def __init__(self, width: int, n_types: int) -> None:
        super().__init__()
        self.queries = nn.Linear(width, ROTARY_WIDTH)
        self.keys = nn.Linear(width, ROTARY_WIDTH)
        self.starts = nn.Linear(width, n_types)
        self.ends = nn.Linear(width, n_types)
        # Nearly all spans are no entity.
        nn.init.constant_(self.starts.bias, -2.0)
        nn.init.constant_(self.ends.bias, -2.0)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """(batch, n, width) → (batch, n_types, n, n), -inf where (i, j) is not a span."""
        fit = rotate(self.queries(states)) @ rotate(self.keys(states)).mT * ROTARY_WIDTH**-0.5
        is_span = (mask[:, :, None] & mask[:, None, :]).triu()
        fit = fit.masked_fill(~is_span, float("-inf"))
        return fit[:, None] + self.starts(states).mT[..., None] + self.ends(states).mT[:, :, None]
