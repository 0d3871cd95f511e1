"""brat's standoff format: an `.ann` file beside its `.txt`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from ..errors import GraphreError
from ..records import Record
from .draft import Draft
from .offsets import PYTHON, Marked, Unit
from .source import Source

SUFFIX = ".ann"
MAX_EQUIVALENTS = 100

_SPAN = re.compile(r"(T\S*)\s+(\S+)\s+(\d{1,9} \d{1,9}(?:; ?\d{1,9} \d{1,9})*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)(?:\t.*)?")
_EVENT = re.compile(r"(E\S*)\s+\S+:(\S+)(.*)")
_EQUIVALENCE = re.compile(r"\*\s+(\S+)\s+(\S+\s[^\t]+)(?:\t.*)?")
_REFERENCE = re.compile(r"N\S*\s+\S+\s+(\S+)\s+(\S+).*")
_ATTRIBUTE_OR_NOTE = re.compile(r"[AM]\d\S*\s.*|#.*")


def recognises(source: Source) -> bool:
    return source.path.suffix.lower() == SUFFIX


def read(source: Source) -> Iterator[tuple[str, Record]]:
    lines = list(source.lines())
    if not lines:
        # brat makes an empty file for each text, before anyone has looked at it.
        source.ledger.notes.append(f"{source.path}: skipped, as it is empty")
        return
    texts = (source.path.with_suffix(suffix) for suffix in (".txt", ".TXT"))
    text_path = next((path for path in texts if path.is_file()), None)
    if text_path is None:
        raise GraphreError(f"{source.path} has no text. Put {source.path.stem}.txt beside it.")
    text = Source(text_path, source.ledger).verbatim
    units = [*PYTHON, *map(_after_byte_order_mark, PYTHON)]
    draft = Draft(text, str(source.path), source.ledger, units=units)

    spans, events, kb_ids, n_event_arguments = [], defaultdict(list), {}, 0
    for where, line in lines:
        if found := _SPAN.fullmatch(line):
            spans.append(found)
        elif found := _RELATION.fullmatch(line):
            label, first_role, head, _, tail = found.groups()
            head, tail = (tail, head) if first_role.lower() == "arg2" else (head, tail)
            draft.link(head, label, tail, where)
        elif found := _EVENT.fullmatch(line):
            events[found[2]].append(found[1])
            n_event_arguments += len(found[3].split())
        elif found := _EQUIVALENCE.fullmatch(line):
            members = found[2].split()
            if len(members) > MAX_EQUIVALENTS:
                raise GraphreError(f"{where}: joins over {MAX_EQUIVALENTS} entities. Remove it.")
            for head, tail in permutations(members, 2):
                draft.link(head, found[1], tail, where)
        elif found := _REFERENCE.fullmatch(line):
            kb_ids[found[1]] = found[2]
        elif not _ATTRIBUTE_OR_NOTE.fullmatch(line):
            raise GraphreError(f"{where}: {line[:60]!r} is no brat annotation. Correct the line.")
    for found in spans:
        name, label, ranges, quote = found.groups()
        offsets = [int(number) for number in re.findall(r"\d+", ranges)]
        fragments = sorted(zip(offsets[::2], offsets[1::2], strict=True))
        if len(fragments) > 1:
            source.ledger.notes.append(
                f"{source.path}: {name} became the span that covers its parts"
            )
        span = Marked(fragments[0][0], max(offsets), None if len(fragments) > 1 else quote)
        # A relation that points at an event points at its trigger.
        draft.entity(span, label, name, *events[name], kb_id=kb_ids.get(name))
    if n_event_arguments:
        note = f"left out {n_event_arguments} arguments of events, which are not relations"
        source.ledger.notes.append(f"{source.path}: {note}")
    yield draft.finish(id=source.path.stem)


def _after_byte_order_mark(unit: Unit) -> Unit:
    """brat counts the mark as a character, and reading the text drops it."""
    return lambda text: [width + (i == 0) for i, width in enumerate(unit(text))]
