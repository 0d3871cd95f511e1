"""Side-by-side timings."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from statistics import median

from spacy.language import Language

ROUNDS = 3


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(jobs: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """Return each job's median seconds. They take turns, so a slow spell falls on all alike."""
    rounds = [{name: seconds(job) for name, job in jobs.items()} for _ in range(ROUNDS)]
    return {name: median(times[name] for times in rounds) for name in jobs}


def run_pipeline(nlp: Language, texts: list[str], n_process: int = 1) -> None:
    for doc in nlp.pipe(texts, n_process=n_process):
        _ = doc._.triples


def latency(nlp: Language, texts: list[str]) -> float:
    return median(seconds(partial(nlp, text)) for text in texts)


def stage_shares(nlp: Language, texts: list[str]) -> dict[str, float]:
    docs: list = []
    times = {"tokenizer": seconds(lambda: docs.extend(map(nlp.make_doc, texts)))}
    for name, pipe in nlp.pipeline:
        stream = (
            pipe.pipe(docs, batch_size=nlp.batch_size) if hasattr(pipe, "pipe") else map(pipe, docs)
        )
        times[name] = seconds(partial(deque, stream, 0))
    return {name: spent / sum(times.values()) for name, spent in times.items()}
