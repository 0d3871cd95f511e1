"""A processed Doc as the fields of a record."""

from typing import Any

from spacy.tokens import Doc, Span

from .alignment import gold_to_fields
from .errors import GraphreError
from .gold import read_gold
from .pipeline import FACTORY
from .triples import Mention


def predicted_fields(
    doc: Doc, spans_key: str = FACTORY, kb_attribute: str | None = None
) -> dict[str, Any]:
    """Entities take the `kb_id` of `span._.<kb_attribute>`, or of their like in `doc.ents`."""
    if kb_attribute and not Span.has_extension(kb_attribute):
        raise GraphreError(f"Spans have no extension {kb_attribute!r}. Load what registers it.")
    fields = gold_to_fields(read_gold(doc, spans_key))
    linked = {(span.start_char, span.end_char): span.kb_id_ for span in doc.ents if span.kb_id_}
    for entity in fields["entities"]:
        span = Mention(entity["start"], entity["end"], entity["label"]).to_span(doc)
        named = span._.get(kb_attribute) if kb_attribute else None
        if kb_id := named or entity.get("kb_id") or linked.get((entity["start"], entity["end"])):
            entity["kb_id"] = str(kb_id)
        if len(span) == 1 and span[0].pos_ == "PRON" and not span.text[1:].isupper():
            entity["pronoun"] = True
    if doc.has_annotation("SENT_START"):
        fields["sentences"] = [(sentence.start_char, sentence.end_char) for sentence in doc.sents]
    return fields
