"""BERT's layers, for prediction on a CPU. Only attention sees padding."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from .blend import blend
from .int8 import Int8Linear, NormedInt8Linear
from .short_attention import short_attention

LENGTH_STEP = 16
_FAMILIES = {"bert", "camembert", "roberta", "xlm-roberta"}


def is_bert(model: Any) -> bool:
    config = model.config
    return config.model_type in _FAMILIES and config.hidden_act == "gelu" and not config.is_decoder


class UnpaddedBert(nn.Module):
    """Takes over the modules of a Hugging Face model that `is_bert`."""

    def __init__(self, model: Any, blend_depth: int) -> None:
        super().__init__()
        self.blend_depth = blend_depth
        self.n_heads = model.config.num_attention_heads
        self.embeddings = model.embeddings
        self.layers = nn.ModuleList(_Layer(layer) for layer in model.encoder.layer)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Two of (batch, n) → (pieces, width)"""
        # The softmax is nearly twice as fast on whole vector registers.
        padding = (0, -mask.shape[1] % LENGTH_STEP)
        states = nn.functional.pad(self.embeddings(input_ids=ids), (0, 0, *padding))
        layout = _Layout(nn.functional.pad(mask, padding), self.n_heads)
        latest = deque([states.flatten(0, 1).index_select(0, layout.cells)], self.blend_depth + 1)
        for layer in self.layers:
            latest.append(layer(latest[-1], layout))
        return blend(latest, self.blend_depth)[: layout.n_pieces]

    def quantize(self, samples: Mapping[Any, Tensor], attention_dtype: torch.dtype) -> None:
        """samples: some inputs of each linear layer."""
        layers: Any = self.layers
        for layer in layers:
            layer.project = NormedInt8Linear(layer.project, samples[layer.project], attention_dtype)
            layer.mix = Int8Linear(layer.mix, samples[layer.mix], in_place=True)
            layer.widen = NormedInt8Linear(layer.widen, samples[layer.widen], torch.float32)
            layer.narrow = Int8Linear(layer.narrow, samples[layer.narrow], in_place=True)


class _Layout:
    """The indices that take rows of pieces to padded heads and back, each in one copy."""

    def __init__(self, mask: Tensor, n_heads: int) -> None:
        batch, n = mask.shape
        cells = mask.flatten().nonzero()[:, 0]
        self.n_pieces = len(cells)
        # A kernel is compiled for each number of rows, so a few spare ones pay.
        step = 1 << max(len(cells).bit_length() - 6, 2)
        self.cells = nn.functional.pad(cells, (0, -len(cells) % step))
        rows = mask.flatten().cumsum(0).view(batch, 1, n) - 1
        parts = torch.arange(3 * n_heads).view(3, 1, n_heads, 1)
        self.to_heads = rows * 3 * n_heads + parts
        heads = (self.cells // n)[:, None] * n_heads + torch.arange(n_heads)
        self.to_rows = (heads * n + (self.cells % n)[:, None]).flatten()
        self.bias = torch.where(mask, 0.0, float("-inf"))[:, None, None]


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        self.head_width = attention.attention_head_size
        self.project = _join([attention.query, attention.key, attention.value])
        self.mix, self.first_norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        self.widen, self.narrow = layer.intermediate.dense, layer.output.dense
        self.second_norm = layer.output.LayerNorm

    def forward(self, states: Tensor, layout: _Layout) -> Tensor:
        by_head = self.project(states).view(-1, self.head_width)
        query, key, value = nn.functional.embedding(layout.to_heads, by_head)
        attended = short_attention(self, query, key, value, layout.bias)[0].transpose(1, 2)
        rows = attended.reshape(-1, self.head_width).index_select(0, layout.to_rows)
        states = self.first_norm(self.mix(rows.view(states.shape).to(states.dtype)).add_(states))
        hidden = torch.ops.aten.gelu_(self.widen(states))
        return self.second_norm(self.narrow(hidden).add_(states))


def _join(linears: list[nn.Linear]) -> nn.Linear:
    width = sum(linear.out_features for linear in linears)
    joined = nn.Linear(linears[0].in_features, width, device="meta")
    joined.weight = nn.Parameter(torch.cat([linear.weight for linear in linears]), False)
    joined.bias = nn.Parameter(torch.cat([linear.bias for linear in linears]), False)
    return joined
