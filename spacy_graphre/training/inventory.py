"""What a component learns about its task from the training data, before any weight moves."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise

from pydantic import BaseModel, ConfigDict

from ..gold import Gold
from ..triples import UNTYPED

ANY_TYPE = "*"

Signature = tuple[str, str, str]


class Inventory(BaseModel):
    """Also the component's `label_data`, which `spacy init labels` saves."""

    model_config = ConfigDict(extra="forbid")

    labels: list[str] = []
    ignored_labels: list[str] = []  # In the data, but left out of the labels given.
    dormant_labels: list[
        str
    ] = []  # Learnt earlier, and absent from the data that trains it further.
    entity_types: list[str] = [UNTYPED]  # The first also stands for types never seen.
    signatures: list[Signature] = []
    exclusive: bool = False  # No pair has two triples, counting both directions.
    reflexive: bool = False  # Some triple's head is its tail.
    overlapping: bool = False  # Some entities share words.


def take_inventory(
    golds: Iterable[Gold], symmetric: Collection[str], labels: Collection[str] | None = None
) -> Inventory:
    """Survey the data, for the given labels only if there are any."""
    inventory = Inventory(exclusive=True)
    seen_labels: set[str] = set()
    types: set[str] = set()
    signatures: set[Signature] = set()
    for gold in golds:
        seen_labels.update(t.label for t in gold.triples)
        types.update(entity.label for entity in gold.entities)
        inventory.overlapping |= any(a.end > b.start for a, b in pairwise(gold.entities))
        facts = set()
        for head, label, tail, *_ in gold.triples:
            if labels is None or label in labels:
                signatures.add((_pattern(head.label), label, _pattern(tail.label)))
                inventory.reflexive |= head == tail
                facts.add((frozenset((head, tail)), label, label in symmetric or head < tail))
        inventory.exclusive &= all(n == 1 for n in Counter(pair for pair, *_ in facts).values())
    inventory.labels = sorted(seen_labels if labels is None else set(labels))
    inventory.ignored_labels = sorted(seen_labels.difference(inventory.labels))
    inventory.entity_types += sorted(types - {UNTYPED})
    unseen = set(inventory.labels) - seen_labels
    inventory.signatures = sorted(signatures | {(ANY_TYPE, label, ANY_TYPE) for label in unseen})
    return inventory


def extend_inventory(known: Inventory, added: Inventory) -> Inventory:
    """Labels and types keep their places, so that their weights stay theirs."""
    return Inventory(
        labels=list(dict.fromkeys(known.labels + added.labels)),
        ignored_labels=[label for label in known.ignored_labels if label not in added.labels],
        dormant_labels=[label for label in known.labels if label not in added.labels],
        entity_types=list(dict.fromkeys(known.entity_types + added.entity_types)),
        signatures=sorted({*known.signatures, *added.signatures}),
        exclusive=known.exclusive and added.exclusive,
        reflexive=known.reflexive or added.reflexive,
        overlapping=known.overlapping or added.overlapping,
    )


def _pattern(entity_type: str) -> str:
    return ANY_TYPE if entity_type == UNTYPED else entity_type
