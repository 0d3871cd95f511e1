"""Runs a Hugging Face encoder as fast as the hardware allows, and copies it for prediction."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from ..nn import onednn
from ..nn.blend import blend
from ..nn.int8 import Int8Linear
from ..nn.precision import Precision, has_bfloat16
from ..nn.unpadded_bert import UnpaddedBert, is_bert

# The features that int8 must tame are much the same for any text.
_SAMPLE = (
    'On 3 May 1998, Dr. Elena Marsh (52), who leads the "Northfield" institute in Oslo, said that '
    "prices hadn't risen by 4.5%. Why? Nobody knows; but the company's new plant opens next year."
)


class PaddedEncoder(nn.Module):
    """Any Hugging Face encoder, called as UnpaddedBert is."""

    def __init__(self, model: Any, blend_depth: int) -> None:
        super().__init__()
        self.model = model
        self.blend_depth = blend_depth

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Two of (batch, n) → (pieces, width)"""
        output = self.model(
            input_ids=ids, attention_mask=mask.long(), output_hidden_states=self.blend_depth > 0
        )
        lower = output.hidden_states[:-1] if self.blend_depth else []
        states = blend([*lower, output.last_hidden_state], self.blend_depth)
        return states.flatten(0, 1).index_select(0, mask.flatten().nonzero()[:, 0])


def make_runner(model: Any, blend_depth: int) -> nn.Module:
    """Shares the model's weights."""
    unpadded = model.device.type == "cpu" and is_bert(model)
    return (UnpaddedBert if unpadded else PaddedEncoder)(model, blend_depth)


def make_predictor(model: Any, precision: Precision, tokenizer: Any, blend_depth: int) -> nn.Module:
    dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
    # Handing deepcopy the new weights keeps it from making a second float32 set.
    weights = {id(p): nn.Parameter(p.detach().to(dtype), False) for p in model.parameters()}
    copied = copy.deepcopy(model, weights)
    predictor = make_runner(copied, blend_depth)
    if isinstance(predictor, UnpaddedBert):
        predictor.fix_weights()
        if precision != "int8" and onednn.multiplies(dtype):
            replace_modules(predictor, nn.Linear, onednn.PackedLinear)
    predictor.eval()
    if precision == "int8":
        seen = _sample_inputs(predictor, tokenizer)
        if isinstance(predictor, UnpaddedBert):
            predictor.quantize(seen, torch.bfloat16 if has_bfloat16(model.device) else dtype)
        else:
            quantized = {linear: Int8Linear(linear, sample) for linear, sample in seen.items()}
            replace_modules(predictor, nn.Linear, lambda linear: quantized.get(linear, linear))
    return predictor


def replace_modules(model: nn.Module, kind: type, make: Callable[[Any], nn.Module]) -> None:
    for name in [name for name, module in model.named_modules() if type(module) is kind]:
        model.set_submodule(name, make(model.get_submodule(name)))


def _sample_inputs(predictor: nn.Module, tokenizer: Any) -> dict[Any, Tensor]:
    ids = tokenizer(_SAMPLE, truncation=True, return_tensors="pt")["input_ids"]
    samples = {}

    def keep(module: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        # A layer that sees no whole sequence, such as the pooler, has too little to go on.
        if len(rows) >= ids.numel():
            samples[module] = rows[: ids.numel()].float()

    hooks = [m.register_forward_pre_hook(keep) for m in predictor.modules() if type(m) is nn.Linear]
    with torch.no_grad():
        predictor(ids, torch.ones_like(ids, dtype=torch.bool))
    for hook in hooks:
        hook.remove()
    return samples
