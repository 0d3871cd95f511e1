"""One offline page: the graph, a table of its edges, and the documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from ..errors import GraphreError
from .arcs import draw, hue
from .documents import Document
from .graph import Edge, Graph
from .markup import fill

MAX_CHARACTERS = 2_000_000
MAX_TRIPLES = 20_000
MAX_DRAWN_EDGES = 200
_VIEW_WIDTH = 900


def write(documents: Iterable[Document], path: Path, aliases: Mapping[str, str]) -> None:
    graph = Graph(aliases=aliases)
    kept: list[Document] = []
    places = defaultdict(list)
    n_characters = n_triples = 0
    for document in documents:
        n_characters, n_triples = n_characters + len(document.text), n_triples + len(document.links)
        if n_characters > MAX_CHARACTERS or n_triples > MAX_TRIPLES:
            raise GraphreError(
                f"A page holds {MAX_CHARACTERS:,} characters and {MAX_TRIPLES:,} triples at most. "
                "Export fewer records, or to .graphml for a graph tool."
            )
        for link, key in enumerate(graph.add(document)):
            places[key].append((len(kept), link))
        kept.append(document)
    edges = sorted(graph.edges, key=lambda edge: (-len(edge.evidence), -edge.score))
    evidence = [
        [
            {"document": number, "link": link, "name": item.document}
            | {"score": item.score, "sentence": item.sentence}
            for item, (number, link) in zip(edge.evidence, places[edge[:3]], strict=True)
        ]
        for edge in edges
    ]
    positions, height = _arrange(edges[:MAX_DRAWN_EDGES])
    page = fill(
        "page.html",
        documents=[(document.name, Markup(draw(document))) for document in kept],
        nodes=graph.nodes,
        edges=edges,
        labels=sorted({edge.label for edge in edges}),
        evidence=evidence,
        positions=positions,
        curves=_curves(edges[:MAX_DRAWN_EDGES], positions),
        width=_VIEW_WIDTH,
        height=height,
        hue=hue,
    )
    path.write_text(page, encoding="utf-8")


def _arrange(edges: list[Edge]) -> tuple[dict[int, tuple[float, float]], float]:
    """Lay out each connected part alone, and shelve the parts from the largest down."""
    import networkx

    graph = networkx.Graph((edge.head, edge.tail) for edge in edges)
    positions: dict[int, tuple[float, float]] = {}
    left = top = shelf = 0.0
    for part in sorted(networkx.connected_components(graph), key=len, reverse=True):
        width = min(_VIEW_WIDTH, 150 * len(part))
        height = 60 if len(part) <= 2 else 60 + 30 * len(part)
        if left + width > _VIEW_WIDTH:
            left, top, shelf = 0.0, top + shelf, 0.0
        layout = networkx.spring_layout(
            graph.subgraph(part), k=2 / len(part) ** 0.5, iterations=300, seed=0
        )
        # Turn the part's long axis to the box's, and stretch it to fill the box.
        points = np.array(list(layout.values()))
        points = (points @ np.linalg.svd(points)[2].T)[:, :: 1 if width > height else -1]
        points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 0.01)
        points = points * (width - 160, height - 60) + (left + 80, top + 25)
        positions |= {
            node: (x, y) for node, (x, y) in zip(layout, points.round(1).tolist(), strict=True)
        }
        left, shelf = left + width, max(shelf, height)
    return positions, top + shelf


def _curves(edges: list[Edge], positions: dict[int, tuple[float, float]]) -> list[dict[str, Any]]:
    """Edges between the same two nodes bend apart."""
    seen: Counter[frozenset[int]] = Counter()
    curves = []
    for edge in edges:
        head, tail = complex(*positions[edge.head]), complex(*positions[edge.tail])
        rank = seen[ends := frozenset((edge.head, edge.tail))]
        seen[ends] += 1
        side = (-1) ** rank * (1 if edge.head < edge.tail else -1) * ((rank + 1) // 2)
        bend = (head + tail) / 2 + (
            36j * side * (tail - head) / abs(tail - head) if head != tail else -40j
        )
        points = (head, bend, tail, (head + 2 * bend + tail) / 4)
        (a, b, c, middle) = (f"{point.real:.1f} {point.imag:.1f}" for point in points)
        curves.append({"path": f"M{a}Q{b} {c}", "middle": middle})
    return curves
