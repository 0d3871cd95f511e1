"""The packaged base config, and overlays on it."""

from collections.abc import Iterable
from pathlib import Path

from thinc.api import Config

FOLDER = Path(__file__).parents[1] / "configs"


def merge_configs(names: Iterable[str | Path]) -> Config:
    """Each name is a `.cfg` file, or the stem of a packaged one.

    Later ones win. A block that names another registered function replaces the earlier one.
    """
    paths = [name if Path(name).suffix else FOLDER / f"{name}.cfg" for name in names]
    config = Config().from_disk(paths[0], interpolate=False)
    for path in paths[1:]:
        config = config.merge(Config().from_disk(path, interpolate=False))
    pipeline = config["nlp"]["pipeline"]
    config["components"] = {name: config["components"][name] for name in pipeline}
    return config
