"""A transformer's self-attention, for sequences about as long as a sentence on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn

from .dropout import drop


def short_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float | None = None,
    dropout: float = 0.0,
    **kwargs: Any,
) -> tuple[Tensor, None]:
    """Three of (batch, heads, n, width) and an additive mask → (batch, n, heads, width)

    At these lengths, plain products round a float32 softmax beat torch's fused kernel threefold.
    """
    scores = (query @ key.mT).float()
    scale = scaling or query.shape[-1] ** -0.5
    if attention_mask is None:
        scores = scores * scale
    else:
        scores = torch.add(attention_mask.float(), scores, alpha=scale)
    weights = drop(scores.softmax(dim=-1), dropout).to(value.dtype)
    return (weights @ value).transpose(1, 2), None
