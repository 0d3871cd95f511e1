import torch
from torch import Tensor, nn

_LEVELS = 2**16


def drop(states: Tensor, rate: float) -> Tensor:
    """Cuts each 64-bit random number into four, since on a CPU drawing them is the main cost."""
    if not 0 < rate < 1 or not states.is_cpu:
        return nn.functional.dropout(states, rate)
    words = torch.empty((states.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
    draws = words.view(torch.int16)[: states.numel()].view(states.shape)
    kept = draws >= int(rate * _LEVELS) - _LEVELS // 2
    return states * kept.view(torch.int8).to(states.dtype).mul_(1 / (1 - rate))


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return drop(input, self.p) if self.training else input
