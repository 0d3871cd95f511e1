"""An annotation file, read and parsed at most once however many formats look at it."""

import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import GraphreError
from ..records import describe_invalid

MAX_FILE_BYTES = 2**30

_Item = TypeVar("_Item", bound=BaseModel)


class Source:
    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise GraphreError(f"{path} is over 1 GiB. Split it, and give the folder of its parts.")
        self.path = path

    @cached_property
    def text(self) -> str:
        try:
            text = self.path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise GraphreError(
                f"{self.path} is not UTF-8 (byte {error.start}). Save it as UTF-8."
            ) from None
        if not text.strip():
            raise GraphreError(f"{self.path} is empty. Export the annotations again.")
        return text

    @cached_property
    def json_items(self) -> list[tuple[str, Any]]:
        """The items of a JSON array or of JSON Lines, each with its place for error messages."""
        text, decoder = self.text, json.JSONDecoder()
        items: list[tuple[str, Any]] = []
        line, counted, position = 1, 0, 0
        while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
            line, counted = line + text.count("\n", counted, position), position
            try:
                value, position = decoder.raw_decode(text, position)
            except (json.JSONDecodeError, RecursionError) as error:
                raise GraphreError(
                    f"{self.path} is not valid JSON: {error}. Check that it was not cut short."
                ) from None
            if isinstance(value, list):
                first = len(items) + 1
                items += [(f"{self.path}, record {i}", v) for i, v in enumerate(value, first)]
            else:
                items.append((f"{self.path}, line {line}", value))
        return items

    def has_keys(self, *keys: str) -> bool:
        """Tell whether this is JSON whose first item has all these keys."""
        if not self.text.lstrip().startswith(("[", "{")):
            return False
        first = self.json_items[0][1] if self.json_items else None
        return isinstance(first, dict) and all(key in first for key in keys)

    def parse_items(self, schema: type[_Item]) -> Iterator[tuple[str, _Item]]:
        for where, item in self.json_items:
            try:
                yield where, schema.model_validate(item)
            except ValidationError as error:
                raise GraphreError(f"{where}: {describe_invalid(error)}") from None
