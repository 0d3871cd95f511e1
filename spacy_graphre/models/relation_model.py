"""The thinc model around a token-to-vector layer and a torch network."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch

from ..errors import GraphreError
from ..nn.network import Network, Sizes
from .inference import predict
from .network_shim import NetworkShim
from .objective import accumulate_gradients
from .requirements import check_annotations, check_listeners_linked
from .task import Prediction, Task


def build_relation_model(
    tok2vec: Model, build: Callable[[Sizes], Network], *, finds_entities: bool, lr_scale: float
) -> Model[Task, Any]:
    """The output is a Prediction, or the loss if the Task has targets.

    The loss is worked out here, because what the pair scorer trains on depends on what the
    span scorer found in the same pass. `backprop` sends its gradient on, and ignores its argument.
    """
    return Model(
        "graphre",
        _forward,
        init=_initialize,
        layers=[tok2vec],
        shims=[NetworkShim(build, lr_scale)],
        refs={"tok2vec": tok2vec},
        dims={"nO": None},
        attrs={"finds_entities": finds_entities, "dropout_rate": 0.0, "grow": _grow},
    )


def _initialize(model: Model, X: Task, Y: None = None) -> None:
    tok2vec, docs = model.layers[0], list(X.windows.docs)
    check_listeners_linked(tok2vec)
    tok2vec.initialize(X=docs)
    width = tok2vec.predict(docs)[0].shape[1]
    n_labels = len(X.inventory.labels)
    _shim(model).build(Sizes(width, n_labels, len(X.inventory.entity_types), X.find_entities))
    model.set_dim("nO", n_labels, force=True)


def _grow(model: Model, n_labels: int, n_types: int) -> None:
    _shim(model).grow(n_labels, n_types)
    model.set_dim("nO", n_labels, force=True)


def _forward(model: Model, task: Task, is_train: bool) -> tuple[Prediction | float, Callable]:
    network = _shim(model).network
    assert network is not None
    if task.find_entities and not network.sizes.finds_entities:
        raise GraphreError(
            "This model was trained on given entities and cannot find them. "
            'Set `entities` to "ents" or to the name of a span group.'
        )
    tok2vec, docs = model.layers[0], list(task.windows.docs)
    check_annotations(tok2vec, task.windows, network, is_train=is_train)
    vectors, backprop_vectors = tok2vec(docs, is_train)
    context = _concatenate(model, vectors, docs, network.sizes.context_width)
    network.train(is_train)
    if task.targets is None:
        with torch.no_grad():
            return predict(network, task, context), lambda _: None

    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = model.attrs["dropout_rate"]
    context.requires_grad_()
    # Zeros go back even from a batch with no candidates, or other listeners lose their gradient.
    context.grad = gradient = torch.zeros_like(context)
    loss = accumulate_gradients(network, task, context)

    def backprop(_: object) -> None:
        parts = model.ops.xp.split(torch2xp(gradient), task.windows.doc_tokens[1:-1].tolist())
        backprop_vectors(list(parts))

    return loss, backprop


def _concatenate(model: Model, vectors: Sequence[Any], docs: list[Doc], width: int) -> torch.Tensor:
    arrays = [array for array, doc in zip(vectors, docs, strict=True) if len(doc)]
    if any(np.shape(a) != (len(d), width) for a, d in zip(arrays, filter(len, docs), strict=True)):
        raise GraphreError(
            f"The model needs one vector of width {width} per token. Check that it listens to the "
            "encoder it was trained with, and that no component retokenises between the two."
        )
    return xp2torch(model.ops.xp.concatenate(arrays))


def _shim(model: Model) -> NetworkShim:
    shim = model.shims[0]
    assert isinstance(shim, NetworkShim)
    return shim
