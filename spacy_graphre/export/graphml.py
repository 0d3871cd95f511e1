"""GraphML, streamed. NetworkX would hold two more copies of the graph."""

from pathlib import Path
from typing import Any

from lxml import etree

from .graph import Graph, Node, evidence_json
from .markup import printable

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_EDGE_KEYS = {"label": "string", "count": "int", "score": "double", "evidence": "string"}


def write(graph: Graph, path: Path) -> None:
    with etree.xmlfile(str(path), encoding="utf-8") as file:
        file.write_declaration()
        with file.element("graphml", xmlns=_NAMESPACE):
            keys = {"node": dict.fromkeys(Node._fields, "string"), "edge": _EDGE_KEYS}
            for owner, types in keys.items():
                for name, kind in types.items():
                    attributes = {"id": name, "for": owner, "attr.name": name, "attr.type": kind}
                    file.write(etree.Element("key", attributes))
            with file.element("graph", edgedefault="directed"):
                for i, node in enumerate(graph.nodes):
                    _write(file, "node", {"id": f"n{i}"}, node._asdict())
                for i, edge in enumerate(graph.edges):
                    ends = {"id": f"e{i}", "source": f"n{edge.head}", "target": f"n{edge.tail}"}
                    values = (
                        edge.label,
                        str(len(edge.evidence)),
                        str(edge.score),
                        evidence_json(edge),
                    )
                    _write(file, "edge", ends, dict(zip(_EDGE_KEYS, values, strict=True)))


def _write(file: Any, tag: str, attributes: dict[str, str], data: dict[str, str]) -> None:
    with file.element(tag, attributes):
        for key, value in data.items():
            if value:
                with file.element("data", key=key):
                    file.write(printable(value))
    file.write("\n")
