"""`Doc._.triples`.

Triples are stored in `Doc.user_data` as plain character offsets, which survive serialising and
retokenising. Each is keyed on its head like a span extension, with its tail relative to the head,
because those are the only entries that `Doc.from_docs` and `Span.as_doc` keep and shift.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import SimpleFrozenList

from .errors import GraphreError

UNTYPED = "ENTITY"
_TRIPLES = "graphre_triples"
_ANNOTATED = "graphre_annotated"


class Triple(NamedTuple):
    head: Span
    label: str
    tail: Span
    score: float = 1.0


class Mention(NamedTuple):
    """An entity in character offsets, independent of any tokenisation."""

    start: int
    end: int
    label: str = UNTYPED
    kb_id: str = ""

    @classmethod
    def from_span(cls, span: Span) -> Mention:
        return cls(span.start_char, span.end_char, span.label_, span.kb_id_)

    def to_span(self, doc: Doc) -> Span:
        span = doc.char_span(self.start, self.end, self.label, self.kb_id, alignment_mode="expand")
        if span is None:
            raise GraphreError(f"Characters {self.start}-{self.end} are not in this Doc's text.")
        return span

    def shift(self, offset: int) -> Mention:
        return Mention(self.start + offset, self.end + offset, self.label, self.kb_id)


class StoredTriple(NamedTuple):
    head: Mention
    label: str
    tail: Mention
    score: float = 1.0
    source: str = ""  # The component that predicted it; empty for a triple that a user set.


def read_triples(doc: Doc) -> list[StoredTriple]:
    """Return the triples in text order, duplicates from different sources included."""
    length = _text_length(doc)
    triples = []
    for start, end, rows in span_entries(doc, _TRIPLES):
        for head_label, head_kb_id, label, relative_tail, score, source in rows:
            tail = Mention(*relative_tail).shift(start)
            # Span.as_doc copies the entries of the whole text, not only the span's.
            if min(start, tail.start) >= 0 and max(end, tail.end) <= length:
                head = Mention(start, end, head_label, head_kb_id)
                triples.append(StoredTriple(head, label, tail, score, source))
    return sorted(triples, key=lambda t: (t.head, t.tail, t.label, -t.score))


def write_triples(doc: Doc, triples: Iterable[StoredTriple]) -> None:
    """Replace all triples, and mark the Doc as annotated even if there are none."""
    clear_span_entries(doc, _TRIPLES)
    for head, label, tail, score, source in triples:
        row = [head.label, head.kb_id, label, list(tail.shift(-head.start)), float(score), source]
        doc.user_data.setdefault(span_key(_TRIPLES, head.start, head.end), []).append(row)
    doc.user_data[span_key(_ANNOTATED, 0, 0)] = True


def is_annotated(doc: Doc) -> bool:
    """Tell "annotated, perhaps with no triples" from "never annotated"."""
    return any(span_entries(doc, _ANNOTATED))


def span_key(name: str, start: int | None = None, end: int | None = None) -> Any:
    """Where `user_data` holds an extension's value: for a span, or with no offsets for the Doc."""
    return ("._.", name, start, end)


def span_entries(doc: Doc, name: str) -> Iterator[tuple[int, int, Any]]:
    for key, value in doc.user_data.items():
        if isinstance(key, tuple) and key[:2] == ("._.", name):
            yield key[2], key[3], value


def clear_span_entries(doc: Doc, name: str) -> None:
    for start, end, _ in list(span_entries(doc, name)):
        del doc.user_data[span_key(name, start, end)]


def _text_length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def _get_triples(doc: Doc) -> list[Triple]:
    distinct: dict[tuple[Mention, str, Mention], Triple] = {}
    for head, label, tail, score, _ in read_triples(doc):
        if (head, label, tail) not in distinct:
            distinct[head, label, tail] = Triple(head.to_span(doc), label, tail.to_span(doc), score)
    error = "doc._.triples cannot be changed in place. Assign a list: doc._.triples = [...]"
    return SimpleFrozenList(distinct.values(), error=error)


def _set_triples(doc: Doc, triples: Iterable[Triple]) -> None:
    write_triples(doc, [_store(doc, triple) for triple in triples])


def _store(doc: Doc, triple: object) -> StoredTriple:
    match triple:
        case (Span() as head, str(label), Span() as tail, *score) if label and len(score) <= 1:
            if head.doc is not doc or tail.doc is not doc or not len(head) or not len(tail):
                raise GraphreError(
                    f"The head and tail of {triple} must be non-empty spans of the Doc that the "
                    "triple is set on. Make them with doc[i:j] or doc.char_span(...)."
                )
            given: Any = score[0] if score else 1.0
            return StoredTriple(Mention.from_span(head), label, Mention.from_span(tail), given)
    raise GraphreError(
        f"doc._.triples takes a list of Triple(head: Span, label: str, tail: Span), not {triple!r}."
    )


Doc.set_extension("triples", getter=_get_triples, setter=_set_triples, force=True)
