"""Ways to run a job over batches. Each keeps their order, and holds only a few at a time."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any

from spacy.util import minibatch

from ..errors import GraphreError, require

RAY_BATCHES_PER_CPU = 32


def run_locally[Batch, Result](
    job: Callable[[Batch], Result], batches: Iterable[Batch], n_process: int
) -> Iterator[Result]:
    """A process on each core beats threads, since spaCy's parser uses only one."""
    rest = iter(batches)
    first = list(islice(rest, n_process))
    if len(first) < 2:
        yield from map(job, chain(first, rest))
        return
    # Any other worker would import torch afresh, and run the caller's script again.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    pool = ProcessPoolExecutor(len(first), context, initializer=_start_worker)
    running: deque[Future] = deque()
    try:
        for batch in chain(first, rest):
            running.append(pool.submit(job, batch))
            if len(running) > 3 * n_process:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    except BrokenProcessPool:
        raise GraphreError(
            "A worker was killed, perhaps for want of memory. Try a smaller --n-process."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    import torch

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def run_on_ray[Batch, Result](
    job: Callable[[Batch], Result], batches: Iterable[Batch], address: str
) -> Iterator[Result]:
    """Ray Data runs a task again if its worker dies. Only this machine reads and writes files."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray, data = require("ray", "ray"), require("ray.data", "ray")
    try:
        ray.init(address, ignore_reinit_error=True, logging_level="ERROR", log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise GraphreError(f"Cannot reach a Ray cluster at {address}. {error}") from None
    context = data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    context.print_on_execution_start = False

    # As bytes, so that Arrow need not find one type for fields that differ between records.
    def run(row: dict[str, bytes]) -> dict[str, bytes]:
        try:
            result: Any = job(pickle.loads(row["item"]))
        except GraphreError as error:
            result = error
        return {"item": pickle.dumps(result)}

    n_cpus = max(int(ray.cluster_resources().get("CPU", 1)), 1)
    for window in minibatch(batches, RAY_BATCHES_PER_CPU * n_cpus):
        rows = [{"item": pickle.dumps(batch)} for batch in window]
        dataset = data.from_items(rows, override_num_blocks=len(rows)).map(run, num_cpus=1)
        for row in dataset.iter_batches(batch_size=None):
            for result in map(pickle.loads, row["item"]):
                if isinstance(result, GraphreError):
                    raise result
                yield result
