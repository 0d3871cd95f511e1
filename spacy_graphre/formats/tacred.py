"""TACRED's format: one labelled pair per sentence, with inclusive ends."""

from collections.abc import Iterator

from pydantic import BaseModel

from ..records import Record
from .one_pair import label_one_pair
from .source import Source
from .tokenized import TokenizedText


class _Item(BaseModel):
    id: str | int | None = None
    token: list[str]
    relation: str
    subj_start: int
    subj_end: int
    subj_type: str
    obj_start: int
    obj_end: int
    obj_type: str


_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def recognises(source: Source) -> bool:
    return source.has_keys("token", "subj_start", "obj_start")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, item in source.parse_items(_Item):
        text = TokenizedText([_BRACKETS.get(token.upper(), token) for token in item.token], where)
        entities = [
            text.entity(item.subj_start, item.subj_end, item.subj_type),
            text.entity(item.obj_start, item.obj_end, item.obj_type),
        ]
        data = {"id": item.id, **text.fields(), "entities": entities}
        yield where, Record.parse(data | label_one_pair(0, item.relation, 1), where)
