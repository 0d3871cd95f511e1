"""DyGIE's format: tokens numbered through the document, and spans with inclusive ends."""

from collections.abc import Iterator
from itertools import chain

from pydantic import BaseModel

from ..records import Record
from .draft import Draft
from .source import Source
from .tokenized import TokenizedText


class _Document(BaseModel):
    doc_key: str | int | None = None
    sentences: list[list[str]]
    ner: list[list[tuple[int, int, str]]] = []
    relations: list[list[tuple[int, int, int, int, str]]]


def recognises(source: Source) -> bool:
    return source.has_keys("sentences", "relations") or source.has_keys("sentences", "ner")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, item in source.parse_items(_Document):
        text = TokenizedText(list(chain(*item.sentences)), where)
        draft = Draft(text.text, where, source.ledger)
        entities = list(chain(*item.ner))
        listed = {entity[:2] for entity in entities}
        for relation in chain(*item.relations):
            head, tail = relation[:2], relation[2:4]
            entities += [(*argument, "") for argument in (head, tail) if argument not in listed]
            draft.link(head, relation[4], tail)
        for first, last, label in entities:
            draft.entity(text.span(first, last), label, (first, last))
        yield draft.finish(id=item.doc_key, **text.fields())
