import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.training import Example
from spacy.util import minibatch, registry

Batcher = Callable[[Iterable[Example]], Iterator[list[Example]]]


@registry.batchers("spacy-graphre.similar_lengths.v1")
def create_batcher(size: int = 16, pool: int = 24) -> Batcher:
    """Batches of `size` Docs, sorted by length within `pool` batches so that little is padding."""
    return partial(_batch, size=size, pool=pool)


def _batch(examples: Iterable[Example], size: int, pool: int) -> Iterator[list[Example]]:
    for pooled in minibatch(examples, size * pool):
        batches = list(minibatch(sorted(pooled, key=len), size))
        random.shuffle(batches)
        yield from batches
