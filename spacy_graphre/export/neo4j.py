"""A folder of the two CSV files that `neo4j-admin database import` takes."""

import csv
from collections.abc import Iterable
from pathlib import Path

from .graph import Graph, evidence_json

NODES, EDGES = "nodes.csv", "relationships.csv"


def write(graph: Graph, folder: Path) -> None:
    folder.mkdir()
    # A type is a property, since the importer would split a :LABEL at semicolons.
    nodes = ((i, *map(_one_line, node), "Entity") for i, node in enumerate(graph.nodes))
    _write(folder / NODES, (":ID", "name", "type", "kb_id", ":LABEL"), nodes)
    edges = (
        (e.head, e.tail, _one_line(e.label), len(e.evidence), e.score, evidence_json(e))
        for e in graph.edges
    )
    header = (":START_ID", ":END_ID", ":TYPE", "count:int", "score:double", "evidence")
    _write(folder / EDGES, header, edges)


def _one_line(cell: str) -> str:
    return " ".join(cell.splitlines())


def _write(path: Path, header: tuple[str, ...], rows: Iterable[tuple]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
