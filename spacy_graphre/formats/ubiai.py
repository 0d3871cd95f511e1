"""UBIAI's export for relations: `tokens` holds the entities, and links name their first token."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from ..records import Record
from .draft import Draft
from .offsets import PYTHON, Marked
from .source import Source


class _Entity(BaseModel):
    start: int
    end: int
    token_start: int
    text: str | None = None
    label: str | None = Field(None, alias="entityLabel")


class _Relation(BaseModel):
    head: int
    child: int
    label: str | None = Field(None, alias="relationLabel")


class _Document(BaseModel):
    document: str
    name: str | None = Field(None, alias="documentName")
    tokens: list[_Entity]
    relations: list[_Relation] = []


def recognises(source: Source) -> bool:
    return source.has_keys("document", "tokens") and not source.has_keys("text")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, item in source.parse_items(_Document):
        draft = Draft(item.document, where, source.ledger, units=PYTHON)
        for e in item.tokens:
            draft.entity(Marked(e.start, e.end, e.text), e.label, f"token {e.token_start}")
        for relation in item.relations:
            draft.link(f"token {relation.head}", relation.label, f"token {relation.child}")
        yield draft.finish(id=item.name)
