"""Linear layers for prediction, multiplied in 8-bit integers on a CPU with VNNI."""

import torch
from torch import Tensor, nn

_LARGEST, _LEAST_RANGE = 127, 1e-8
_ZERO = 128


def _scale_rows(matrix: Tensor) -> Tensor:
    """Stretch each row to int8's range, in place. Returns the (rows, 1) scales that undo it."""
    largest = torch.maximum(matrix.amax(dim=1, keepdim=True), -matrix.amin(dim=1, keepdim=True))
    scales = largest.clamp_(min=_LEAST_RANGE).div_(_LARGEST)
    matrix.mul_(scales.reciprocal())
    return scales


class Int8Linear(nn.Module):
    """Each token has its own scale, so a batch-mate costs it no accuracy.

    A few features of a transformer are huge for every token, and would leave the rest few levels.
    `sample`, some inputs, shows which: their means move into the bias, and half their excess into
    the weights (as in SmoothQuant, Xiao et al. 2023).

    in_place: whether the input may be overwritten.
    """

    def __init__(self, linear: nn.Linear, sample: Tensor, *, in_place: bool = False) -> None:
        super().__init__()
        self.in_place = in_place
        weight, mean = linear.weight.detach(), sample.mean(dim=0)
        ranges = (sample - mean).abs().amax(dim=0)
        excess = (ranges / ranges.median().clamp(min=_LEAST_RANGE)).clamp(1, 1e4).sqrt()
        self.factor, self.shift = 1 / excess, -mean / excess
        self.bias = nn.functional.linear(mean, weight, linear.bias).detach()
        weight = weight * excess
        self.scales = _scale_rows(weight)[:, 0]
        self.packed = torch.ops.onednn.qlinear_prepack(weight.round_().char(), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.int64)

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2).float()
        smooth = torch.addcmul(self.shift, rows, self.factor, out=rows if self.in_place else None)
        return self._apply_to(smooth).unflatten(0, states.shape[:-1])

    def _apply_to(self, rows: Tensor) -> Tensor:
        scales = _scale_rows(rows)
        # Five times as fast as addcmul, which has no vector code for a factor on each row.
        return self._multiply(rows, 1.0, None, torch.float32).mul_(scales).add_(self.bias)

    def _multiply(
        self, rows: Tensor, scale: float, bias: Tensor | None, dtype: torch.dtype
    ) -> Tensor:
        # oneDNN's fast kernel takes only unsigned inputs. Flipping the top bit adds 128.
        unsigned = rows.round_().char().view(torch.uint8).bitwise_xor_(_ZERO)
        return torch.ops.onednn.qlinear_pointwise(
            unsigned, scale, _ZERO, self.packed, self.scales, self.zero_points, bias, 1.0, 0,
            dtype, "none", [], "",
        )  # fmt: skip


class NormedInt8Linear(Int8Linear):
    """For the output of a layer norm, whose tokens are of like size and can share one scale.

    The kernel then applies the scale and the bias itself, and writes `dtype`.
    """

    def __init__(self, linear: nn.Linear, sample: Tensor, dtype: torch.dtype) -> None:
        super().__init__(linear, sample)
        self.dtype = dtype

    def _apply_to(self, rows: Tensor) -> Tensor:
        lowest, highest = rows.aminmax()
        scale = max(-lowest.item(), highest.item(), _LEAST_RANGE) / _LARGEST
        return self._multiply(rows.mul_(1 / scale), scale, self.bias, self.dtype)
