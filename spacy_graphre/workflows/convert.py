"""Annotations in any format to `.spacy` or `.jsonl`."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from ..alignment import doc_to_record
from ..errors import GraphreError
from ..formats import docbin, read_annotated
from ..gold import read_gold
from .output import write_whole


@dataclass
class Conversion:
    n_records: int = 0
    n_entities: int = 0
    n_triples: int = 0
    n_unaligned_triples: int = 0
    problems: list[str] = field(default_factory=list)


def convert(
    source: Path | str,
    target: Path | str,
    *,
    format_name: str | None = None,
    lang: str = "en",
    overwrite: bool = False,
) -> Conversion:
    source, target = Path(source), Path(target)
    suffix = target.suffix.lower()
    if suffix not in (docbin.SUFFIX, ".jsonl"):
        raise GraphreError(f"Cannot write {target}: its name must end in .spacy or .jsonl.")
    if target.exists() and not overwrite:
        raise GraphreError(f"{target} exists. Choose another name, or pass --overwrite.")
    report, docs, lines = Conversion(), DocBin(store_user_data=True), []
    for doc, record, problems in read_annotated(_blank(lang), source, format_name):
        gold = read_gold(doc)
        report.n_records += 1
        report.n_entities += len(gold.entities)
        report.n_triples += len(gold.triples)
        report.n_unaligned_triples += len(gold.unaligned)
        report.problems += problems
        if suffix == docbin.SUFFIX:
            docs.add(doc)
        else:
            data = (record or doc_to_record(doc)).to_json()
            lines.append(json.dumps(data, ensure_ascii=False) + "\n")
    if not report.n_triples:
        cause = f" {report.problems[0]}." if report.problems else ""
        raise GraphreError(
            f"{source} has no usable triples.{cause} Records list them under `triples`; a .spacy "
            "file keeps them only if it was saved with DocBin(store_user_data=True)."
        )
    write_whole(target, docs.to_bytes() if suffix == docbin.SUFFIX else "".join(lines).encode())
    return report


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise GraphreError(f"spaCy cannot tokenise the language {lang!r}. {error}") from None
