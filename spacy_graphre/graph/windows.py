"""Windows of whole sentences: all the context that the encoder and the graph ever see.

A *word* is a token that is not whitespace. Words are numbered through a whole batch of Docs.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from ..errors import GraphreError
from ..triples import Mention

type Ints = NDArray[np.int64]
type Bools = NDArray[np.bool_]

# Scores and adjacency matrices are quadratic in a window's length.
MAX_WINDOW_WORDS = 1024


def check_window_settings(reach: int, max_words: int) -> None:
    if reach < 1:
        raise GraphreError(f"reach counts sentences and must be at least 1, not {reach}.")
    if not 2 <= max_words <= MAX_WINDOW_WORDS:
        raise GraphreError(f"max_words must be from 2 to {MAX_WINDOW_WORDS}, not {max_words}.")


def cut_windows(edges: Sequence[int], reach: int, max_words: int) -> Iterator[tuple[int, int]]:
    """Slide over the sentences that lie between `edges`, one sentence at a time.

    Both the starts and the ends of the windows increase strictly.
    """
    covered = 0
    for i, (start, end) in enumerate(pairwise(edges)):
        if end - start > max_words:
            starts = [*range(start, end - max_words, max_words // 2), end - max_words]
            yield from ((first, first + max_words) for first in starts)
            continue
        end = max(edge for edge in edges[i + 1 : i + 1 + reach] if edge - start <= max_words)
        if end > covered:
            covered = end
            yield start, end


class Windows:
    """The words of a batch of Docs as flat arrays, and the windows over them."""

    def __init__(self, docs: Sequence[Doc], reach: int, max_words: int) -> None:
        self.docs = docs
        columns = ["IS_SPACE", "SENT_START", "HEAD", "IDX", "LENGTH", "POS", "ORTH"]
        tables = [doc.to_array(columns).reshape(-1, len(columns)) for doc in docs]  # type: ignore[arg-type]
        tables.append(np.zeros((0, len(columns)), np.uint64))
        table: Any = np.concatenate(tables).view(np.int64)
        is_space, sent_start, head_offsets, chars, lengths, pos, orths = table.T

        self.doc_tokens: Ints = np.cumsum([0, *map(len, docs)])
        self.tokens: Ints = np.flatnonzero(is_space == 0)
        self.doc_words: Ints = np.searchsorted(self.tokens, self.doc_tokens)
        self.start_chars: Ints = chars[self.tokens]
        self.end_chars: Ints = (chars + lengths)[self.tokens]
        self.pos: Ints = pos[self.tokens]
        self.orths: NDArray[np.uint64] = orths[self.tokens].view(np.uint64)
        self.heads: Ints = self._word_heads(np.arange(len(table)) + head_offsets, is_space != 0)

        sentence_words = np.searchsorted(self.tokens, np.flatnonzero(sent_start == 1))
        edges = np.union1d(sentence_words, self.doc_words)
        doc_edges = np.searchsorted(edges, self.doc_words)
        bounds = [
            window
            for first, last in pairwise(doc_edges)
            for window in cut_windows(edges[first : last + 1].tolist(), reach, max_words)
        ]
        self.starts: Ints = np.array([start for start, _ in bounds], dtype=np.int64)
        self.ends: Ints = np.array([end for _, end in bounds], dtype=np.int64)

    def __len__(self) -> int:
        return len(self.starts)

    def doc_of(self, words: Ints) -> Ints:
        return np.searchsorted(self.doc_words, words, side="right") - 1

    def texts(self, words: Ints) -> list[str]:
        # Each Doc may have a vocabulary of its own.
        pairs = zip(self.doc_of(words).tolist(), self.orths[words].tolist(), strict=True)
        return [self.docs[i].vocab.strings[orth] for i, orth in pairs]

    def locate(self, doc_index: int, mentions: Sequence[Mention]) -> Ints:
        """Return (start, end) in words for each mention, widened to the words it touches."""
        first, last = self.doc_words[doc_index : doc_index + 2]
        starts = np.searchsorted(self.end_chars[first:last], [m.start for m in mentions], "right")
        ends = np.searchsorted(self.start_chars[first:last], [m.end for m in mentions], "left")
        return np.stack([starts, ends], axis=1) + first

    def owns(self, windows: Ints, starts: Ints, ends: Ints) -> Bools:
        """Of the windows that hold a stretch of words, only the best centred one judges it."""
        centres = self.starts + self.ends
        before, after = np.maximum(windows - 1, 0), np.minimum(windows + 1, len(self) - 1)
        middles = 2 * (starts + ends)
        earlier = (ends <= self.ends[before]) & (middles <= centres[before] + centres[windows])
        later = (starts >= self.starts[after]) & (middles > centres[windows] + centres[after])
        return ~(earlier & (before < windows)) & ~(later & (after > windows))

    def spans(self) -> list[list[Span]]:
        """Return each Doc's windows, widened so that whitespace tokens are covered too."""
        spans = []
        doc_windows = np.searchsorted(self.starts, self.doc_words)
        for i, doc in enumerate(self.docs):
            first, last = self.doc_words[i : i + 2]
            edges = [0, *(self.tokens[first + 1 : last] - self.doc_tokens[i]).tolist(), len(doc)]
            own = slice(doc_windows[i], doc_windows[i + 1])
            bounds = zip(self.starts[own] - first, self.ends[own] - first, strict=True)
            doc_spans = [doc[edges[start] : edges[end]] for start, end in bounds]
            spans.append(doc_spans if doc_spans or not len(doc) else [doc[:]])
        return spans

    def _word_heads(self, token_heads: Ints, is_space: Bools) -> Ints:
        # A parser may hang words from whitespace. They go to the nearest word above, if any.
        heads = token_heads
        for _ in range(len(heads).bit_length()):
            if not is_space[heads].any():
                break
            heads = np.where(is_space[heads], heads[heads], heads)
        heads = heads[self.tokens]
        return np.searchsorted(self.tokens, np.where(is_space[heads], self.tokens, heads))
