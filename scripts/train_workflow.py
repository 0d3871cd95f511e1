"""Train and calibrate a workflow, or finish its interrupted run.

python -m scripts.train_workflow NAME CORPUS PART...
Each PART is a config to lay on the base one: a file, or the stem of one in spacy_graphre/configs.
"""

import argparse
import json
import time
from pathlib import Path

import torch
from thinc.api import Config

from spacy_graphre.training.checkpoints import PATTERN, latest_checkpoint
from spacy_graphre.training.configs import merge_configs
from spacy_graphre.workflows.calibrate import calibrate
from spacy_graphre.workflows.fit import CONFIG, fit
from spacy_graphre.workflows.journal import hash_files
from spacy_graphre.workflows.output import remove, write_whole

COST, STATE = "cost.json", "state.json"


def describe_cost(seconds: float, gpu_id: int = -1) -> dict[str, object]:
    if gpu_id >= 0:
        return {"minutes": round(seconds / 60, 1), "gpu": torch.cuda.get_device_name(gpu_id)}
    cpu = torch.cpu.get_capabilities()
    name = cpu["cpu_name"] + (", bfloat16" if cpu.get("avx512_bf16") else "")
    return {"minutes": round(seconds / 60, 1), "cpu": name, "threads": torch.get_num_threads()}


def train_workflow(config: Config, corpus: Path, folder: Path, gpu_id: int = -1) -> None:
    """Leave `folder`/model-best, and what it cost in `folder`/cost.json."""
    data = {part: corpus / f"{part}.spacy" for part in ("train", "dev")}
    config["paths"] = {part: str(path) for part, path in data.items()}
    config["training"]["logger"] = {"@loggers": "spacy-graphre.checkpoints.v1"}
    identity = [config.to_str(interpolate=False), hash_files(data.values())]
    earlier = json.loads((folder / STATE).read_bytes()) if (folder / STATE).exists() else {}
    checkpoint, seconds = latest_checkpoint(folder), 0.0
    if checkpoint and earlier.get("identity") == identity:
        seconds = max(checkpoint[1].stat().st_mtime - earlier["started"], 0) + earlier["seconds"]
    else:
        _remove_checkpoints(folder)
    state = {"identity": identity, "seconds": seconds, "started": time.time()}
    write_whole(folder / CONFIG, config.to_bytes(interpolate=False))
    write_whole(folder / STATE, json.dumps(state).encode())
    start = time.perf_counter()
    fit(folder, gpu_id, print)
    cost = describe_cost(seconds + time.perf_counter() - start, gpu_id)
    write_whole(folder / COST, json.dumps(cost).encode())
    remove(folder / STATE)
    _remove_checkpoints(folder)


def _remove_checkpoints(folder: Path) -> None:
    for path in list(folder.glob(PATTERN)):
        remove(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("corpus")
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--gpu-id", "-g", type=int, default=-1)
    options = parser.parse_args()
    merged = merge_configs(["base", *options.parts])
    target = Path("training", options.name)
    train_workflow(merged, Path("corpus", options.corpus), target, options.gpu_id)
    best = target / "model-best"
    print(calibrate(best, Path("corpus", options.corpus, "dev.spacy"), best))
