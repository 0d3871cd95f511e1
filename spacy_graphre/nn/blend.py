from collections.abc import Sequence

from torch import Tensor


def blend(layers: Sequence[Tensor], depth: int) -> Tensor:
    """Add the layer `depth` below the last: a sentence encoder's last blurs its words together."""
    if not depth:
        return layers[-1]
    return (layers[-1] + layers[max(len(layers) - 1 - depth, 0)]) * 0.5**0.5
