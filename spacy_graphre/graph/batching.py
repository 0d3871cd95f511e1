from collections.abc import Iterator, Sequence

# On a CPU, one more pass through a network costs about as much as this much padding.
MAX_PADDING = 48


def group_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Yield the indices of sequences of like length whose padded size stays within `budget`."""
    group: list[int] = []
    unpadded = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        padded = (len(group) + 1) * length
        if group and (padded > budget or padded - unpadded - length > MAX_PADDING):
            yield group
            group, unpadded = [], 0
        group.append(index)
        unpadded += length
    if group:
        yield group
