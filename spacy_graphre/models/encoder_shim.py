"""Holds a Hugging Face encoder: its float32 weights, and a faster copy of them to predict with."""

from typing import Any

import torch
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Optimizer
from torch import nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

from ..nn.dropout import Dropout
from ..nn.precision import Precision, resolve
from ..nn.short_attention import short_attention
from ..training.optimizer import ModuleStepper
from .predictor import make_predictor, make_runner, replace_modules
from .workers import SentToWorkers

_ATTENTION = "graphre_short"
AttentionInterface.register(_ATTENTION, short_attention)
AttentionMaskInterface.register(_ATTENTION, eager_mask)
# Other families pass position biases or windows to their attention, and keep their own.
_PLAIN_ATTENTION = {"bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta"}


class EncoderShim(SentToWorkers, HFShim):
    def __init__(
        self, model: Any, rates: tuple[float, float], precision: Precision, blend_depth: int
    ) -> None:
        super().__init__(model, grad_scaler_config={})
        self.precision = precision
        self.blend_depth = blend_depth
        self._stepper = ModuleStepper(*rates)
        self._prepared: tuple[nn.Module, torch.device] | None = None
        self._predictor: nn.Module | None = None

    def __getstate__(self) -> dict[str, Any]:
        if self._model is not None:
            _remove_capturing_hooks(self._model)
        # Packed weights do not pickle.
        return vars(self) | {"_prepared": None, "_predictor": None}

    def module(self, *, is_train: bool) -> nn.Module:
        # Initialising and loading both put another module here.
        if self._prepared != (self._model, self._model.device):
            _prepare(self._model)
            self._prepared, self._predictor = (self._model, self._model.device), None
        if is_train:
            return make_runner(self._model, self.blend_depth).train()
        if self._predictor is None:
            precision = resolve(self.precision, self._model.device)
            tokenizer = self._hfmodel.tokenizer
            self._predictor = make_predictor(self._model, precision, tokenizer, self.blend_depth)
        return self._predictor

    def finish_update(self, optimizer: Optimizer) -> None:
        self._stepper.step(self._model, optimizer)
        self._predictor = None


def _prepare(model: Any) -> None:
    # Checkpoints saved in half precision load as such, and small updates would round away.
    model.float()
    replace_modules(model, nn.Dropout, lambda dropout: Dropout(dropout.p).train(dropout.training))
    if model.config.model_type in _PLAIN_ATTENTION:
        model.set_attn_implementation(_ATTENTION if model.device.type == "cpu" else "sdpa")


def _remove_capturing_hooks(model: nn.Module) -> None:
    """transformers reads hidden states through hooks that do not pickle. It adds them anew."""
    for module in model.modules():
        vars(module).pop("_output_capturing_hooks_installed", None)
        for key, hook in list(module._forward_hooks.items()):
            if getattr(hook, "__name__", None) == "output_capturing_hook":
                del module._forward_hooks[key]
