"""RDF Turtle. Each edge is a plain triple, and a reified statement with its count and evidence."""

import contextlib
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..errors import require
from .graph import Graph, evidence_json

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "g": "urn:graphre:",
    **{name: f"urn:graphre:{name}:" for name in ("node", "kb", "type", "relation")},
}


def write(graph: Graph, path: Path) -> None:
    rdf = require("pyoxigraph", "graph")
    rdf.serialize(_triples(graph, rdf), str(path), rdf.RdfFormat.TURTLE, prefixes=PREFIXES)


def _triples(graph: Graph, rdf: Any) -> Iterator[Any]:
    @cache
    def term(prefix: str, name: str) -> Any:
        return rdf.NamedNode(PREFIXES[prefix] + quote(name, safe=""))

    # Nodes with no kb_id are this graph's own, and must not merge with another file's.
    scope = hashlib.sha256(repr([len(graph.nodes), graph.nodes[:1000]]).encode()).hexdigest()[:8]

    def node(index: int) -> Any:
        kb_id = graph.nodes[index].kb_id
        if not kb_id:
            return rdf.NamedNode(f"{PREFIXES['node']}{scope}-{index}")
        if kb_id.startswith(("http://", "https://")):
            with contextlib.suppress(ValueError):
                return rdf.NamedNode(kb_id)
        return rdf.NamedNode(PREFIXES["kb"] + quote(kb_id, safe=""))

    nodes = [node(index) for index in range(len(graph.nodes))]
    for subject, (name, kind, _) in zip(nodes, graph.nodes, strict=True):
        yield rdf.Triple(subject, term("rdf", "type"), term("type", kind))
        yield rdf.Triple(subject, term("rdfs", "label"), rdf.Literal(name))
    properties = [term("rdf", name) for name in ("subject", "predicate", "object")]
    properties += [term("g", name) for name in ("count", "score", "evidence")]
    for index, edge in enumerate(graph.edges):
        fact = (nodes[edge.head], term("relation", edge.label), nodes[edge.tail])
        yield rdf.Triple(*fact)
        statement = rdf.BlankNode(f"e{index}")
        measures = map(rdf.Literal, (len(edge.evidence), edge.score, evidence_json(edge)))
        for name, value in zip(properties, (*fact, *measures), strict=True):
            yield rdf.Triple(statement, name, value)
