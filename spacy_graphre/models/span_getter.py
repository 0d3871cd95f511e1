from collections.abc import Callable, Sequence
from functools import partial

from spacy.tokens import Doc, Span
from spacy_transformers.util import registry

from ..graph.windows import Windows, check_window_settings


@registry.span_getters("spacy-graphre.windows.v1")  # type: ignore[attr-defined]
def create_span_getter(reach: int = 1, max_words: int = 128) -> Callable:
    """Give the transformer the windows that `graph_relex` has with the same settings."""
    check_window_settings(reach, max_words)
    return partial(_get_spans, reach=reach, max_words=max_words)


def _get_spans(docs: Sequence[Doc], reach: int, max_words: int) -> list[list[Span]]:
    return Windows(list(docs), reach, max_words).spans()
