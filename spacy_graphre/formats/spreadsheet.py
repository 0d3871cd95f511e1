"""A spreadsheet with a triple in each row: text, head, label, tail."""

import io
import re
import unicodedata
from collections.abc import Iterator

from ..errors import GraphreError
from ..records import Record
from .draft import Draft
from .offsets import Marked
from .source import Source
from .table import find_header, read_rows

_HEADS, _TAILS = ("head", "subject", "entity1", "e1"), ("tail", "object", "entity2", "e2")
_NAMES = {
    "text": ("text", "sentence"),
    "head": _HEADS,
    "label": ("label", "relation", "predicate"),
    "tail": _TAILS,
    "head_type": [name + "type" for name in _HEADS],
    "tail_type": [name + "type" for name in _TAILS],
}
_REQUIRED = ("text", "head", "label", "tail")


def recognises(source: Source) -> bool:
    is_table = source.path.suffix.lower() in (".csv", ".tsv")
    return is_table or find_header(io.StringIO(source.text), _NAMES, _REQUIRED) is not None


def read(source: Source) -> Iterator[tuple[str, Record]]:
    drafts: dict[str, Draft] = {}
    text = ""
    for where, row, fault in read_rows(io.StringIO(source.text), source.path, _NAMES, _REQUIRED):
        if fault:
            raise GraphreError(f"{where} {fault}.")
        # A cell merged over several rows is saved in the first alone.
        text = _normalise(row.get("text", "")) or text
        if text not in drafts:
            drafts[text] = Draft(text, where, source.ledger, clusters=True)
        head, label, tail = (_normalise(row.get(name, "")) for name in _REQUIRED[1:])
        if not (head or tail) and (not label or label.lower().startswith(("no_", "no ", "none"))):
            continue
        for name, kind in ((head, row.get("head_type")), (tail, row.get("tail_type"))):
            for span in _occurrences(name, text):
                drafts[text].entity(span, kind, name)
        if absent := [name for name in (head, tail) if not _occurrences(name, text)]:
            source.ledger.lost.append(f"{where}: {absent[0]!r} is not in the row's text")
        else:
            drafts[text].link(head, label, tail, where)
    for where, record in (draft.finish() for draft in drafts.values()):
        # A row with only a text says that it has no triple, not that it has no entity.
        yield where, record if record.entities else Record(text=record.text, triples=[])


def _normalise(cell: str) -> str:
    return unicodedata.normalize("NFC", cell)


def _occurrences(name: str, text: str) -> list[Marked]:
    """As whole words if there are any, and in the same case if there are any."""
    exact = r"\s+".join(map(re.escape, name.split()))
    whole = rf"(?<!\w){exact}(?!\w)"
    for pattern in (whole, f"(?i){whole}", exact) if name else ():
        if found := [Marked(*match.span()) for match in re.finditer(pattern, text)]:
            return found
    return []
