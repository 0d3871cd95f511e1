"""The user's description of each relation, and of who is to label it."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, Self

import srsly
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from ..errors import GraphreError
from ..formats.ledger import Ledger
from ..formats.source import Source
from ..records import Label, describe_invalid

_SLOT = re.compile(r"\{\s*(\w*)\s*\}")
_OneOrMore = Annotated[
    list[Label], BeforeValidator(lambda v: v if isinstance(v, list) else [v]), Field(min_length=1)
]
_Probability = Annotated[float, Field(ge=0, le=1)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _ignore_case(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError(f"expected keys such as {', '.join(list(cls.model_fields)[:3])}")
        lowered = {str(key).lower(): value for key, value in data.items()}
        if len(lowered) < len(data):
            raise ValueError("two keys differ only in case. Keep one")
        return lowered


class RelationType(_Section):
    head: _OneOrMore
    tail: _OneOrMore
    says: _OneOrMore = []
    symmetric: bool = False

    @field_validator("says")
    @classmethod
    def _check_slots(cls, sentences: list[str]) -> list[str]:
        for sentence in sentences:
            if {slot.lower() for slot in _SLOT.findall(sentence)} != {"head", "tail"}:
                raise ValueError(f"{sentence!r} must hold {{head}} and {{tail}}, and no other slot")
        return sentences

    def fits(self, head_type: str, tail_type: str) -> bool:
        return head_type in self.head and tail_type in self.tail

    def statements(self, head: str, tail: str) -> list[str]:
        names = {"head": head, "tail": tail}
        return [_SLOT.sub(lambda slot: names[slot[1].lower()], sentence) for sentence in self.says]


class TeacherChoice(_Section):
    """Other keys are the teacher's own settings."""

    model_config = ConfigDict(extra="allow")

    use: Label
    path: Path | None = None
    complete: bool = False  # Whether a relation that it does not find is absent.

    @property
    def settings(self) -> dict[str, Any]:
        return (self.model_extra or {}) | ({"path": self.path} if self.path else {})


class Schema(_Section):
    relations: Annotated[dict[Label, RelationType], Field(min_length=1)]
    teachers: Annotated[list[TeacherChoice], Field(min_length=1)] = [
        TeacherChoice(use="entailment")
    ]
    reach: Annotated[int, Field(ge=1)] = 1
    true_from: _Probability = 0.7
    false_below: _Probability = 0.2

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not 0 < self.false_below <= self.true_from:
            raise ValueError("false_below must be above 0, and at most true_from")
        return self

    def match_labels(self, labels: Iterable[str], where: object) -> dict[str, str]:
        """Map another source's labels to ours, whatever their case. Those we lack are left out."""
        ours = {_plain(label): label for label in self.relations}
        theirs = set(labels)
        matched = {label: ours[_plain(label)] for label in theirs if _plain(label) in ours}
        if not matched:
            raise GraphreError(
                f"{where} has none of the schema's relations, only {sorted(theirs)[:10]}. Use the "
                "same names in both."
            )
        return matched | {label: label for label in theirs if label in self.relations}

    def require_types(self, available: Collection[str], source: str) -> None:
        for label, relation in self.relations.items():
            for name in (name for name in relation.head + relation.tail if name not in available):
                raise GraphreError(
                    f"The relation {label} needs the entity type {name!r}, which never comes from "
                    f"{source}. The types are: {', '.join(sorted(available)) or 'none'}."
                )


def read_schema(path: Path) -> Schema:
    """A teacher's `path` is taken from the schema's folder."""
    text = Source(path, Ledger()).text
    try:
        data = srsly.yaml_loads(text)
    except (ValueError, RecursionError) as error:
        raise GraphreError(
            f"{path}: {error}\nIndent with spaces, and put quotes round each sentence."
        ) from None
    try:
        schema = Schema.model_validate(data)
    except ValidationError as error:
        raise GraphreError(f"{path}: {describe_invalid(error)}") from None
    for teacher in schema.teachers:
        if teacher.path:
            teacher.path = (path.parent / teacher.path).resolve()
    return schema


def _plain(label: str) -> str:
    return re.sub(r"[\s_-]+", "_", label.strip()).casefold()
