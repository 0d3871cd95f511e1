from collections.abc import Callable, Iterable, Iterator, Sequence

LENGTH_STEP = 4


def padded_length(length: int, step: int = LENGTH_STEP) -> int:
    """A CPU compiles a kernel for each shape that it meets, so it pays to have few of them."""
    return length + -length % step


def group_by_length(
    lengths: Sequence[int], budget: int, max_padding: int, step: int = LENGTH_STEP
) -> Iterator[list[int]]:
    """Yield the indices of sequences of like length whose padded size stays within `budget`.

    max_padding: as much padding as costs the same as one more pass through the network.
    """
    group: list[int] = []
    unpadded = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = padded_length(lengths[index], step)
        padded = (len(group) + 1) * length
        if group and (padded > budget or padded - unpadded - length > max_padding):
            yield group
            group, unpadded = [], 0
        group.append(index)
        unpadded += length
    if group:
        yield group


def batch_by_size[Item](
    items: Iterable[Item], size: Callable[[Item], int], budget: int, most: int | None = None
) -> Iterator[list[Item]]:
    """Keep the order. A batch has at most `most` items, and passes `budget` only with just one."""
    batch: list[Item] = []
    total = 0
    for item in items:
        if batch and (total + size(item) > budget or len(batch) == most):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch
