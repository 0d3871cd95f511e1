"""SemEval-2010 task 8's format, which KBP37 shares: a tagged sentence, then its label."""

import re
from collections.abc import Iterator
from typing import Any

from ..errors import GraphreError
from ..records import Record
from ..triples import UNTYPED
from .one_pair import NO_RELATION, label_one_pair
from .source import Source

_SENTENCE = re.compile(r"(\S+)\s+(.*<e[12]>.*)", re.IGNORECASE)
_TAG = re.compile(r"<(/?e[12])>", re.IGNORECASE)
_LABEL = re.compile(r"([^()\s]+)\s*(?:\(\s*(e1\s*,\s*e2|e2\s*,\s*e1)\s*\))?", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return not source.has_keys() and _TAG.search(source.text, 0, 10_000) is not None


def read(source: Source) -> Iterator[tuple[str, Record]]:
    lines = (item for item in source.lines() if not item[1].lower().startswith("comment:"))
    for where, line in lines:
        sentence = _SENTENCE.fullmatch(line)
        if sentence is None:
            raise GraphreError(
                f"{where}: expected an id and a sentence with <e1> and <e2> tags, but found "
                f"{line[:60]!r}. Remove the line or correct it."
            )
        tagged = sentence[2]
        text, entities = _untag(tagged[1:-1] if tagged[0] == tagged[-1] == '"' else tagged, where)
        # An empty entity cannot be located, so it stays a string and its triple counts as missed.
        arguments = [list(entities).index(tag) if tag in entities else "" for tag in ("e1", "e2")]
        label, reverse = _parse_label(*next(lines, (where, "")))
        head, tail = reversed(arguments) if reverse else arguments
        data = {"id": sentence[1], "text": text, "entities": list(entities.values())}
        yield where, Record.parse(data | label_one_pair(head, label, tail), where)


def _parse_label(where: str, line: str) -> tuple[str, bool]:
    label = _LABEL.fullmatch(line)
    if label is None or not (label[2] or label[1].lower() in NO_RELATION):
        raise GraphreError(
            f"{where}: each sentence must be followed by a label such as Cause-Effect(e1,e2) or "
            f"Other, but found {line[:60]!r}. Use the file that has the labels."
        )
    return label[1], (label[2] or "").lower().startswith("e2")


def _untag(tagged: str, where: str) -> tuple[str, dict[str, dict[str, Any]]]:
    first, *rest = _TAG.split(tagged)
    text = first.lstrip()
    offsets = {}
    for tag, piece in zip(rest[::2], rest[1::2], strict=True):
        # A tag that touches a word on both sides stands where the corpus lost a space.
        if text[-1:].isalnum() and piece[:1].isalnum():
            text += " "
        offsets[tag.lower()] = len(text)
        text += piece.lstrip() if not text or text[-1].isspace() else piece
    if (
        len(rest) != 8
        or len(offsets) != 4
        or any(offsets[t] > offsets[f"/{t}"] for t in ("e1", "e2"))
    ):
        raise GraphreError(f"{where}: a sentence needs <e1>…</e1> and <e2>…</e2>, once each.")
    entities = {}
    for tag in ("e1", "e2"):
        start = offsets[tag]
        if name := text[start : offsets[f"/{tag}"]].rstrip():
            end = start + len(name)
            entities[tag] = {"start": end - len(name.lstrip()), "end": end, "label": UNTYPED}
    return text.rstrip(), entities
