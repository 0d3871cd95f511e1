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
    """

    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        super().__init__()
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
        rows, scales = _quantize_rows(torch.addcmul(self.shift, states.flatten(0, -2), self.factor))
        # oneDNN's fast kernel takes only unsigned inputs. Flipping the top bit adds 128.
        unsigned = rows.view(torch.uint8).bitwise_xor_(_ZERO)
        products = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, _ZERO, self.packed, self.scales, self.zero_points, None, 1.0, 0,
            torch.float32, "none", [], "",
        )  # fmt: skip
        torch.addcmul(self.bias, products, scales, out=products)
        return products.unflatten(0, states.shape[:-1])
