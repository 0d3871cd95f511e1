"""Write a workflow's complete config: python scripts/merge_configs.py OUT base OVERLAY..."""

import sys
from pathlib import Path

from spacy_graphre.training.configs import merge_configs

if __name__ == "__main__":
    target, *sources = sys.argv[1:]
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    merge_configs(sources).to_disk(target, interpolate=False)
