"""A GPU is quick at large steps, and slow to start each or to be waited for."""

from typing import Any

import torch
from torch import Tensor


def to_device(values: Any, device: torch.device) -> Tensor:
    """Does not wait for the work that the GPU has queued."""
    return torch.as_tensor(values).to(device, non_blocking=device.type == "cuda")


def pass_scale(device: torch.device) -> int:
    """How many times a CPU's input one pass through a network should hold."""
    return 1 if device.type == "cpu" else 16
