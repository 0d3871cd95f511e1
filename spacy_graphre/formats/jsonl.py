"""Our own records."""

from collections.abc import Iterator

from ..records import Record
from .source import Source


def recognises(source: Source) -> bool:
    return source.has_keys("text")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    return source.parse_items(Record)
