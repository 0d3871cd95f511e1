"""Edges as Parquet, with their evidence nested."""

from pathlib import Path

from spacy.util import minibatch

from ..errors import require
from .graph import COLUMNS, Evidence, Graph


def write(graph: Graph, path: Path) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    kinds = {str: arrow.string(), int: arrow.int64(), float: arrow.float64()}
    evidence = arrow.struct({name: kinds[kind] for name, kind in Evidence.__annotations__.items()})
    types = dict.fromkeys(("head_node", "tail_node", "count"), kinds[int])
    types |= {"score": kinds[float], "evidence": arrow.list_(evidence)}
    schema = arrow.schema({name: types.get(name, kinds[str]) for name in COLUMNS})
    with parquet.ParquetWriter(path, schema) as writer:
        for rows in minibatch(graph.rows(), 20_000):
            writer.write_table(arrow.Table.from_pylist(rows, schema))
