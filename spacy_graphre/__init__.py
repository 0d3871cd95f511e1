"""Relation extraction for spaCy. Importing this registers `Doc._.triples`."""

from . import scoring  # noqa: F401  (registers the scorer)
from .component import GraphRelex
from .errors import GraphreError
from .examples import make_examples
from .triples import Triple, is_annotated
from .workflows.explain import LabelScore, score_pair

__all__ = [
    "GraphRelex",
    "GraphreError",
    "LabelScore",
    "Triple",
    "is_annotated",
    "make_examples",
    "score_pair",
]
