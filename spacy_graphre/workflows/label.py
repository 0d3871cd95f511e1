"""Texts to training records, labelled by the teachers that a schema names."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Unpack

from spacy.language import Language

from ..errors import GraphreError
from ..formats.folder import list_files
from ..formats.texts import STANDARD, TextReader
from ..gold import DOC_ENTS
from ..pipeline import entity_makers, entity_types
from ..records import Record
from ..teachers.schema import Schema, read_schema
from .batch import unannotated_record
from .bulk import BulkOptions, Outcome, hash_texts, run_in_bulk
from .journal import hash_files, hash_pipeline, partial_of
from .labeller import Labeller, load_teachers
from .loading import absolute_name, find_parser, guess_language, load_pipeline
from .output import require_new, write_whole

# An entailment model takes about a second for each sentence.
_TEXTS_PER_BATCH = 16


class Labelling(NamedTuple):
    """A job whose schema has been checked against its texts."""

    labeller: Labeller
    source: Path
    reader: TextReader
    identity: dict[str, str]  # All but the texts that decides the output.
    symmetric_labels: list[str]

    def run(self, target: Path, **options: Unpack[BulkOptions]) -> Outcome:
        # One large model on all threads is nearly as fast as one on each core, and fits in memory.
        options["n_process"] = options.get("n_process") or 1
        job = self.labeller, self.identity.copy, self.source, target, self.reader, _TEXTS_PER_BATCH
        try:
            return run_in_bulk(*job, **options)
        finally:
            load_teachers.cache_clear()


def label(
    schema: Path | str,
    source: Path | str,
    target: Path | str,
    reader: TextReader = TextReader(),  # noqa: B008  (frozen)
    *,
    base: str | None = None,
    lang: str | None = None,
    **options: Unpack[BulkOptions],
) -> Outcome:
    """base: the pipeline that parses, and that finds entities in records that have none."""
    labelling = plan_labelling(Path(schema), Path(source), reader, base, lang)
    return labelling.run(Path(target), **options)


def label_once(
    labelling: Labelling, target: Path, overwrite: bool, tell: Callable[[str], None]
) -> Path:
    """Keep, or finish, the labels at `target` if the same schema and texts made them."""
    stamp = target.with_suffix(".made-from")
    identity = json.dumps(labelling.identity | {"input": hash_texts(labelling.source)}).encode()
    same = stamp.exists() and stamp.read_bytes() == identity
    if same and target.exists():
        tell(f"Using the labels in {target}.")
        return target
    if not same:
        require_new(target, True, labelling.source)
        for path in (path for path in (target, partial_of(target)) if path.exists()):
            if not overwrite:
                raise GraphreError(
                    f"{path} came from another schema, pipeline or texts. Restore them, or pass "
                    "--overwrite to label again."
                )
            path.unlink()
        write_whole(stamp, identity)
    tell(f"Labelling {labelling.source} into {target}.")
    labelling.run(target, resume=same, overwrite=True, on_error=lambda e: tell(f"Left out: {e}"))
    return target


def plan_labelling(
    path: Path, source: Path, reader: TextReader, base: str | None, lang: str | None
) -> Labelling:
    schema = read_schema(path)
    if str(source) == STANDARD:
        raise GraphreError("Labelling reads its texts twice. Give a file, not standard input.")
    if base is None:
        lang = lang or guess_language(record.text for record in _records(source, reader))
        base = find_parser(lang) or f"blank:{lang}"
    _check_types(schema, _records(source, reader), load_pipeline(base), base)
    labeller = Labeller(schema.model_dump_json(exclude_unset=True), absolute_name(base))
    files = (f for teacher in schema.teachers if teacher.path for f in list_files(teacher.path))
    identity = {
        "schema": labeller.schema_json,
        "teachers' data": hash_files(files),
        "pipeline": hash_pipeline(labeller.pipeline),
        "choice of options": repr(reader),
    }
    symmetric = [name for name, relation in schema.relations.items() if relation.symmetric]
    return Labelling(labeller, source, reader, identity, symmetric)


def _records(source: Path, reader: TextReader) -> Iterator[Record]:
    for text in reader.read(source):
        # The run itself reports those that are bad.
        with suppress(GraphreError):
            yield unannotated_record(text)


def _check_types(schema: Schema, records: Iterator[Record], nlp: Language, name: str) -> None:
    types: set[str] = set()
    sources = set()
    for record in records:
        types.update(entity.label for entity in record.entities or [])
        sources.add(name if record.entities is None else "the records")
    if name in sources:
        if not entity_makers(nlp, DOC_ENTS):
            raise GraphreError(
                f"Some texts have no `entities`, and {name} finds none. Install spaCy's pipeline "
                "for the language, or name one with `ner` as --base."
            )
        if (produced := entity_types(nlp)) is None:
            return
        types |= produced
    if sources:
        schema.require_types(types, " or ".join(sorted(sources)))
