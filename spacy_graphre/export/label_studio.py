"""Tasks with predictions, for a project with <Text name="text"> and <Labels name="label">."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..alignment import doc_to_record
from ..gold import read_gold


def write(docs: Sequence[Doc], path: Path) -> None:
    path.write_text(json.dumps(list(map(_task, docs)), indent=1), encoding="utf-8")


def _task(doc: Doc) -> dict[str, Any]:
    gold, text = read_gold(doc), doc.text
    ids = {mention: f"e{i}" for i, mention in enumerate(gold.entities)}
    result: list[dict[str, Any]] = [
        {"id": name, "type": "labels", "from_name": "label", "to_name": "text"}
        | {"value": {"start": start, "end": end, "text": text[start:end], "labels": [label]}}
        for (start, end, label, _), name in ids.items()
    ]
    # Label Studio keeps one arrow from a region to another, which may have several labels.
    arrows: dict[tuple[str, str], dict[str, Any]] = {}
    for head, label, tail in gold.links():
        ends = {"from_id": ids[head], "to_id": ids[tail]}
        blank = {"type": "relation", "direction": "right", "labels": []} | ends
        arrows.setdefault((ids[head], ids[tail]), blank)["labels"].append(label)
    prediction = {
        "model_version": "spacy-graphre",
        "score": min((triple.score for triple in gold.triples), default=1.0),
        "result": [*result, *arrows.values()],
    }
    return {"data": {"text": text, "record_id": doc_to_record(doc).id}, "predictions": [prediction]}
