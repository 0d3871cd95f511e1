"""Windows as padded tensors."""

import numpy as np
import torch
from spacy.parts_of_speech import IDS as POS_IDS
from torch import Tensor

from ..graph.batching import padded_length
from ..graph.candidates import Placed, expand_ranges
from ..graph.trees import join_roots
from ..graph.windows import Ints, Windows
from ..nn.devices import to_device
from ..nn.network import Mentions, Words
from ..nn.token_encoder import N_CHARACTERS, N_POS_TAGS

MAX_CHARACTERS = 20


def pad_words(
    windows: Windows, group: Ints, context: Tensor, given: Placed, n_types: int, step: int
) -> Words:
    """Pad to a multiple of `step`. `context` has a row for each token of the batch of Docs."""
    starts = windows.starts[group, None]
    lengths = windows.ends[group, None] - starts
    positions = np.arange(padded_length(int(lengths.max()), step))
    mask = positions < lengths
    words = starts + positions * mask

    heads = windows.heads[words] - starts
    heads = np.where(mask & (heads >= 0) & (heads < lengths), heads, positions)
    pos = np.clip(windows.pos[words] - int(POS_IDS["ADJ"]) + 1, 0, N_POS_TAGS - 1)
    _, examples, forms = np.unique(windows.orths[words], return_index=True, return_inverse=True)
    strings = windows.texts(words.ravel()[examples])
    types = np.zeros((*mask.shape, n_types), dtype=np.float32)
    mention, word = expand_ranges(given.start, given.end)
    types[given.row[mention], word, _known(given.type, n_types)[mention]] = 1

    def tensor(array: np.ndarray) -> Tensor:
        return to_device(array, context.device)

    return Words(
        context=torch.nn.functional.embedding(tensor(windows.tokens[words]), context),
        mask=tensor(mask),
        pos=tensor(pos),
        forms=tensor(forms.reshape(mask.shape)),
        spellings=tensor(_spell(strings)),
        heads=join_roots(tensor(heads), tensor(mask)),
        types=tensor(types),
    )


def to_tensors(placed: Placed, n_types: int, device: torch.device) -> Mentions:
    columns = (placed.row, placed.start, placed.end, _known(placed.type, n_types))
    return Mentions(*(to_device(column, device) for column in columns))


def _known(types: Ints, n_types: int) -> Ints:
    return np.where(types < n_types, types, 0)


def _spell(forms: list[str]) -> Ints:
    points = np.array(forms, dtype=f"U{MAX_CHARACTERS}").view(np.uint32).astype(np.int64)
    return np.where(points > 0, points % (N_CHARACTERS - 1) + 1, 0).reshape(-1, MAX_CHARACTERS)
