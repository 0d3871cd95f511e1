"""The texts to time, all made from NYT's test file."""

import random
from itertools import islice
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_graphre.formats import docbin

NYT_TEST = Path("corpus/nyt-small/test.spacy")
SENTENCES_PER_DOCUMENT = 100
NAMES_PER_SENTENCE = 20


def read(path: Path, limit: int) -> list[Doc]:
    return list(islice(docbin.read_docs(path, spacy.blank("en").vocab), limit))


def make_inputs(n_sentences: int) -> dict[str, list[str]]:
    """Sentences, and long documents and lists of names with about half as many words."""
    docs = read(NYT_TEST, n_sentences)
    sentences = [doc.text for doc in docs]
    names = sorted({span.text for doc in docs for span in doc.spans.get("mentions", [])})
    draw = random.Random(0)
    lists = (", ".join(draw.choices(names, k=NAMES_PER_SENTENCE)) for _ in sentences[::4])
    return {
        "sentences": sentences,
        "documents": [" ".join(part) for part in minibatch(sentences[::2], SENTENCES_PER_DOCUMENT)],
        "dense": [f"The talks involved {listed} and others ." for listed in lists],
    }
