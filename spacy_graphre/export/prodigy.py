"""Tasks for Prodigy's `rel.manual`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..alignment import doc_to_record
from ..gold import read_gold


def write(docs: Sequence[Doc], path: Path) -> None:
    path.write_text("".join(json.dumps(_task(doc)) + "\n" for doc in docs), encoding="utf-8")


def _task(doc: Doc) -> dict[str, Any]:
    gold, spans = read_gold(doc), {}
    for mention in gold.entities:
        tokens = mention.to_span(doc)
        spans[mention] = {
            "start": mention.start,
            "end": mention.end,
            "token_start": tokens.start,
            "token_end": tokens.end - 1,
            "label": mention.label,
        }
    return {
        "text": doc.text,
        "tokens": [
            {
                "text": t.text,
                "start": t.idx,
                "end": t.idx + len(t),
                "id": t.i,
                "ws": bool(t.whitespace_),
            }
            for t in doc
        ],
        "spans": list(spans.values()),
        "relations": [
            {"head": spans[head]["token_end"], "child": spans[tail]["token_end"], "label": label}
            | {"head_span": spans[head], "child_span": spans[tail]}
            for head, label, tail in gold.links()
        ],
        "meta": {"id": doc_to_record(doc).id},
    }
