"""Annotations in any format to `.spacy` or `.jsonl`."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..alignment import doc_to_record
from ..errors import GraphreError
from ..formats import docbin
from ..formats.ledger import MAX_LOSS, Ledger
from .annotations import read_annotations
from .output import require_new, write_whole


def convert(
    source: Path | str,
    target: Path | str,
    *,
    format_name: str | None = None,
    lang: str | None = None,
    max_loss: float = MAX_LOSS,
    overwrite: bool = False,
) -> Ledger:
    target = Path(target)
    if target.suffix.lower() not in (docbin.SUFFIX, ".jsonl"):
        raise GraphreError(f"Cannot write {target}: its name must end in .spacy or .jsonl.")
    require_new(target, overwrite, Path(source))
    _, docs, ledger = read_annotations(
        source, format_name=format_name, lang=lang, max_loss=max_loss
    )
    write_docs(target, docs)
    return ledger


def write_docs(target: Path, docs: Iterable[Doc]) -> None:
    if target.suffix.lower() == docbin.SUFFIX:
        write_whole(target, DocBin(docs=docs, store_user_data=True).to_bytes())
    else:
        write_whole(target, "".join(doc_to_record(doc).to_line() for doc in docs).encode())
