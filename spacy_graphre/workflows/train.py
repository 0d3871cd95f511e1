"""From annotations to a calibrated pipeline, through `spacy train`."""

import hashlib
import json
import shlex
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from thinc.api import Config

from ..errors import GraphreError
from ..formats import read_docs
from ..formats.ledger import MAX_LOSS
from ..pipeline import relex_names
from ..training.checkpoints import PATTERN, latest_checkpoint
from ..triples import is_annotated
from .annotations import Annotations, read_annotations, read_negatives
from .calibrate import calibrate, check_target
from .check import Checkup, examine
from .configure import Choices, configure, continuation
from .convert import write_docs
from .evaluate import evaluate
from .loading import load_pipeline
from .output import remove, write_whole
from .split import cut_long, split, text_key

BEST, REPORT, CONFIG, RUN = "model-best", "report.json", "config.cfg", "run.json"
_OURS = (BEST, "model-last", "corpus", CONFIG, "resume.cfg", RUN, REPORT, PATTERN)

Tell = Callable[[str | Checkup], None]


def train(
    data: Path | str,
    folder: Path | str,
    choices: Choices = Choices(),  # noqa: B008  (frozen)
    *,
    dev: Path | str | None = None,
    negatives: Path | str | None = None,
    format_name: str | None = None,
    lang: str | None = None,
    max_loss: float = MAX_LOSS,
    target_precision: float | None = None,
    resume: bool = False,
    overwrite: bool = False,
    tell: Tell = lambda _: None,
) -> dict[str, Any]:
    """Leave the pipeline at `folder`/model-best, and return what `report.json` holds."""
    check_target(target_precision)
    folder = Path(folder)
    inputs = [Path(path) for path in (data, dev, negatives, choices.base) if path]
    _check_folder(folder, inputs, resume=resume, overwrite=overwrite)
    if choices.base and Path(choices.base).exists():
        choices = replace(choices, base=str(Path(choices.base).resolve()))
    base = load_pipeline(choices.base) if choices.base else None
    options: Any = {"format_name": format_name, "max_loss": max_loss}
    annotations = read_annotations(data, lang=base or lang, **options)
    if negatives:
        annotations.docs.extend(read_negatives(annotations.nlp, negatives))
    dev_docs = read_annotations(dev, lang=annotations.nlp, **options).docs if dev else []
    run = {"data": _fingerprint([*annotations.docs, *dev_docs]), "choices": repr(choices)}
    if resume:
        if json.loads((folder / RUN).read_bytes()) != run:
            raise GraphreError(
                f"The data or the options differ from those that {folder} was started with. "
                "Restore them, or start again with --overwrite."
            )
    else:
        _prepare(folder, annotations, dev_docs, choices, tell)
        write_whole(folder / RUN, json.dumps(run).encode())
    _fit(folder, choices.gpu_id, tell)

    best, dev_path = folder / BEST, folder / "corpus" / "dev.spacy"
    calibrated = calibrate(best, dev_path, best, target_precision=target_precision)
    report = {"calibration": asdict(calibrated), "dev": evaluate(load_pipeline(best), dev_path)}
    write_whole(folder / REPORT, json.dumps(report, indent=2).encode())
    for checkpoint in folder.glob(PATTERN):
        remove(checkpoint)
    return report


def _check_folder(folder: Path, inputs: list[Path], *, resume: bool, overwrite: bool) -> None:
    existing = [path for name in _OURS for path in folder.glob(name)]
    started, finished = (folder / RUN).exists(), (folder / REPORT).exists()
    if resume and (finished or not started):
        raise GraphreError(f"{folder} holds no unfinished run. Leave out --resume.")
    if existing and not (started or finished):
        raise GraphreError(f"{existing[0]} is not from `graphre train`. Choose another folder.")
    if existing and not (resume or overwrite):
        way_on = "" if finished else "pass --resume to go on with it, "
        raise GraphreError(
            f"{folder} holds a run. Choose another folder, {way_on}or --overwrite it."
        )
    for source in inputs:
        if any(source.resolve().is_relative_to(path.resolve()) for path in existing):
            raise GraphreError(
                f"Training in {folder} would overwrite {source}. Choose another one."
            )
        if source.is_dir() and folder.resolve().is_relative_to(source.resolve()):
            raise GraphreError(f"{folder} lies inside {source}. Choose a folder outside it.")


def _fingerprint(docs: list[Doc]) -> str:
    return hashlib.sha256(repr([(doc.text, doc.user_data) for doc in docs]).encode()).hexdigest()


def _prepare(
    folder: Path, annotations: Annotations, dev: list[Doc], choices: Choices, tell: Tell
) -> None:
    nlp = annotations.nlp
    docs = list(filter(is_annotated, annotations.docs))
    train_docs, dev_docs = _add_earlier_data(annotations, docs, dev, choices, tell)
    pieces = [piece for doc in train_docs for piece in cut_long(nlp, doc)]
    plan = configure(nlp, pieces, choices)
    tell(examine(annotations, dev, plan.survey))
    tell(f"Training on {len(train_docs)} texts, and scoring on {len(dev_docs)}.")
    for reason in plan.reasons:
        tell(reason)

    for path in [path for name in _OURS for path in folder.glob(name)]:
        remove(path)
    # Marks the folder as ours, should this be interrupted.
    write_whole(folder / RUN, b"{}")
    for part, kept in (("train", pieces), ("dev", dev_docs), ("train-whole", train_docs)):
        write_docs(folder / "corpus" / f"{part}.spacy", kept)
    corpus = (folder / "corpus").resolve()
    plan.config["paths"] = {part: str(corpus / f"{part}.spacy") for part in ("train", "dev")}
    write_whole(folder / CONFIG, plan.config.to_bytes(interpolate=False))


def _add_earlier_data(
    annotations: Annotations, docs: list[Doc], dev: list[Doc], choices: Choices, tell: Tell
) -> tuple[list[Doc], list[Doc]]:
    """A pipeline trained on corrections alone forgets the rest, so its own corpus comes along."""
    corpus = Path(choices.base or "").parent / "corpus"
    paths = [corpus / "train-whole.spacy", corpus / "dev.spacy"]
    if not (relex_names(annotations.nlp) and all(path.exists() for path in paths)):
        return (docs, dev) if dev else split(docs)
    tell(f"Adding the earlier data in {corpus}. Where a text is in both, the new one counts.")
    newer = set(map(text_key, [*docs, *dev]))
    earlier_train, earlier_dev = (read_docs(annotations.nlp, path) for path in paths)
    in_dev = set(map(text_key, earlier_dev))
    dev = [*dev, *(doc for doc in docs if text_key(doc) in in_dev)]
    docs = [doc for doc in docs if text_key(doc) not in in_dev]
    in_train = set(map(text_key, earlier_train))
    unseen = [doc for doc in docs if text_key(doc) not in in_train]
    try:
        unseen, more_dev = (unseen, []) if dev else split(unseen)
    except GraphreError:
        more_dev = []
    return (
        [d for d in earlier_train if text_key(d) not in newer]
        + [d for d in docs if text_key(d) in in_train]
        + unseen,
        [d for d in earlier_dev if text_key(d) not in newer] + dev + more_dev,
    )


def _fit(folder: Path, gpu_id: int, tell: Tell) -> None:
    from spacy.cli.train import train as spacy_train

    path = folder / CONFIG
    if checkpoint := latest_checkpoint(folder):
        original = Config().from_disk(path, interpolate=False)
        if checkpoint[0] >= original["vars"]["steps"]:
            return
        tell(f"Going on from step {checkpoint[0]} of {original['vars']['steps']}.")
        path = folder / "resume.cfg"
        write_whole(path, _resumed(original, *checkpoint).to_bytes(interpolate=False))
    gpu = ["--gpu-id", str(gpu_id)] if gpu_id >= 0 else []
    tell("$ " + shlex.join(["python", "-m", "spacy", "train", str(path), "-o", str(folder), *gpu]))
    spacy_train(path, folder, use_gpu=gpu_id)


def _resumed(original: Config, step: int, checkpoint: Path) -> Config:
    """The rest of the schedule. Adam's moments start afresh, so it warms up briefly."""
    config = continuation(str(checkpoint.resolve()), load_pipeline(checkpoint))
    total = original["vars"]["steps"]
    config["paths"] = original["paths"]
    config["vars"] = original["vars"] | {"steps": total - step, "warmup_steps": 1 + total // 100}
    config["system"]["seed"] = step
    config["training"]["optimizer"]["learn_rate"]["initial_rate"] *= 1 - step / total
    config["training"]["logger"]["first_step"] = step
    return config
