"""Annotated Docs out. A format is a module with `write`, listed in EXPORTS."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spacy.tokens import Doc

from . import brat, label_studio, prodigy

EXPORTS: dict[str, Callable[[Sequence[Doc], Path], None]] = {
    "label-studio": label_studio.write,
    "prodigy": prodigy.write,
    "brat": brat.write,
}
