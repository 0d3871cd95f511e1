"""Which files of a folder hold annotations."""

from pathlib import Path

from ..errors import GraphreError
from . import brat, cas

_SUFFIXES = (
    *(".json", ".jsonl", ".csv", ".tsv", ".txt", ".xml"),
    *(".ann", ".pubtator", ".spacy", ".xmi", ".zip"),
)


def list_files(path: Path, suffixes: tuple[str, ...] = _SUFFIXES) -> list[Path]:
    if not path.exists():
        raise GraphreError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in suffixes
        and file.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
    )
    if not files:
        raise GraphreError(f"{path} holds no file that ends in {', '.join(suffixes)}.")
    return files


def list_annotation_files(path: Path) -> list[Path]:
    """Leave out the files that others only refer to: brat's texts, and CAS type systems."""
    files = list_files(path)
    if not path.is_dir():
        beside = path.with_suffix(brat.SUFFIX)
        return [beside] if path.suffix.lower() == ".txt" and beside.is_file() else files
    is_brat = any(file.suffix.lower() == brat.SUFFIX for file in files)
    return [
        file
        for file in files
        if file.name.lower() != cas.TYPE_SYSTEM and not (is_brat and file.suffix.lower() == ".txt")
    ]
