"""WebAnno TSV 3, which INCEpTION exports: a row for each token, and columns for each layer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import GraphreError
from ..records import MAX_TEXT_LENGTH, Record
from .draft import Draft
from .inception import is_syntax, label_feature
from .offsets import Marked, utf16
from .source import Source

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ROW = re.compile(r"((\d+)-\d+(?:\.\d+)?)\t(\d{1,9})-(\d{1,9})\t(.*)")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)(?:_(\d+))?\])?")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


class _Layer(NamedTuple):
    kind: str
    name: str
    columns: dict[str, int]


class _Row(NamedTuple):
    where: str
    id: str
    start: int
    end: int
    cells: list[str]


def recognises(source: Source) -> bool:
    return source.text.lstrip().upper().startswith("#FORMAT=WEBANNO")


def read(source: Source) -> Iterator[tuple[str, Record]]:
    if "TSV 3" not in source.text.lstrip().partition("\n")[0].upper():
        raise GraphreError(f"{source.path} is not WebAnno TSV 3. Export it as version 3.")
    layers, rows, text = _parse(source)
    draft = Draft(text, str(source.path), source.ledger, units=[utf16])
    linked = set()
    for layer in (layer for layer in layers if layer.kind == "RL" and not is_syntax(layer.name)):
        *features, base = layer.columns or [""]
        if not base.startswith("BT_"):
            raise GraphreError(
                f"{source.path}: {layer.name} lacks its BT_ column. Export it again."
            )
        base_name = base.removeprefix("BT_")
        linked.add(base_name)
        column = _label_column({name: layer.columns[name] for name in features}, rows)
        for row in rows:
            labels = [] if column is None else _values(row.cells[column])
            # The row is the arrow's target, and the cell names its source.
            for i, (head, *numbers) in enumerate(_values(row.cells[layer.columns[base]])):
                keys = [
                    f"{base_name} {token if number in (None, '0') else f'[{number}]'}"
                    for token, number in zip((head, row.id), numbers, strict=True)
                ]
                draft.link(keys[0], labels[i][0] if i < len(labels) else None, keys[1], row.where)
    spans = {layer.name: layer for layer in layers if layer.kind == "SP"}
    for name in sorted(linked or spans):
        _add_entities(draft, name, spans.get(name), rows, layers)
    yield draft.finish(id=source.path.stem)


def _add_entities(
    draft: Draft, name: str, layer: _Layer | None, rows: list[_Row], layers: list[_Layer]
) -> None:
    if layer is None:
        # Arrows join bare tokens, and those that they touch are the entities.
        columns = [other.columns[f"BT_{name}"] for other in layers if f"BT_{name}" in other.columns]
        sources = {v[0] for row in rows for c in columns for v in _values(row.cells[c])}
        for row in rows:
            if row.id in sources or any(_values(row.cells[c]) for c in columns):
                draft.entity(Marked(row.start, row.end), None, f"{name} {row.id}")
        return
    column = _label_column(layer.columns, rows)
    parts: dict[str, list[tuple[_Row, str | None]]] = defaultdict(list)
    for row in rows:
        cell = row.cells[next(iter(layer.columns.values())) if column is None else column]
        for label, number, _ in _values(cell):
            parts[f"[{number}]" if number else row.id].append(
                (row, None if column is None else label)
            )
    for key, members in parts.items():
        span = Marked(min(row.start for row, _ in members), max(row.end for row, _ in members))
        draft.entity(span, members[0][1], f"{name} {key}")


def _label_column(columns: dict[str, int], rows: list[_Row]) -> int | None:
    values = {
        name: [value[0] for row in rows for value in _values(row.cells[column])]
        for name, column in columns.items()
    }
    return columns.get(label_feature(values) or "")


def _values(cell: str) -> list[tuple[str | None, str | None, str | None]]:
    """Each stacked value, None if it is unset, with the one or two numbers in its brackets."""
    if cell in ("_", ""):
        return []
    parsed = filter(None, map(_NUMBERED.fullmatch, _STACKED.findall(cell)))
    return [(None if p[1] == "*" else _unescape(p[1]), p[2], p[3]) for p in parsed]


def _unescape(value: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value)


def _parse(source: Source) -> tuple[list[_Layer], list[_Row], str]:
    layers: list[_Layer] = []
    rows: list[_Row] = []
    sentence: list[str] = []
    pieces: list[str] = []
    n_columns = position = 0
    for where, line in source.lines():
        if found := _LAYER.fullmatch(line):
            name, *features = found[2].split("|")
            # A layer with no features still has a column.
            columns = {feature: n_columns + i for i, feature in enumerate(features or ["-"])}
            layers.append(_Layer(found[1], name, columns))
            n_columns += max(len(features), 1)
        elif line.startswith("#Text="):
            sentence.append(_unescape(line.removeprefix("#Text=")))
        elif not line.startswith("#"):
            row = _parse_row(where, line, n_columns, has_text=bool(sentence or pieces))
            if sentence:
                # The file does not keep what lies between sentences, only how long it is.
                pieces += [" " * (row.start - position), "\n".join(sentence)]
                position = max(row.start, position) + sum(utf16(pieces[-1]))
                sentence = []
            if row.end > position:
                raise GraphreError(f"{where}: the token lies beyond its #Text. Export it again.")
            rows.append(row)
    if sentence or any(len(row.cells) < n_columns for row in rows):
        raise GraphreError(f"{source.path} is cut short or out of order. Export it again.")
    return layers, rows, "".join(pieces)


def _parse_row(where: str, line: str, n_columns: int, *, has_text: bool) -> _Row:
    found = _ROW.fullmatch(line)
    cells = found[5].split("\t")[1:] if found else []
    if not found or not has_text or len(cells) < n_columns or int(found[4]) > 2 * MAX_TEXT_LENGTH:
        raise GraphreError(
            f"{where}: expected a token under a #Text line, with an id, offsets within "
            f"{MAX_TEXT_LENGTH:,} characters and {n_columns} more columns. Export the file again."
        )
    return _Row(where, found[1], min(int(found[3]), int(found[4])), int(found[4]), cells)
