"""A training step as `spacy train` takes it, ours against stock `transformer` + `ner`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import filter_spans
from thinc.api import Adam

from spacy_graphre import make_examples
from spacy_graphre.training.batcher import create_batcher

from .inputs import read
from .rivals import LISTENER_NER, stock_transformer
from .timing import on_threads, race

BATCH_SIZE = 16


def time_training(pipeline: Path, corpus: Path, n_steps: int) -> dict[str, float]:
    """Return seconds per step. Both sides get the same batches, so neither pads more."""
    ours = spacy.load(pipeline)
    exact = spacy.load(pipeline, config={"vars.precision": "float32"})
    references = read(corpus, BATCH_SIZE * (n_steps + 1))
    batches = list(create_batcher(BATCH_SIZE)(make_examples(ours, references)))
    for reference in references:
        reference.ents = tuple(filter_spans(reference.spans.get("mentions", [])))

    stock = stock_transformer(ours.config.interpolate()["vars"]["encoder"])
    stock.add_pipe("ner", config={"model": LISTENER_NER})
    plain = [[Example(stock.make_doc(e.text), e.reference) for e in batch] for batch in batches]
    stock.initialize(lambda: [example for batch in plain for example in batch])
    steps = {"stock": _stepper(stock), "ours": _stepper(ours), "float32": _stepper(exact)}
    jobs: dict[str, Callable[[int], object]] = {
        "stock transformer + ner": lambda i: steps["stock"](plain[i]),
        "ours": lambda i: steps["ours"](batches[i]),
        "ours, float32": lambda i: steps["float32"](batches[i]),
        "ours, two threads": lambda i: on_threads(2, steps["ours"], batches[i]),
    }
    # The first step allocates the optimizer's moments.
    race(jobs, [0])
    return {name: spent / n_steps for name, spent in race(jobs, range(1, n_steps + 1)).items()}


def _stepper(nlp: Language) -> Callable[[list[Example]], object]:
    optimizer = Adam(1e-5, L2=0.01, use_averages=False)
    frozen = nlp.config["training"]["frozen_components"]
    return partial(nlp.update, drop=0.1, sgd=optimizer, exclude=frozen)
