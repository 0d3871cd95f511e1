"""A training step as `spacy train` takes it, ours against stock `transformer` + `ner`."""

from collections.abc import Callable
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import filter_spans, minibatch
from thinc.api import Adam

from spacy_graphre import make_examples
from spacy_graphre.training.batcher import create_batcher

from .inputs import read
from .rivals import LISTENER_NER, stock_transformer
from .timing import race

BATCH_SIZE = 16


def time_training(pipeline: Path, corpus: Path, n_steps: int) -> dict[str, float]:
    """Return seconds per step. Both sides get the same batches, so neither pads more."""
    ours = spacy.load(pipeline)
    references = read(corpus, BATCH_SIZE * n_steps)
    batches = list(create_batcher(BATCH_SIZE)(make_examples(ours, references)))
    for reference in references:
        reference.ents = tuple(filter_spans(reference.spans.get("mentions", [])))

    stock = stock_transformer(ours.config.interpolate()["vars"]["encoder"])
    stock.add_pipe("ner", config={"model": LISTENER_NER})
    plain = [Example(stock.make_doc(e.text), e.reference) for batch in batches for e in batch]
    stock.initialize(lambda: plain)
    jobs = {
        "stock": _stepper(stock, list(minibatch(plain, BATCH_SIZE))),
        "ours": _stepper(ours, batches),
    }
    return {name: spent / len(batches) for name, spent in race(jobs).items()}


def _stepper(nlp: Language, batches: list[list[Example]]) -> Callable[[], None]:
    optimizer = Adam(1e-5, L2=0.01, use_averages=False)
    frozen = nlp.config["training"]["frozen_components"]

    def run() -> None:
        for batch in batches:
            nlp.update(batch, drop=0.1, sgd=optimizer, exclude=frozen)

    return run
