"""Gold, as arrays over the words of a batch."""

from collections.abc import Collection, Sequence

import numpy as np

from ..errors import GraphreError
from ..gold import Gold
from ..graph.windows import Bools, Windows
from ..training.inventory import Inventory
from .mention_table import MentionTable
from .task import Targets


def build_targets(
    windows: Windows,
    table: MentionTable,
    golds: Sequence[Gold | None],
    inventory: Inventory,
    symmetric: Collection[str],
) -> Targets:
    label_ids = {label: i for i, label in enumerate(inventory.labels)}
    complete = np.ones(len(windows.tokens), dtype=bool)
    labelled: dict[int, list[int]] = {}
    n = len(table.mentions)
    for i, gold in enumerate(golds):
        if gold is None:
            continue
        words = slice(*windows.doc_words[i : i + 2])
        for start, end in gold.incomplete:
            chars = windows.start_chars[words]
            complete[words] &= (chars < start) | (chars >= end)
        for head, tail in gold.labelled_pairs:
            first, second = table.index(i, head), table.index(i, tail)
            labelled.setdefault(first * n + second, [])
            labelled.setdefault(second * n + first, [])
        for head, label, tail, *_ in gold.triples:
            if label in inventory.dormant_labels:
                raise GraphreError(
                    f"The label {label!r} was not in the data last given to `extend`, so it is not "
                    "being trained. Call `extend` with all the examples."
                )
            if label in label_ids:
                first, second = table.index(i, head), table.index(i, tail)
                labelled[first * n + second].append(label_ids[label])
                if label in symmetric:
                    labelled[second * n + first].append(label_ids[label])
            elif label not in inventory.ignored_labels:
                raise GraphreError(
                    f"The label {label!r} was not in the data that the component was initialised "
                    "with. Initialise it on data that has every label, or pass them as `labels`."
                )
    pairs = sorted(labelled)
    labels = np.zeros((len(pairs), len(label_ids)), dtype=bool)
    for row, pair in enumerate(pairs):
        labels[row, labelled[pair]] = True
    known = np.array([(bool(gold), bool(gold and gold.has_entities)) for gold in golds])
    annotated, has_entities = known[windows.doc_of(windows.starts)].T
    bags = _bag_members(table, golds)
    return Targets(annotated, has_entities, complete, np.array(pairs, dtype=np.int64), labels, bags)


def _bag_members(table: MentionTable, golds: Sequence[Gold | None]) -> Bools:
    bags = [(i, bag) for i, gold in enumerate(golds) if gold for bag in gold.bags]
    members = np.zeros((2, len(table.mentions), len(bags)), dtype=bool)
    for column, (i, bag) in enumerate(bags):
        for side, mentions in enumerate((bag.heads, bag.tails)):
            members[side, [table.index(i, mention) for mention in mentions], column] = True
    return members
