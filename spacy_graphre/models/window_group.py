"""One padded group of windows on its way through a network, in training or in prediction."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from ..graph.batching import LENGTH_STEP, group_by_length
from ..graph.candidates import Placed, place_given
from ..graph.windows import Ints
from ..nn.devices import pass_scale, to_device
from ..nn.network import Network, PairScores
from ..nn.precision import mixed_precision
from .features import pad_words, to_tensors
from .task import Task

WORDS_PER_GROUP = 2048
MAX_PADDING = 200
# Training compiles 35 kernels for each shape. With more than their cache holds, it keeps replacing
# them, which breaks up the heap until allocating takes a quarter of the time.
TRAINING_STEP = 16
# A pair may cost as much as its window is long, so this bounds the memory of pair scoring.
PAIR_WORDS_PER_CHUNK = 16384


class WindowGroup:
    def __init__(self, network: Network, task: Task, context: Tensor, ids: Ints) -> None:
        self.network = network
        self.ids = ids
        self.given = place_given(task.windows, ids, task.mentions)
        n_types, step = network.sizes.n_types, _length_step(network)
        self.words = pad_words(task.windows, ids, context, self.given, n_types, step)
        with mixed_precision(network.precision, context.device):
            self.states = [states.float() for states in network.encode(self.words)]

    def score_spans(self) -> Tensor:
        return self.network.score_spans(self.words, self.states)

    def score_pairs(self, placed: Placed, pairs: Ints) -> PairScores:
        """Score both directions: logits are (phases, P, 2, n_labels), penalties (P, 2)."""
        device = self.words.mask.device
        mentions = to_tensors(placed, self.network.sizes.n_types, device)
        # A chunk costs as much as its longest path, and distant mentions have long ones.
        order = np.abs(np.diff(placed.start[pairs])).ravel().argsort(kind="stable")
        both = to_device(pairs[order], device)
        size = PAIR_WORDS_PER_CHUNK * pass_scale(device) // self.words.mask.shape[1]
        chunks = list(
            zip(both.flatten().split(size), both.flip(1).flatten().split(size), strict=True)
        )
        # Each new number of pairs would have a CPU compile bfloat16 kernels, and their gradients'.
        exact = self.network.training and device.type == "cpu"
        with mixed_precision("float32" if exact else self.network.precision, device):
            scorer = self.network.pair_scorer(self.words, self.states, mentions)
            if self.network.training and len(chunks) > 1:
                scored = [checkpoint(scorer, *chunk, use_reentrant=False) for chunk in chunks]
            else:
                scored = [scorer(*chunk) for chunk in chunks]
        logits = torch.cat([chunk.logits for chunk in scored], dim=1).unflatten(1, (-1, 2))
        # A mention paired with itself has only one direction.
        repeated = (both == both.flip(1)) & to_device([False, True], device)
        back = to_device(order.argsort(), device)
        return PairScores(
            logits.masked_fill(repeated[:, :, None], float("-inf")).index_select(1, back),
            torch.cat([chunk.penalty for chunk in scored]).unflatten(0, (-1, 2))[back],
        )


def encode_groups(network: Network, task: Task, context: Tensor) -> Iterator[WindowGroup]:
    """Encode the windows that can yield anything, in groups of like length."""
    windows = task.windows
    ids = np.arange(len(windows))
    if task.targets is not None:
        ids = ids[task.targets.annotated]
    if not task.find_entities:
        counts = np.bincount(place_given(windows, ids, task.mentions).row, minlength=len(ids))
        ids = ids[counts >= (1 if task.inventory.reflexive else 2)]
    lengths = (windows.ends - windows.starts)[ids].tolist()
    scale = pass_scale(context.device)
    limits = WORDS_PER_GROUP * scale, MAX_PADDING * scale**2
    for members in group_by_length(lengths, *limits, _length_step(network)):
        yield WindowGroup(network, task, context, ids[members])


def _length_step(network: Network) -> int:
    return TRAINING_STEP if network.training else LENGTH_STEP
