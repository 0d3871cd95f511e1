"""Spans to unpadded wordpieces, and which pieces each token has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..graph.candidates import expand_ranges
from ..graph.windows import Ints


@dataclass
class Pieces:
    """The pieces of a batch of Docs, end to end."""

    ids: Ints
    strings: list[str]
    sequence_starts: Ints  # (sequences + 1,)
    doc_starts: Ints  # (docs + 1,)
    # For each Doc: the pieces of its tokens, counted from its first, and how many each token has.
    alignments: list[tuple[Ints, Ints]]


def split_into_pieces(
    tokenizer: Any, docs: Sequence[Doc], spans: Sequence[Sequence[Span]], max_length: int
) -> Pieces:
    """A span with more than `max_length` pieces becomes several sequences: none is cut off."""
    places = [(i, s.start_char, s.end_char) for i, group in enumerate(spans) for s in group]
    doc_texts = [doc.text for doc in docs]
    batch = tokenizer(
        [doc_texts[i][start:end] for i, start, end in places],
        truncation=True,
        max_length=max_length,
        return_overflowing_tokens=True,
        return_attention_mask=False,
        return_token_type_ids=False,
    )
    encodings = batch.encodings
    lengths = list(map(len, encodings))
    sequence_docs, sequence_chars, _ = np.array(places)[batch["overflow_to_sample_mapping"]].T
    sequence_starts = np.cumsum([0, *lengths])
    doc_starts = sequence_starts[np.searchsorted(sequence_docs, np.arange(len(docs) + 1))]
    bounds = chain.from_iterable(chain.from_iterable(e.offsets for e in encodings))
    offsets = np.fromiter(bounds, dtype=np.int64).reshape(-1, 2)
    offsets += np.repeat(sequence_chars, lengths)[:, None]
    return Pieces(
        ids=np.fromiter(chain.from_iterable(batch["input_ids"]), dtype=np.int64),
        strings=list(chain.from_iterable(e.tokens for e in encodings)),
        sequence_starts=sequence_starts,
        doc_starts=doc_starts,
        alignments=[
            _align(doc, offsets[doc_starts[i] : doc_starts[i + 1]]) for i, doc in enumerate(docs)
        ],
    )


def mask_pieces(tokenizer: Any, pieces: Pieces, rate: float) -> Pieces:
    """Hide some pieces, so that a model learns from their context and not only their names."""
    if not rate or tokenizer.mask_token_id is None:
        return pieces
    hidden = np.random.random(len(pieces.ids)) < rate
    hidden &= ~np.isin(pieces.ids, tokenizer.all_special_ids)
    return replace(pieces, ids=np.where(hidden, tokenizer.mask_token_id, pieces.ids))


def _align(doc: Doc, offsets: Ints) -> tuple[Ints, Ints]:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).astype(np.int64).T
    first = np.searchsorted(starts + lengths, offsets[:, 0], "right")
    last = np.searchsorted(starts, offsets[:, 1], "left")
    # Special pieces such as [CLS] cover no characters.
    pieces, tokens = expand_ranges(first, np.where(offsets[:, 0] < offsets[:, 1], last, first))
    return pieces[np.argsort(tokens, kind="stable")], np.bincount(tokens, minlength=len(doc))
