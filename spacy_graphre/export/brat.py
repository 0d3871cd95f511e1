"""A brat collection. Files are numbered, since brat lists them by name."""

import re
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..errors import GraphreError
from ..gold import Gold, read_gold


def write(docs: Sequence[Doc], folder: Path) -> None:
    folder.mkdir()
    golds = [read_gold(doc) for doc in docs]
    types = sorted({entity.label for gold in golds for entity in gold.entities})
    labels = sorted({label for gold in golds for _, label, _ in gold.links()})
    for name in (name for name in types + labels if re.search(r"\s", name)):
        raise GraphreError(f"brat cannot hold the label {name!r}. Rename it with no spaces.")
    for number, (doc, gold) in enumerate(zip(docs, golds, strict=True), 1):
        stem = folder / f"{number:0{len(str(len(docs)))}}"
        stem.with_suffix(".txt").write_bytes(doc.text.encode())
        stem.with_suffix(".ann").write_bytes(_standoff(doc.text, gold).encode())
    relations = [f"{label}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in labels]
    overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    lines = ["[entities]", *types, "[relations]", *relations, overlap, "[events]", "[attributes]"]
    (folder / "annotation.conf").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _standoff(text: str, gold: Gold) -> str:
    ids = {mention: f"T{i}" for i, mention in enumerate(gold.entities, 1)}
    lines = []
    for (start, end, label, _), name in ids.items():
        # An annotation is one line, so a span over a line break is written in parts.
        parts = list(re.compile(r"[^\r\n\t]+").finditer(text, start, end))
        ranges = ";".join(f"{part.start()} {part.end()}" for part in parts)
        lines.append(f"{name}\t{label} {ranges}\t{' '.join(part[0] for part in parts)}")
    for i, (head, label, tail) in enumerate(gold.links(), 1):
        lines.append(f"R{i}\t{label} Arg1:{ids[head]} Arg2:{ids[tail]}\t")
    return "".join(line + "\n" for line in lines)
