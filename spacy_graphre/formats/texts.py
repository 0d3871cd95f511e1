"""Texts to extract from, streamed. A bad one is passed on with its fault, so the rest go on."""

import io
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from spacy.vocab import Vocab

from ..alignment import doc_to_record
from ..errors import GraphreError, require
from ..records import MAX_TEXT_LENGTH, Record
from . import docbin
from .folder import list_files
from .ledger import Ledger
from .source import Source
from .table import read_rows

STANDARD = "-"
SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".parquet", docbin.SUFFIX, ".txt", ".md")
MAX_LINE_LENGTH = 50 * MAX_TEXT_LENGTH
# Bytes that are not UTF-8 become characters that a record refuses, so they fail one text alone.
_DECODING: dict[str, Any] = {"encoding": "utf-8-sig", "errors": "surrogateescape", "newline": ""}


class Text(NamedTuple):
    where: str
    data: Any  # Meant to be a record.
    fault: str | None = None

    def to_record(self) -> Record:
        if self.fault:
            raise GraphreError(f"{self.where} {self.fault}. Correct it.")
        return Record.parse(self.data, self.where)


@dataclass(frozen=True)
class TextReader:
    lines: bool = False  # Whether each line of plain text is a text of its own.
    text_column: str = "text"

    def read(self, path: Path) -> Iterator[Text]:
        if str(path) == STANDARD:
            yield from self._read_standard_input()
            return
        for file in list_files(path, SUFFIXES):
            suffix = file.suffix.lower()
            if suffix == ".parquet":
                yield from self._read_parquet(file)
            elif suffix == docbin.SUFFIX:
                yield from _read_docs(file)
            elif suffix == ".json":
                yield from (self._record(*item) for item in Source(file, Ledger()).json_items)
            elif suffix not in SUFFIXES:
                raise GraphreError(f"Cannot read {file}: it must end in {', '.join(SUFFIXES)}.")
            else:
                with file.open(**_DECODING) as stream:
                    lines = _lines(stream, file)
                    if suffix == ".jsonl":
                        yield from self._read_json_lines(lines, file)
                    elif suffix in (".csv", ".tsv"):
                        yield from self._read_table(lines, file)
                    else:
                        name = file.relative_to(path).as_posix() if path.is_dir() else file.name
                        yield from self._read_plain(lines, file, name)

    def _read_standard_input(self) -> Iterator[Text]:
        name = "standard input"
        lines = _lines(io.TextIOWrapper(sys.stdin.buffer, **_DECODING), name)
        top = []
        for line in lines:
            top.append(line)
            if line.strip():
                break
        if "".join(top).lstrip().startswith("{"):
            return self._read_json_lines(chain(top, lines), name)
        return self._read_plain(chain(top, lines), name, "stdin")

    def _read_json_lines(self, lines: Iterable[str], file: object) -> Iterator[Text]:
        for number, line in enumerate(lines, 1):
            if line.strip():
                where = f"{file}, line {number}"
                try:
                    yield self._record(where, json.loads(line))
                except (ValueError, RecursionError) as error:
                    yield Text(where, {}, f"is not a JSON object on one line ({error})")

    def _read_table(self, lines: Iterator[str], file: Path) -> Iterator[Text]:
        names = {self.text_column: [self.text_column], "id": ["id"], "entities": ["entities"]}
        for where, cells, fault in read_rows(lines, file, names, [self.text_column]):
            data: dict[str, Any] = dict(cells)
            try:
                if entities := data.pop("entities", None):
                    data["entities"] = json.loads(entities)
            except ValueError, RecursionError:
                fault = "has `entities` that are not JSON"
            yield self._record(where, data)._replace(fault=fault)

    def _read_parquet(self, file: Path) -> Iterator[Text]:
        parquet = require("pyarrow.parquet", "parquet")
        try:
            table = parquet.ParquetFile(file)
            if self.text_column not in table.schema_arrow.names:
                raise GraphreError(f"{file} has no column {self.text_column!r}. Use --text-column.")
            rows = (row for batch in table.iter_batches(256) for row in batch.to_pylist())
            yield from (self._record(f"{file}, row {i}", row) for i, row in enumerate(rows, 1))
        except require("pyarrow", "parquet").ArrowException as error:
            raise GraphreError(f"{file} is not whole Parquet: {error}") from None

    def _read_plain(self, lines: Iterable[str], file: object, name: str) -> Iterator[Text]:
        if self.lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    data = {"id": f"{name}:{number}", "text": line.rstrip("\r\n")}
                    yield Text(f"{file}, line {number}", data)
            return
        text = io.StringIO(newline="")
        for line in lines:
            if text.tell() + len(line) > MAX_TEXT_LENGTH:
                fault = f"is over {MAX_TEXT_LENGTH:,} characters. Split it, or pass --lines"
                yield Text(str(file), {"id": name}, fault)
                return
            text.write(line)
        yield Text(str(file), {"id": name, "text": text.getvalue()})

    def _record(self, where: str, data: Any) -> Text:
        if isinstance(data, dict) and self.text_column != "text" and self.text_column in data:
            if "text" in data:
                raise GraphreError(
                    f"{where} has a field `text` too, which would be lost. Rename it."
                )
            data["text"] = data.pop(self.text_column)
        return Text(where, data)


def _lines(stream: IO[str], name: object) -> Iterator[str]:
    while line := stream.readline(MAX_LINE_LENGTH):
        if len(line) == MAX_LINE_LENGTH:
            raise GraphreError(
                f"{name} has a line of over {MAX_LINE_LENGTH:,} characters. Split it."
            )
        yield line


def _read_docs(file: Path) -> Iterator[Text]:
    for number, doc in enumerate(docbin.read_docs(file, Vocab()), 1):
        tokens = [(token.idx, token.idx + len(token)) for token in doc]
        yield Text(f"{file}, Doc {number}", {"tokens": tokens} | doc_to_record(doc).to_json())
