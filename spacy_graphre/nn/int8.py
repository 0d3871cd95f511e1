import torch
from torch import Tensor, nn

_LARGEST = 127
_ZERO = 128


def quantize_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """(rows, width) → int8 values, and (rows, 1) scales that take them back."""
    magnitudes = matrix.abs()
    scales = magnitudes.amax(dim=1, keepdim=True).clamp_(min=1e-8).div_(_LARGEST)
    return torch.mul(matrix, scales.reciprocal(), out=magnitudes).round_().char(), scales


class Int8Linear(nn.Module):
    """A linear layer for prediction, multiplied in 8-bit integers on a CPU with VNNI.

    Each token has its own scale, so neither an outlier nor a batch-mate costs the others accuracy.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = quantize_rows(linear.weight.detach())
        self.packed = torch.ops.onednn.qlinear_prepack(weight, None)
        self.scales = scales[:, 0]
        self.zero_points = torch.zeros(len(weight), dtype=torch.int64)
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, states: Tensor) -> Tensor:
        rows, scales = quantize_rows(states.flatten(0, -2))
        # oneDNN's fast kernel takes only unsigned inputs. Flipping the top bit adds 128.
        unsigned = rows.view(torch.uint8).bitwise_xor_(_ZERO)
        products = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, _ZERO, self.packed, self.scales, self.zero_points, None, 1.0, 0,
            torch.float32, "none", [], "",
        )  # fmt: skip
        torch.addcmul(self.bias, products, scales, out=products)
        return products.unflatten(0, states.shape[:-1])
