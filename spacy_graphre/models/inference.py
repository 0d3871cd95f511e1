"""Mentions and pair scores for a batch, for either architecture."""

import numpy as np
from torch import Tensor

from ..graph.candidates import Placed, candidate_pairs, owned
from ..graph.windows import Ints
from ..nn.losses import exclusive_probabilities
from ..nn.network import Network
from .span_decoding import decode_mentions
from .task import Floats, Prediction, Task
from .window_group import WindowGroup, encode_groups


def predict(network: Network, task: Task, context: Tensor) -> Prediction:
    windows, inventory = task.windows, task.inventory
    all_pairs = [np.zeros((0, 2), dtype=np.int64)]
    all_scores = [np.zeros((0, 2, len(inventory.labels)), dtype=np.float32)]
    found = [np.zeros((0, 3), dtype=np.int64)]
    confirmed = [np.zeros(0, dtype=bool)]
    n_found = 0
    for group in encode_groups(network, task, context):
        placed, ids = group.given, group.given.given
        if task.find_entities:
            placed = decode_mentions(
                group.score_spans()[-1],
                group.words.mask,
                task.entity_threshold,
                overlapping=inventory.overlapping,
            )
            own = np.arange(len(placed.row))
            offsets = windows.starts[group.ids[placed.row]]
            found.append(np.stack([placed.start + offsets, placed.end + offsets, placed.type], 1))
            confirmed.append(owned(windows, group.ids, placed, own[:, None]))
            ids, n_found = own + n_found, n_found + len(own)
        pairs = candidate_pairs(windows, group.ids, placed, reflexive=inventory.reflexive)
        if task.related_types is not None:
            pairs = pairs[task.related_types[placed.type[pairs[:, 0]], placed.type[pairs[:, 1]]]]
        if len(pairs):
            all_pairs.append(ids[pairs])
            all_scores.append(_probabilities(group, placed, pairs, exclusive=inventory.exclusive))
    pairs, scores = np.concatenate(all_pairs), np.concatenate(all_scores)
    if not task.find_entities:
        return Prediction(task.mentions, pairs, scores)
    return _keep_confirmed(
        Prediction(np.concatenate(found), pairs, scores), np.concatenate(confirmed)
    )


def _probabilities(group: WindowGroup, placed: Placed, pairs: Ints, *, exclusive: bool) -> Floats:
    logits = group.score_pairs(placed, pairs).logits[-1]
    scores = exclusive_probabilities(logits.flatten(1)) if exclusive else logits.sigmoid()
    return scores.reshape(logits.shape).cpu().numpy()


def _keep_confirmed(prediction: Prediction, confirmed: np.ndarray) -> Prediction:
    """A mention stands only if the window that owns it found it: others may see half a name."""
    mentions, distinct = np.unique(prediction.mentions, axis=0, return_inverse=True)
    distinct = distinct.reshape(-1)
    stands = np.bincount(distinct[confirmed], minlength=len(mentions)) > 0
    pairs = distinct[prediction.pairs]
    kept = stands[pairs].all(axis=1)
    return Prediction(mentions[stands], (stands.cumsum() - 1)[pairs[kept]], prediction.scores[kept])
