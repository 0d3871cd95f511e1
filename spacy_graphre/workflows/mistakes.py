"""Each miss and false triple, with its cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.training import Example

from ..alignment import doc_to_record
from ..gold import DOC_ENTS, read_example_gold, to_mentions
from ..scoring import Comparison
from ..triples import Mention, StoredTriple
from .reach import within_reach

NONE = "(none)"
_CONTEXT = 40


def list_mistakes(
    example: Example, comparison: Comparison, relex: Any, number: int
) -> Iterator[dict[str, Any]]:
    guesses, truths = comparison
    if guesses.keys() == truths.keys():
        return
    doc, text = example.predicted, example.reference.text
    key = relex.entity_source or relex.spans_key
    found = to_mentions(doc.ents if key == DOC_ENTS else doc.spans.get(key, []))
    place = {"record": number, "id": doc_to_record(example.reference).id}
    false = [triple for item, triple in guesses.items() if item not in truths]
    missed = [triple for item, triple in truths.items() if item not in guesses]
    aligned = [triple for triple in missed if isinstance(triple, StoredTriple)]
    for head, label, tail in (t for t in missed if not isinstance(t, StoredTriple)):
        strings = {"head": head, "label": label, "tail": tail}
        yield (
            place | {"kind": "missed", "cause": "not in the text", "context": text[:200]} | strings
        )
    reachable = within_reach(doc, aligned, relex.reach, relex.max_words)
    for triple, is_reachable in zip(aligned, reachable, strict=True):
        cause = _cause(triple, found, false, "entity missed") or "below threshold"
        yield place | _describe("missed", cause if is_reachable else "out of reach", triple, text)
    gold = read_example_gold(example)
    for triple in false:
        cause = _cause(triple, gold.entities, gold.triples, "false entity") or "no relation"
        yield place | _describe("false", cause, triple, text) | {"score": triple.score}


def count_confusions(comparisons: Iterable[Comparison]) -> list[dict[str, Any]]:
    """Count (gold label, predicted label) over pairs of the same spans in the same direction."""
    counts: Counter[tuple[str, str]] = Counter()
    for guesses, truths in comparisons:
        counts.update((label, label) for label, _ in guesses.keys() & truths.keys())
        false = defaultdict(list)
        for label, pair in (item for item in guesses if item not in truths):
            false[pair].append(label)
        for label, pair in (item for item in truths if item not in guesses):
            counts[label, false[pair].pop() if false[pair] else NONE] += 1
        counts.update((NONE, label) for labels in false.values() for label in labels)
    return [
        {"gold": gold, "predicted": guess, "n": n} for (gold, guess), n in sorted(counts.items())
    ]


def _cause(
    triple: StoredTriple, entities: list[Mention], others: list[StoredTriple], absent: str
) -> str | None:
    """What sets a triple apart from the other side's entities and triples."""
    arguments = (triple.head, triple.tail)
    touching = [[e for e in entities if e.start < m.end and m.start < e.end] for m in arguments]
    if not all(touching):
        return absent
    for cause, n_fields in (("boundary", 2), ("type", 3)):
        for mention, near in zip(arguments, touching, strict=True):
            if all(entity[:n_fields] != mention[:n_fields] for entity in near):
                return cause
    spans = (triple.head[:2], triple.tail[:2])
    links = {(other.head[:2], other.tail[:2], other.label) for other in others}
    if (*reversed(spans), triple.label) in links:
        return "direction"
    return "label" if any({head, tail} == set(spans) for head, tail, _ in links) else None


def _describe(kind: str, cause: str, triple: StoredTriple, text: str) -> dict[str, Any]:
    head, label, tail, *_ = triple
    start, end = min(head.start, tail.start), max(head.end, tail.end)
    return {
        "kind": kind,
        "cause": cause,
        "head": text[head.start : head.end],
        "label": label,
        "tail": text[tail.start : tail.end],
        "offsets": [*head[:2], *tail[:2]],
        "context": text[max(start - _CONTEXT, 0) : min(end + _CONTEXT, start + 1000)],
    }
