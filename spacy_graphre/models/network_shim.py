"""Holds a torch network inside a thinc model."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, Self

import safetensors.torch
import srsly
from thinc.api import Optimizer, Shim, get_torch_default_device

from ..errors import GraphreError
from ..nn.network import Network, Sizes
from ..nn.onednn import size_kernel_caches
from ..training.optimizer import ModuleStepper
from .workers import SentToWorkers


class NetworkShim(SentToWorkers, Shim):
    """The network is built once its sizes are known, from the data or from a saved pipeline."""

    def __init__(self, build: Callable[[Sizes], Network], lr_scale: float) -> None:
        super().__init__(None)
        self.network: Network | None = None
        self._build = build
        self._stepper = ModuleStepper(lr_scale)

    def build(self, sizes: Sizes) -> Network:
        self.network = self._build(sizes).to(get_torch_default_device())
        return self.network

    def grow(self, n_labels: int, n_types: int) -> None:
        """Make room at the end for more labels and entity types, and keep all that was learnt."""
        assert self.network is not None
        learnt = self.network.state_dict()
        grown = self.build(replace(self.network.sizes, n_labels=n_labels, n_types=n_types))
        for name, weights in grown.state_dict().items():
            weights[tuple(map(slice, learnt[name].shape))] = learnt[name]

    def finish_update(self, optimizer: Optimizer) -> None:
        if self.network is not None:
            self._stepper.step(self.network, optimizer)

    def to_bytes(self) -> bytes:
        saved = {}
        if self.network is not None:
            weights = safetensors.torch.save(self.network.state_dict())
            saved = {"sizes": asdict(self.network.sizes), "weights": weights}
        return srsly.msgpack_dumps(saved)

    def from_bytes(self, data: bytes) -> Self:
        saved: Any = srsly.msgpack_loads(data)
        self.network = None
        if saved:
            size_kernel_caches(for_training=False)
            network = self.build(Sizes(**saved["sizes"]))
            try:
                network.load_state_dict(safetensors.torch.load(saved["weights"]))
            except RuntimeError as error:
                raise GraphreError(
                    "The saved weights do not fit the model's settings. Settings under `model` "
                    "are fixed by training: restore them, or train again."
                ) from error
        return self
