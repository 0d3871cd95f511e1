"""Texts to records of predictions, in input order."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from tqdm import tqdm

from ..errors import GraphreError
from ..formats.folder import list_files
from ..formats.texts import STANDARD, SUFFIXES, Text, TextReader
from .extractor import Extractor, batch_by_size, forget_pipeline
from .journal import Journal, hash_files, open_journal
from .output import require_new
from .runners import count_cores, run_locally, run_on_ray


class Extraction(NamedTuple):
    n_records: int
    n_failed: int


def extract(
    extractor: Extractor,
    source: Path | str,
    target: Path | str,
    reader: TextReader = TextReader(),  # noqa: B008  (frozen)
    *,
    n_process: int | None = None,
    ray: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_error: Callable[[str], None] = lambda _: None,
) -> Extraction:
    """`source` and `target` may be "-". ray: the address of a cluster to run on."""
    source, target = Path(source), Path(target)
    if resume and STANDARD in (str(source), str(target)):
        raise GraphreError("--resume needs files, not standard input or output.")
    if Path(extractor.model).exists():
        extractor = replace(extractor, model=str(Path(extractor.model).resolve()))
    output: Any = nullcontext(Journal(sys.stdout.buffer, 0, 0))
    if str(target) != STANDARD:
        _check_target(source, target)
        identity = _identify(extractor, source, reader)
        output = open_journal(target, identity, resume=resume, overwrite=overwrite)
    forget_pipeline()
    with output as (file, n_records, n_failed):
        batches = batch_by_size(islice(reader.read(source), n_records, None), _size)
        if ray:
            results = run_on_ray(extractor, batches, ray)
        else:
            results = run_locally(extractor, batches, n_process or count_cores())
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
    return Extraction(n_records, n_failed)


def _check_target(source: Path, target: Path) -> None:
    if target.suffix.lower() != ".jsonl":
        raise GraphreError(f"{target} must end in .jsonl. `graphre export` makes other formats.")
    require_new(target, True, source)
    if source.is_dir() and target.resolve().is_relative_to(source.resolve()):
        raise GraphreError(f"{target} would become part of the input. Put it outside {source}.")


def _identify(extractor: Extractor, source: Path, reader: TextReader) -> dict[str, str]:
    model = Path(extractor.model)
    if not model.exists() and spacy.util.is_package(extractor.model):
        model = spacy.util.get_package_path(extractor.model)
    weights = (p for p in sorted(model.rglob("*")) if p.is_file() and p.suffix != ".pyc")
    return {
        "input": STANDARD if str(source) == STANDARD else hash_files(list_files(source, SUFFIXES)),
        "model": hash_files(weights if (model / "meta.json").exists() else []),
        "choice of options": repr((replace(extractor, model=""), reader)),
    }


def _size(text: Text) -> int:
    content = text.data.get("text") if isinstance(text.data, dict) else None
    return len(content) if isinstance(content, str) else 0


def _count_texts(source: Path, reader: TextReader) -> int | None:
    """For the time left. Reading is hundreds of times faster than extracting."""
    return None if str(source) == STANDARD else sum(1 for _ in reader.read(source))
