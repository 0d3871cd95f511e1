"""The `graphre` command."""

import json
import sys
from pathlib import Path
from typing import Annotated

import spacy
import typer
from confection import ConfigValidationError
from spacy.language import Language

from ..errors import GraphreError
from ..formats import FORMATS
from ..scoring import Match
from ..workflows.convert import convert
from ..workflows.evaluate import evaluate
from ..workflows.output import write_whole
from .reports import format_conversion, format_scores

app = typer.Typer(
    help="Relation extraction for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Data = Annotated[Path, typer.Argument(help="A file of annotations, or a folder of them.")]
FormatName = Annotated[
    str | None, typer.Option("--format", help=f"If not recognised: {', '.join(FORMATS)}.")
]


@app.command("convert")
def convert_command(
    source: Data,
    target: Annotated[Path, typer.Argument(help="A .spacy or .jsonl file to write.")],
    format_name: FormatName = None,
    lang: Annotated[str, typer.Option(help="The language whose tokenizer to use.")] = "en",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace TARGET.")] = False,
) -> None:
    """Convert annotations to a training corpus, and report gold that does not align."""
    report = convert(source, target, format_name=format_name, lang=lang, overwrite=overwrite)
    for problem in report.problems:
        print(problem, file=sys.stderr)
    print("\n".join(format_conversion(report, target)))


@app.command("evaluate")
def evaluate_command(
    model: Annotated[str, typer.Argument(help="A pipeline's folder or package name.")],
    data: Data,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write all scores here as JSON.")
    ] = None,
    match: Annotated[Match, typer.Option(help="The match for the per-label table.")] = "strict",
    format_name: FormatName = None,
) -> None:
    """Print precision, recall and F1 for triples and entities."""
    if output is not None and output.resolve() == data.resolve():
        raise GraphreError(f"--output would overwrite the data, {data}. Choose another name.")
    scores = evaluate(_load(model), data, format_name=format_name)
    print("\n".join(format_scores(scores, match)))
    if output is not None:
        write_whole(output, json.dumps(scores, indent=2, ensure_ascii=False).encode())


def _load(model: str) -> Language:
    try:
        return spacy.load(model)
    except (OSError, ValueError, ConfigValidationError) as error:
        raise GraphreError(f"Cannot load the pipeline {model}. {error}") from None


def main() -> None:
    try:
        app()
    except (GraphreError, OSError) as error:
        sys.exit(f"Error: {error}")
