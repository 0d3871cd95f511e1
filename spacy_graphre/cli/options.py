"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats import FORMATS

Data = Annotated[Path, Argument(help="A file of annotations, or a folder of them.")]
Model = Annotated[str, Argument(help="A pipeline's folder or package name.")]
Dev = Annotated[Path | None, Option(help="Annotations to score on.")]
FormatName = Annotated[
    str | None, Option("--format", help=f"If not recognised: {', '.join(FORMATS)}.")
]
Lang = Annotated[str | None, Option(help="A spaCy language code. By default it is guessed.")]
MaxLoss = Annotated[
    float, Option(min=0, max=1, help="The share of relations that may be unusable.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier output.")]
Resume = Annotated[bool, Option("--resume", help="Go on after an interruption.")]
TargetPrecision = Annotated[
    float | None, Option(help="Set the threshold for this precision, not for the best F1.")
]
Lines = Annotated[bool, Option("--lines", help="Each line of plain text is a text.")]
TextColumn = Annotated[str, Option(help="The column or key that holds the text.")]
RunOnGpu = Annotated[int, Option("--gpu-id", help="The GPU to run on, or -1 for the CPU.")]
