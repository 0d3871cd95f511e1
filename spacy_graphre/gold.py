"""What a reference Doc says beyond its triples, and one view of all its annotation."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span
from spacy.training import Example

from .errors import GraphreError
from .triples import UNTYPED, Mention, StoredTriple, read_triples, span_entries, span_key

GOLD_SPANS_KEY = "mentions"
DOC_ENTS = "ents"
_NOTES = "graphre_notes"

Pair = tuple[Mention, Mention]
StringTriple = tuple[str, str, str]


class Bag(NamedTuple):
    """A relation that holds for at least one pair of these mentions."""

    heads: list[Mention]
    label: str
    tails: list[Mention]

    def closest_pair(self) -> Pair:
        """The pair that stands for the bag in `doc._.triples`, and that training takes as true."""
        marked = sorted([(m, 0) for m in self.heads] + [(m, 1) for m in self.tails])
        neighbours = [(a, b, side) for (a, side), (b, other) in pairwise(marked) if side != other]
        first, second, side = min(neighbours, key=lambda n: (n[0] == n[1], n[1].start - n[0].end))
        return (second, first) if side else (first, second)


@dataclass
class Gold:
    entities: list[Mention]
    triples: list[StoredTriple]
    unrelated: list[Pair] = field(default_factory=list)
    unaligned: list[StringTriple] = field(default_factory=list)
    bags: list[Bag] = field(default_factory=list)
    # False where all that is known of a text is that it holds no relation.
    has_entities: bool = True
    # Character ranges in which a pair that is not listed is unknown, not negative.
    incomplete: list[tuple[int, int]] = field(default_factory=list)

    @property
    def labelled_pairs(self) -> list[Pair]:
        return [(triple.head, triple.tail) for triple in self.triples] + self.unrelated

    def links(self) -> list[tuple[Mention, str, Mention]]:
        """The triples and the unrelated pairs, as annotation tools draw both."""
        unrelated = [(head, "no_relation", tail) for head, tail in self.unrelated]
        return [(t.head, t.label, t.tail) for t in self.triples] + unrelated

    def is_complete_at(self, offset: int) -> bool:
        return not any(start <= offset < end for start, end in self.incomplete)


def write_notes(
    doc: Doc,
    *,
    complete: bool,
    unrelated: list[Pair],
    unaligned: list[StringTriple],
    bags: list[Bag],
) -> None:
    doc.user_data[span_key(_NOTES, 0, len(doc.text))] = {
        "complete": complete,
        "unrelated": [[list(head), list(tail)] for head, tail in unrelated],
        "unaligned": [list(triple) for triple in unaligned],
        "bags": [[list(map(list, b.heads)), b.label, list(map(list, b.tails))] for b in bags],
    }


def read_gold(doc: Doc, spans_key: str = GOLD_SPANS_KEY) -> Gold:
    """Gather a reference Doc's annotation.

    Entities are the span group `spans_key`, else the group "mentions", else `doc.ents`, together
    with the arguments of all labelled pairs. An untyped argument takes its entity's type.
    """
    spans = doc.spans.get(spans_key, doc.spans.get(GOLD_SPANS_KEY, doc.ents))
    listed = to_mentions(spans)
    by_offsets = {mention[:2]: mention for mention in listed}

    def typed(mention: Mention) -> Mention:
        if mention.label:
            return mention
        return by_offsets.get(mention[:2], mention._replace(label=UNTYPED))

    gold = Gold([], [t._replace(head=typed(t.head), tail=typed(t.tail)) for t in read_triples(doc)])
    for start, end, notes in span_entries(doc, _NOTES):
        if not notes["complete"]:
            gold.incomplete.append((start, end))
        for head, tail in notes["unrelated"]:
            gold.unrelated.append((Mention(*head).shift(start), Mention(*tail).shift(start)))
        gold.unaligned.extend((head, label, tail) for head, label, tail in notes["unaligned"])
        for heads, label, tails in notes.get("bags", []):
            heads, tails = ([Mention(*m).shift(start) for m in side] for side in (heads, tails))
            gold.bags.append(Bag(heads, label, tails))
    arguments = [mention for pair in gold.labelled_pairs for mention in pair]
    arguments += [mention for bag in gold.bags for mention in bag.heads + bag.tails]
    gold.entities = sorted({*listed, *arguments})
    marked = spans_key in doc.spans or GOLD_SPANS_KEY in doc.spans or doc.has_annotation("ENT_IOB")
    gold.has_entities = marked or bool(gold.entities or gold.unaligned)
    return gold


def read_example_gold(example: Example, spans_key: str = GOLD_SPANS_KEY) -> Gold:
    """Gather gold whose offsets are sure to hold for the predicted Doc too."""
    predicted, reference = example.predicted.text.rstrip(), example.reference.text.rstrip()
    if predicted != reference:
        raise GraphreError(
            "Triples are aligned by character offsets, so both Docs of an Example need the same "
            f"text, but got {predicted[:80]!r} and {reference[:80]!r}. "
            "Make the predicted Doc from reference.text."
        )
    return read_gold(example.reference, spans_key)


def to_mentions(spans: Iterable[Span]) -> list[Mention]:
    """Return the distinct spans in text order, each with a type."""
    return sorted({Mention(s.start_char, s.end_char, s.label_ or UNTYPED, s.kb_id_) for s in spans})
