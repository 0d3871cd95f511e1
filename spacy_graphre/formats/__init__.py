"""Annotation files in. A format is a module with `recognises` and `read`, listed in FORMATS."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from spacy.language import Language
from spacy.tokens import Doc

from ..alignment import record_to_doc
from ..errors import GraphreError
from ..records import Record
from . import casrel, docbin, jsonl, semeval, spert, tacred
from .source import Source


class Format(Protocol):
    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterator[tuple[str, Record]]:
        """Yield each record with its place in the file."""


# Tried in order, so the least particular comes last.
FORMATS: dict[str, Format] = {
    "casrel": casrel,
    "spert": spert,
    "tacred": tacred,
    "semeval": semeval,
    "records": jsonl,
}
_SUFFIXES = (".json", ".jsonl", ".txt", docbin.SUFFIX)


class Annotated(NamedTuple):
    doc: Doc
    record: Record | None  # None for a Doc from a .spacy file.
    problems: list[str]


def read_annotated(
    nlp: Language, path: Path, format_name: str | None = None
) -> Iterator[Annotated]:
    """Read a file, or all annotation files under a folder."""
    if format_name is not None and format_name not in FORMATS:
        raise GraphreError(f"Unknown format {format_name!r}. Choose from: {', '.join(FORMATS)}.")
    for file in _list_files(path):
        if file.suffix.lower() == docbin.SUFFIX:
            yield from (Annotated(doc, None, []) for doc in docbin.read_docs(file, nlp.vocab))
            continue
        source = Source(file)
        reader = FORMATS[format_name] if format_name else _recognise(source)
        for where, record in reader.read(source):
            doc, problems = record_to_doc(nlp, record)
            yield Annotated(doc, record, [f"{where}: {problem}" for problem in problems])


def read_docs(nlp: Language, path: Path, format_name: str | None = None) -> list[Doc]:
    return [annotated.doc for annotated in read_annotated(nlp, path, format_name)]


def _list_files(path: Path) -> list[Path]:
    if not path.exists():
        raise GraphreError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in _SUFFIXES
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not files:
        raise GraphreError(f"{path} holds no file that ends in {', '.join(_SUFFIXES)}.")
    return files


def _recognise(source: Source) -> Format:
    for candidate in FORMATS.values():
        if candidate.recognises(source):
            return candidate
    raise GraphreError(
        f"{source.path} is in no format that graphre recognises from its first record. To see "
        f"what is wrong with it, name its format with --format: {', '.join(FORMATS)}."
    )
