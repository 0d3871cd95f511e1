from torch import Tensor, nn


class RelationAttention(nn.Module):
    """A_m = softmax(Q_m K_mᵀ / √d) for each head m (MA-DCGCN, eq. 13, less its V)."""

    def __init__(self, input_width: int, head_width: int, n_heads: int) -> None:
        super().__init__()
        self.n_heads = n_heads
        self.queries = nn.Linear(input_width, n_heads * head_width)
        self.keys = nn.Linear(input_width, n_heads * head_width, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """(batch, n, input_width) → (batch, heads, n, n)"""
        queries = self.queries(states).unflatten(2, (self.n_heads, -1)).transpose(1, 2)
        keys = self.keys(states).unflatten(2, (self.n_heads, -1)).transpose(1, 2)
        scores = (queries @ keys.mT).float() * queries.shape[-1] ** -0.5
        return scores.masked_fill(~mask[:, None, None], float("-inf")).softmax(dim=-1)
