"""SpERT's format, used for CoNLL04 and SciERC: tokens, and entities with exclusive ends."""

from collections.abc import Iterator

from pydantic import BaseModel

from ..records import Record
from .source import Source
from .tokenized import TokenizedText


class _Entity(BaseModel):
    type: str
    start: int
    end: int


class _Relation(BaseModel):
    type: str
    head: int
    tail: int


class _Item(BaseModel):
    tokens: list[str]
    entities: list[_Entity]
    relations: list[_Relation]
    orig_id: str | int | None = None


def recognises(source: Source) -> bool:
    return source.has_keys("tokens", "entities", "relations")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, item in source.parse_items(_Item):
        text = TokenizedText(item.tokens, where)
        data = text.fields() | {
            "entities": [text.entity(e.start, e.end - 1, e.type) for e in item.entities],
            "triples": [{"head": r.head, "label": r.type, "tail": r.tail} for r in item.relations],
        }
        if item.orig_id is not None:
            data["id"] = item.orig_id
        yield where, Record.parse(data, where)
