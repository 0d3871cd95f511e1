"""Precision, recall and F1 for triples and entities."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import partial
from typing import Any, Literal, NamedTuple

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from .errors import GraphreError
from .gold import GOLD_SPANS_KEY, Gold, StringTriple, read_example_gold, to_mentions
from .triples import Mention, StoredTriple, is_annotated, read_triples

Match = Literal["strict", "boundaries", "strings"]
MATCHES: tuple[Match, ...] = ("strict", "boundaries", "strings")

type _Item = tuple[str, Hashable]  # A label, and whatever else must be equal.


class Comparison(NamedTuple):
    """One document's distinct triples, under keys that are equal where they match."""

    guesses: dict[_Item, StoredTriple]
    truths: dict[_Item, StoredTriple | StringTriple]  # Strings, if not found in the text.


class Tally:
    """Micro-averaged counts, overall and per label."""

    def __init__(self) -> None:
        self._labels: dict[str, PRFScore] = defaultdict(PRFScore)

    def add(self, predicted: set[_Item], gold: set[_Item]) -> None:
        for label, _ in predicted & gold:
            self._labels[label].tp += 1
        for label, _ in predicted - gold:
            self._labels[label].fp += 1
        for label, _ in gold - predicted:
            self._labels[label].fn += 1

    def result(self) -> dict[str, Any]:
        per_label = {label: _describe(score) for label, score in sorted(self._labels.items())}
        return _describe(sum(self._labels.values(), PRFScore())) | {"per_label": per_label}


def score_triples(
    examples: Iterable[Example],
    match: Match = "strict",
    *,
    symmetric: Collection[str] = (),
    source: str | None = None,
    ignored_labels: Collection[str] = (),
) -> dict[str, Any]:
    """Score `doc._.triples`, leaving out those of other components if `source` names one."""
    tally = Tally()
    for example in _annotated(examples):
        guesses, truths = compare(example, match, symmetric=symmetric, source=source)
        tally.add(set(guesses), {item for item in truths if item[0] not in ignored_labels})
    return tally.result()


def compare(
    example: Example, match: Match, *, symmetric: Collection[str] = (), source: str | None = None
) -> Comparison:
    gold = read_example_gold(example)
    key = partial(_argument_key, text=example.reference.text, match=match)
    truths: dict[_Item, StoredTriple | StringTriple] = {
        _item(*triple, symmetric): triple for triple in gold.unaligned
    }
    truths |= {_item(key(t.head), t.label, key(t.tail), symmetric): t for t in gold.triples}
    bags = defaultdict(list)
    for bag in gold.bags:
        head, tail = map(key, bag.closest_pair())
        item = _item(head, bag.label, tail, symmetric)
        bags[bag.label].append((set(map(key, bag.heads)), set(map(key, bag.tails)), item))

    guesses: dict[_Item, StoredTriple] = {}
    for triple in sorted(_judgeable(read_triples(example.predicted), gold), key=lambda t: t.score):
        if source is None or triple.source in (source, ""):
            head, label, tail = key(triple.head), triple.label, key(triple.tail)
            ways = [(head, tail), (tail, head)] if label in symmetric else [(head, tail)]
            # Any pair of a bag's mentions finds the bag, and finds it once.
            found = [
                item
                for heads, tails, item in bags[label]
                if any(first in heads and second in tails for first, second in ways)
            ]
            guesses |= dict.fromkeys(found or [_item(head, label, tail, symmetric)], triple)
    return Comparison(guesses, truths)


def score_entities(examples: Iterable[Example], spans_key: str | None) -> dict[str, Any]:
    """Score a span group, or `doc.ents` if the key is None, on offsets and type."""
    tally = Tally()
    for example in _annotated(examples):
        doc = example.predicted
        predicted = to_mentions(doc.ents if spans_key is None else doc.spans.get(spans_key, []))
        gold = read_example_gold(example, spans_key or GOLD_SPANS_KEY)
        if gold.has_entities:
            tally.add(
                {(m.label, m[:2]) for m in predicted}, {(m.label, m[:2]) for m in gold.entities}
            )
    return tally.result()


@registry.scorers("spacy-graphre.scorer.v1")
def create_scorer(match: str = "strict") -> Callable[..., dict[str, Any]]:
    if match not in MATCHES:
        raise GraphreError(f"match must be one of {', '.join(MATCHES)}, not {match!r}.")
    return partial(_score_component, match=match)


def _score_component(
    examples: Iterable[Example],
    *,
    match: Match,
    name: str,
    spans_key: str | None,
    symmetric: Collection[str],
    ignored_labels: Collection[str],
) -> dict[str, Any]:
    """`triples_*` scores the whole pipeline; `NAME_*` scores one component."""
    examples = list(examples)
    score = partial(score_triples, examples, match, symmetric=symmetric)
    results = {"triples": score(), name: score(source=name, ignored_labels=ignored_labels)}
    if spans_key is not None:
        results[f"{name}_ents"] = score_entities(examples, spans_key)
    keys = {"p": "p", "r": "r", "f": "f", "per_type": "per_label"}
    return {
        f"{prefix}_{suffix}": result[key]
        for prefix, result in results.items()
        for suffix, key in keys.items()
    }


def _annotated(examples: Iterable[Example]) -> Iterable[Example]:
    return (example for example in examples if is_annotated(example.reference))


def _judgeable(triples: list[StoredTriple], gold: Gold) -> list[StoredTriple]:
    """Where gold is incomplete, a triple on an unlabelled pair is neither right nor wrong."""
    labelled = {frozenset((head[:2], tail[:2])) for head, tail in gold.labelled_pairs}
    return [
        t
        for t in triples
        if frozenset((t.head[:2], t.tail[:2])) in labelled
        or (gold.is_complete_at(t.head.start) and gold.is_complete_at(t.tail.start))
    ]


def _argument_key(mention: Mention, text: str, match: Match) -> Hashable:
    if match == "strings":
        return text[mention.start : mention.end]
    return mention[:3] if match == "strict" else mention[:2]


def _item(head: Hashable, label: str, tail: Hashable, symmetric: Collection[str]) -> _Item:
    return label, frozenset((head, tail)) if label in symmetric else (head, tail)


def _describe(score: PRFScore) -> dict[str, Any]:
    return score.to_dict() | {"gold": score.tp + score.fn, "predicted": score.tp + score.fp}
