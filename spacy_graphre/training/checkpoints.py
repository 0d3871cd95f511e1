"""Whole copies of the model to go on from. spaCy rewrites `model-last` in place."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training.loggers import console_logger_v3
from spacy.util import registry

PATTERN = "checkpoint-*"


@registry.loggers("spacy-graphre.checkpoints.v1")
def create_logger(first_step: int = 0) -> Callable:
    """spaCy's table and progress bar, and a checkpoint at each evaluation.

    first_step: the steps that an earlier run took.
    """

    def set_up(nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr) -> Any:
        show, finish = console_logger_v3(progress_bar="train")(nlp, stdout, stderr)

        def log(info: dict[str, Any] | None) -> None:
            show(info)
            if info and info["step"] and "output_path" in info:
                _keep(Path(info["output_path"]), first_step + info["step"])

        return log, finish

    return set_up


def latest_checkpoint(folder: Path) -> tuple[int, Path] | None:
    found = ((path.name.partition("-")[2], path) for path in folder.glob(PATTERN))
    return max(((int(step), path) for step, path in found if step.isdigit()), default=None)


def _keep(model: Path, step: int) -> None:
    older = list(model.parent.glob(PATTERN))
    partial = model.with_name(f"checkpoint-{step}.partial")
    shutil.copytree(model, partial, dirs_exist_ok=True)
    partial.rename(partial.with_suffix(""))
    for path in older:
        shutil.rmtree(path, ignore_errors=True)
