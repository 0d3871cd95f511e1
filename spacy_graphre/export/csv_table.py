"""Edges as CSV, safe to open in a spreadsheet."""

import csv
from pathlib import Path

from .graph import COLUMNS, Graph, evidence_json


def write(graph: Graph, path: Path) -> None:
    # The mark tells Excel that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(COLUMNS)
        for edge in graph.edges:
            head, tail = (map(_as_text, graph.nodes[node]) for node in (edge.head, edge.tail))
            measures = (len(edge.evidence), edge.score, evidence_json(edge))
            rows.writerow((edge.head, *head, _as_text(edge.label), edge.tail, *tail, *measures))


def _as_text(cell: str) -> str:
    """A spreadsheet would run such a cell as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
