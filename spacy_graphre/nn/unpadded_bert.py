"""BERT's layers, for a CPU. Only attention sees padding."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from .blend import blend
from .dropout import drop
from .int8 import Int8Linear, NormedInt8Linear
from .unpadded_attention import UnpaddedAttention

LENGTH_STEP = 16
_FAMILIES = {"bert", "camembert", "roberta", "xlm-roberta"}


def is_bert(model: Any) -> bool:
    config = model.config
    return config.model_type in _FAMILIES and config.hidden_act == "gelu" and not config.is_decoder


class UnpaddedBert(nn.Module):
    """Runs the modules of a Hugging Face model that `is_bert`, and can train them.

    It has few shapes, which matters most in training: a kernel is compiled for each, and a cache
    that keeps replacing kernels breaks up the heap until allocating takes a third of the time.
    """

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
        mask = nn.functional.pad(mask, padding)
        attend = UnpaddedAttention(mask, self.n_heads, trains=self.training)
        latest = deque([states.flatten(0, 1).index_select(0, attend.cells)], self.blend_depth + 1)
        for layer in self.layers:
            latest.append(layer(latest[-1], attend))
        return blend(latest, self.blend_depth)[: attend.n_pieces]

    def fix_weights(self) -> None:
        """Join once what training joins in each pass."""
        layers: Any = self.layers
        for layer in layers:
            layer.project = layer.project.fixed()

    def quantize(self, samples: Mapping[Any, Tensor], attention_dtype: torch.dtype) -> None:
        """samples: some inputs of each linear layer."""
        layers: Any = self.layers
        for layer in layers:
            layer.project = NormedInt8Linear(layer.project, samples[layer.project], attention_dtype)
            layer.mix = Int8Linear(layer.mix, samples[layer.mix], in_place=True)
            layer.widen = NormedInt8Linear(layer.widen, samples[layer.widen], torch.float32)
            layer.narrow = Int8Linear(layer.narrow, samples[layer.narrow], in_place=True)


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        self.attention_dropout, self.dropout = attention.dropout.p, layer.output.dropout.p
        self.project: nn.Module = _Joined([attention.query, attention.key, attention.value])
        self.mix, self.first_norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        self.widen, self.narrow = layer.intermediate.dense, layer.output.dense
        self.second_norm = layer.output.LayerNorm

    def forward(self, states: Tensor, attend: UnpaddedAttention) -> Tensor:
        attended = attend(self, self.project(states), self.attention_dropout * self.training)
        states = self.first_norm(self._add(self.mix(attended), states))
        gelu = nn.functional.gelu if self.training else torch.ops.aten.gelu_
        return self.second_norm(self._add(self.narrow(gelu(self.widen(states))), states))

    def _add(self, change: Tensor, states: Tensor) -> Tensor:
        return states + drop(change, self.dropout) if self.training else change.add_(states)


class _Joined(nn.ModuleList):
    """Linear layers on the same input, as one product."""

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, *self._parameters_joined())

    def fixed(self) -> nn.Linear:
        weight, bias = self._parameters_joined()
        linear = nn.Linear(weight.shape[1], len(weight), device="meta")
        linear.weight, linear.bias = nn.Parameter(weight, False), nn.Parameter(bias, False)
        return linear

    def _parameters_joined(self) -> tuple[Tensor, Tensor]:
        linears: Any = self
        return torch.cat([m.weight for m in linears]), torch.cat([m.bias for m in linears])
