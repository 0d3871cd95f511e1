"""Writing that leaves either all of the output, or what was there before."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import GraphreError


def require_new(path: Path, overwrite: bool, *inputs: Path) -> None:
    for source in inputs:
        if source.resolve().is_relative_to(path.resolve()):
            raise GraphreError(f"Writing {path} would overwrite {source}. Choose another name.")
    if path.exists() and not overwrite:
        raise GraphreError(f"{path} exists. Choose another name, or pass --overwrite.")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a path to make a file or a folder at, which takes the place of `path` at the end."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    displaced = partial.with_suffix(".old")
    try:
        yield partial
        if partial.is_dir() and path.is_dir():
            path.rename(displaced)
        partial.replace(path)
        remove(displaced)
    finally:
        remove(partial)


def write_whole(path: Path, content: bytes) -> None:
    with staged(path) as partial:
        partial.write_bytes(content)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
