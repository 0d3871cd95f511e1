"""Texts to records of predictions, in input order."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..alignment import gold_to_fields, tokenize
from ..errors import GraphreError
from ..formats.folder import list_files
from ..formats.ledger import Ledger
from ..formats.source import Source
from ..gold import DOC_ENTS, read_gold
from ..pipeline import entity_makers, given_entity_sources
from ..records import Record
from ..triples import Mention
from .loading import require_relex
from .output import require_new, staged

_GOLD_KEYS = ("entities", "triples", "unrelated", "complete")


def extract(
    nlp: Language,
    source: Path | str,
    target: Path | str,
    *,
    lines: bool = False,
    overwrite: bool = False,
) -> int:
    """Return how many records were written. A text file is one text, or one a line if `lines`."""
    relex = require_relex(nlp)[0]
    require_new(Path(target), overwrite, Path(source))
    inputs = ((_to_doc(nlp, record, where), record) for where, record in _read(Path(source), lines))
    n_records = 0
    with staged(Path(target)) as partial, partial.open("w", encoding="utf-8") as output:
        for doc, record in nlp.pipe(inputs, as_tuples=True):
            kept = {key: value for key, value in record.to_json().items() if key not in _GOLD_KEYS}
            found = gold_to_fields(read_gold(doc, relex.entity_source or relex.spans_key))
            output.write(Record.parse(kept | found).to_line())
            n_records += 1
    return n_records


def _read(path: Path, lines: bool) -> Iterator[tuple[str, Record]]:
    for file in list_files(path, (".jsonl", ".json", ".txt")):
        source = Source(file, Ledger())
        if file.suffix.lower() == ".txt" and not lines:
            name = file.relative_to(path).as_posix() if path.is_dir() else file.name
            yield str(file), Record.parse({"id": name, "text": source.verbatim}, str(file))
        elif file.suffix.lower() == ".txt":
            yield from ((at, Record.parse({"text": line}, at)) for at, line in source.lines())
        else:
            yield from source.parse_items(Record)


def _to_doc(nlp: Language, record: Record, where: str) -> Doc:
    doc = tokenize(nlp, record.text, record.tokens)
    for source in given_entity_sources(nlp):
        if entity_makers(nlp, source):
            continue
        if record.entities is None:
            raise GraphreError(
                f"{where} has no `entities`, and the pipeline only relates given ones. Add them."
            )
        spans = [
            Mention(e.start, e.end, e.label, e.kb_id or "").to_span(doc) for e in record.entities
        ]
        if source == DOC_ENTS:
            doc.ents = tuple(filter_spans(spans))
        else:
            doc.spans[source] = spans
    return doc
