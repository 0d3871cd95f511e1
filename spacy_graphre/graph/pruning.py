"""Path-centric pruning (Zhang, Qi and Manning 2018)."""

from torch import Tensor

from .trees import ancestors


class PathPruner:
    """Keeps the path between two mentions, and what hangs within `distance` arcs below it.

    heads: (batch, n), one tree per window. rows: (M,), each mention's window.
    words: (M, n), true on each mention's words.
    """

    def __init__(self, heads: Tensor, rows: Tensor, words: Tensor, distance: int) -> None:
        above = ancestors(heads)
        mention, word = words.nonzero(as_tuple=True)
        n_below = words.new_zeros(words.shape).int()
        n_below.index_add_(0, mention, above[rows[mention], word].int())
        self._above_any = n_below > 0
        self._above_all = n_below == words.sum(dim=1, keepdim=True)
        self._depths = above.sum(dim=2)[rows]
        self._heads = heads[rows]
        self._distance = distance

    def __call__(self, first: Tensor, second: Tensor) -> Tensor:
        """Return (P, n), true on the words kept for each pair of mention indices."""
        common = self._above_all[first] & self._above_all[second]
        lowest_common = (self._depths[first] * common).argmax(dim=1, keepdim=True)
        kept = (self._above_any[first] | self._above_any[second]) & ~common
        kept = kept.scatter(1, lowest_common, True)
        heads = self._heads[first]
        for _ in range(min(self._distance, heads.shape[1])):
            kept = kept | kept.gather(1, heads)
        return kept
