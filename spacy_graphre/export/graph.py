"""Mentions merged into nodes, and triples into edges that keep their evidence."""

import json
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import require
from ..records import Entity
from .documents import Document

_encode = json.JSONEncoder(ensure_ascii=False).encode
# For records that no tagger has marked.
_PRONOUNS = frozenset(
    {
        *("i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves"),
        *("you", "your", "yours", "yourself", "yourselves", "it", "its", "itself"),
        *("he", "him", "his", "himself", "she", "her", "hers", "herself"),
        *("they", "them", "their", "theirs", "themselves"),
        *("this", "that", "these", "those", "who", "whom", "whose", "which"),
    }
)


class Node(NamedTuple):
    name: str  # Its first mention that is no pronoun.
    type: str
    kb_id: str


class Evidence(NamedTuple):
    document: str
    head_start: int
    head_end: int
    tail_start: int
    tail_end: int
    score: float
    sentence: str


class Edge(NamedTuple):
    head: int  # An index into the graph's nodes.
    label: str
    tail: int
    evidence: list[Evidence]

    @property
    def score(self) -> float:
        return max(evidence.score for evidence in self.evidence)


class Graph:
    """aliases: the `kb_id` for each name, in any letter case."""

    def __init__(
        self, documents: Iterable[Document] = (), aliases: Mapping[str, str] | None = None
    ) -> None:
        self.nodes: list[Node] = []
        self._aliases = {normalise(name): kb_id for name, kb_id in (aliases or {}).items()}
        self._node_ids: dict[Hashable, int] = {}
        self._named_by_pronoun: set[int] = set()
        self._evidence: dict[tuple[int, str, int], list[Evidence]] = {}
        self._strings: dict[str, str] = {}
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> list[tuple[int, str, int]]:
        """Return the edge that each of the document's links went to."""
        ends = dict.fromkeys(end for link in document.links for end in (link.head, link.tail))
        nodes = {end: self._find_node(document, document.entities[end]) for end in ends}
        name, keys = str(document.name), []
        sentences: dict[str, str] = {}
        for link in document.links:
            head, tail = document.entities[link.head], document.entities[link.tail]
            sentence = document.sentence(min(head.start, tail.start), max(head.end, tail.end))
            offsets = (head.start, head.end, tail.start, tail.end)
            evidence = Evidence(
                name, *offsets, link.score, sentences.setdefault(sentence, sentence)
            )
            keys.append((nodes[link.head], self._shared(link.label), nodes[link.tail]))
            self._evidence.setdefault(keys[-1], []).append(evidence)
        return keys

    @property
    def edges(self) -> Iterator[Edge]:
        return (Edge(*key, evidence) for key, evidence in self._evidence.items())

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each edge, with the keys in COLUMNS."""
        for edge in self.edges:
            head, tail = self.nodes[edge.head], self.nodes[edge.tail]
            evidence = [item._asdict() for item in edge.evidence]
            cells = (edge.head, *head, edge.label, edge.tail, *tail, len(evidence), edge.score)
            yield dict(zip(COLUMNS, (*cells, evidence), strict=True))

    def to_pandas(self) -> Any:
        return require("pandas", "graph").DataFrame(self.rows(), columns=COLUMNS)

    def to_networkx(self) -> Any:
        import networkx

        graph = networkx.MultiDiGraph()
        graph.add_nodes_from((i, node._asdict()) for i, node in enumerate(self.nodes))
        for row in self.rows():
            data = {key: row[key] for key in ("label", "count", "score", "evidence")}
            graph.add_edge(row["head_node"], row["tail_node"], row["label"], **data)
        return graph

    def _find_node(self, document: Document, entity: Entity) -> int:
        name = " ".join(document.text[entity.start : entity.end].split())
        plain = normalise(name)
        # "US" and "WHO" are names.
        is_pronoun = entity.pronoun or (plain in _PRONOUNS and not name[1:].isupper())
        kb_id = entity.kb_id or ("" if is_pronoun else self._aliases.get(plain, ""))
        node = Node(name, self._shared(entity.label), kb_id)
        index = len(self.nodes)
        if kb_id or not is_pronoun:
            index = self._node_ids.setdefault(kb_id or (plain, node.type), index)
        if index == len(self.nodes):
            self.nodes.append(node)
            if is_pronoun:
                self._named_by_pronoun.add(index)
        elif not is_pronoun and index in self._named_by_pronoun:
            self.nodes[index] = node
            self._named_by_pronoun.remove(index)
        return index

    def _shared(self, string: str) -> str:
        return self._strings.setdefault(string, string)


COLUMNS = (
    *("head_node", "head", "head_type", "head_kb_id", "label"),
    *("tail_node", "tail", "tail_type", "tail_kb_id", "count", "score", "evidence"),
)


def normalise(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def evidence_json(edge: Edge) -> str:
    return _encode([item._asdict() for item in edge.evidence])
