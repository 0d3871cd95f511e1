"""The record: one text with its entities and triples, as every reader yields it."""

import json
import re
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationError,
    model_validator,
)

from .errors import GraphreError
from .triples import UNTYPED, Mention

# spaCy's own default for nlp.max_length.
MAX_TEXT_LENGTH = 1_000_000
# spaCy's tokenizer takes marks off a word's ends one by one, and searches all the rest each time.
MAX_PUNCTUATION_RUN = 2000
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_PUNCTUATION_RUN},}}")
_MARKS = re.compile(r"[\W_]*")
# In place of `triples`, in the record of a text whose extraction failed.
ERROR_KEY = "extraction_error"

Label = Annotated[StrictStr, Field(min_length=1)]
Argument = StrictInt | StrictStr | Annotated[list[StrictInt], Field(min_length=1)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow")


class Entity(_Part):
    start: StrictInt
    end: StrictInt
    label: Label = UNTYPED
    kb_id: str | None = None
    pronoun: bool = False


class EntityPair(_Part):
    """Each argument is an index into the record's entities, or a string to find in its text.

    A list of indices stands for mentions of one thing, of which at least one is meant.
    """

    head: Argument
    tail: Argument


class Relation(EntityPair):
    label: Label
    score: FiniteFloat | None = None


class Record(_Part):
    id: StrictStr | StrictInt | None = None
    text: Annotated[StrictStr, Field(max_length=MAX_TEXT_LENGTH)]
    tokens: list[tuple[StrictInt, StrictInt]] | None = None
    sentences: list[tuple[StrictInt, StrictInt]] | None = None
    entities: list[Entity] | None = None
    triples: list[Relation] | None = None
    unrelated: list[EntityPair] = []
    complete: StrictBool = True

    @classmethod
    def parse(cls, data: object, where: str = "The record") -> Record:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise GraphreError(f"{where}: {describe_invalid(error)}") from None

    def mentions(self) -> list[Mention]:
        return [Mention(e.start, e.end, e.label, e.kb_id or "") for e in self.entities or []]

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)

    def to_line(self) -> str:
        return json.dumps(self.to_json(), ensure_ascii=False) + "\n"

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        if self.tokens is not None or len(self.text) < MAX_PUNCTUATION_RUN:
            return self
        for found in _LONG_WORD.finditer(self.text):
            word = found[0]
            ends = (_MARKS.match(side) for side in (word, word[::-1]))
            n_marks = min(sum(len(end[0]) for end in ends if end), len(word))
            if n_marks * len(word) > MAX_PUNCTUATION_RUN**2:
                raise ValueError(
                    f"the {len(word):,} characters from {found.start()} have no space and too much "
                    "punctuation to tokenise. Remove them, or put in spaces"
                )
        return self

    @model_validator(mode="after")
    def _check_entities(self) -> Self:
        for i, entity in enumerate(self.entities or []):
            if not 0 <= entity.start < entity.end <= len(self.text):
                raise ValueError(
                    f"entity {i} runs from {entity.start} to {entity.end}, but the text has "
                    f"{len(self.text)} characters. Offsets count code points; end is exclusive"
                )
            if self.text[entity.start : entity.end].isspace():
                raise ValueError(f"entity {i} covers only whitespace. Check its offsets")
        return self

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        n_entities = len(self.entities or [])
        for pair in [*(self.triples or []), *self.unrelated]:
            for argument in (*indices(pair.head), *indices(pair.tail)):
                if not 0 <= argument < n_entities:
                    raise ValueError(
                        f"a pair points at entity {argument}, but the record has {n_entities} "
                        "entities. Indices start at 0"
                    )
        return self

    @model_validator(mode="after")
    def _check_tokens(self) -> Self:
        if self.tokens is None:
            return self
        position = 0
        for i, (start, end) in enumerate(self.tokens):
            if not position <= start < end <= len(self.text) or self.text[position:start].strip():
                raise ValueError(
                    f"token {i} runs from {start} to {end}. Tokens must be in order, not overlap, "
                    "and leave out only whitespace"
                )
            position = end
        if self.text[position:].strip():
            raise ValueError(f"the tokens stop at {position}. They must cover the whole text")
        return self


def indices(argument: Argument) -> list[int]:
    if isinstance(argument, str):
        return []
    return argument if isinstance(argument, list) else [argument]


def describe_invalid(error: ValidationError) -> str:
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    if first["type"] == "model_type":
        message = "Input should be a JSON object"
    if first["type"] == "string_unicode":
        message = "it is not UTF-8, or holds half of an emoji. Save it as UTF-8"
    place = ".".join(str(part) for part in first["loc"] if part not in ("int", "str"))
    return f"{place}: {message}." if place else f"{message}."
