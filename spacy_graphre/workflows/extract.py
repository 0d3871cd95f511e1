"""Texts to records of predictions, in input order."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from ..errors import GraphreError
from ..formats.texts import TextReader
from .bulk import BulkOptions, Outcome, run_in_bulk
from .extractor import Extractor, forget_pipeline
from .journal import hash_pipeline
from .loading import absolute_name


def extract(
    extractor: Extractor,
    source: Path | str,
    target: Path | str,
    reader: TextReader = TextReader(),  # noqa: B008  (frozen)
    **options: Unpack[BulkOptions],
) -> Outcome:
    """`source` and `target` may be "-"."""
    extractor = replace(extractor, model=absolute_name(extractor.model))
    if extractor.gpu_id >= 0:
        if options.get("ray") or (options.get("n_process") or 1) > 1:
            raise GraphreError("A GPU serves one process. Leave out --n-process and --ray.")
        options["n_process"] = 1

    def identify() -> dict[str, str]:
        chosen = replace(extractor, model="", gpu_id=-1), reader
        return {"model": hash_pipeline(extractor.model), "choice of options": repr(chosen)}

    forget_pipeline()
    return run_in_bulk(extractor, identify, Path(source), Path(target), reader, **options)
