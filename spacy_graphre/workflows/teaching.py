"""Training data that teachers labelled, and the corrections that outrank it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..alignment import doc_to_record, record_to_doc, teachers_of
from ..errors import GraphreError
from ..formats import read_docs
from ..gold import DOC_ENTS, read_gold
from ..pipeline import entity_types, relex_names
from ..records import Record
from ..triples import is_annotated
from .configure import Choices
from .loading import find_parser, load_pipeline
from .split import MAX_DEV_DOCS, split, text_key

_MOST_REPEATS = 4


def read_corrections(nlp: Language, path: Path, max_loss: float) -> list[Doc]:
    """A record that was edited by hand still names its teachers, but is not theirs."""

    def disowned(doc: Doc) -> Doc:
        data = doc_to_record(doc).to_json()
        del data["teachers"]
        return record_to_doc(nlp, Record.parse(data)).doc

    docs = filter(is_annotated, read_docs(nlp, path, max_loss=max_loss))
    return [disowned(doc) if teachers_of(doc) else doc for doc in docs]


def drop_outranked(docs: Iterable[Doc], others: Iterable[Doc]) -> list[Doc]:
    """Leave out what a teacher said of a text that `others` has without one."""
    corrected = {text_key(doc) for doc in others if not teachers_of(doc)}
    return [doc for doc in docs if not (teachers_of(doc) and text_key(doc) in corrected)]


def split_sparing_corrections(docs: Sequence[Doc]) -> tuple[list[Doc], list[Doc]]:
    """Where teachers labelled most texts, the others are too precious to set aside."""
    taught = [doc for doc in docs if teachers_of(doc)]
    if len(taught) < len(docs) / 2:
        return split(docs)
    # Agreement with a teacher is worth less than the texts that measuring it takes.
    train, dev = split(taught, min(max(100, len(taught) // 10), MAX_DEV_DOCS))
    return train + [doc for doc in docs if not teachers_of(doc)], dev


def count_repeats(docs: Sequence[Doc]) -> list[int]:
    """Corrections train several times an epoch, up to a quarter of all texts. Negatives do not."""
    taught = [bool(teachers_of(doc)) for doc in docs]
    corrected = [not t and read_gold(doc).has_entities for t, doc in zip(taught, docs, strict=True)]
    repeats = min(max(sum(taught) // (3 * max(sum(corrected), 1)), 1), _MOST_REPEATS)
    return [repeats if is_correction else 1 for is_correction in corrected]


def choose_for_student(nlp: Language, docs: Sequence[Doc], choices: Choices) -> Choices:
    """A teacher labels only relations, so its student relates the entities that it was given.

    If their types are those of spaCy's pipeline for the language, that becomes the base.
    """
    golds = [read_gold(doc) for doc in docs]
    if all(not gold.unrelated and (gold.incomplete or gold.triples) for gold in golds):
        raise GraphreError(
            "No pair is labelled as unrelated, so a model would relate them all. Add the "
            "entailment teacher, or give the last teacher `complete: true`."
        )
    if choices.entities or relex_names(nlp):
        return choices
    types = {mention.label for gold in golds for pair in gold.labelled_pairs for mention in pair}
    base = choices.base
    if not base and (stock := find_parser(nlp.lang or "")):
        base = stock if types <= (entity_types(load_pipeline(stock)) or set()) else None
    return replace(choices, base=base, entities=DOC_ENTS)
