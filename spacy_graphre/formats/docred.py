"""DocRED's format: relations between clusters of mentions."""

from collections.abc import Iterator
from itertools import accumulate

from pydantic import BaseModel, Field

from ..errors import GraphreError
from ..records import Record
from .draft import Draft
from .source import Source
from .tokenized import TokenizedText


class _Mention(BaseModel):
    sent_id: int = Field(ge=0)
    pos: tuple[int, int]
    type: str


class _Fact(BaseModel):
    h: int
    r: str
    t: int


class _Document(BaseModel):
    title: str | None = None
    sents: list[list[str]]
    clusters: list[list[_Mention]] = Field(alias="vertexSet")
    labels: list[_Fact]


def recognises(source: Source) -> bool:
    return source.has_keys("sents", "vertexSet")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, item in source.parse_items(_Document):
        text = TokenizedText([token for sentence in item.sents for token in sentence], where)
        starts = list(accumulate(map(len, item.sents), initial=0))
        draft = Draft(text.text, where, source.ledger, clusters=True)
        for number, cluster in enumerate(item.clusters):
            for mention in cluster:
                if mention.sent_id >= len(item.sents):
                    raise GraphreError(
                        f"{where}: there is no sentence {mention.sent_id}. Correct it."
                    )
                first, end = (starts[mention.sent_id] + offset for offset in mention.pos)
                draft.entity(text.span(first, end - 1), mention.type, number)
        for fact in item.labels:
            draft.link(fact.h, fact.r, fact.t)
        yield draft.finish(id=item.title, **text.fields())
