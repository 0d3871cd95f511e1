"""An architecture for spacy-transformers' own `transformer` factory, built for CPUs."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.data_classes import FullTransformerBatch, TransformerData, WordpieceBatch
from spacy_transformers.layers import TransformerModel, split_trf_batch, trfs2arrays
from thinc.api import Model, chain, torch2xp, xp2torch
from thinc.types import Ragged
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers.utils import ModelOutput

from ..errors import GraphreError
from ..graph.batching import LENGTH_STEP, group_by_length, padded_length
from ..nn import unpadded_bert
from ..nn.devices import pass_scale, to_device
from ..nn.precision import Precision, mixed_precision
from . import markers
from .encoder_shim import EncoderShim
from .requirements import MARKED, entity_bounds
from .wordpieces import Pieces, mask_pieces, split_into_pieces

MAX_PADDING = 48
# All but cuDNN's, which is compiled anew for each shape of batch.
_ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class _Settings(NamedTuple):
    max_batch_pieces: int
    freeze_embeddings: bool
    mask_rate: float
    mark_entities: bool


@registry.architectures("spacy-graphre.Encoder.v1")
def build_encoder(
    name: str,
    get_spans: Callable,
    *,
    precision: Precision = "auto",
    max_batch_pieces: int = 1024,
    lr_scale: float = 1.0,
    lowest_rate: float = 1.0,
    blend_depth: int = 0,
    freeze_embeddings: bool = True,
    mask_rate: float = 0.0,
    mark_entities: bool = False,
) -> Model:
    if not 0 <= mask_rate < 1:
        raise GraphreError(f"mask_rate must be from 0 to below 1, not {mask_rate}.")
    if lowest_rate < 0 or blend_depth < 0:
        raise GraphreError("lowest_rate and blend_depth must be at least 0.")
    rates = lr_scale, lowest_rate
    make_shim = partial(EncoderShim, rates=rates, precision=precision, blend_depth=blend_depth)
    settings = _Settings(max_batch_pieces, freeze_embeddings, mask_rate, mark_entities)
    return Encoder(name, get_spans, settings, make_shim)


@registry.architectures("spacy-graphre.EncoderTok2Vec.v1")
def build_encoder_tok2vec(encoder: Model, pooling: Model, grad_factor: float = 1.0) -> Model:
    """An encoder inside the component that uses it: what `replace_listeners` leaves."""
    return chain(chain(encoder, split_trf_batch()), trfs2arrays(pooling, grad_factor))


class Encoder(TransformerModel):
    """Runs spans of like length together under a budget, and keeps no padding.

    Settings are fields rather than `attrs`, which loading would overwrite.
    """

    def __init__(
        self,
        name: str,
        get_spans: Callable,
        settings: _Settings,
        make_shim: Callable[[Any], EncoderShim],
    ) -> None:
        super().__init__(name, get_spans, {"use_fast": True}, {})
        self._func = _forward
        self.settings = settings
        self.attrs["replace_listener_cfg"] = _replace_listener_cfg
        self.shim = self.layers[0].shims[0] = make_shim(self._get_shim()._hfmodel)

    def copy(self) -> Encoder:
        copied = Encoder(
            self.attrs["name"],
            self.attrs["get_spans"],
            self.settings,
            lambda _: copy.deepcopy(self.shim),
        )
        copied.attrs["has_transformer"] = self.attrs["has_transformer"]
        if self.has_dim("nO"):
            copied.set_dim("nO", self.get_dim("nO"))
        return copied

    @property
    def max_length(self) -> int:
        # RoBERTa's position table has two rows that no piece can use.
        positions = getattr(self.transformer.config, "max_position_embeddings", 514) - 2
        return min(self.tokenizer.model_max_length, positions)


class _UnpaddedBatch(FullTransformerBatch):
    """Each Doc's data is one row that holds all its pieces."""

    def unsplit_by_doc(self, arrays: list[list[Any]]) -> FullTransformerBatch:
        gradient = torch.cat([xp2torch(tensors[0][0]) for tensors in arrays])
        return replace(self, model_output=ModelOutput(last_hidden_state=gradient[None]))


def _forward(model: Encoder, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    spans = model.attrs["get_spans"](docs)
    if not any(spans):
        return FullTransformerBatch.empty(len(docs)), lambda _: docs
    pieces = split_into_pieces(model.tokenizer, docs, spans, model.max_length)
    module = model.shim.module(is_train=is_train)
    if is_train:
        model.transformer.get_input_embeddings().requires_grad_(
            not model.settings.freeze_embeddings
        )
        pieces = mask_pieces(model.tokenizer, pieces, model.settings.mask_rate)
    if model.settings.mark_entities:
        pieces = markers.mark_entities(model.tokenizer, docs, pieces, model.max_length)
    device = model.transformer.device
    mode = mixed_precision(model.shim.precision, device) if is_train else torch.no_grad()
    with mode, sdpa_kernel(_ATTENTION_KERNELS):
        states = _encode(model, module, pieces, device)

    def backprop(d_batch: FullTransformerBatch) -> list[Doc]:
        states.backward(d_batch.model_output["last_hidden_state"][0])
        return docs

    everything = _doc_data(pieces, torch2xp(states.detach()))
    if model.settings.mark_entities:
        for doc, data in zip(docs, everything, strict=True):
            data.model_output[MARKED] = entity_bounds(doc)
    batch = _UnpaddedBatch(
        spans=spans,
        wordpieces=_wordpieces(pieces, 0, len(pieces.ids)),
        model_output=ModelOutput(last_hidden_state=states[None]),
        align=_batch_alignment(pieces),
        cached_doc_data=everything,
    )
    return batch, backprop


def _encode(model: Encoder, module: Any, pieces: Pieces, device: torch.device) -> torch.Tensor:
    """Return (pieces, width)."""
    starts = pieces.sequence_starts
    lengths = np.diff(starts)
    states = torch.empty(len(pieces.ids), model.get_dim("nO"), device=device)
    for group in group_by_length(lengths.tolist(), *_pass_limits(model, module, device)):
        positions = np.arange(min(padded_length(lengths[group[-1]]), model.max_length))
        mask = positions < lengths[group, None]
        places = starts[group, None] + positions * mask
        ids = np.where(mask, pieces.ids[places], model.tokenizer.pad_token_id or 0)
        encoded = module(to_device(ids, device), to_device(mask, device))
        states.index_copy_(0, to_device(places[mask], device), encoded.float())
    return states


def _pass_limits(model: Encoder, module: Any, device: torch.device) -> tuple[int, int, int]:
    """The pieces in a pass, the padding among them, and the step that lengths are padded to."""
    scale = pass_scale(device)
    budget = model.settings.max_batch_pieces * scale
    if not isinstance(module, unpadded_bert.UnpaddedBert):
        return budget, MAX_PADDING * scale**2, LENGTH_STEP
    # Training keeps every pass in memory anyway, and each makes a gradient for every weight.
    limits = (4 * budget, budget) if module.training else (budget, MAX_PADDING)
    return *limits, unpadded_bert.LENGTH_STEP


def _doc_data(pieces: Pieces, states: Any) -> list[TransformerData]:
    return [
        TransformerData(
            wordpieces=_wordpieces(pieces, start, end),
            model_output=ModelOutput(last_hidden_state=states[None, start:end]),
            align=_ragged(*alignment),
        )
        if end > start
        else TransformerData.empty()
        for (start, end), alignment in zip(
            pairwise(pieces.doc_starts.tolist()), pieces.alignments, strict=True
        )
    ]


def _wordpieces(pieces: Pieces, start: int, end: int) -> WordpieceBatch:
    ids: Any = pieces.ids[None, start:end]
    mask: Any = np.ones(ids.shape, dtype="float32")
    return WordpieceBatch([pieces.strings[start:end]], ids, mask, [end - start], None)


def _batch_alignment(pieces: Pieces) -> Ragged:
    shifted = zip(pieces.alignments, pieces.doc_starts, strict=False)
    return _ragged(
        np.concatenate([indices + start for (indices, _), start in shifted]),
        np.concatenate([counts for _, counts in pieces.alignments]),
    )


def _ragged(indices: Any, counts: Any) -> Ragged:
    return Ragged(indices.astype("int32"), counts.astype("int32"))


def _replace_listener_cfg(encoder: dict[str, Any], listener: dict[str, Any]) -> dict[str, Any]:
    kept: dict[str, Any] = {
        key: listener[key] for key in ("pooling", "grad_factor") if key in listener
    }
    return {"@architectures": "spacy-graphre.EncoderTok2Vec.v1", "encoder": encoder, **kept}
