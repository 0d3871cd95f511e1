"""Side-by-side timings."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from statistics import median
from typing import Any

import torch
from spacy.language import Language


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(jobs: Mapping[str, Callable[[Any], object]], inputs: Iterable[Any]) -> dict[str, float]:
    """Return each job's total seconds. They take turns, so a slow spell falls on all alike."""
    rounds = [{name: seconds(partial(job, x)) for name, job in jobs.items()} for x in inputs]
    return {name: sum(times[name] for times in rounds) for name in jobs}


def on_threads(n_threads: int, job: Callable[[Any], object], argument: Any) -> None:
    before = torch.get_num_threads()
    torch.set_num_threads(n_threads)
    job(argument)
    torch.set_num_threads(before)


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
