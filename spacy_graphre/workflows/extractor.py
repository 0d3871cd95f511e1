"""One batch of texts to lines of output. Every way of running extraction calls this."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ..alignment import tokenize
from ..errors import GraphreError
from ..examples import set_entities
from ..formats.texts import Text
from ..models.rules import check_threshold
from ..pipeline import entity_makers, given_entity_sources
from ..predicted import predicted_fields
from ..records import ERROR_KEY, Record
from ..triples import Mention
from .loading import load_pipeline, require_relex

# Every stage holds a whole batch, so this, and not the count of texts, bounds memory.
BATCH_CHARACTERS = 40_000
BATCH_TEXTS = 128
_GIVEN = "given"
_REPLACED = ("entities", "triples", "unrelated", "complete", "sentences", ERROR_KEY)

_Item = TypeVar("_Item")


class Output(NamedTuple):
    lines: bytes
    n_records: int
    errors: list[str]


def batch_by_size(items: Iterable[_Item], size: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    batch: list[_Item] = []
    total = 0
    for item in items:
        if batch and (total + size(item) > BATCH_CHARACTERS or len(batch) == BATCH_TEXTS):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


@dataclass(frozen=True)
class Extractor:
    """Settings only, so that it is cheap to send. Each process loads the pipeline once."""

    model: str
    threshold: float | None = None
    keep_entities: bool = False
    kb_attribute: str | None = None

    def __call__(self, texts: Sequence[Text]) -> Output:
        nlp = _load(self)
        results: dict[int, bytes | str] = {}
        groups: dict[bool, dict[int, Record]] = {True: {}, False: {}}
        for i, text in enumerate(texts):
            try:
                record = _parse(text)
                groups[self._uses_own_entities(nlp, record, text.where)][i] = record
            except GraphreError as error:
                results[i] = str(error)
        for given, records in groups.items():
            try:
                results |= zip(records, self._run(nlp, [*records.values()], given), strict=True)
            # One bad text fails its whole batch, so find which it was.
            except Exception:
                for i, record in records.items():
                    try:
                        results[i] = self._run(nlp, [record], given)[0]
                    except Exception as error:
                        results[i] = f"{texts[i].where}: {type(error).__name__}: {error}"
        ordered = [(text, results[i]) for i, text in enumerate(texts)]
        lines = (r if isinstance(r, bytes) else _failure(text, r) for text, r in ordered)
        return Output(b"".join(lines), len(texts), [r for _, r in ordered if isinstance(r, str)])

    def _uses_own_entities(self, nlp: Language, record: Record, where: str) -> bool:
        sources = given_entity_sources(nlp)
        if record.entities is None and not all(entity_makers(nlp, source) for source in sources):
            raise GraphreError(f"{where} has no `entities`, and the pipeline relates given ones.")
        return bool(sources) and record.entities is not None

    def _run(self, nlp: Language, records: list[Record], given: bool) -> list[bytes]:
        sources = given_entity_sources(nlp) if given else []
        disable = [name for source in sources for name in entity_makers(nlp, source)]
        relex = require_relex(nlp)[0]
        key = relex.entity_source or relex.spans_key
        # Without a zone, the vocabulary keeps every word that it has ever seen.
        with nlp.memory_zone():
            docs = nlp.pipe((_to_doc(nlp, record, sources) for record in records), disable=disable)
            return [
                _line(record, doc, predicted_fields(doc, key, self.kb_attribute), given)
                for record, doc in zip(records, docs, strict=True)
            ]


@lru_cache(maxsize=1)
def _load(extractor: Extractor) -> Language:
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


def _parse(text: Text) -> Record:
    if text.fault:
        raise GraphreError(f"{text.where} {text.fault}.")
    data = text.data
    if isinstance(data, dict):
        data = {key: data[key] for key in data if key == "entities" or key not in _REPLACED}
    return Record.parse(data, text.where)


def _to_doc(nlp: Language, record: Record, sources: list[str]) -> Doc:
    doc = tokenize(nlp, record.text, record.tokens)
    for source in sources:
        set_entities(doc, _mentions(record), source)
    return doc


def _line(record: Record, doc: Doc, found: dict[str, Any], given: bool) -> bytes:
    if given:
        # The record's own entities stay as they came, though the Doc's are widened to tokens.
        spans = (mention.to_span(doc) for mention in _mentions(record))
        own = {(span.start_char, span.end_char, span.label_): i for i, span in enumerate(spans)}
        index = [own[e["start"], e["end"], e["label"]] for e in found.pop("entities")]
        for triple in found["triples"]:
            triple["head"], triple["tail"] = index[triple["head"]], index[triple["tail"]]
    return (json.dumps(record.to_json() | found, ensure_ascii=False) + "\n").encode()


def _mentions(record: Record) -> list[Mention]:
    return [Mention(e.start, e.end, e.label, e.kb_id or "") for e in record.entities or []]


def _failure(text: Text, error: str) -> bytes:
    kept = text.data if isinstance(text.data, dict) else {}
    kept = {key: value for key, value in kept.items() if key != "triples"}
    return (json.dumps(kept | {ERROR_KEY: error}, default=str) + "\n").encode()
