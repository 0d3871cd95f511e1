"""Commands that stream texts to records."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Argument, Option, Typer

from ..formats.texts import SUFFIXES, TextReader
from ..records import ERROR_KEY
from ..workflows.bulk import Outcome
from ..workflows.extract import extract
from ..workflows.extractor import Extractor
from ..workflows.journal import partial_of
from ..workflows.label import label
from .options import Lang, Lines, Model, Overwrite, Resume, RunOnGpu, TextColumn

app = Typer()

Target = Annotated[Path, Argument(help="The .jsonl file to write, or -.")]
Ray = Annotated[str | None, Option(help="Run on the Ray cluster at this address.")]


@app.command("extract")
def extract_command(
    model: Model,
    source: Annotated[Path, Argument(help=f"{', '.join(SUFFIXES)}, a folder of them, or -.")],
    target: Target,
    lines: Lines = False,
    text_column: TextColumn = "text",
    threshold: Annotated[float | None, Option(help="In place of the pipeline's own.")] = None,
    keep_entities: Annotated[
        bool, Option("--keep-entities", help="Relate the records' entities, and find none.")
    ] = False,
    kb_attribute: Annotated[str | None, Option(help="A Span extension to take ids from.")] = None,
    n_process: Annotated[int | None, Option(min=1, help="By default, one on each core.")] = None,
    ray: Ray = None,
    gpu_id: RunOnGpu = -1,
    resume: Resume = False,
    overwrite: Overwrite = False,
) -> None:
    """Write each text's entities and triples as a record. Exits with 3 if some texts failed."""
    extractor = Extractor(model, threshold, keep_entities, kb_attribute, gpu_id)
    job = partial(extract, extractor, source, target, TextReader(lines, text_column))
    _run(job, target, n_process=n_process, ray=ray, resume=resume, overwrite=overwrite)


@app.command("label")
def label_command(
    schema: Annotated[Path, Argument(help="A YAML file that describes each relation.")],
    source: Annotated[Path, Argument(help=f"{', '.join(SUFFIXES)}, or a folder of them.")],
    target: Target,
    lines: Lines = False,
    text_column: TextColumn = "text",
    base: Annotated[
        str | None, Option(help="The pipeline that finds entities. By default, spaCy's smallest.")
    ] = None,
    lang: Lang = None,
    n_process: Annotated[int, Option(min=1, help="Each loads the teachers.")] = 1,
    ray: Ray = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
) -> None:
    """Have teachers write training records. Exits with 3 if some texts failed."""
    reader = TextReader(lines, text_column)
    job = partial(label, schema, source, target, reader, base=base, lang=lang)
    _run(job, target, n_process=n_process, ray=ray, resume=resume, overwrite=overwrite)


def _run(job: Callable[..., Outcome], target: Path, **options: object) -> None:
    try:
        n_records, n_failed = job(
            on_error=lambda error: tqdm.write(f"Failed: {error}", sys.stderr), **options
        )
    except (KeyboardInterrupt, OSError) as error:
        if not partial_of(target).exists():
            raise
        sys.exit(f"Stopped: {str(error) or 'interrupted'}. To go on, pass --resume.")
    print(f"Wrote {n_records} records to {target}.", file=sys.stderr)
    if n_failed:
        print(f"{n_failed} of them failed. Each says why under `{ERROR_KEY}`.", file=sys.stderr)
        sys.exit(3)
