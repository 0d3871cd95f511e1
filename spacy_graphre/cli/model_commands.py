"""Commands that run a trained model."""

import json
import sys
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Argument, Option, Typer

from ..formats.texts import SUFFIXES, TextReader
from ..records import ERROR_KEY
from ..scoring import Match
from ..workflows.evaluate import evaluate
from ..workflows.extract import extract
from ..workflows.extractor import Extractor
from ..workflows.loading import load_pipeline
from ..workflows.output import require_new, write_whole
from .options import Data, FormatName, Model, Overwrite, Resume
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
    source: Annotated[Path, Argument(help=f"{', '.join(SUFFIXES)}, a folder of them, or -.")],
    target: Annotated[Path, Argument(help="The .jsonl file to write, or -.")],
    lines: Annotated[bool, Option("--lines", help="Each line of plain text is a text.")] = False,
    text_column: Annotated[str, Option(help="The column or key that holds the text.")] = "text",
    threshold: Annotated[float | None, Option(help="In place of the pipeline's own.")] = None,
    keep_entities: Annotated[
        bool, Option("--keep-entities", help="Relate the records' entities, and find none.")
    ] = False,
    kb_attribute: Annotated[str | None, Option(help="A Span extension to take ids from.")] = None,
    n_process: Annotated[int | None, Option(min=1, help="By default, one on each core.")] = None,
    ray: Annotated[str | None, Option(help="Run on the Ray cluster at this address.")] = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
) -> None:
    """Write each text's entities and triples as a record. Exits with 3 if some texts failed."""
    try:
        n_records, n_failed = extract(
            Extractor(model, threshold, keep_entities, kb_attribute),
            source,
            target,
            TextReader(lines, text_column),
            n_process=n_process,
            ray=ray,
            resume=resume,
            overwrite=overwrite,
            on_error=lambda error: tqdm.write(f"Failed: {error}", sys.stderr),
        )
    except (KeyboardInterrupt, OSError) as error:
        if not target.with_name(target.name + ".partial").exists():
            raise
        sys.exit(f"Stopped: {str(error) or 'interrupted'}. To go on, pass --resume.")
    print(f"Wrote {n_records} records to {target}.", file=sys.stderr)
    if n_failed:
        print(f"{n_failed} of them failed. Each says why under `{ERROR_KEY}`.", file=sys.stderr)
        sys.exit(3)
