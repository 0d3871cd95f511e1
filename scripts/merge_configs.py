"""Write a workflow's complete config: python scripts/merge_configs.py OUT BASE OVERLAY..."""

import sys
from pathlib import Path

from thinc.api import Config


def merge_configs(paths: list[Path]) -> Config:
    """Later files win. A block that names another registered function replaces the earlier one."""
    config = Config().from_disk(paths[0], interpolate=False)
    for path in paths[1:]:
        config = config.merge(Config().from_disk(path, interpolate=False))
    pipeline = config["nlp"]["pipeline"]
    config["components"] = {name: config["components"][name] for name in pipeline}
    return config


if __name__ == "__main__":
    target, *sources = map(Path, sys.argv[1:])
    target.parent.mkdir(parents=True, exist_ok=True)
    merge_configs(sources).to_disk(target, interpolate=False)
