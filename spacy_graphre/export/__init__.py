"""Records out. A format is a module with `write`, listed here."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spacy.tokens import Doc

from . import brat, csv_table, graphml, label_studio, neo4j, parquet, prodigy, turtle
from .graph import Graph

PRE_ANNOTATIONS: dict[str, Callable[[Sequence[Doc], Path], None]] = {
    "label-studio": label_studio.write,
    "prodigy": prodigy.write,
    "brat": brat.write,
}
# Each name is also the extension that chooses it.
GRAPHS: dict[str, Callable[[Graph, Path], None]] = {
    "csv": csv_table.write,
    "parquet": parquet.write,
    "graphml": graphml.write,
    "ttl": turtle.write,
    "neo4j": neo4j.write,
}
PAGE = "html"
EXPORTS = (*GRAPHS, PAGE, *PRE_ANNOTATIONS)
