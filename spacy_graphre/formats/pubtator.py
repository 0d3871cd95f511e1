"""PubTator: a title, an abstract, mentions with concept ids, and relations between the ids."""

import re
from collections.abc import Iterator

from ..errors import GraphreError
from ..records import Record
from .concepts import concept_keys
from .draft import Draft
from .offsets import Marked, code_points, utf8
from .source import Source

_TEXT = re.compile(r"([^\s|]+)\|([ta])\|(.*)", re.IGNORECASE)
_OFFSET = re.compile(r"[0-9]{1,9}")


def recognises(source: Source) -> bool:
    return re.search(r"(?im)^\s?[^\s|{\[]+\|t\|", source.text[:2000]) is not None


def read(source: Source) -> Iterator[tuple[str, Record]]:
    documents: list[tuple[str, str, list[str], list[tuple[str, list[str]]]]] = []
    for where, line in source.lines(strip=False):
        found = _TEXT.fullmatch(line)
        if found and found[2].lower() == "t":
            documents.append((where, found[1], [], []))
        fields = [field.strip() for field in line.split("\t")]
        name = found[1] if found else fields[0]
        if not documents or name != documents[-1][1] or not (found or len(fields) >= 4):
            raise GraphreError(
                f"{where}: expected a title, or a line of the document above with tabs between "
                f"its fields, but found {line[:60]!r}. Correct the line."
            )
        if found:
            documents[-1][2].append(found[3])
        else:
            documents[-1][3].append((where, fields[1:]))
    for start, name, parts, rows in documents:
        units = (code_points, utf8)
        draft = Draft(" ".join(parts), start, source.ledger, units=units, clusters=True)
        for where, (first, second, third, *rest) in rows:
            if _OFFSET.fullmatch(first) and _OFFSET.fullmatch(second):
                label, identifier = (*rest, "", "")[:2]
                keys = concept_keys(identifier)
                span = Marked(int(first), int(second), third)
                draft.entity(span, label, *keys, kb_id=keys[0] if keys else None)
            else:
                draft.link(second, first, third, where)
        yield draft.finish(id=name)
