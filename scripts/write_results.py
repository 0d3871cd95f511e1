"""Write docs/results.md from the files in results/: python -m scripts.write_results"""

import json
from pathlib import Path
from statistics import fmean
from typing import Any

import srsly
from jinja2 import StrictUndefined, Template

from spacy_graphre.workflows.configure import STUDENT_ENCODER

from .run_study import read_study

PROJECT = Path(__file__).parents[1]
RESULTS, PAGE = PROJECT / "results", PROJECT / "docs" / "results.md"
_SHORT_NAMES = {"spacy-graphre.WordVectors.v1": "static vectors"}


def read_result(name: str) -> Any:
    path = RESULTS / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else None


def f1(result: dict[str, Any], metric: str, setting: str | None = None) -> float:
    """End to end, if the pipeline makes its own entities."""
    return result["test"][setting or next(iter(result["test"]))][metric]["f"]


def hardware(result: dict[str, Any]) -> str:
    if "gpu" in result:
        return result["gpu"]
    return f"{result['threads']} thread{'s' * (result['threads'] > 1)} of {result['cpu']}"


def encoder(result: dict[str, Any]) -> str:
    return _SHORT_NAMES.get(result["encoder"], result["encoder"].rpartition("/")[2])


def study_rows(name: str) -> list[dict[str, Any]]:
    study, rows = read_study(name), []
    for key, row in study["rows"].items():
        found = (read_result(f"{name}/{key}-{seed}") for seed in range(row.get("seeds", 1)))
        runs = [run for run in found if run]
        scores = [f1(run, study["metric"]) for run in runs]
        mean = fmean(scores) if scores else None
        rows.append({"paper": ""} | row | {"runs": runs, "scores": scores, "mean": mean})
    return rows


def render() -> str:
    source = Path(__file__).with_name("results.md.jinja").read_text(encoding="utf-8")
    template = Template(
        source, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    return template.render(
        published=srsly.read_yaml(RESULTS / "published.yml"),
        student_encoder=STUDENT_ENCODER,
        **{f.__name__: f for f in (read_result, read_study, study_rows, f1, hardware, encoder)},
    )


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
