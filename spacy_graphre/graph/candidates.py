"""Which mentions each window holds, and which pairs of them it scores."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .windows import Bools, Ints, Windows

FOUND = -1


class Placed(NamedTuple):
    """Mentions in a group of windows, sorted by window. A mention may be in several."""

    row: Ints  # The window's place in the group.
    start: Ints  # In words from the start of the window.
    end: Ints
    type: Ints
    given: Ints  # The mention's index among the given ones, or FOUND.

    def join(self, other: Placed) -> Placed:
        columns = np.concatenate([np.stack(self), np.stack(other)], axis=1)
        return Placed(*columns[:, np.lexsort(columns[2::-1])])


def place_given(windows: Windows, group: Ints, mentions: Ints) -> Placed:
    """Place `mentions`, rows of (start, end, type) sorted by start, in windows that hold them."""
    starts, ends, types = mentions.T
    window_starts, window_ends = windows.starts[group], windows.ends[group]
    row, given = expand_ranges(
        np.searchsorted(starts, window_starts), np.searchsorted(starts, window_ends)
    )
    inside = (ends[given] <= window_ends[row]) & (starts[given] < ends[given])
    row, given = row[inside], given[inside]
    offsets = window_starts[row]
    return Placed(row, starts[given] - offsets, ends[given] - offsets, types[given], given)


def place_found(spans: Iterable[tuple[int, int, int, int]]) -> Placed:
    """Place rows of (row, start, end, type)."""
    row, start, end, types = np.array(sorted(spans), dtype=np.int64).reshape(-1, 4).T
    return Placed(row, start, end, types, np.full(len(row), FOUND))


def candidate_pairs(windows: Windows, group: Ints, placed: Placed, *, reflexive: bool) -> Ints:
    """Return each unordered pair of placed mentions that its window owns, as (P, 2)."""
    partners = np.arange(len(placed.row)) + (0 if reflexive else 1)
    first, second = expand_ranges(partners, np.searchsorted(placed.row, placed.row, "right"))
    pairs = np.stack([first, second], axis=1)
    # Two types on one span are two readings of one thing, not two things that relate.
    twins = (placed.start[first] == placed.start[second]) & (
        placed.end[first] == placed.end[second]
    )
    return pairs[owned(windows, group, placed, pairs) & (~twins | (first == second))]


def owned(windows: Windows, group: Ints, placed: Placed, members: Ints) -> Bools:
    """Tell whether each row of placed mentions, as one stretch, is its window's to judge."""
    window = group[placed.row[members[:, 0]]]
    offsets = windows.starts[window]
    starts, ends = placed.start[members].min(axis=1), placed.end[members].max(axis=1)
    return windows.owns(window, starts + offsets, ends + offsets)


def expand_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Return (i, value) for every value in range(starts[i], ends[i])."""
    counts = np.maximum(ends - starts, 0)
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) + (starts - (np.cumsum(counts) - counts))[index]
