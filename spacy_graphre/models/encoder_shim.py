"""Holds a Hugging Face encoder: its float32 weights, and a faster copy of them to predict with."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Optimizer
from torch import nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

from ..nn.dropout import Dropout
from ..nn.int8 import Int8Linear
from ..nn.precision import Precision, resolve
from ..nn.short_attention import short_attention
from ..training.optimizer import ModuleStepper

_ATTENTION = "graphre_short"
AttentionInterface.register(_ATTENTION, short_attention)
AttentionMaskInterface.register(_ATTENTION, eager_mask)
# Other families pass position biases or windows to their attention, and keep their own.
_PLAIN_ATTENTION = {"bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta"}
# The features that int8 must tame are much the same for any text.
_SAMPLE = (
    'On 3 May 1998, Dr. Elena Marsh (52), who leads the "Northfield" institute in Oslo, said that '
    "prices hadn't risen by 4.5%. Why? Nobody knows; but the company's new plant opens next year."
)


class EncoderShim(HFShim):
    def __init__(self, model: Any, lr_scale: float, precision: Precision) -> None:
        super().__init__(model, grad_scaler_config={})
        self.precision = precision
        self._stepper = ModuleStepper(lr_scale)
        self._prepared: tuple[nn.Module, torch.device] | None = None
        self._predictor: nn.Module | None = None

    def __getstate__(self) -> dict[str, Any]:
        # Packed int8 weights do not pickle.
        return vars(self) | {"_prepared": None, "_predictor": None}

    def module(self, *, is_train: bool) -> Any:
        # Initialising and loading both put another module here.
        if self._prepared != (self._model, self._model.device):
            _prepare(self._model)
            self._prepared, self._predictor = (self._model, self._model.device), None
        if is_train:
            return self._model.train()
        if self._predictor is None:
            precision = resolve(self.precision, self._model.device)
            self._predictor = _reduce(self._model, precision, self._hfmodel.tokenizer)
        return self._predictor.eval() if self._predictor.training else self._predictor

    def finish_update(self, optimizer: Optimizer) -> None:
        self._stepper.step(self._model, optimizer)
        self._predictor = None


def _prepare(model: Any) -> None:
    # Checkpoints saved in half precision load as such, and small updates would round away.
    model.float()
    _replace(model, nn.Dropout, lambda dropout: Dropout(dropout.p).train(dropout.training))
    if model.config.model_type in _PLAIN_ATTENTION:
        model.set_attn_implementation(_ATTENTION if model.device.type == "cpu" else "sdpa")


def _reduce(model: nn.Module, precision: Precision, tokenizer: Any) -> nn.Module:
    if precision == "float32":
        return model
    dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
    # Handing deepcopy the new weights keeps it from making a second float32 set.
    weights = {id(p): nn.Parameter(p.detach().to(dtype), False) for p in model.parameters()}
    reduced = copy.deepcopy(model, weights)
    if precision == "int8":
        samples = _sample_inputs(reduced.eval(), tokenizer)
        _replace(reduced, nn.Linear, lambda m: Int8Linear(m, samples[m]) if m in samples else m)
    return reduced


def _sample_inputs(model: nn.Module, tokenizer: Any) -> dict[nn.Module, torch.Tensor]:
    samples = {}

    def keep(module: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        # A layer that sees no whole sequence, such as the pooler, has too little to go on.
        if inputs[0].ndim == 3:
            samples[module] = inputs[0].flatten(0, -2)

    hooks = [m.register_forward_pre_hook(keep) for m in model.modules() if type(m) is nn.Linear]
    with torch.no_grad():
        model(input_ids=tokenizer(_SAMPLE, truncation=True, return_tensors="pt")["input_ids"])
    for hook in hooks:
        hook.remove()
    return samples


def _replace(model: nn.Module, kind: type, make: Callable[[Any], nn.Module]) -> None:
    for name, module in list(model.named_modules()):
        if type(module) is kind:
            model.set_submodule(name, make(module))
