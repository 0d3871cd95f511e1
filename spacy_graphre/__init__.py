"""Relation extraction for spaCy. Importing this registers `Doc._.triples`."""

from typing import TYPE_CHECKING, Any

from . import scoring  # noqa: F401  (registers the scorer)
from .component import GraphRelex
from .errors import GraphreError
from .examples import make_examples
from .triples import Triple, is_annotated
from .workflows.explain import LabelScore, score_pair

if TYPE_CHECKING:
    from .workflows.export import build_graph, export_triples, render

__all__ = [
    "GraphRelex",
    "GraphreError",
    "LabelScore",
    "Triple",
    "build_graph",
    "export_triples",
    "is_annotated",
    "make_examples",
    "render",
    "score_pair",
]


def __getattr__(name: str) -> Any:
    # spaCy imports this package for every pipeline, and most never export anything.
    if name in __all__:
        from .workflows import export

        return getattr(export, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
