"""Steps a torch module with the settings of thinc's optimizer."""

import torch
from thinc.api import Optimizer


class ModuleStepper:
    """Uses torch's fused update, several times faster than thinc's tensor-by-tensor one.

    Gradients are clipped by their norm over the whole module.
    """

    def __init__(self, lr_scale: float) -> None:
        self.lr_scale = lr_scale
        self._owner: tuple[torch.nn.Module, Optimizer] | None = None
        self._stepper: torch.optim.Optimizer | None = None

    def __reduce__(self) -> tuple[type, tuple[float]]:
        # Schedules are generators, which do not pickle, and a copy has no use for the moments.
        return ModuleStepper, (self.lr_scale,)

    def step(self, module: torch.nn.Module, settings: Optimizer) -> None:
        if self._stepper is None or self._owner != (module, settings):
            self._owner = (module, settings)
            self._stepper = _create(module, settings)
        for group in self._stepper.param_groups:
            group["lr"] = settings.learn_rate * self.lr_scale
            group["weight_decay"] = settings.L2 if group["decays"] else 0.0
        if settings.grad_clip:
            torch.nn.utils.clip_grad_norm_(module.parameters(), settings.grad_clip)
        self._stepper.step()
        self._stepper.zero_grad()


def _create(module: torch.nn.Module, settings: Optimizer) -> torch.optim.Optimizer:
    trained = [p for p in module.parameters() if p.requires_grad]
    groups = [
        {"params": [p for p in trained if (p.ndim > 1) == decays], "decays": decays}
        for decays in (True, False)
    ]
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
