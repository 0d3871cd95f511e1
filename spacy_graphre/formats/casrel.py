"""CasRel's format, used for NYT and WebNLG: triples of strings, with no offsets or types."""

from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict

from ..records import Record
from .source import Source


class _Item(BaseModel):
    model_config = ConfigDict(extra="allow")

    text: str
    triple_list: list[tuple[str, str, str]]


def recognises(source: Source) -> bool:
    return source.has_keys("text", "triple_list")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, item in source.parse_items(_Item):
        triples = [{"head": h, "label": r, "tail": t} for h, r, t in item.triple_list]
        data = item.model_dump(exclude={"triple_list"}) | {"triples": triples}
        yield where, Record.parse(data, where)
