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
        mentions = [fields for _, fields in rows if _is_mention(fields)]
        spans = [Marked(int(first), int(end), quote) for first, end, quote, *_ in mentions]
        # Spaces after a title count in some files, and in others an editor added them later.
        texts = (" ".join(part.rstrip() for part in parts), " ".join(parts))
        text = max(texts, key=lambda text: sum(span.fits(text) for span in spans))
        draft = Draft(text, start, source.ledger, units=(code_points, utf8), clusters=True)
        for span, fields in zip(spans, mentions, strict=True):
            label, identifier = (*fields[3:], "", "")[:2]
            keys = concept_keys(identifier)
            draft.entity(span, label, *keys, kb_id=keys[0] if keys else None)
        for where, fields in rows:
            if not _is_mention(fields):
                draft.link(fields[1], fields[0], fields[2], where)
        yield draft.finish(id=name)


def _is_mention(fields: list[str]) -> bool:
    return all(map(_OFFSET.fullmatch, fields[:2]))
