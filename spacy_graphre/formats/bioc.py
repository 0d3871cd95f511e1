"""BioC, as XML or JSON. Relations name annotations by nodes, or concepts by infons."""

from collections.abc import Iterator
from typing import Any

from ..errors import GraphreError
from ..records import Record
from .concepts import concept_keys
from .draft import Draft
from .offsets import Marked, code_points, to_code_points, utf8
from .source import Source

_LABELS = ("relation", "relation type", "type")
_IDENTIFIERS = ("identifier", "mesh", "concept_id", "ncbi")
_NOT_ARGUMENTS = (*_LABELS, "novel", "score", "annotator", "updated_at")


def recognises(source: Source) -> bool:
    return source.has_keys("documents") or "<collection" in source.text[:2000]


def read(source: Source) -> Iterator[tuple[str, Record]]:
    from bioc import biocjson, biocxml

    try:
        if source.has_keys():
            collections = [biocjson.decoder.parse_collection(i) for _, i in source.json_items]
        else:
            collections = [biocxml.loads(source.text.lstrip())]
        documents = [document for collection in collections for document in collection.documents]
        drafts = [
            _draft(source, f"{source.path}, document {number}", document)
            for number, document in enumerate(documents, 1)
        ]
    # bioc checks nothing, so a wrong value surfaces as one of these.
    except (SyntaxError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise GraphreError(f"{source.path} is not whole BioC: {error}. Export it again.") from None
    for draft, document in zip(drafts, documents, strict=True):
        yield draft.finish(id=document.id)


def _draft(source: Source, where: str, document: Any) -> Draft:
    passages = document.passages
    sentences = [sentence for passage in passages for sentence in passage.sentences]
    parts = [s for p in passages for s in ([p] if p.text else p.sentences) if s.text]
    holders = [document, *passages, *sentences]
    draft = Draft("\n".join(part.text for part in parts), where, source.ledger, clusters=True)

    waiting = [a for holder in holders for a in holder.annotations if a.locations]
    waiting.sort(key=lambda annotation: -annotation.total_span.offset)
    position = 0
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        own = []
        while waiting and (following is None or waiting[-1].total_span.offset < following.offset):
            own.append(waiting.pop())
        # The standard counts bytes, and most corpora count characters.
        spans = to_code_points(part.text, [_span(a, part.offset) for a in own], (code_points, utf8))
        for annotation, (start, end, quote) in zip(own, spans, strict=True):
            infons = {name.lower(): value for name, value in annotation.infons.items()}
            ids = concept_keys(str(next((infons[n] for n in _IDENTIFIERS if infons.get(n)), "")))
            span, node = Marked(position + start, position + end, quote), f"node {annotation.id}"
            draft.entity(span, infons.get("type"), node, *ids, kb_id=ids[0] if ids else None)
        position += len(part.text) + 1

    for relation in (relation for holder in holders for relation in holder.relations):
        infons = {name.lower(): value for name, value in relation.infons.items()}
        nodes = sorted(relation.nodes, key=lambda node: str(node.role).lower() == "arg2")
        concepts = [str(value) for name, value in infons.items() if name not in _NOT_ARGUMENTS]
        arguments = [f"node {node.refid}" for node in nodes] if len(nodes) > 1 else concepts
        place = f"{where}, relation {relation.id}"
        if len(arguments) == 2:
            label = next((infons[name] for name in _LABELS if infons.get(name)), None)
            draft.link(arguments[0], label, arguments[1], place)
        else:
            source.ledger.lost.append(f"{place}: it has {len(arguments)} arguments, not two")
    return draft


def _span(annotation: Any, offset: int) -> Marked:
    covering = annotation.total_span
    quote = annotation.text if len(annotation.locations) == 1 else None
    return Marked(covering.offset - offset, covering.end - offset, quote or None)
