"""Which triples a window can hold."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..alignment import unannotated_copy
from ..graph.windows import Windows
from ..triples import StoredTriple, read_triples
from .loading import find_parser, load_pipeline

MAX_REACH = 5
MAX_WORDS = 128
WANTED_SHARE = 0.98
# Parsing this many words takes about ten seconds, and pins a share to within a point.
_SAMPLE_WORDS = 100_000


class ReachSurvey(NamedTuple):
    ceilings: dict[int, float]  # For each reach, the share of triples that a window holds.
    words_per_sentence: float

    @property
    def reach(self) -> int:
        """The smallest that holds 98% of the triples, or nearly all that any reach holds."""
        wanted = min(WANTED_SHARE, self.ceilings[MAX_REACH] - 0.01)
        return next(reach for reach, share in self.ceilings.items() if share >= wanted)


def within_reach(
    doc: Doc, triples: Sequence[StoredTriple], reach: int, max_words: int
) -> list[bool]:
    if not triples:
        return []
    windows = Windows([doc], reach, max_words)
    words = windows.locate(0, [m for t in triples for m in (t.head, t.tail)]).reshape(-1, 4)
    last_to_start = np.searchsorted(windows.starts, words.min(axis=1), "right") - 1
    return (words.max(axis=1) <= windows.ends[last_to_start]).tolist()


def sentence_splitter(nlp: Language) -> Language:
    """What `graphre train` would split sentences with, given no base pipeline."""
    if parser := find_parser(nlp.lang or ""):
        return load_pipeline(parser, enable=["tok2vec", "parser"])
    splitter = type(nlp)()
    splitter.add_pipe("sentencizer")
    return splitter


def sample_docs(docs: Sequence[Doc], n_words: int = _SAMPLE_WORDS) -> list[Doc]:
    shuffled = random.Random(0).sample(list(docs), len(docs))
    return shuffled[: 1 + np.searchsorted(np.cumsum(list(map(len, shuffled))), n_words)]


def survey_reach(splitter: Language, docs: Sequence[Doc]) -> ReachSurvey:
    references = sample_docs([doc for doc in docs if read_triples(doc)])
    held = dict.fromkeys(range(1, MAX_REACH + 1), 0)
    n_triples = n_words = n_sentences = 0
    parsed = splitter.pipe((unannotated_copy(splitter, doc) for doc in references), batch_size=16)
    for reference, doc in zip(references, parsed, strict=True):
        triples = read_triples(reference)
        n_triples, n_words = n_triples + len(triples), n_words + len(doc)
        n_sentences += len(Windows([doc], 1, MAX_WORDS))
        for reach in held:
            held[reach] += sum(within_reach(doc, triples, reach, MAX_WORDS))
    return ReachSurvey({reach: n / n_triples for reach, n in held.items()}, n_words / n_sentences)
