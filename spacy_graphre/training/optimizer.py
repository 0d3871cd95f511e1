"""Steps a torch module with the settings of thinc's optimizer."""

import re
from collections import defaultdict
from typing import Any

import torch
from thinc.api import Optimizer


class ModuleStepper:
    """Uses torch's fused update, several times faster than thinc's tensor-by-tensor one.

    Gradients are clipped by their norm over the whole module.

    lowest_rate: the rate below a stack of numbered layers, as a share of that at its top.
    """

    def __init__(self, lr_scale: float, lowest_rate: float = 1.0) -> None:
        self.lr_scale = lr_scale
        self.lowest_rate = lowest_rate
        self._owner: tuple[torch.nn.Module, Optimizer] | None = None
        self._stepper: torch.optim.Optimizer | None = None

    def __reduce__(self) -> tuple[type, tuple[float, float]]:
        # Schedules are generators, which do not pickle, and a copy has no use for the moments.
        return ModuleStepper, (self.lr_scale, self.lowest_rate)

    def step(self, module: torch.nn.Module, settings: Optimizer) -> None:
        if self._stepper is None or self._owner != (module, settings):
            self._owner = (module, settings)
            self._stepper = _create(_group(module, self.lowest_rate), settings)
        for group in self._stepper.param_groups:
            group["lr"] = settings.learn_rate * self.lr_scale * group["share"]
            group["weight_decay"] = settings.L2 if group["decays"] else 0.0
        if settings.grad_clip:
            torch.nn.utils.clip_grad_norm_(module.parameters(), settings.grad_clip)
        self._stepper.step()
        self._stepper.zero_grad()


def _group(module: torch.nn.Module, lowest_rate: float) -> list[dict[str, Any]]:
    trained = {name: p for name, p in module.named_parameters() if p.requires_grad}
    layers = {name: re.search(r"\.(\d+)\.", name) for name in trained}
    heights = {name: int(layer[1]) + 1 if layer else 0 for name, layer in layers.items()}
    top = max(heights.values())
    groups = defaultdict(list)
    for name, weights in trained.items():
        depth = (top - heights[name]) / max(top, 1)
        groups[lowest_rate**depth, weights.ndim > 1].append(weights)
    return [{"params": p, "share": share, "decays": d} for (share, d), p in groups.items()]


def _create(groups: list[dict[str, Any]], settings: Optimizer) -> torch.optim.Optimizer:
    if settings.b1 == settings.b2 == 0:
        return torch.optim.SGD(groups)
    betas, decoupled = (settings.b1, settings.b2), settings.L2_is_weight_decay
    if settings.use_radam:
        return torch.optim.RAdam(
            groups, betas=betas, eps=settings.eps, decoupled_weight_decay=decoupled
        )
    return torch.optim.Adam(
        groups, betas=betas, eps=settings.eps, decoupled_weight_decay=decoupled, fused=True
    )
