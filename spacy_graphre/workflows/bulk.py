"""Stream texts through a job and its records to a file, in input order."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from tqdm import tqdm

from ..errors import GraphreError
from ..formats.folder import list_files
from ..formats.texts import STANDARD, SUFFIXES, Text, TextReader
from .batch import BATCH_TEXTS, Output, batch_texts
from .journal import Journal, hash_files, open_journal
from .output import require_new
from .runners import run_locally, run_on_ray


class Outcome(NamedTuple):
    n_records: int
    n_failed: int


class BulkOptions(TypedDict, total=False):
    n_process: int | None
    ray: str | None  # The address of a cluster to run on.
    resume: bool
    overwrite: bool
    on_error: Callable[[str], None]


def run_in_bulk(
    job: Callable[[Sequence[Text]], Output],
    identify: Callable[[], dict[str, str]],
    source: Path,
    target: Path,
    reader: TextReader,
    texts_per_batch: int = BATCH_TEXTS,
    *,
    n_process: int | None = None,
    ray: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_error: Callable[[str], None] = lambda _: None,
) -> Outcome:
    """identify: gives all but the input that decides the output, each part under its name."""
    if resume and STANDARD in (str(source), str(target)):
        raise GraphreError("--resume needs files, not standard input or output.")
    output: Any = nullcontext(Journal(sys.stdout.buffer, 0, 0))
    if str(target) != STANDARD:
        _check_target(source, target)
        identity = {"input": hash_texts(source)} | identify()
        output = open_journal(target, identity, resume=resume, overwrite=overwrite)
    with output as (file, n_records, n_failed):
        batches = batch_texts(islice(reader.read(source), n_records, None), _size, texts_per_batch)
        if ray:
            results = run_on_ray(job, batches, ray)
        else:
            results = run_locally(job, batches, n_process or os.process_cpu_count() or 1)
        total = _count_texts(source, reader) if sys.stderr.isatty() else None
        with tqdm(total=total, initial=n_records, unit=" texts", disable=None) as progress:
            for lines, n_new, errors in results:
                file.write(lines)
                file.flush()
                n_records, n_failed = n_records + n_new, n_failed + len(errors)
                progress.update(n_new)
                for error in errors:
                    on_error(error)
        if not n_records:
            raise GraphreError(f"{source} holds no texts. Check the path.")
    return Outcome(n_records, n_failed)


def _check_target(source: Path, target: Path) -> None:
    if target.suffix.lower() != ".jsonl":
        raise GraphreError(f"{target} must end in .jsonl. `graphre export` makes other formats.")
    require_new(target, True, source)
    if source.is_dir() and target.resolve().is_relative_to(source.resolve()):
        raise GraphreError(f"{target} would become part of the input. Put it outside {source}.")


def hash_texts(source: Path) -> str:
    return STANDARD if str(source) == STANDARD else hash_files(list_files(source, SUFFIXES))


def _size(text: Text) -> int:
    content = text.data.get("text") if isinstance(text.data, dict) else None
    return len(content) if isinstance(content, str) else 0


def _count_texts(source: Path, reader: TextReader) -> int | None:
    """For the time left. Reading is hundreds of times faster than extracting."""
    return None if str(source) == STANDARD else sum(1 for _ in reader.read(source))
