"""Self-attention among rows of pieces that have no padding between their sequences."""

import torch
from torch import Tensor, nn

from .precision import has_amx
from .short_attention import short_attention


class UnpaddedAttention:
    """Holds a pass's indices, which take its rows to padded heads and back, each in one copy."""

    def __init__(self, mask: Tensor, n_heads: int, *, trains: bool) -> None:
        batch, n = mask.shape
        cells = mask.flatten().nonzero()[:, 0]
        self.n_pieces, self.n_heads = len(cells), n_heads
        # A kernel is compiled for each number of rows, so a few spare ones pay. AMX multiplies
        # faster, and compiles more slowly.
        step = 1 << max(len(cells).bit_length() - (4 if has_amx() else 6), 4 if trains else 2)
        self.cells = nn.functional.pad(cells, (0, -len(cells) % step))
        self.rows = mask.flatten().cumsum(0).view(batch, n) - 1
        parts = torch.arange(3 * n_heads).view(3, 1, n_heads, 1)
        self.to_heads = self.rows[:, None] * 3 * n_heads + parts
        heads = (self.cells // n)[:, None] * n_heads + torch.arange(n_heads)
        self.to_rows = (heads * n + (self.cells % n)[:, None]).flatten()
        self.bias = torch.where(mask, 0.0, float("-inf"))[:, None, None]
        self.may_fuse = has_amx() and not trains

    def __call__(self, module: nn.Module, projected: Tensor, dropout: float) -> Tensor:
        """(rows, 3 * width), each row's query, key and value → (rows, width)"""
        if self.may_fuse and projected.dtype == torch.bfloat16:
            return self._fused(projected)
        head_width = projected.shape[1] // (3 * self.n_heads)
        query, key, value = nn.functional.embedding(self.to_heads, projected.view(-1, head_width))
        attended = short_attention(module, query, key, value, self.bias, dropout=dropout)[0]
        rows = attended.transpose(1, 2).reshape(-1, head_width).index_select(0, self.to_rows)
        return rows.view(len(projected), -1)

    def _fused(self, projected: Tensor) -> Tensor:
        """With AMX torch's own kernel is as fast, and is not compiled anew for each batch size."""
        padded = nn.functional.embedding(self.rows, projected).unflatten(2, (3, self.n_heads, -1))
        query, key, value = padded.permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(
            query, key, value, self.bias.bfloat16()
        )
        return attended.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, self.cells)
