"""Prodigy's `relations` tasks, as `db-out` writes them."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from ..records import Record
from .draft import Draft
from .offsets import PYTHON, Marked
from .source import Source


class _Span(BaseModel):
    start: int
    end: int
    label: str | None = None
    text: str | None = None
    token_start: int | None = None
    token_end: int | None = None


class _Relation(BaseModel):
    head: int | None = None
    child: int | None = None
    head_span: _Span | None = None
    child_span: _Span | None = None
    label: str | None = None
    score: float | None = None


class _Task(BaseModel):
    text: str
    answer: str = "accept"
    tokens: list[_Span] = []
    spans: list[_Span] = []
    relations: list[_Relation] | None = None
    meta: dict[str, Any] = {}


def recognises(source: Source) -> bool:
    keys = ("spans", "relations", "_task_hash")
    return any(source.has_keys("text", key) for key in keys) and not source.has_keys("triples")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    for where, task in source.parse_items(_Task):
        if task.answer.lower() != "accept":
            source.ledger.notes.append(f"{where}: skipped, as its answer is {task.answer!r}")
            continue
        if task.relations is None:
            source.ledger.notes.append(f"{where}: skipped, as it was not annotated for relations")
            continue
        draft = Draft(task.text, where, source.ledger, units=PYTHON)
        spans = {(span.start, span.end): span for span in task.spans}
        by_token = dict(enumerate(task.tokens)) | {
            token: span for span in task.spans for token in (span.token_start, span.token_end)
        }
        arguments = []
        for relation in task.relations:
            keys: list[Any] = []
            ends = (relation.head_span, relation.head), (relation.child_span, relation.child)
            for given, token in ends:
                # An arrow may end on a bare token that is not among the spans.
                span = given or (None if token is None else by_token.get(token))
                keys.append((span.start, span.end) if span else f"token {token}")
                if span and keys[-1] not in spans:
                    arguments.append(span)
            draft.link(keys[0], relation.label, keys[1], score=relation.score)
        for span in task.spans + arguments:
            draft.entity(
                Marked(span.start, span.end, span.text), span.label, (span.start, span.end)
            )
        yield draft.finish(id=_plain(task.meta.get("id")), document=_plain(task.meta.get("source")))


def _plain(value: object) -> object:
    return value if type(value) in (str, int) else None
