"""Has teachers label one batch of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..alignment import entity_fields
from ..examples import record_to_input
from ..formats.texts import Text
from ..gold import DOC_ENTS, to_mentions
from ..pipeline import entity_makers, relex_names
from ..records import Record
from ..teachers import Schema
from ..teachers.panel import Panel
from ..teachers.questions import MAX_CONTEXT_WORDS, pose_questions
from .batch import Output, annotate_batch
from .loading import load_pipeline


@dataclass(frozen=True)
class Labeller:
    """Settings only, so that it is cheap to send. Each process loads the teachers once."""

    schema_json: str
    pipeline: str

    def __call__(self, texts: Sequence[Text]) -> Output:
        load_teachers(self)
        return annotate_batch(texts, lambda record, _: record.entities is not None, self._label)

    def _label(self, records: list[Record], given: bool) -> list[dict[str, Any]]:
        nlp, panel = load_teachers(self)
        sources, disable = ([DOC_ENTS], entity_makers(nlp, DOC_ENTS)) if given else ([], [])
        inputs = (record_to_input(nlp, record, sources) for record in records)
        with nlp.memory_zone():
            docs = list(nlp.pipe(inputs, disable=[*disable, *relex_names(nlp)]))
            entities = [
                record.mentions() if given else to_mentions(e for e in doc.ents if e.text.strip())
                for record, doc in zip(records, docs, strict=True)
            ]
            pairs = [
                list(pose_questions(panel.schema, *x)) for x in zip(docs, entities, strict=True)
            ]
            answers = iter(panel.ask(list(chain.from_iterable(pairs))))
            results = []
            for doc, mentions, own in zip(docs, entities, pairs, strict=True):
                fields = panel.fields(own, list(islice(answers, len(own))))
                fields["complete"] &= _is_one_window(doc, panel.schema)
                if not given:
                    fields = {"entities": list(map(entity_fields, mentions))} | fields
                results.append(fields)
            return results


@lru_cache(maxsize=1)
def load_teachers(labeller: Labeller) -> tuple[Language, Panel]:
    nlp = load_pipeline(labeller.pipeline)
    if not nlp("The sun rose. It set.").has_annotation("SENT_START"):
        nlp.add_pipe("sentencizer")
    return nlp, Panel(Schema.model_validate_json(labeller.schema_json), nlp)


def _is_one_window(doc: Doc, schema: Schema) -> bool:
    """Otherwise some pairs lie too far apart to have been asked about."""
    return len(doc) <= MAX_CONTEXT_WORDS and sum(1 for _ in doc.sents) <= schema.reach
