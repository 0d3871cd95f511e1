"""From span scores, (batch, n_types, first word, last word), to mentions."""

from collections.abc import Iterator

import torch
from torch import Tensor

from ..graph.candidates import Placed, place_found

MAX_WRONG_MENTIONS = 3
# Late in training few wrong spans pass the threshold, so near misses count as predicted too.
NEAR_MISS_LOGIT = -3.0

_Span = tuple[int, int, int, int]


def decode_mentions(logits: Tensor, mask: Tensor, threshold: float, *, overlapping: bool) -> Placed:
    """Take spans best first, no more than the window has words, and apart unless `overlapping`."""
    lowest = float(torch.tensor(threshold).logit())
    room = mask.sum(dim=1).tolist()
    kept: list[list[_Span]] = [[] for _ in room]
    for span in _best_spans(*logits.max(dim=1), lowest, limit=4 * mask.shape[1]):
        row = span[0]
        if len(kept[row]) < room[row] and (
            overlapping or all(span[2] <= other[1] or other[2] <= span[1] for other in kept[row])
        ):
            kept[row].append(span)
    return place_found(span for spans in kept for span in spans)


def wrong_mentions(logits: Tensor, gold: Tensor) -> Placed:
    """The likeliest spans that are not gold, from which the pair scorer learns to reject."""
    best, types = logits.max(dim=1)
    best = best.masked_fill(gold.any(dim=1), float("-inf"))
    return place_found(_best_spans(best, types, NEAR_MISS_LOGIT, MAX_WRONG_MENTIONS))


def _best_spans(logits: Tensor, types: Tensor, lowest: float, limit: int) -> Iterator[_Span]:
    n = logits.shape[1]
    values, cells = logits.flatten(1).topk(min(limit, n * n), dim=1)
    rows, ranks = (values > lowest).nonzero(as_tuple=True)
    starts, lasts = cells[rows, ranks] // n, cells[rows, ranks] % n
    columns = (rows, starts, lasts + 1, types[rows, starts, lasts])
    return zip(*(column.tolist() for column in columns), strict=True)
