"""The vocabulary's static vectors as they are, with no projection to learn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..errors import GraphreError


@registry.architectures("spacy-graphre.WordVectors.v1")
def build_word_vectors() -> Model:
    return Model("word-vectors", _forward)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    return [model.ops.asarray2f(_look_up(doc)) for doc in docs], lambda _: []


def _look_up(doc: Doc) -> Any:
    vectors = doc.vocab.vectors
    if not vectors.size:
        raise GraphreError(
            "The model needs word vectors, but the pipeline has none. Name a pipeline that has "
            'them, such as [initialize] vectors = "en_core_web_md".'
        )
    keys = doc.to_array(vectors.attr).tolist()
    if vectors.mode == "floret":
        return vectors.get_batch(keys)
    rows = vectors.find(keys=keys)
    return vectors.data[rows] * (rows >= 0)[:, None].astype(np.float32)
