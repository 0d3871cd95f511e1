"""Records as the graph and the renderer need them: mentions, links between them, and sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..alignment import gold_to_fields, record_to_doc
from ..errors import GraphreError
from ..gold import read_gold
from ..predicted import predicted_fields
from ..records import Entity, Record

Items = Iterable[Doc | Record | Mapping[str, Any]]

MAX_SENTENCE_MARGIN = 300
_SENTENCE_END = re.compile(r"[.!?]\s+(?=[^a-z])|[。！？]|\n\s*\n")


class Link(NamedTuple):
    head: int
    label: str
    tail: int
    score: float


@dataclass
class Document:
    name: str | int
    text: str
    entities: list[Entity]
    links: list[Link]
    sentences: list[tuple[int, int]] | None

    @classmethod
    def from_record(cls, record: Record, number: int) -> Document:
        """A record with no id is named by its number."""
        if any(not isinstance(end, int) for t in record.triples or [] for end in (t.head, t.tail)):
            gold = read_gold(_align(_tokenizer(), record, number))
            gold.bags.clear()
            record = Record.parse(record.to_json() | {"unrelated": []} | gold_to_fields(gold))
        triples: list[Any] = record.triples or []
        links = [
            Link(t.head, t.label, t.tail, 1.0 if t.score is None else t.score) for t in triples
        ]
        name = number if record.id is None else record.id
        return cls(name, record.text, record.entities or [], links, record.sentences)

    def sentence(self, start: int, end: int) -> str:
        """The sentences that hold these characters, less the far ends of very long ones."""
        first = self._edges[bisect_right(self._edges, start) - 1]
        last = self._edges[bisect_right(self._edges, end - 1)]
        margin = MAX_SENTENCE_MARGIN
        return self.text[max(first, start - margin) : min(last, end + margin)].strip()

    @cached_property
    def _edges(self) -> list[int]:
        if self.sentences is None:
            starts = [found.end() for found in _SENTENCE_END.finditer(self.text)]
        else:
            starts = [start for start, _ in self.sentences]
        return sorted({0, *starts, len(self.text)})


def to_documents(items: Items, kb_attribute: str | None = None) -> Iterator[Document]:
    for number, record in _numbered_records(items, kb_attribute):
        yield Document.from_record(record, number)


def to_aligned_docs(nlp: Language, items: Items) -> Iterator[Doc]:
    return (_align(nlp, _for_review(r, number), number) for number, r in _numbered_records(items))


def _for_review(record: Record, number: int) -> Record:
    """Draw what a teacher doubted, to keep or delete, and not all the pairs that it ruled out."""
    data = record.to_json()
    if "teachers" not in data:
        return record
    triples = [*(data.get("triples") or []), *(data.get("unsure") or [])]
    return Record.parse(data | {"triples": triples, "unrelated": []}, f"Record {number}")


def _align(nlp: Language, record: Record, number: int) -> Doc:
    doc, lost, _ = record_to_doc(nlp, record)
    if lost:
        raise GraphreError(f"Record {number}: {lost[0]}. Correct it.")
    return doc


def _numbered_records(
    items: Items, kb_attribute: str | None = None
) -> Iterator[tuple[int, Record]]:
    for number, item in enumerate(items, 1):
        if isinstance(item, Doc):
            item = predicted_fields(item, kb_attribute=kb_attribute) | {"text": item.text}
        yield number, item if isinstance(item, Record) else Record.parse(item, f"Record {number}")


@cache
def _tokenizer() -> Language:
    return spacy.blank("xx")
