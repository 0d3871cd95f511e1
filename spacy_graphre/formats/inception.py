"""What INCEpTION's formats share: layers and features have the names that the user gave them."""

import re
from collections.abc import Iterable, Mapping

_LIKELY_NAMES = ("label", "value", "relation", "relationtype", "type")
_NOT_A_LABEL = re.compile(r"true|false|[-+]?[\d.]+|https?://.*", re.IGNORECASE)


def is_syntax(layer: str) -> bool:
    """The built-in dependency layer is a relation layer too."""
    return ".api.syntax.type.dependency." in layer


def label_feature(features: Mapping[str, Iterable[object]]) -> str | None:
    """Of the features whose values are words, pick one with a likely name, else the first."""
    worded = [
        name
        for name, values in features.items()
        if any(isinstance(v, str) and v and not _NOT_A_LABEL.fullmatch(v) for v in values)
    ]
    likely = (name for wanted in _LIKELY_NAMES for name in worded if name.lower() == wanted)
    return next(likely, worded[0] if worded else None)
