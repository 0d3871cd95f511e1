"""Label Studio's JSON export, and its import format for predictions."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field

from ..errors import GraphreError
from ..records import Record
from .draft import Draft
from .offsets import PYTHON, Marked
from .source import Source


class _Value(BaseModel):
    # Regions in HTML and audio have paths and seconds here.
    start: int | float | str | None = Field(default=None, union_mode="left_to_right")
    end: int | float | str | None = Field(default=None, union_mode="left_to_right")
    text: Any = None
    labels: list[str] = []


class _Result(BaseModel):
    type: str
    id: str | int | None = None
    value: _Value = _Value()
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[str] | None = None
    score: float | None = None


class _Annotation(BaseModel):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(BaseModel):
    id: str | int | None = None
    data: dict[str, Any]
    annotations: list[_Annotation] | None = Field(
        None, validation_alias=AliasChoices("annotations", "completions")
    )
    predictions: list[_Annotation | int] = []


def recognises(source: Source) -> bool:
    return any(source.has_keys("data", k) for k in ("annotations", "completions", "predictions"))


def read(source: Source) -> Iterator[tuple[str, Record]]:
    tasks = list(source.parse_items(_Task))
    # In an export, a prediction that nobody has confirmed is not gold.
    is_export = any(task.annotations is not None for _, task in tasks)
    if not is_export:
        source.ledger.notes.append(
            f"{source.path}: has no annotations, so its predictions were read"
        )
    for where, task in tasks:
        predictions = [p for p in task.predictions if isinstance(p, _Annotation)]
        given = (task.annotations or []) if is_export else predictions
        standing = [annotation for annotation in given if not annotation.was_cancelled]
        chosen = [annotation for annotation in standing if annotation.ground_truth] or standing
        if len(chosen) < len(given) or not given:
            reason = "cancelled, or overruled by its ground truth" if given else "never made"
            source.ledger.notes.append(f"{where}: skipped an annotation that was {reason}")
        for annotation in chosen:
            yield _read_annotation(source, where, task, annotation)


def _read_annotation(
    source: Source, where: str, task: _Task, annotation: _Annotation
) -> tuple[str, Record]:
    regions = [
        (result, Marked(start, end, _quote(result.value.text)))
        for result in annotation.result
        if result.type.lower() == "labels"
        and isinstance(start := result.value.start, int)
        and isinstance(end := result.value.end, int)
    ]
    text = _find_text(task.data, [span for _, span in regions], where)
    draft = Draft(text, where, source.ledger, units=PYTHON)
    for region, span in regions:
        # A quote shows a line break as \n, just as it shows those two characters.
        quote = None if "\\n" in text else span.quote
        for entity_label in region.value.labels or [""]:
            draft.entity(span._replace(quote=quote), entity_label, region.id)
    for arrow in (result for result in annotation.result if result.type.lower() == "relation"):
        for label in arrow.labels or [""]:
            if arrow.direction != "left":
                draft.link(arrow.from_id, label, arrow.to_id, score=arrow.score)
            if arrow.direction != "right":
                draft.link(arrow.to_id, label, arrow.from_id, score=arrow.score)
    record_id = task.data.get("record_id")
    return draft.finish(id=record_id if type(record_id) in (str, int) else task.id)


def _quote(text: object) -> str | None:
    return text.replace("\\n", "\n") if isinstance(text, str) else None


def _find_text(data: dict[str, Any], spans: list[Marked], where: str) -> str:
    """The export does not say which field was labelled, so take the one that holds the quotes."""
    fields = {name: value for name, value in data.items() if isinstance(value, str)}
    if not fields:
        raise GraphreError(f"{where}: `data` holds no text. Export a project of text tasks.")

    def evidence(name: str) -> tuple[int, int, bool, int]:
        text = fields[name]
        quoted = sum(span.quote is not None and span.quote in text for span in spans)
        return quoted, sum(span.fits(text) for span in spans), name == "text", len(text)

    return fields[max(fields, key=evidence)]
