"""Has a pipeline predict on one batch of texts. Every way of running extraction calls this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import GraphreError
from ..examples import record_to_input
from ..formats.texts import Text
from ..models.rules import check_threshold
from ..pipeline import entity_makers, given_entity_sources
from ..predicted import predicted_fields
from ..records import Record
from .batch import Output, annotate_batch
from .loading import load_pipeline, require_relex, use_gpu

_GIVEN = "given"


@dataclass(frozen=True)
class Extractor:
    """Settings only, so that it is cheap to send. Each process loads the pipeline once."""

    model: str
    threshold: float | None = None
    keep_entities: bool = False
    kb_attribute: str | None = None
    gpu_id: int = -1

    def __call__(self, texts: Sequence[Text]) -> Output:
        nlp = _load(self)
        return annotate_batch(texts, partial(self._uses_own_entities, nlp), partial(self._run, nlp))

    def _uses_own_entities(self, nlp: Language, record: Record, where: str) -> bool:
        sources = given_entity_sources(nlp)
        if record.entities is None and not all(entity_makers(nlp, source) for source in sources):
            raise GraphreError(f"{where} has no `entities`, and the pipeline relates given ones.")
        return bool(sources) and record.entities is not None

    def _run(self, nlp: Language, records: list[Record], given: bool) -> list[dict[str, Any]]:
        sources = given_entity_sources(nlp) if given else []
        disable = [name for source in sources for name in entity_makers(nlp, source)]
        relex = require_relex(nlp)[0]
        key = relex.entity_source or relex.spans_key
        # Without a zone, the vocabulary keeps every word that it has ever seen.
        with nlp.memory_zone():
            docs = nlp.pipe(
                (record_to_input(nlp, record, sources) for record in records), disable=disable
            )
            return [
                _fields(record, doc, predicted_fields(doc, key, self.kb_attribute), given)
                for record, doc in zip(records, docs, strict=True)
            ]


@lru_cache(maxsize=1)
def _load(extractor: Extractor) -> Language:
    use_gpu(extractor.gpu_id)
    nlp = load_pipeline(extractor.model)
    for pipe in require_relex(nlp):
        if extractor.threshold is not None:
            check_threshold("The threshold", extractor.threshold)
            pipe.threshold = extractor.threshold
        if extractor.keep_entities and pipe.entity_source is None:
            pipe.entities = _GIVEN
    # A wrong name should stop the run, rather than fail each text in turn.
    predicted_fields(nlp.make_doc(""), kb_attribute=extractor.kb_attribute)
    return nlp


forget_pipeline = _load.cache_clear


def _fields(record: Record, doc: Doc, found: dict[str, Any], given: bool) -> dict[str, Any]:
    if given:
        # The record's own entities stay as they came, though the Doc's are widened to tokens.
        spans = (mention.to_span(doc) for mention in record.mentions())
        own = {(span.start_char, span.end_char, span.label_): i for i, span in enumerate(spans)}
        index = [own[e["start"], e["end"], e["label"]] for e in found.pop("entities")]
        for triple in found["triples"]:
            triple["head"], triple["tail"] = index[triple["head"]], index[triple["tail"]]
    return found
