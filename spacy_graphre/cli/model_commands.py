"""Commands that run a trained model."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ..models.rules import check_threshold
from ..scoring import Match
from ..workflows.evaluate import evaluate
from ..workflows.extract import extract
from ..workflows.loading import load_pipeline, require_relex
from ..workflows.output import require_new, write_whole
from .options import Data, FormatName, Model, Overwrite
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
) -> None:
    """Print precision, recall and F1 for triples and entities, and the errors with their causes."""
    for path in filter(None, (output, plot)):
        require_new(path, True, data)
    if plot:
        check_picture_name(plot)
    scores = evaluate(load_pipeline(model), data, format_name=format_name, match=match)
    print("\n".join([*format_scores(scores), *format_analysis(scores, errors)]))
    if output:
        write_whole(output, json.dumps(scores, indent=2, ensure_ascii=False).encode())
    if plot:
        write_whole(plot, draw_thresholds(scores, plot))


@app.command("extract")
def extract_command(
    model: Model,
    source: Annotated[Path, Argument(help="Records, a .txt file, or a folder of them.")],
    target: Annotated[Path, Argument(help="The .jsonl file to write.")],
    threshold: Annotated[float | None, Option(help="In place of the pipeline's own.")] = None,
    lines: Annotated[bool, Option("--lines", help="Each line of a .txt file is a text.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Write each text's entities and triples as a record."""
    nlp = load_pipeline(model)
    if threshold is not None:
        check_threshold("--threshold", threshold)
        for pipe in require_relex(nlp):
            pipe.threshold = threshold
    n_records = extract(nlp, source, target, lines=lines, overwrite=overwrite)
    print(f"Wrote {n_records} records to {target}.")
