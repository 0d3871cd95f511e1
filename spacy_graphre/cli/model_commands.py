"""Commands that run a trained model."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from ..scoring import Match
from ..workflows.evaluate import evaluate
from ..workflows.loading import load_pipeline, use_gpu
from ..workflows.output import require_new, write_whole
from .options import Data, FormatName, Model, RunOnGpu
from .plot import check_picture_name, draw_thresholds
from .score_reports import format_analysis, format_scores

app = Typer()


@app.command("evaluate")
def evaluate_command(
    model: Model,
    data: Data,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write all scores and errors here as JSON.")
    ] = None,
    plot: Annotated[
        Path | None, Option(help="Draw precision and recall here, as .png, .svg or .pdf.")
    ] = None,
    match: Annotated[Match, Option(help="The match for labels, errors and thresholds.")] = "strict",
    errors: Annotated[int, Option(min=0, help="How many errors to print.")] = 10,
    format_name: FormatName = None,
    gpu_id: RunOnGpu = -1,
) -> None:
    """Print precision, recall and F1 for triples and entities, and the errors with their causes."""
    for path in filter(None, (output, plot)):
        require_new(path, True, data)
    if plot:
        check_picture_name(plot)
    use_gpu(gpu_id)
    scores = evaluate(load_pipeline(model), data, format_name=format_name, match=match)
    print("\n".join([*format_scores(scores), *format_analysis(scores, errors)]))
    if output:
        write_whole(output, json.dumps(scores, indent=2, ensure_ascii=False).encode())
    if plot:
        write_whole(plot, draw_thresholds(scores, plot))
