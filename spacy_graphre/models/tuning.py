"""Makes the spaCy components in a pipeline faster and leaner. Only their rounding changes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.pipeline import AttributeRuler, Tok2Vec
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..graph.batching import batch_by_size
from .msgpack_hooks import remember_msgpack_hooks
from .ruler_matches import RememberedMatches
from .torch_ops import use_torch_products

# spaCy's CNN holds 15 KB for each token of a batch, however long its Docs are.
_TOKENS_PER_PASS = 8192


@registry.callbacks("spacy-graphre.tune.v1")
def create_callback() -> Callable[[Language], Language]:
    return tune


def tune(nlp: Language) -> Language:
    remember_msgpack_hooks()
    for _, pipe in nlp.components:
        if isinstance(model := getattr(pipe, "model", None), Model):
            use_torch_products(model)
        if isinstance(pipe, Tok2Vec):
            pipe.model._func = partial(_in_passes, pipe.model._func)
        if type(pipe) is AttributeRuler:
            pipe.match = RememberedMatches(pipe)  # type: ignore[method-assign]
    return nlp


def _in_passes(forward: Callable, model: Model, docs: list[Doc], is_train: bool) -> Any:
    if is_train:
        return forward(model, docs, is_train)
    passes = batch_by_size(docs, len, _TOKENS_PER_PASS)
    return [vectors for some in passes for vectors in forward(model, some, False)[0]], None
