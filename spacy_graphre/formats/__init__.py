"""Annotation files in. A format is a module with `recognises` and `read`, listed in FORMATS."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from spacy.language import Language
from spacy.tokens import Doc

from ..alignment import record_to_doc
from ..errors import GraphreError
from ..gold import read_gold
from ..records import Record
from . import (
    bioc,
    brat,
    cas,
    casrel,
    docbin,
    doccano,
    docred,
    dygie,
    jsonl,
    label_studio,
    prodigy,
    pubtator,
    semeval,
    spert,
    spreadsheet,
    tacred,
    tutorial,
    ubiai,
    webanno,
)
from .folder import list_annotation_files
from .ledger import MAX_LOSS, Ledger
from .source import Source


class Format(Protocol):
    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterator[tuple[str, Record]]:
        """Yield each record with its place in the file, and tell `source.ledger` of the rest."""


# Tried in order, so the least particular comes last.
FORMATS: dict[str, Format] = {
    "brat": brat,
    "cas": cas,
    "casrel": casrel,
    "spert": spert,
    "tacred": tacred,
    "docred": docred,
    "dygie": dygie,
    "label-studio": label_studio,
    "ubiai": ubiai,
    "doccano": doccano,
    "prodigy": prodigy,
    "records": jsonl,
    "bioc": bioc,
    "webanno": webanno,
    "pubtator": pubtator,
    "semeval": semeval,
    "csv": spreadsheet,
}


def read_annotated(
    nlp: Language, path: Path, ledger: Ledger, format_name: str | None = None
) -> Iterator[Doc]:
    """Read a file, or all annotation files under a folder, and account for them in `ledger`."""
    if format_name is not None and format_name not in FORMATS:
        raise GraphreError(f"Unknown format {format_name!r}. Choose from: {', '.join(FORMATS)}.")
    for file in list_annotation_files(path):
        if file.suffix.lower() == docbin.SUFFIX:
            for number, doc in enumerate(docbin.read_docs(file, nlp.vocab), 1):
                if tutorial.recognises(doc):
                    doc = _align(nlp, *tutorial.read(doc, f"{file}, Doc {number}", ledger), ledger)
                yield _count(doc, ledger)
            continue
        source = Source(file, ledger)
        reader = FORMATS[format_name] if format_name else _recognise(source)
        for where, record in reader.read(source):
            yield _count(_align(nlp, where, record, ledger), ledger)


def read_docs(
    nlp: Language,
    path: Path,
    format_name: str | None = None,
    *,
    ledger: Ledger | None = None,
    max_loss: float = MAX_LOSS,
) -> list[Doc]:
    ledger = ledger or Ledger()
    docs = list(read_annotated(nlp, path, ledger, format_name))
    ledger.require_few_lost(max_loss)
    return docs


def _align(nlp: Language, where: str, record: Record, ledger: Ledger) -> Doc:
    doc, lost, misaligned = record_to_doc(nlp, record)
    ledger.lost += [f"{where}: {problem}" for problem in lost]
    ledger.misaligned += [f"{where}: {problem}" for problem in misaligned]
    gold = read_gold(doc)
    n_given = len(record.triples or []) + len(record.unrelated)
    n_repeated = n_given - len(lost) - len(gold.triples) - len(gold.unrelated)
    ledger.repeated += [f"{where}: a relation repeats another, and is kept once"] * n_repeated
    return doc


def _count(doc: Doc, ledger: Ledger) -> Doc:
    gold = read_gold(doc)
    ledger.n_records += 1
    ledger.n_entities += len(gold.entities)
    ledger.n_triples += len(gold.triples)
    ledger.n_unrelated += len(gold.unrelated)
    return doc


def _recognise(source: Source) -> Format:
    for candidate in FORMATS.values():
        if candidate.recognises(source):
            return candidate
    raise GraphreError(
        f"{source.path} is in no format that graphre recognises from its first record. To see "
        f"what is wrong with it, name its format with --format: {', '.join(FORMATS)}."
    )
