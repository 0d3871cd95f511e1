"""An annotation file, read and parsed at most once however many formats look at it."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ..errors import GraphreError
from ..records import describe_invalid
from .ledger import Ledger

MAX_FILE_BYTES = 2**30
_JSON_START = re.compile(r"\s*(\{|\[\s*[\[{\]])")


class Source:
    def __init__(self, path: Path, ledger: Ledger) -> None:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise GraphreError(f"{path} is over 1 GiB. Split it, and give the folder of its parts.")
        self.path = path
        self.ledger = ledger

    @cached_property
    def verbatim(self) -> str:
        """The text with its line ends as they are, for offsets that count them."""
        try:
            return self.path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise GraphreError(
                f"{self.path} is not UTF-8 (byte {error.start}). Save it as UTF-8."
            ) from None

    @cached_property
    def text(self) -> str:
        if not self.verbatim or self.verbatim.isspace():
            raise GraphreError(f"{self.path} is empty. Export it again.")
        if "\0" in self.verbatim:
            raise GraphreError(f"{self.path} is not UTF-8 text. Save it as UTF-8.")
        return self.verbatim.replace("\r\n", "\n").replace("\r", "\n")

    def lines(self, *, strip: bool = True) -> Iterator[tuple[str, str]]:
        """Yield each line that is not blank, with its place."""
        for number, line in enumerate(re.split(r"\r\n?|\n", self.verbatim), 1):
            if line.strip():
                yield f"{self.path}, line {number}", line.strip() if strip else line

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
        if not _JSON_START.match(self.text):
            return False
        first = self.json_items[0][1] if self.json_items else None
        return isinstance(first, dict) and all(key in first for key in keys)

    def parse_items[Item: BaseModel](self, schema: type[Item]) -> Iterator[tuple[str, Item]]:
        for where, item in self.json_items:
            try:
                yield where, schema.model_validate(item)
            except ValidationError as error:
                raise GraphreError(f"{where}: {describe_invalid(error)}") from None
