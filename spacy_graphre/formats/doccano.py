"""doccano's JSONL with relations. Its page counts in UTF-16 units."""

from collections.abc import Iterator

from pydantic import BaseModel

from ..records import Record
from .draft import Draft
from .offsets import JAVASCRIPT, Marked
from .source import Source


class _Entity(BaseModel):
    id: int | str
    start_offset: int
    end_offset: int
    label: str


class _Relation(BaseModel):
    from_id: int | str
    to_id: int | str
    type: str | None = None


class _Example(BaseModel):
    id: int | str | None = None
    text: str
    entities: list[_Entity]
    relations: list[_Relation]


def recognises(source: Source) -> bool:
    return source.has_keys("text", "entities", "relations") and not source.has_keys("tokens")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, example in source.parse_items(_Example):
        draft = Draft(example.text, where, source.ledger, units=JAVASCRIPT)
        for entity in example.entities:
            draft.entity(Marked(entity.start_offset, entity.end_offset), entity.label, entity.id)
        for relation in example.relations:
            draft.link(relation.from_id, relation.type, relation.to_id)
        yield draft.finish(id=example.id)
