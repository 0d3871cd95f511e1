"""Run `spacy train` on a folder's config, or go on from the folder's last checkpoint."""

import shlex
from collections.abc import Callable
from pathlib import Path

from thinc.api import Config

from ..training.checkpoints import latest_checkpoint
from .configure import continuation
from .loading import load_pipeline, use_gpu
from .output import write_whole

CONFIG, RESUMED_CONFIG = "config.cfg", "resume.cfg"


def fit(folder: Path, gpu_id: int, tell: Callable[[str], None]) -> None:
    from spacy.cli.train import train as spacy_train

    from ..nn.onednn import size_kernel_caches

    size_kernel_caches(for_training=True)
    use_gpu(gpu_id)
    path = folder / CONFIG
    if checkpoint := latest_checkpoint(folder):
        original = Config().from_disk(path, interpolate=False)
        if checkpoint[0] >= original["vars"]["steps"]:
            return
        tell(f"Going on from step {checkpoint[0]} of {original['vars']['steps']}.")
        path = folder / RESUMED_CONFIG
        write_whole(path, _resumed(original, *checkpoint).to_bytes(interpolate=False))
    gpu = ["--gpu-id", str(gpu_id)] if gpu_id >= 0 else []
    tell("$ " + shlex.join(["python", "-m", "spacy", "train", str(path), "-o", str(folder), *gpu]))
    spacy_train(path, folder, use_gpu=gpu_id)


def _resumed(original: Config, step: int, checkpoint: Path) -> Config:
    """The rest of the schedule. Adam's moments start afresh, so it warms up briefly."""
    config = continuation(str(checkpoint.resolve()), load_pipeline(checkpoint))
    total = original["vars"]["steps"]
    config |= {section: original[section] for section in ("paths", "training")}
    config["vars"] = original["vars"] | {"steps": total - step, "warmup_steps": 1 + total // 100}
    config["system"]["seed"] = step
    config["training"]["optimizer"]["learn_rate"]["initial_rate"] *= 1 - step / total
    config["training"]["logger"]["first_step"] = step
    return config
