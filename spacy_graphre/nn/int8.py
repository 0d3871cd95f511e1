import torch
from torch import Tensor, nn

_LARGEST = 127
_ZERO = 128


def _quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Overwrites `matrix`. Returns int8 values, and (rows, 1) scales that take them back."""
    largest = torch.maximum(matrix.amax(dim=1, keepdim=True), -matrix.amin(dim=1, keepdim=True))
    scales = largest.clamp_(min=1e-8).div_(_LARGEST)
    return matrix.mul_(scales.reciprocal()).round_().char(), scales


class Int8Linear(nn.Module):
    """A linear layer for prediction, multiplied in 8-bit integers on a CPU with VNNI.

    Each token has its own scale, so a batch-mate costs it no accuracy. A few features of a
    transformer are huge for every token, and would leave the rest few levels. `sample`, some
    inputs, shows which: their means move into the bias, and half their excess into the weights
    (as in SmoothQuant, Xiao et al. 2023).

    in_place: whether the input, which must then be float32, may be overwritten.
    """

    def __init__(self, linear: nn.Linear, sample: Tensor, *, in_place: bool = False) -> None:
        super().__init__()
        self.in_place = in_place
        weight, mean = linear.weight.detach(), sample.mean(dim=0)
        ranges = (sample - mean).abs().amax(dim=0)
        excess = (ranges / ranges.median().clamp(min=1e-8)).clamp(1, 1e4).sqrt()
        self.factor, self.shift = 1 / excess, -mean / excess
        values, scales = _quantize_rows(weight * excess)
        self.packed = torch.ops.onednn.qlinear_prepack(values, None)
        self.scales = scales[:, 0]
        self.zero_points = torch.zeros(len(weight), dtype=torch.int64)
        self.bias = nn.functional.linear(mean, weight, linear.bias).detach()

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        smooth = torch.addcmul(self.shift, rows, self.factor, out=rows if self.in_place else None)
        rows, scales = _quantize_rows(smooth)
        # oneDNN's fast kernel takes only unsigned inputs. Flipping the top bit adds 128.
        unsigned = rows.view(torch.uint8).bitwise_xor_(_ZERO)
        products = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, _ZERO, self.packed, self.scales, self.zero_points, None, 1.0, 0,
            torch.float32, "none", [], "",
        )  # fmt: skip
        # Five times as fast as addcmul, which has no vector code for a factor on each row.
        return products.mul_(scales).add_(self.bias).unflatten(0, states.shape[:-1])
