import numpy as np
import pytest
import torch
from thinc.api import SGD, Adam

from spacy_graphre.training.optimizer import ModuleStepper


@pytest.mark.parametrize("create", [Adam, SGD])
def test_steps_match_thinc(create):
    layer = torch.nn.Linear(4, 3, bias=False)
    weights = layer.weight.detach().numpy().copy()
    ours, theirs = (create([0.1, 0.05, 0.02], L2=0.01, grad_clip=1.0) for _ in range(2))
    stepper = ModuleStepper(lr_scale=0.5)
    for _ in range(3):
        layer.weight.grad = torch.randn(3, 4)
        weights, _ = theirs((0, "W"), weights, layer.weight.grad.numpy().copy(), lr_scale=0.5)
        stepper.step(layer, ours)
        ours.step_schedules()
        theirs.step_schedules()
    np.testing.assert_allclose(layer.weight.detach(), weights, atol=1e-4)


def test_rates_fall_from_the_top_layer_to_below_the_first():
    stack = torch.nn.ModuleList(torch.nn.Linear(1, 1) for _ in range(2))
    module = torch.nn.ModuleDict({"embeddings": torch.nn.Linear(1, 1), "layers": stack})
    for weights in module.parameters():
        torch.nn.init.zeros_(weights).grad = -torch.ones_like(weights)
    ModuleStepper(lr_scale=2.0, lowest_rate=0.25).step(module, SGD(1.0))
    moved = torch.cat([weights.flatten() for weights in module.parameters()])
    assert (moved / moved[-1]).tolist() == pytest.approx([0.25, 0.25, 0.5, 0.5, 1, 1])
