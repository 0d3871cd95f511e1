"""Dependency trees as tensors. `heads` is (batch, n); a root and padding point at themselves."""

import torch
from torch import Tensor
from torch.nn.functional import one_hot


def join_roots(heads: Tensor, mask: Tensor) -> Tensor:
    """Hang each later root from the first, so that a path joins any two words of a window."""
    is_root = (heads == torch.arange(heads.shape[1], device=heads.device)) & mask
    return torch.where(is_root, is_root.int().argmax(dim=1, keepdim=True), heads)


def arcs_to_heads(heads: Tensor) -> Tensor:
    """Return (batch, n, n), true where j is the head of i, or i itself."""
    n = heads.shape[1]
    return one_hot(heads, n).bool() | torch.eye(n, dtype=torch.bool, device=heads.device)


def undirected_arcs(heads: Tensor) -> Tensor:
    arcs = arcs_to_heads(heads)
    return arcs | arcs.mT


def divide_by_degree(arcs: Tensor) -> Tensor:
    return arcs / arcs.sum(dim=-1, keepdim=True).clamp(min=1)


def ancestors(heads: Tensor) -> Tensor:
    """Return (batch, n, n), true where j is above i, or i itself."""
    above = arcs_to_heads(heads)
    n = heads.shape[1]
    for _ in range(n.bit_length()):
        above = above | above.gather(1, heads[:, :, None].expand(-1, -1, n))
        heads = heads.gather(1, heads)
    return above
