"""Builds a record from an annotation tool's entities and links, and accounts for every link."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from ..records import Record
from ..triples import UNTYPED, Mention
from .ledger import Ledger
from .offsets import Marked, Unit, code_points, to_code_points

_NO_RELATION = re.compile(r"no[-_ ]?rel(ation)?|not[-_ ]?related|unrelated", re.IGNORECASE)


class _Entity(NamedTuple):
    span: Marked
    label: str
    kb_id: str
    keys: tuple[Hashable, ...]


class _Link(NamedTuple):
    head: Hashable
    label: str | None
    tail: Hashable
    where: str
    score: float | None


class _Unusable(Exception):
    pass


class Draft:
    """clusters: whether a key may name several mentions of one thing, rather than one span."""

    def __init__(
        self,
        text: str,
        where: str,
        ledger: Ledger,
        *,
        units: Sequence[Unit] = (code_points,),
        clusters: bool = False,
    ) -> None:
        self._text = text
        self._where = where
        self._ledger = ledger
        self._units = units
        self._clusters = clusters
        self._entities: list[_Entity] = []
        self._links: list[_Link] = []

    def entity(
        self, span: Marked, label: str | None, *keys: Hashable, kb_id: str | None = None
    ) -> None:
        self._entities.append(_Entity(span, (label or "").strip() or UNTYPED, kb_id or "", keys))

    def link(
        self,
        head: Hashable,
        label: str | None,
        tail: Hashable,
        where: str | None = None,
        score: float | None = None,
    ) -> None:
        place = where or f"{self._where}, relation {len(self._links) + 1}"
        self._links.append(_Link(head, label and label.strip(), tail, place, score))

    def finish(self, **fields: Any) -> tuple[str, Record]:
        mentions, by_key, faults = self._place_entities()

        def resolve(key: Hashable) -> int | list[int]:
            found = by_key.get(key)
            if not found:
                raise _Unusable(faults.get(key, f"it points at {key!r}, which is no entity here"))
            if len(found) > 1 and not self._clusters:
                raise _Unusable(f"it points at {key!r}, which names several different spans")
            return list(found.values()) if len(found) > 1 else next(iter(found.values()))

        triples, unrelated = [], []
        for head, label, tail, where, score in self._links:
            try:
                pair = {"head": resolve(head), "tail": resolve(tail)}
                if not label:
                    raise _Unusable("it has no label")
            except _Unusable as reason:
                self._ledger.lost.append(f"{where}: {reason}")
                continue
            if _NO_RELATION.fullmatch(label):
                unrelated.append(pair)
            else:
                triples.append(
                    pair | {"label": label} | ({} if score is None else {"score": score})
                )
        data = {key: value for key, value in fields.items() if value is not None}
        data |= {"text": self._text, "entities": _to_entities(mentions), "triples": triples}
        if unrelated:
            data["unrelated"] = unrelated
        return self._where, Record.parse(data, self._where)

    def _place_entities(
        self,
    ) -> tuple[dict[Mention, int], dict[Hashable, dict[Hashable, int]], dict[Hashable, str]]:
        mentions: dict[Mention, int] = {}
        by_key: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)
        faults: dict[Hashable, str] = {}
        spans = to_code_points(self._text, [entity.span for entity in self._entities], self._units)
        for (given, label, kb_id, keys), span in zip(self._entities, spans, strict=True):
            if not span.fits(self._text):
                found = self._text[span.start : span.end][:60]
                quote = (given.quote or "").strip()[:60]
                wanted = repr(quote) if quote else "an entity"
                fault = f"offsets {given.start}-{given.end} hold {found!r}, not {wanted}"
                self._ledger.notes.append(f"{self._where}: left out an entity: {fault}")
                faults |= dict.fromkeys(keys, fault)
                continue
            index = mentions.setdefault(Mention(span.start, span.end, label, kb_id), len(mentions))
            for key in keys:
                by_key[key].setdefault(span[:2], index)
        return mentions, by_key, faults


def _to_entities(mentions: Iterable[Mention]) -> list[dict[str, Any]]:
    return [{key: value for key, value in m._asdict().items() if value != ""} for m in mentions]
