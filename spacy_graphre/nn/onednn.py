"""Products through oneDNN. torch gives float32 to MKL, which is half as fast on AMD's CPUs."""

import os

import torch
from torch import Tensor, nn

from .precision import cpu_has

_INSTRUCTIONS = {torch.float32: "avx2", torch.bfloat16: "avx512_bf16"}


def size_kernel_caches(*, for_training: bool) -> None:
    """A kernel is compiled for each shape, and by default 1,024 are kept, in 0.7 GiB.

    Prediction is as fast with fewer, and training, which meets more shapes, is faster with more.
    The first call counts, if it comes before the first product.
    """
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "3072" if for_training else "384")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1024" if for_training else "64")


def multiplies(dtype: torch.dtype) -> bool:
    return torch.backends.mkldnn.is_available() and cpu_has(_INSTRUCTIONS[dtype])


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")


class PackedLinear(nn.Module):
    """A linear layer for prediction, its weights laid out once as the kernel reads them."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 512)
        self.bias = layer.bias.detach()

    def forward(self, rows: Tensor) -> Tensor:
        return linear(rows, self.packed, self.bias)
