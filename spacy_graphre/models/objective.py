"""The joint loss (MA-DCGCN, eq. 17), for either architecture."""

import numpy as np
import torch
from torch import Tensor

from ..graph.candidates import FOUND, Placed, candidate_pairs
from ..nn.devices import to_device
from ..nn.losses import exclusive_loss, multilabel_loss
from ..nn.network import Network
from .features import to_tensors
from .span_decoding import wrong_mentions
from .task import Targets, Task
from .window_group import WindowGroup, encode_groups


def accumulate_gradients(network: Network, task: Task, context: Tensor) -> float:
    """Back-propagate the mean loss per window, a group at a time, and return it."""
    assert task.targets is not None
    n_windows = max(int(task.targets.annotated.sum()), 1)
    weights = to_device(network.phase_weights, context.device) / n_windows
    total = 0.0
    for group in encode_groups(network, task, context):
        placed, loss = group.given, torch.zeros_like(weights)
        if task.find_entities:
            loss, wrong = _span_loss(group, task.targets)
            placed = placed.join(wrong)
        weighted = weights @ (loss + _pair_loss(group, placed, task, task.targets))
        if weighted.requires_grad:
            weighted.backward()
        total += weighted.item()
    return total


def _span_loss(group: WindowGroup, targets: Targets) -> tuple[Tensor, Placed]:
    logits = group.score_spans()
    row, start, end, types = to_tensors(group.given, group.network.sizes.n_types, logits.device)
    gold = torch.zeros_like(logits[0], dtype=torch.bool)
    gold[row, types, start, end - 1] = True
    # Where the entities are unknown, those found only teach the pair scorer to say no.
    known = to_device(targets.has_entities[group.ids], logits.device)
    loss = (multilabel_loss(logits.flatten(3), gold.flatten(2)).sum(dim=2) * known).sum(dim=1)
    return loss, wrong_mentions(logits[-1].detach(), gold)


def _pair_loss(group: WindowGroup, placed: Placed, task: Task, targets: Targets) -> Tensor | float:
    pairs = candidate_pairs(task.windows, group.ids, placed, reflexive=task.inventory.reflexive)
    given = placed.given[pairs]
    keys = given * len(task.mentions) + given[:, ::-1]
    labelled = (given != FOUND).all(axis=1) & np.isin(keys[:, 0], targets.pairs)
    labels = np.zeros((len(pairs), 2, targets.labels.shape[1]), dtype=bool)
    labels[labelled] = targets.labels[np.searchsorted(targets.pairs, keys[labelled])]
    labels[pairs[:, 0] == pairs[:, 1], 1] = False

    first_words = task.windows.starts[group.ids[placed.row]] + placed.start
    negative = targets.complete[first_words[pairs]].all(axis=1)
    gold = (given != FOUND).all(axis=1)
    as_head, as_tail = targets.bags[:, given[gold]]
    negative[gold] &= ~(as_head & as_tail[:, ::-1]).any(axis=(1, 2))
    known = labelled | negative
    if not known.any():
        return 0.0
    logits, penalty = group.score_pairs(placed, pairs[known])
    if dormant := [task.inventory.labels.index(label) for label in task.inventory.dormant_labels]:
        logits = logits.index_fill(-1, to_device(dormant, logits.device), float("-inf"))
    truth = to_device(labels[known], logits.device)
    if task.inventory.exclusive:
        losses = exclusive_loss(logits.flatten(2), truth.flatten(1))
    else:
        losses = multilabel_loss(logits, truth).sum(dim=2)
    return losses.sum(dim=1) + penalty.mean(dim=1).sum()
